"""Ways in which Hive, or a rule, could lose data in a copy that ends well."""

import pytest

from tests.table_job.cluster import FAILED, REFUSED, USAGE
from tests.table_job.relay import Refuse

pytestmark = pytest.mark.hosts

PURGE = "hive.external.table.purge.default"


@pytest.fixture
def purging(site):
    """The relay's session outlives a run, and so would the setting."""
    yield ["--hiveconf", f"{PURGE}=true"]
    site.relayed("preview", f"{site.raw}.t", "--hiveconf", f"{PURGE}=false")


def test_a_site_where_external_tables_own_their_files(site, purging):
    for mark, more in enumerate([[], [], ["--partition", "dt=1"]]):
        site.partitioned("t", "a int", "dt int", {"dt=1": [mark]})
        site.copy("t", "t", "a_0,dt_0", *purging, *more)
        assert site.rows("t") == [(str(mark), "1")]
    for _ in range(2):
        site.copy("t", "flat", "a_0", *purging)
    assert site.rows("flat") == [("2",)]
    site.assert_tidy("flat", "t")


def test_a_refresh_leaves_the_partition_whose_name_is_a_space_shorter(site):
    site.partitioned("t", "n int", "p string", {"p=上海": [1], "p=上海\u3000": [1]})
    site.copy("t", "t", "n_0,p_0")
    site.partitioned("t", "n int", "p string", {"p=上海": [2], "p=上海\u3000": [2]})
    site.copy("t", "t", "n_0,p_0", "--partition", "p='上海\u3000'")
    assert site.rows("t") == [("1", "上海"), ("2", "上海\u3000")]
    site.assert_tidy("t")


def test_history_goes_only_with_prune(site):
    site.partitioned("t", "name string", "dt int", {f"dt={day}": ["张三"] for day in (1, 2, 3)})
    site.copy("t", "t", "name_1,dt_0")
    published = site.rows("t")
    site.sql.execute(f"ALTER TABLE {site.raw}.t DROP PARTITION (dt=1)")
    for more in (
        ["name_1,dt_0"],
        ["name_1,dt_0", "--rekey"],
        ["name_3"],
        ["name_1,dt_0", "--dry-run"],
    ):
        refusal = site.copy("t", "t", *more, code=REFUSED)
        assert "dt=1" in refusal and "dt=2" not in refusal and "--prune" in refusal
    (site.server.folder / "raw" / site.raw / "t" / "dt=2" / "rows").write_text("")
    site.sql.execute(f"ALTER TABLE {site.raw}.t ADD PARTITION (dt=1) LOCATION 'dt=1'")
    assert "dt=2" in site.copy("t", "t", "name_1,dt_0", code=REFUSED)
    assert site.rows("t") == published
    site.copy("t", "t", "name_1,dt_0", "--prune")
    assert site.rows("t") == [("张*", "1"), ("张*", "3")]
    # The source still has these days, though the target is no longer partitioned by them.
    site.copy("t", "t", "name_1")
    site.assert_tidy("t")


def test_lost_values_are_counted_by_column(site):
    rows = [(f"C{n}" if n < 500 else 10**7 + n, "无" if n % 3 else 10**7) for n in range(3000)]
    site.load("t", "id string, spouse string", [*rows, (None, None)])
    both = "id=pseudonym_digits,spouse=pseudonym_digits"
    refusal = site.copy("t", "t", both, code=REFUSED)
    assert '"id": 500 of 3,000' in refusal and "--allow-lost-values" in refusal
    assert "C1" not in refusal and site.tables() == []
    assert '"spouse": 2,000 of 3,000' in site.copy("t", "t", "id_0,spouse=pseudonym_digits")
    assert '"id": 500 of 3,000' in site.copy("t", "t", both, "--allow-lost-values")


def test_a_json_rule_that_matches_nothing(site):
    site.load("t", "j string", [(None,), ('{"name":"张三"}',)])
    refusal = site.copy("t", "t", "j=mask_json(nmae=mask_name)", code=REFUSED)
    assert '"name"' in refusal and "--allow-unmatched" in refusal and "张" not in refusal
    assert site.tables() == []
    assert '"nmae"' in site.copy("t", "t", "j=mask_json(nmae=mask_name)", "--allow-unmatched")
    assert '"phone"' in site.copy("t", "t", "j=mask_json(name=mask_name,phone=mask_phone)")
    assert site.rows("t") == [('{"name":"张*"}',), (None,)]


def test_a_rule_that_does_not_suit_its_column(site):
    site.sql.execute(f"CREATE TABLE {site.raw}.t (tags ARRAY<STRING>)")
    assert '"tags"' in site.copy("t", "t", "tags=mask_phone", code=USAGE)


def test_files_that_another_table_reads_are_left(site):
    site.load("t", "a string", [("old",)])
    site.copy("t", "t", "a_0")
    folder = site.detail("t", "Location")
    site.sql.execute(
        f"CREATE EXTERNAL TABLE {site.pub}.kept (a string) PARTITIONED BY (n int) STORED AS ORC",
        f"ALTER TABLE {site.pub}.kept ADD PARTITION (n=1) LOCATION '{folder}'",
    )
    site.load("t", "a string", [("new",)])
    assert f"{site.pub}.kept" in site.copy("t", "t", "a_0")
    assert (site.rows("t"), site.rows("kept")) == ([("new",)], [("old", "1")])


def test_a_failed_overwrite_shows_no_value(site):
    site.load("t", "a string", [("1",)])
    site.copy("t", "t", "a_0")
    row = b'{"class":"java.sql.SQLException","message":"Execution Error on 13428282152"}'

    def fail(statement):
        if "SET LOCATION" in statement:
            raise Refuse("Permission denied")
        if statement.startswith(f"INSERT OVERWRITE TABLE `{site.pub}`.`t` "):
            return lambda _: b'{"error":{"causes":[%s],"state":"08S01"}}\n' % row

    assert "13428282152" not in site.copy("t", "t", "a_0", code=FAILED, before=fail)
