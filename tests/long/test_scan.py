"""What takes scan's quick tests too many statements."""

from __future__ import annotations

import json

from tests import lab
from tests.lab.warehouse import bank
from tests.scan import test_warehouse
from tests.scan.blind import passing_in_clear, publish_blindly
from tests.table_job.cluster import hivemask, said, sites


def test_the_whole_warehouse_published_blindly(hive: lab.HiveServer) -> None:
    warehouse = bank()
    with sites(hive) as make:
        site = make()
        outcome = publish_blindly(site, warehouse)
        kept, lost = len(outcome.harmless_kept), outcome.harmless_lost
        print(f"Harmless paths kept: {kept}; left out: {lost}")
        test_warehouse.test_nothing_planted_is_published_and_most_that_is_harmless_is(outcome)
        test_warehouse.test_keys_still_join(site, warehouse, outcome)
        test_warehouse.test_the_result_passes_the_check_which_reads_each_table_once(
            site, warehouse, outcome
        )


def test_no_personal_column_that_copy_kept_passes_the_check(hive: lab.HiveServer) -> None:
    warehouse = bank(seed=2)
    with sites(hive) as make:
        site = make()
        warehouse.load(site.sql, site.raw, hive.folder)
        for name, table in warehouse.tables.items():
            site.copy(name, name, ",".join(f"{column.name}=keep" for column in table.columns))
        assert passing_in_clear(site, site.pub, warehouse) == []


def test_50_tables_share_one_session(hive: lab.HiveServer) -> None:
    with sites(hive) as make:
        site = make()
        for at in range(50):
            site.load(f"t{at}", "c string", [("13428282152",)])
    done = hivemask(site.env, "scan", site.raw, "--json", "--verbose")
    said(done)
    assert [table["rules"] for table in json.loads(done.stdout)["tables"]] == ["c=mask_phone"] * 50
    verbs = [line.split()[0] for line in done.stderr.splitlines()]
    assert verbs.count("SELECT") == 50
    assert done.stderr.count("SET hive.variable.substitute=false") == 1
