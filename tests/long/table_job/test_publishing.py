"""`publish` on older releases of Hive, on many partitions, under Ctrl-C and kills."""

import itertools
import os
import pty
import re
import shutil
import signal
import subprocess

import pytest

from tests import lab
from tests.table_job.cluster import INTERRUPTED, eventually, sites
from tests.table_job.nights import three_nights
from tests.table_job.policies import Publisher, written
from tests.table_job.rekeying import CHANGE, Rekeying
from tests.table_job.relay import Kill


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


def test_a_rekey_that_is_killed_at_every_step_of_its_swaps(site):
    world, runs, seen = Rekeying(site), [], set()
    world.replace_key()

    def is_last(sql):
        """Each run takes the first one's swaps a statement further."""
        if len(runs) < 2:
            runs.extend(re.findall(r"_([0-9a-f]{16})_lock.*hivemask\.journal", sql))
            return False
        step = sql.replace("_lock`", "_dead`")
        is_of_later_run = "__hivemask_" in sql and not any(run in sql for run in runs)
        if is_of_later_run or step in seen or "_lock` RENAME" in sql:
            return False
        seen.add(step)
        return True

    while world.kill(is_last):
        assert all(world.moved()) or world.is_said_to_be_mixed()
        # The killed run's own lock says nothing, and a pile of them would only cost time.
        for name in site.tables():
            if name.endswith("_lock") and not any(run in name for run in runs):
                site.sql.execute(f"DROP TABLE {site.pub}.{name}")
                shutil.rmtree(site.folder / name, ignore_errors=True)
    world.assert_finished()
    assert len(seen) > 20 and not world.is_said_to_be_mixed()


def test_a_night_that_is_killed_at_every_step(site):
    site.partitioned("t", "a int", "dt int", {f"dt={day}": ["0"] for day in (1, 2, 3)})
    publisher = Publisher(site, {"t": {"a": "keep", "dt": "keep"}})
    publisher.run()
    site.alter("t", "DROP PARTITION (dt=1)")

    def rows(night):
        return [("0", "1"), ("0", "2"), (str(night), "3")]

    for night in itertools.count(1):
        (site.server.folder / "raw" / site.raw / "t" / "dt=3" / "rows").write_text(f"{night}\n")
        changes = itertools.count()

        def before(sql, night=night, changes=changes):
            if CHANGE.match(sql) and next(changes) == night:
                raise Kill

        if site.relayed(*publisher.command(), before=before).returncode == 0:
            break
        assert site.rows("t") in (rows(night - 1), rows(night))
        assert written(publisher.run()) in ({}, {"t": ["dt=3"]})
        assert site.rows("t") == rows(night) and site.tables() == ["t"]
    assert night > 10
    site.assert_tidy("t")


def test_a_bare_name_in_a_condition_is_the_sources(site):
    site.partitioned("a", "id int", "dt int", {"dt=1": ["1"]})
    site.load("t", "id int", [(1,), (2,), (3,)])
    tables = {"a": {"id": "pseudonym_id", "dt": "keep"}, "t": {"id": "keep('a test')"}}
    publisher = Publisher(site, tables)
    publisher.own["t"] = 'where = "t.id NOT IN (SELECT a.id FROM a)"'
    publisher.run()
    # The swap of a partition leaves the session in the target, which has an `a` too.
    site.sql.execute(f"INSERT INTO {site.raw}.a PARTITION (dt=2) VALUES (2)")
    publisher.run()
    assert site.rows("t") == [("3",)]


def test_no_row_goes_with_an_hour_or_with_the_row_that_it_follows(site):
    site.partitioned("orders", "id int", "dt int", {"dt=1": ["1"], "dt=2": ["2"]})
    site.partitioned("items", "id int", "dt int", {"dt=1": ["1"], "dt=2": ["2"]})
    hours = {"dt=1/h=1": ["1"], "dt=1/h=2": ["1"], "dt=2/h=1": ["2"]}
    site.partitioned("logs", "id int", "dt int, h int", hours)
    tables = {name: {"id": "keep", "dt": "keep"} for name in ("orders", "items", "logs")}
    sample = 'sample = { by = "id", percent = 100 }'
    publisher = Publisher(site, tables, sample)
    publisher.own["items"] = 'follows = "orders.id"'
    publisher.run()
    before = {name: site.rows(name) for name in tables}
    site.alter("orders", "DROP PARTITION (dt=1)")
    site.alter("logs", "DROP PARTITION (dt=1, h=1)")
    assert written(publisher.run()) == {"items": ["dt=2"]}
    for rules in publisher.tables.values():
        rules["twin"] = "@id"
    publisher.run()
    for name, rows in before.items():
        assert site.rows(name) == [(id, id, dt) for id, dt in rows]


def test_the_same_files_under_another_separator_are_a_change(site):
    site.sql.execute(f"CREATE TABLE {site.raw}.t (a string, b string) STORED AS TEXTFILE")
    site.sql.execute(f"INSERT INTO {site.raw}.t VALUES ('x|secret', '')")
    publisher = Publisher(site, {"t": {"a": "keep"}})
    publisher.run()
    site.alter("t", "SET SERDEPROPERTIES ('field.delim'='|')")
    publisher.run()
    assert site.rows("t") == [("x",)]


def test_one_new_partition_among_many_takes_no_statement_for_each(site):
    rows = {f"dt={day}": ["x"] for day in range(210)}
    site.partitioned("t", "a string", "dt int", rows)
    publisher = Publisher(site, {"t": {"a": "keep", "dt": "keep"}})
    publisher.run()
    (site.server.folder / "raw" / site.raw / "t" / "dt=7" / "late").write_text("y\n")
    site.sql.execute(f"INSERT INTO {site.raw}.t PARTITION (dt=210) VALUES ('z')")
    assert written(publisher.run()) == {"t": ["dt=210", "dt=7"]}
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
