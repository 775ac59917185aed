import resource
import subprocess

import pytest

from tests import lab


@pytest.fixture
def run():
    """Runs `hivemask filter` with a string's words as arguments, on text or bytes."""

    def run(arguments, data=b"", **options):
        words = arguments.split() if isinstance(arguments, str) else arguments
        data = data.encode() if isinstance(data, str) else data
        command = [lab.PROGRAM, "filter", *words]
        done = subprocess.run(command, input=data, capture_output=True, timeout=120, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture
def masked(run):
    """Like `run`, for what must succeed in silence, but for a value lost in each of `lost`."""

    def masked(arguments, data=b"", lost=()):
        done = run(arguments, data)
        said = "".join(f'hivemask: "{name}": 1 value became NULL\n' for name in lost)
        assert (done.returncode, done.stderr) == (0, said)
        return done.stdout

    return masked


@pytest.fixture
def capped(run):
    """Like `run`, with 256 MiB of memory."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20,) * 2)

    return lambda arguments: run([*arguments, "--threads=2"], preexec_fn=cap)
