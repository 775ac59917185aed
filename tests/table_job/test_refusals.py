"""Each safeguard of `copy`, and what a failure leaves."""

import uuid

import pytest

from tests.table_job.cluster import FAILED, REFUSED, SETUP, USAGE, said
from tests.table_job.kills import Refreshes
from tests.table_job.relay import Refuse

pytestmark = pytest.mark.hosts

OLD = [("张*",)]


@pytest.fixture(scope="module")
def copied(new_site):
    site = new_site()
    site.load("t", "name string", [("张三",)])
    site.copy("t", "t", "name_1")
    site.load("t", "name string", [("李四",), ("王五",)])
    return site


@pytest.fixture
def intact(copied):
    """A site whose copy the test must leave as it is."""
    record = copied.record("t")
    yield copied
    assert (copied.rows("t"), copied.record("t")) == (OLD, record)
    copied.assert_tidy("t")


def test_wrong_rules_and_names(intact):
    site = intact
    assert 'nearest is "name"' in site.copy("t", "t", "nmae_1", code=USAGE)
    assert "mask_phone" in site.copy("t", "t", "name=mask_fone", code=USAGE)
    assert "absent" in site.copy("absent", "t", "name_1", code=FAILED)
    assert "staging" in site.copy("t", "t__hivemask_1", "name_1", code=REFUSED)
    assert "hivemask keygen" in site.copy("t", "t", "name=pseudonym(text,absent)", code=SETUP)
    onto_itself = site.relayed("copy", f"{site.pub}.t", f"{site.pub}.T", "--rules", "name_1")
    assert "is the source" in said(onto_itself, REFUSED)


def test_a_source_that_reads_the_target(intact):
    site = intact
    folder = site.detail("t", "Location")
    site.sql.execute(
        f"CREATE VIEW {site.raw}.v AS SELECT * FROM {site.pub}.t",
        f"CREATE EXTERNAL TABLE {site.raw}.same (name string) STORED AS ORC LOCATION '{folder}'",
        f"CREATE EXTERNAL TABLE {site.raw}.part (name string) PARTITIONED BY (n int) STORED AS ORC",
        f"ALTER TABLE {site.raw}.part ADD PARTITION (n=1) LOCATION '{folder}'",
    )
    for source in ("v", "same", "part"):
        assert "would change the source" in site.copy(source, "t", "name_1", code=REFUSED)


def test_no_rows(intact):
    intact.load("empty", "name string", [])
    assert "--allow-empty" in intact.copy("empty", "t", "name_1", code=REFUSED)


def test_a_failed_task_shows_no_raw_value(intact):
    site = intact
    site.load("numbers", "name string", [("secret-13428282152",)])
    parse = "regexp_replace('a', concat('(', name), '')"
    site.sql.execute(
        f"CREATE VIEW {site.raw}.failing AS SELECT {parse} AS name FROM {site.raw}.numbers"
    )
    unfiltered = site.sql.error(f"SELECT max(name) FROM {site.raw}.failing")
    assert "13428282152" in unfiltered or "MapRedTask" in unfiltered
    message = site.copy("failing", "t", "name_1", code=FAILED)
    assert "the query failed" in message and "13428282152" not in message


@pytest.mark.parametrize("rules", ["name_1", "name_1,age_0"], ids=["repoint", "rename"])
def test_rows_lost_in_the_swap_bring_the_old_data_back(intact, rules):
    site = intact
    site.load("wider", "name string, age int", [("李四", 1)])
    old = set(site.folder.iterdir())

    def lose_the_new_files(statement):
        if statement == f"SELECT count(*) FROM `{site.pub}`.`t`":
            for folder in set(site.folder.iterdir()) - old:
                for file in folder.iterdir():
                    file.unlink()

    message = site.copy("wider", "t", rules, code=FAILED, before=lose_the_new_files)
    assert "is as it was" in message and "0 rows after the swap, not 1" in message


def test_a_refused_rename_brings_the_old_table_back(intact):
    site = intact
    site.load("other", "age int", [(1,)])

    def refuse(statement):
        if statement.endswith(f"RENAME TO `{site.pub}`.`t`") and "_old`" not in statement:
            raise Refuse("Permission denied")

    assert "Permission denied" in site.copy("other", "t", "age_0", code=FAILED, before=refuse)


def test_only_its_own_tables_are_replaced(site):
    site.load("t", "name string", [("张三",)])
    site.sql.load(f"{site.pub}.t", "name string", [("theirs",)])
    site.sql.execute(f"CREATE VIEW {site.pub}.v AS SELECT 1 AS one")
    assert "is a view" in site.copy("t", "v", "name_1", "--replace", code=REFUSED)
    site.sql.execute(f"DROP VIEW {site.pub}.v")
    assert "--replace" in site.copy("t", "t", "name_1", code=REFUSED)
    assert "--replace" in site.copy("t", "t", "name_1", "--dry-run", code=REFUSED)
    assert site.rows("t") == [("theirs",)]
    site.copy("t", "t", "name_1", "--replace")
    assert site.rows("t") == OLD
    site.assert_tidy("t")

    site.sql.execute(f"ALTER TABLE {site.pub}.t RENAME TO {site.pub}.backup")
    assert "--replace" in site.copy("t", "backup", "name_1", code=REFUSED)
    site.sql.execute(
        f"ALTER TABLE {site.pub}.backup RENAME TO {site.pub}.t",
        f"ALTER TABLE {site.pub}.t SET TBLPROPERTIES ('hivemask.format'='2')",
    )
    assert "later release" in site.copy("t", "t", "name_1", code=REFUSED)


def test_a_changed_key(site):
    name = f"k{uuid.uuid4().hex}"
    key, rules = site.server.home / "keys" / name, f"name=pseudonym(text,{name})"
    site.load("t", "name string", [("张三",)])
    key.write_text("a" * 64)
    site.copy("t", "t", rules)
    before = site.rows("t")
    key.write_text("b" * 64)
    assert "--rekey" in site.copy("t", "t", rules, code=REFUSED)
    assert "--rekey" in site.copy("t", "t", "name=pseudonym", code=REFUSED)
    assert site.rows("t") == before
    site.copy("t", "t", rules, "--rekey")
    assert site.rows("t") != before

    site.load("t", "name string", [])
    site.copy("t", "t", rules, "--allow-empty")
    assert site.rows("t") == []


def test_a_failed_overwrite_is_finished_by_the_next_run(site):
    refreshes = Refreshes(site, "no locations")
    refreshes.refill()

    def refuse(statement):
        if "SET LOCATION" in statement or f"OVERWRITE TABLE `{site.pub}`.`t` " in statement:
            raise Refuse("Permission denied")

    assert "next run must finish" in site.copy("t", "t", "a_0", code=FAILED, before=refuse)
    assert site.rows("t") == [("1",), ("1",)]
    site.load("empty", "a string", [])
    assert "finished the swap" in site.copy("empty", "t", "a_0", code=REFUSED)
    refreshes.assert_finished()
