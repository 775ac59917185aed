"""The native library loads, or says why not, wherever the JVM was started."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests import lab

ADVICE = "-Dhivemask.tmpdir=FOLDER"


def load(*flags, java=None, prefix=(), cwd):
    source = Path(__file__).with_name("Load.java")
    command = lab.java_command(source, [lab.JAR], java=java, flags=flags)
    return lab.run([*prefix, *command], cwd=cwd).strip()


@pytest.fixture
def noexec(tmp_path):
    """A folder, and what to put before a command for it to see the folder mounted noexec."""
    folder = tmp_path / "noexec"
    folder.mkdir()
    script = 'mount -t tmpfs -o noexec tmpfs "$0" && exec "$@"'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("this system lets no user mount a file system")
    return folder, prefix


@pytest.mark.parametrize("version", [8, 25])
def test_it_loads_and_leaves_no_file(version, tmp_path):
    assert (
        load(f"-Djava.io.tmpdir={tmp_path}", java=lab.jdk(version), cwd=tmp_path) == "134****2152"
    )
    assert not list(tmp_path.iterdir())


def test_an_unwritable_temporary_folder_is_survived(tmp_path):
    assert load("-Djava.io.tmpdir=/proc", cwd=tmp_path) == "134****2152"
    assert not list(tmp_path.iterdir())


def test_a_noexec_temporary_folder_is_survived(noexec, tmp_path):
    folder, prefix = noexec
    assert load(f"-Djava.io.tmpdir={folder}", prefix=prefix, cwd=tmp_path) == "134****2152"


def test_with_no_usable_folder_the_error_names_the_setting_that_mends_it(noexec, tmp_path):
    folder, prefix = noexec
    flags = [f"-D{name}={folder}" for name in ("java.io.tmpdir", "user.home")]
    assert ADVICE in load(*flags, prefix=prefix, cwd="/proc")
    assert (
        load(*flags, f"-Dhivemask.tmpdir={tmp_path}", prefix=prefix, cwd="/proc") == "134****2152"
    )


def test_an_unsupported_platform_is_named(tmp_path):
    assert "no native library for linux-riscv64" in load("-Dos.arch=riscv64", cwd=tmp_path)
