import subprocess

import pytest

from tests import lab


@pytest.fixture
def run():
    """Runs `hivemask filter` with a string's words as arguments, on text or bytes."""

    def run(arguments, data=b""):
        words = arguments.split() if isinstance(arguments, str) else arguments
        data = data.encode() if isinstance(data, str) else data
        command = [lab.PROGRAM, "filter", *words]
        done = subprocess.run(command, input=data, capture_output=True, timeout=120)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture
def masked(run):
    """Like `run`, for what must succeed in silence. Returns the output."""

    def masked(arguments, data=b""):
        done = run(arguments, data)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return masked
