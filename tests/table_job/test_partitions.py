"""Partitioned tables, and the daily refresh."""

import pytest

from tests.table_job.cluster import REFUSED, USAGE

pytestmark = pytest.mark.hosts

RULES = "dt_0,name_1"


def test_daily_refresh_touches_one_partition(site):
    def source(rows):
        site.partitioned("t", "name string", "dt string", rows)

    source({"dt=1": ["张三"], "dt=2": ["李四"]})
    site.copy("t", "t", RULES, "--partition", "dt=1")
    assert site.rows("t") == [("张*", "1")]
    first = site.detail("t", "Location", "dt='1'")

    site.copy("t", "t", RULES, "--partition", "dt=2")
    source({"dt=1": ["changed"], "dt=2": ["王五", "赵六"]})
    assert "Copied 2 rows" in site.copy(
        "t", "t", "NAME=replace_sensitive,dt=keep", "--partition", "dt='2'"
    )
    assert site.rows("t") == [("张*", "1"), ("王*", "2"), ("赵*", "2")]
    assert site.detail("t", "Location", "dt='1'") == first
    assert site.record("t")["partition"] == "dt=2"
    site.assert_tidy("t")

    assert "other rules" in site.copy("t", "t", "dt_0,name_0", "--partition", "dt=2", code=REFUSED)
    assert "dt=keep" in site.copy("t", "t", "dt_3,name_1", "--partition", "dt=2", code=USAGE)
    assert "not partitioned" in site.copy("t", "t", RULES, "--partition", "name=2", code=USAGE)
    assert "no partition dt=3" in site.copy("t", "t", RULES, "--partition", "dt=3", code=REFUSED)
    source({"dt=1": ["changed"]})
    assert "--allow-empty" in site.copy("t", "t", RULES, "--partition", "dt=2", code=REFUSED)
    assert len(site.rows("t")) == 3
    site.copy("t", "t", RULES, "--partition", "dt=2", "--allow-empty")
    assert site.rows("t") == [("张*", "1")]
    site.assert_tidy("t")


def test_odd_values_and_several_partition_columns(site):
    def source(rows):
        site.partitioned("t", "name string", "`date` string, h int", rows)

    odd, folder = "一 a'b", "date=一 a%27b"
    null = "date=__HIVE_DEFAULT_PARTITION__/h=0"
    rules = "h_0,name_1,date_0"
    source({f"{folder}/h=1": ["张三"], f"{folder}/h=2": ["李四"], null: ["无名"]})
    site.copy("t", "t", rules)
    created = site.detail("t", "CreateTime")

    source({f"{folder}/h=2": ["王五"], f"{folder}/h=3": ["赵六"], null: ["佚名"]})
    site.copy("t", "t", rules, "--partition", f"date={odd}")
    assert site.rows("t") == [("无*", None, "0"), ("王*", odd, "2"), ("赵*", odd, "3")]
    site.assert_tidy("t")

    site.copy("t", "t", rules)
    assert site.rows("t") == [("佚*", None, "0"), ("王*", odd, "2"), ("赵*", odd, "3")]
    assert site.detail("t", "CreateTime") == created
    site.assert_tidy("t")


def test_a_partition_column_is_masked_or_left_out_like_any_other(site):
    site.partitioned(
        "t", "n int", "dt string, who string", {"dt=1/who=张三": ["1"], "dt=2/who=张四": ["2"]}
    )
    assert '"dt" has no rule' in site.copy("t", "t", "n_0,who_1")
    assert site.sql.column(f"SHOW PARTITIONS {site.pub}.t") in (["who=张%2A"], ["who=张*"])
    assert site.rows("t") == [("1", "张*"), ("2", "张*")]


def test_several_values_a_range_and_a_condition(site):
    def source(name, days):
        site.partitioned("t", "name string", "dt int", {f"dt={day}": [name, "a;'"] for day in days})

    source("张三", [8, 9, 10, 11])
    where = ["--where", 't.name <> "a;\'" OR dt = 11']
    site.copy("t", "t", RULES, "--partition", "dt=9..10", *where)
    assert site.rows("t") == [("张*", "10"), ("张*", "9")]
    assert site.record("t")["where"].startswith("t.name <> ? OR dt = ? #")

    source("李四", [8, 9, 11])
    days = ["--partition", "dt=8", "--partition", "dt=10", "--partition", "dt=11"]
    assert "no rows in dt=10" in site.copy("t", "t", RULES, *days, *where, code=REFUSED)
    assert "another condition" in site.copy("t", "t", RULES, *days[:2], code=REFUSED)
    site.copy("t", "t", RULES, *days[:2], *days[4:], *where)
    refreshed = [(name[0], day) for name, day in site.rows("t")]
    assert refreshed == [("a", "11"), ("张", "10"), ("张", "9"), ("李", "11"), ("李", "8")]

    assert "dt=12.." in site.copy("t", "t", RULES, "--partition", "dt=12..", code=REFUSED)
    assert "bracket" in site.copy("t", "t", RULES, "--where", "true) OR (true", code=USAGE)
    site.assert_tidy("t")
