"""Checks report's risk figures against a plain GROUP BY."""

from __future__ import annotations

import json
import random

from tests.table_job.cluster import Site

ROWS = 3000
# How --quasi and SQL name each. The last is no help in singling anyone out.
QUASI = {"born": "born", "way": "way", "home.城市": "home.`城市`", "n": "n", "vip": "vip"}


def load(site: Site) -> None:
    """Makes `people`, with groups of every size, NULLs and blanks."""
    dice = random.Random(7)

    def row() -> str:
        born = f"{1990 + min(int(dice.expovariate(0.4)), 30)}-01-01"
        way = dice.choices(["M", "F", "", r"\N"], [50, 40, 2, 2])[0]
        city = dice.choices(["上海", "北京", "拉萨", r"\N"], [60, 30, 2, 1])[0]
        return f"{born},{way},{city}\x02x,{dice.choices(['1.5', '2.0'], [9, 1])[0]}"

    columns = "born date, way char(1), home struct<`城市`:string,street:string>, n decimal(2,1)"
    rows = {"vip=true": [row() for _ in range(ROWS)]}
    site.partitioned("people", columns, "vip string", rows)


def sizes(site: Site, *groupings: list[str]) -> list[list[int]]:
    """The size of each group, for each list of columns."""
    plain = (
        f"SELECT {at} AS place, count(*) AS size FROM {site.raw}.people "
        f"GROUP BY {', '.join(QUASI[name] for name in names)}"
        for at, names in enumerate(groupings)
    )
    rows = site.sql.query(" UNION ALL ".join(plain))
    return [[int(size) for place, size in rows if place == str(at)] for at in range(len(groupings))]


def portion(groups: list[int], least: int, most: int | None) -> dict[str, float]:
    rows = sum(size for size in groups if least <= size <= (most or ROWS))
    return {"rows": rows, "share": rows / ROWS}


def figures(groups: list[int]) -> dict[str, object]:
    return {
        "rows": sum(groups),
        "groups": len(groups),
        "smallest_group": min(groups),
        "alone": portion(groups, 1, 1),
        "under_5": portion(groups, 1, 4),
        "under_20": portion(groups, 1, 19),
    }


def check(site: Site) -> None:
    load(site)
    statements: list[str] = []
    quasi = f"people:{','.join(QUASI)}"
    done = site.relayed("report", site.raw, "--json", "--quasi", quasi, before=statements.append)
    assert done.returncode == 0, done.stderr
    (risk,) = json.loads(done.stdout)["risks"]

    others = [[other for other in QUASI if other != name] for name in QUASI]
    whole, born, *without = sizes(site, list(QUASI), ["born"], *others)
    assert risk.items() >= figures(whole).items()
    assert [column["name"] for column in risk["columns"]] == list(QUASI)
    assert [column["without"] for column in risk["columns"]] == list(map(figures, without))
    assert [column["different_values"] for column in risk["columns"]] == [len(born), 4, 4, 2, 1]
    assert risk["coarsen_first"] == "born"
    for band in risk["sizes"]:
        assert band["rows"] > 0
        assert band.items() >= portion(whole, band["from"], band["to"]).items()
    assert sum(band["groups"] for band in risk["sizes"]) == len(whole)
    # Once for the scan and once for the groups, and no value comes back.
    reads = [sql.count("`people`") for sql in statements if sql.startswith(("SELECT", "WITH"))]
    assert sum(reads) == 2
    assert "拉萨" not in done.stdout + done.stderr
