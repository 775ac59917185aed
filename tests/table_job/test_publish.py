"""A whole database from one policy. What is decided, and why, is tested in Rust."""

import json
import shutil

import pytest

from tests.table_job import test_format1
from tests.table_job.cluster import FAILED, REFUSED
from tests.table_job.nights import three_nights
from tests.table_job.policies import Publisher, written
from tests.table_job.rekeying import Rekeying
from tests.table_job.relay import Refuse, lapse

pytestmark = pytest.mark.hosts


def test_three_nights(site):
    three_nights(site)


def test_a_new_key_reaches_all_tables_or_none_and_survives_a_kill(site):
    world = Rekeying(site)
    world.replace_key()
    assert "--rekey" in world.publisher.say(code=REFUSED)

    def fail_the_last(sql):
        if sql.startswith("INSERT") and "visits" in sql:
            raise Refuse("no space left")

    outcomes = world.publisher.run("--rekey", before=fail_the_last, code=FAILED)
    assert "held back" in outcomes["people"]["error"] and world.moved() == [False, False]
    assert world.kill(lambda sql: "`visits` RENAME" in sql)
    assert world.moved() == [True, False] and world.is_said_to_be_mixed()
    assert written(world.publisher.run()) == {}
    world.assert_finished()


def test_a_table_of_format_1_is_taken_over_with_its_history(site):
    test_format1.restore(site)
    rows = {"dt=4": ['13428282151,赵三,{"tel":"13428282152"}']}
    site.partitioned("t", test_format1.COLUMNS, "dt string", rows)
    masked = "mask_json(Tel=mask_keep(3,4),card=idcards_sensitive)"
    rules = {"id": "pseudonym", "name": "replace_sensitive", "j": masked, "dt": "keep"}
    publisher = Publisher(site, {"t": rules})
    (lock,) = (name for name in site.tables() if name.endswith("_lock"))
    assert written(publisher.run(before=lapse(lock))) == {"t": ["dt=4"]}
    by_day = {dt: (token, name, j) for token, name, j, dt in site.rows("t")}
    assert [by_day[day][1] for day in "1234"] == ["张*", "李*", "王*", "赵*"]
    assert by_day["4"][::2] == by_day["1"][::2]
    assert written(publisher.run()) == {}
    site.assert_tidy("t")


def odd_partitions_and_nested_history(site):
    """For the tests of each release of Hive, which differ in all of this."""
    null, odd = "__HIVE_DEFAULT_PARTITION__", "p=一 a%27b/h=2"
    root = site.server.folder / "raw" / site.raw / "t"
    rows = {f"p={null}/h=1": "1", odd: "3", "p=gone/h=4": "4"}
    lines = {name: [f"{id},x\2y\2z"] for name, id in rows.items()}
    site.partitioned("t", "id int, s struct<a:string,b:string>", "p string, h int", lines)
    site.sql.execute(
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        f"INSERT INTO {site.raw}.t PARTITION (p, h)"
        f" SELECT 2, s, 'a', IF(id = 0, 0, NULL) FROM {site.raw}.t WHERE id = 1",
    )
    moved = root.with_name("moved")
    moved.mkdir()
    (moved / "rows").write_text("".join(f"{id},\\N\n" for id in range(10, 40)))
    site.sql.execute(f"ALTER TABLE {site.raw}.t ADD PARTITION (p='m', h=5) LOCATION '{moved}'")
    rules = {"id": "keep", "s": "keep", "p": "keep", "h": "keep"}
    publisher = Publisher(site, {"t": rules})
    publisher.own["t"] = 'where = "id <> 99 AND id IS NOT NULL"'
    publisher.run()
    assert not [it for it in publisher.statements if it.startswith("DESCRIBE") and "'m'" in it]

    # Late rows where no statement can name the partition, and a partition that the filter empties.
    for name, id in [(f"p={null}/h=1", 5), (f"p=a/h={null}", 6), (odd, 99)]:
        (root / name / "rows").write_text(f"{id},x\2y\n")
    outcome = publisher.run()["t"]["partitions"]
    assert (len(outcome["written"]), len(outcome["dropped"]), outcome["unchanged"]) == (3, 1, 2)
    assert {row[0] for row in site.rows("t")} == {"2", "4", "5", "6", *map(str, range(10, 40))}

    # History by dropping and by deleting files, which then gains a field and two columns.
    for name in (f"p={null}/h=1", f"p=a/h={null}"):
        for file in (root / name).iterdir():
            file.unlink()
    shutil.rmtree(root / "p=gone")
    site.alter("t", "CHANGE s s struct<a:string,b:string,c:string>")
    site.alter("t", "ADD COLUMNS (l array<struct<n:int>>, m map<string,date>)")
    del publisher.tables["t"]["s"]
    new = {"s.a": "keep", "s.c": "mask_name", "l": "keep", "m": "keep", "id": "pseudonym_id"}
    publisher.tables["t"].update(new)
    assert publisher.run()["t"]["partitions"]["history"] == 3
    found = site.sql.query(f"SELECT id, s, l, m, p FROM {site.pub}.t")
    past = [(json.loads(row[1]), *row[2:4]) for row in found if row[4] != "m"]
    assert past == [({"a": "x", "c": None}, None, None)] * 4
    ids = [int(row[0]) for row in found if row[4] == "m"]
    assert len(ids) == 30 and ids == sorted(ids) and min(ids) > 40

    publisher.settings = 'history = "mirror"'
    assert len(publisher.run()["t"]["partitions"]["dropped"]) == 3
    assert site.sql.column(f"SHOW PARTITIONS {site.pub}.t") == ["p=m/h=5"]
    site.assert_tidy("t")


def test_nothing_goes_unless_it_is_asked_for(site):
    for table in ("departed", "emptied"):
        site.load(table, "a string", [("x",)])
    publisher = Publisher(site, {"emptied": {"a": "keep"}, "departed": {"a": "keep"}})
    publisher.run()
    del publisher.tables["departed"]
    site.load("emptied", "a string", [])
    said = publisher.say(code=FAILED)
    assert "departed: no longer in the policy" in said and "gave no rows" in said
    assert site.rows("departed") == site.rows("emptied") == [("x",)]
    outcomes = publisher.run("--prune", code=FAILED)
    assert [it["state"] for it in outcomes.values()] == ["dropped", "failed"]
    publisher.run("--allow-empty")
    assert site.rows("emptied") == []
    site.assert_tidy("emptied")
