"""On each release of Hive: a kill at every step of each kind of swap, and what else differs."""

import itertools
import re

import pytest

from tests import lab
from tests.table_job import test_copy, test_partitions, test_refusals
from tests.table_job.cluster import sites
from tests.table_job.relay import Kill, Refuse

CHANGE = re.compile(r"ALTER|CREATE EXTERNAL|DROP|INSERT|MSCK")
CREATES_STAGING = re.compile(r"CREATE EXTERNAL TABLE `\w+`\.`(t__hivemask_[0-9a-f]{16})`")


@pytest.fixture(scope="module", params=["2.3", "3.1", "4.0"])
def new_site(request, tmp_path_factory):
    with lab.HiveServer(request.param, tmp_path_factory.mktemp("hive")) as server, sites(server) as make:
        yield make


@pytest.fixture
def site(new_site):
    return new_site()


class Generations:
    """Copies in which every row says which copy wrote it."""

    def __init__(self, site, kind):
        self.site, self.kind, self.number = site, kind, 0

    def next(self):
        """Fills the source anew. Returns the arguments of a copy, and the rows that it must give."""
        self.number += 1
        mark = str(self.number)
        if self.kind == "other columns":
            self.site.load("t", f"a{mark} string", [(mark,)] * 2)
            return [f"a{mark}_0"], [(mark,), (mark,)]
        self.site.partitioned("t", "a string", "dt string", {"dt=1": [mark], "dt=2": [mark]})
        if self.kind == "same partitions":
            return ["a_0,dt_0"], [(mark, "1"), (mark, "2")]
        if self.kind == "one partition" and self.number > 1:
            return ["a_0,dt_0", "--partition", "dt=2"], [("1", "1"), (mark, "2")]
        if self.kind == "one partition":
            return ["a_0,dt_0"], [(mark, "1"), (mark, "2")]
        return ["a_0"], [(mark,), (mark,)]


@pytest.mark.parametrize(
    "kind", ["same columns", "other columns", "same partitions", "one partition", "no locations"]
)
def test_a_kill_at_every_step_loses_no_row(site, kind):
    generations = Generations(site, kind)
    arguments, rows = generations.next()
    site.copy("t", "t", *arguments)
    whole = [rows]

    # Each run first cleans up after the one before, and is then killed one step later than it was.
    for last_step in itertools.count():
        arguments, rows = generations.next()
        steps = []

        def before(statement, last_step=last_step, rows=rows, steps=steps):
            if staging := CREATES_STAGING.match(statement):
                assert site.tables() == ["t", f"{staging[1]}_lock"]
                assert site.rows("t") in whole
                whole[:] = [site.rows("t"), rows]
            if kind == "no locations" and "SET LOCATION" in statement:
                raise Refuse("Permission denied")
            if staging or steps and CHANGE.match(statement):
                steps.append(statement)
                if len(steps) > last_step:
                    raise Kill

        done = site.relayed(*site.copy_command("t", "t", *arguments), before=before)
        if done.returncode >= 0:
            break
        # Only between two renames is there no table of the target's name.
        is_between = steps[-1].endswith(f"RENAME TO `{site.pub}`.`t`")
        readable = next(t for t in site.tables() if t.endswith("_old")) if is_between else "t"
        assert site.rows(readable) in whole, steps

    assert done.returncode == 0, done.stderr
    assert last_step >= 9 and site.rows("t") == rows
    site.assert_tidy("t")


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
    assert "Checked in a task" in site.run("install", "--keyed")


def test_400_partitions_and_then_daily_refreshes(site):
    if site.server.version != "3.1":
        pytest.skip("once is enough")
    days = {f"dt={day}": ["13428282152"] for day in range(400)}
    site.partitioned("t", "phone string", "dt int", days)
    assert "Copied 400 rows" in site.copy("t", "t", "phone_1,dt_0")
    site.partitioned("t", "phone string", "dt int", {"dt=399": ["19912345678"], "dt=400": ["19912345678"]})
    for day in (399, 400):
        site.copy("t", "t", "phone_1,dt_0", "--partition", f"dt={day}")
    old = [("134****2152", str(day)) for day in range(399)]
    assert site.rows("t") == sorted([*old, ("199****5678", "399"), ("199****5678", "400")], key=str)
