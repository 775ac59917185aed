"""Scan's rules, followed blindly on a warehouse that its words were not chosen for.

With `pytest -s` it prints the figures.
"""

from tests.lab.courier import courier
from tests.scan.blind import passing_in_clear, publish_blindly
from tests.table_job.cluster import sites


def test_nothing_planted_is_published_or_passes_the_check(hive):
    warehouse = courier()
    personal = sum(len(table.planted()) for table in warehouse.tables.values())
    with sites(hive) as new_site:
        site = new_site()
        outcome = publish_blindly(site, warehouse)
        passing = passing_in_clear(site, site.raw, warehouse)
    print(f"Of {personal} personal paths, published: {outcome.leaked}; not caught: {passing}")
    print(f"Harmless paths kept: {len(outcome.harmless_kept)}; left out: {outcome.harmless_lost}")
    assert outcome.leaked == []
    assert passing == []
    assert outcome.share_kept >= 0.8
