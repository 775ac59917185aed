"""Partitioned tables, and the daily refresh."""

from tests.table_job.cluster import REFUSED, USAGE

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


def test_null_in_a_partition_column_that_is_no_string(site):
    def fill(*rows):
        site.sql.execute(
            f"DROP TABLE IF EXISTS {site.raw}.t",
            f"CREATE TABLE {site.raw}.t (a string) PARTITIONED BY (dt date, h int)",
            "SET hive.exec.dynamic.partition.mode=nonstrict",
            f"INSERT INTO {site.raw}.t PARTITION (dt, h) VALUES {', '.join(rows)}",
        )

    rules, day = "a_0,dt_0,h_0", "2027-01-01"
    fill(f"('1', '{day}', 1)", f"('1', '{day}', NULL)", "('1', NULL, 1)")
    site.copy("t", "t", rules)
    fill(f"('2', '{day}', 2)", f"('2', '{day}', NULL)")
    site.copy("t", "t", rules, "--partition", f"dt={day}")
    assert site.rows("t") == [("1", None, "1"), ("2", day, "2"), ("2", day, None)]
    site.assert_tidy("t")
    fill(f"('3', '{day}', 3)")
    site.copy("t", "t", rules)
    assert site.rows("t") == [("3", day, "3")]
    site.assert_tidy("t")


def test_a_partition_column_is_masked_or_left_out_like_any_other(site):
    site.partitioned(
        "t", "n int", "dt string, who string", {"dt=1/who=张三": ["1"], "dt=2/who=张四": ["2"]}
    )
    assert '"dt" has no rule' in site.copy("t", "t", "n_0,who_1")
    assert site.sql.column(f"SHOW PARTITIONS {site.pub}.t") in (["who=张%2A"], ["who=张*"])
    assert site.rows("t") == [("1", "张*"), ("2", "张*")]
