"""Scan's rules, followed blindly on a part of the made-up warehouse. tests/long has all of it."""

from __future__ import annotations

import pytest

from tests.lab.warehouse import JOINS, Warehouse, bank
from tests.table_job.cluster import Site, said

from .blind import EXPOSED, Outcome, passing_in_clear, publish_blindly

pytestmark = pytest.mark.hosts


@pytest.fixture(scope="module")
def warehouse() -> Warehouse:
    return Warehouse(bank().tables[name] for name in ("customers", "orders", "legacy"))


@pytest.fixture(scope="module")
def outcome(site: Site, warehouse: Warehouse) -> Outcome:
    return publish_blindly(site, warehouse)


def test_nothing_planted_is_published_and_most_that_is_harmless_is(outcome: Outcome) -> None:
    assert outcome.leaked == []
    assert outcome.share_kept >= 0.8, outcome.harmless_lost


def test_keys_still_join(site: Site, warehouse: Warehouse, outcome: Outcome) -> None:
    def values(place: str) -> set[str | None]:
        table, column = place.split(".")
        return set(site.sql.column(f"SELECT `{column}` FROM {site.pub}.{table}")) - {None}

    # Nothing says what `c1` is, so it waits for a review.
    assert "\n# c1=keep(reviewed)\n" in outcome.rules["legacy"]
    for one, many in JOINS:
        table, column = many.split(".")
        if table in warehouse.tables and column != "c1":
            different = {row[column] for row in warehouse.tables[table].rows} - {None}
            assert len(values(one) & values(many)) == len(different), many


def test_the_result_passes_the_check_which_reads_each_table_once(
    site: Site, warehouse: Warehouse, outcome: Outcome
) -> None:
    done = site.relayed("scan", site.pub, "--check", "--verbose")
    assert "0 of the columns could not be judged" in said(done)
    queries = [line for line in done.stderr.splitlines() if line.startswith("SELECT")]
    assert [query.count(f"`{site.pub}`.") for query in queries] == [1] * len(warehouse.tables)
    assert done.stderr.count("SET hive.variable.substitute=false") == 1


def test_every_personal_column_fails_the_check_in_clear(
    site: Site, warehouse: Warehouse, outcome: Outcome
) -> None:
    assert passing_in_clear(site, site.raw, warehouse) == []


def test_one_edit_publishes_what_was_for_review_and_only_a_reason_passes(
    site: Site, outcome: Outcome
) -> None:
    rules = outcome.rules["legacy"].replace("# c14=", "c14=").replace("# c10=", "c10=")
    target = f"{site.pub}_edited.legacy"
    site.sql.execute(f"CREATE DATABASE {site.pub}_edited")
    said(site.relayed("copy", f"{site.raw}.legacy", target, "--rules", rules + "c9=keep"))
    done = site.relayed("scan", target, "--check")
    said(done, EXPOSED)
    assert [line.split(":")[0] for line in done.stderr.splitlines() if line.startswith("  ")] == [
        f"  {target}.{column}" for column in ("c14", "c10", "c9")
    ]
    assert "of the columns, 1 that could not be judged" in done.stderr
    said(site.relayed("scan", target, "--check", "--allow-unjudged"))


def test_the_check_fails_on_two_versions_of_a_key(site: Site, outcome: Outcome) -> None:
    database, key = f"{site.pub}_keys", site.server.home / "keys" / site.pub
    site.sql.execute(f"CREATE DATABASE {database}")
    key.touch(mode=0o600)
    for table, secret in ("before", "11"), ("after", "22"):
        key.write_text(secret * 32)
        copy = ["copy", f"{site.raw}.customers", f"{database}.{table}"]
        said(site.relayed(*copy, "--rules", f"cust_id=pseudonym_id({key.name})"))
    printed = said(site.relayed("scan", database, "--check", "--quick"), EXPOSED)
    assert f'the keys are mixed: "{key.name}" has made' in printed
    assert f"{database}.before under" in printed and f"{database}.after under" in printed
