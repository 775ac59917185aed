"""What goes wrong before the first statement gets one sentence and its exit code."""

import os
import pty
import stat
import subprocess

import pytest

from tests import lab
from tests.table_job.cluster import CONNECTION, REFUSED, SETUP, USAGE, hivemask, said


@pytest.fixture
def bare(tmp_path):
    """An environment with Java and nothing of Hive, and a URL that nobody answers at."""
    url = f"jdbc:hive2://127.0.0.1:{lab.free_port()}/default;password=hunter2"
    return {"PATH": str(tmp_path), "JAVA_HOME": str(lab.jdk().home), "HIVEMASK_URL": url}


def complaint(env, code, *options):
    text = said(hivemask(env, "preview", "d.t", *options), code)
    assert text.count("\n") == 1 and "hunter2" not in text, text
    return text


def test_missing_parts(bare, tmp_path):
    assert "--url" in complaint({}, USAGE)
    assert "JAVA_HOME" in complaint({**bare, "JAVA_HOME": ""}, SETUP)
    assert "HIVE_HOME" in complaint(bare, SETUP)
    assert "absent.jar" in complaint(bare, SETUP, "--jar", tmp_path / "absent.jar")
    assert "absent" in complaint(bare, SETUP, "--password-file", tmp_path / "absent")
    assert "absent" in complaint(bare, SETUP, "--principal", "a", "--keytab", tmp_path / "absent")
    driver = next(jar for jar in lab.STACKS["4.0"].classpath() if "hive-jdbc" in jar.name)
    assert "class path" in complaint(bare, SETUP, "--classpath", driver)


def test_progress_is_shown_on_a_terminal(bare):
    screen, terminal = pty.openpty()
    copy = [lab.PROGRAM, "copy", "a.t", "b.t", "--rules", "a_1"]
    subprocess.run(copy, env={**bare, "TERM": "xterm"}, stderr=terminal)
    assert b"connecting" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)


def test_nobody_listens(bare):
    classpath = os.pathsep.join(map(str, lab.STACKS["4.0"].classpath()))
    assert "Connection refused" in complaint(bare, CONNECTION, "--classpath", classpath)


def test_the_driver_is_found_from_hive_home_and_hadoop(site, bare, tmp_path):
    jars = lab.STACKS["4.0"].classpath()
    (tmp_path / "hive" / "lib").mkdir(parents=True)
    for jar in jars:
        if jar.name.startswith("hive-"):
            (tmp_path / "hive" / "lib" / jar.name).symlink_to(jar)
    others = os.pathsep.join(str(jar) for jar in jars if not jar.name.startswith("hive-"))
    (tmp_path / "hadoop").write_text(f"#!/bin/sh\necho '{others}'\n")
    (tmp_path / "hadoop").chmod(0o755)
    site.load("t", "name string", [("a\x1b[2Jb",)])
    env = {**bare, "HIVE_HOME": str(tmp_path / "hive"), "HIVEMASK_URL": site.server.url}
    env["HIVEMASK_HIVECONF"] = "hive.fetch.task.conversion=more;tez.queue.name=a"
    output = said(hivemask(env, "preview", f"{site.raw}.t", "--verbose"))
    assert r"a\u{1b}[2Jb" in output and "SET tez.queue.name=a;" in output


def test_a_local_key_is_private_and_never_overwritten(tmp_path):
    file = tmp_path / "key"
    output = said(hivemask({}, "keygen", "--file", file))
    key = file.read_text()
    assert len(bytes.fromhex(key)) == 32 and key.strip() not in output
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "never overwritten" in said(hivemask({}, "keygen", "--file", file), REFUSED)
    assert file.read_text() == key
