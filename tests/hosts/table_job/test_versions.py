"""On each release of Hive: a kill at every step of each kind of swap, and what else differs."""

import pytest

from tests.scan import test_types
from tests.table_job import (
    kills,
    test_copy,
    test_install,
    test_losses,
    test_partitions,
    test_publish,
    test_refusals,
)
from tests.table_job.cluster import new_site_on_each_hive  # noqa: F401


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.mark.parametrize("kind", kills.KINDS)
def test_a_kill_at_every_step_of_the_swap(site, kind):
    assert kills.kill_one_swap_at_every_step(site, kind) >= 6


def test_a_kill_while_staging(site):
    assert kills.kill_each_run_a_step_later(site, "one partition", [1, 3]) == 2


def test_what_the_quick_tests_show_on_hive_4(site, new_site, tmp_path):
    if site.server.version == "4.0":
        pytest.skip("tests/table_job runs these")
    test_copy.test_nothing_in_a_name_or_a_rule_becomes_sql(site, tmp_path)
    test_copy.test_types_comments_and_format_are_kept(new_site())
    test_partitions.test_odd_values_and_several_partition_columns(new_site())
    site = new_site()
    site.load("t", "name string", [("张三",)])
    site.copy("t", "t", "name_1")
    test_refusals.test_a_source_that_reads_the_target(site)
    test_refusals.test_a_failed_task_shows_no_raw_value(site)
    test_losses.test_lost_values_are_counted_by_column(new_site())
    test_install.install_keyed_functions_with_do_as_off(site)
    test_types.test_every_part_of_any_type_is_examined_or_said_not_to_be(site)


def test_publishing_odd_partitions_and_nested_history(site):
    test_publish.odd_partitions_and_nested_history(site)


@pytest.mark.long
def test_400_partitions_and_then_daily_refreshes(site):
    if site.server.version != "3.1":
        pytest.skip("once is enough")
    days = {f"dt={day}": ["13428282152"] for day in range(400)}
    site.partitioned("t", "phone string", "dt int", days)
    assert "Copied 400 rows" in site.copy("t", "t", "phone_1,dt_0")
    site.partitioned(
        "t", "phone string", "dt int", {"dt=399": ["19912345678"], "dt=400": ["19912345678"]}
    )
    for day in (399, 400):
        site.copy("t", "t", "phone_1,dt_0", "--partition", f"dt={day}")
    old = [("134****2152", str(day)) for day in range(399)]
    assert site.rows("t") == sorted([*old, ("199****5678", "399"), ("199****5678", "400")], key=str)


def test_names_and_values_that_end_in_a_space(site):
    def source(mark):
        folders = ["p=上海/c=ab  ", "p=上海\u3000/c=ab  ", "p=a,b/c=abcd"]
        site.partitioned("t", "`n\u3000` int", "p string, c char(4)", {f: [mark] for f in folders})

    rules = "'n\u3000'=keep,p_0,c_0"
    source(1)
    site.copy("t", "t", rules)
    source(2)
    site.copy("t", "t", rules, "--partition", "p=上海\u3000", "--partition", "c=ab")
    site.copy("t", "t", rules, "--partition", "p=a,b")
    assert site.rows("t") == [
        ("1", "上海", "ab  "),
        ("2", "a,b", "abcd"),
        ("2", "上海\u3000", "ab  "),
    ]
    site.assert_tidy("t")


def test_partition_columns_that_hive_mishandles(site):
    # MapReduce cannot read a folder named _dt=d at all.
    folder = site.server.folder / "raw" / site.raw
    site.sql.execute(
        f"CREATE TABLE {site.raw}.t (n int) PARTITIONED BY (x decimal(5,2), `_dt` string)"
        " STORED AS ORC",
        f"CREATE VIEW {site.raw}.v AS SELECT n, x FROM {site.raw}.t",
        f"ALTER TABLE {site.raw}.t ADD PARTITION (x=1.5, `_dt`='d') LOCATION '{folder}'",
        f"INSERT INTO {site.raw}.t PARTITION (x=1.5, `_dt`='d') VALUES (7)",
    )
    assert '"_dt"' in site.copy("t", "t", "n_0,x_0,_dt_0")
    assert site.rows("t") == [("7", "d", "1.50")]
    assert site.sql.column(f"SHOW PARTITIONS {site.pub}.t") == ["x=1.5"]
    site.copy("v", "v", "n_0,x_0")
    assert site.rows("v") == [("7", "1.50")]


def test_hive_counts_and_repairs_a_refreshed_table(site):
    for rows in 1, 2:
        site.partitioned("t", "n int", "dt int", {"dt=1": [1] * rows})
        site.copy("t", "t", "n_0,dt_0", "--partition", "dt=1")
        site.copy("t", "flat", "n_0")
        for table in "t", "flat":
            assert site.sql.value(f"SELECT count(*) FROM {site.pub}.{table}") == str(rows)
    site.sql.execute("SET hive.msck.path.validation=throw", f"MSCK REPAIR TABLE {site.pub}.t")
    assert site.rows("t") == [("1", "1")] * 2
