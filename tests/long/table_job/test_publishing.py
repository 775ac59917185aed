"""`publish` on older releases of Hive, on many partitions, under Ctrl-C and kills."""

import os
import pty
import signal
import subprocess

import pytest

from tests import lab
from tests.table_job.cluster import INTERRUPTED, eventually, sites
from tests.table_job.nights import three_nights
from tests.table_job.policies import Publisher, written
from tests.table_job.rekeying import Rekeying


@pytest.fixture
def site(hive):
    with sites(hive) as make:
        yield make()


@pytest.mark.parametrize("version", ["2.3", "3.1"])
def test_three_nights(version, tmp_path):
    with lab.HiveServer(version, tmp_path) as server, sites(server) as make:
        three_nights(make())


def test_a_rekey_that_is_killed_before_and_within_its_commit(site):
    world = Rekeying(site)
    world.replace_key()
    assert world.kill(lambda sql: sql.startswith("INSERT") and "visits" in sql)
    assert world.kill(lambda sql: "hivemask.journal" in sql and "visits" in sql)
    assert world.moved() == [False, False]
    assert list(written(world.publisher.run("--rekey"))) == ["visits"]
    world.assert_finished()


def test_one_new_partition_among_many_takes_no_statement_for_each(site):
    rows = {f"dt={day}": ["x"] for day in range(210)}
    site.partitioned("t", "a string", "dt int", rows)
    publisher = Publisher(site, {"t": {"a": "keep", "dt": "keep"}})
    publisher.run()
    (site.server.folder / "raw" / site.raw / "t" / "dt=7" / "late").write_text("y\n")
    site.sql.execute(f"INSERT INTO {site.raw}.t PARTITION (dt=210) VALUES ('z')")
    assert written(publisher.run()) == {"t": ["dt=7", "dt=210"]}
    assert len(publisher.statements) < 100
    table, seen = site.tables()
    assert (table, seen) == ("t", f"t__hivemask_seen_{site.record('t')['run']}")
    assert written(publisher.run()) == {}
    assert site.sql.value(f"SELECT count(*) FROM {site.pub}.t") == "212"


def test_progress_on_a_terminal_and_ctrl_c(site):
    # Tasks inside one server share their input's path, so both tables read the same file.
    site.endless_view()
    publisher = Publisher(site, {"endless": {"n": "keep", "pause": "keep"}, "t": {"n": "keep"}})
    command = [lab.PROGRAM, *map(str, publisher.command("--jobs", 2))]
    screen, terminal = pty.openpty()
    env, shown = {**site.env, "TERM": "xterm"}, bytearray()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=terminal) as program:

        def has_shown(*texts):
            shown.extend(os.read(screen, 1 << 16))
            return all(text in shown for text in texts)

        try:
            eventually(lambda: has_shown(b"t: written", b"endless: masking", b"1 of 2"), 600)
        finally:
            program.send_signal(signal.SIGINT)
            eventually(lambda: has_shown(b"hivemask: "), 600)
        assert b"1 table written, 0 unchanged, 1 failed" in program.stdout.read()
    assert program.returncode == INTERRUPTED
    site.assert_tidy("t")
