"""Signals, and two runs at once. tests/hosts kills a run at every step."""

import signal
import subprocess

import pytest

from tests import lab
from tests.table_job.cluster import BUSY, INTERRUPTED, eventually, hivemask, said
from tests.table_job.relay import lapse

pytestmark = pytest.mark.hosts


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_query_and_cleans_up(site, ending):
    site.endless_view()
    command = [lab.PROGRAM, *site.copy_command("endless", "t", "n_3,pause_0")]
    with subprocess.Popen(command, env=site.env, stderr=subprocess.PIPE, text=True) as program:
        try:
            eventually(lambda: any(site.folder.glob("*/.hive-staging*/*/*")))
        finally:
            program.send_signal(ending)
        assert "cancelled" in program.communicate(timeout=120)[1]
    assert program.returncode == INTERRUPTED
    assert site.tables() == []
    assert not any(file.stat().st_size for file in site.folder.glob("**/*0_0"))


def test_two_runs_on_one_target_do_not_mix(site):
    site.load("t", "name string", [("张三",)])
    second = []

    def start_another(statement):
        if statement.startswith("INSERT"):
            second.append(hivemask(site.env, *site.copy_command("t", "t", "name_0")))

    site.copy("t", "t", "name_1", before=start_another)
    assert "another run" in said(second[0], BUSY)
    assert site.rows("t") == [("张*",)]
    site.assert_tidy("t")


def test_the_lock_of_another_machine_lapses(site):
    site.load("t", "name string", [("张三",)])
    lock = f"{site.pub}.t__hivemask_0000000000000001_lock"
    site.sql.execute(
        f"CREATE EXTERNAL TABLE {lock} (unused int) TBLPROPERTIES "
        "('hivemask.holder'='elsewhere,1:1,2:2', 'external.table.purge'='true')"
    )
    assert lock in site.copy("t", "t", "name_1", code=BUSY)
    site.copy("t", "t", "name_1", before=lapse("01_lock"))
    site.assert_tidy("t")
