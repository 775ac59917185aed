"""What scan's query reads of nested and odd types."""

import json

from tests.table_job.cluster import Site, said

from .blind import EXPOSED


def test_every_part_of_any_type_is_examined_or_said_not_to_be(site: Site) -> None:
    """tests/hosts runs this on the older releases, with the functions installed."""
    table, phone = f"{site.raw}.odd", "13428282152"
    site.sql.execute(
        f"CREATE TABLE {table} STORED AS ORC AS SELECT array(1L, 2L, 3L, 4L, 5L, 6L, {phone}L) a, "
        f"map(1, array('x', '{phone}')) b, map('k', named_struct('s', '{phone}')) c, "
        "CAST(121.4737 AS FLOAT) d, create_union(0, 1, 'x') e, array(1, 2) f",
    )
    done = site.relayed("scan", table, "--check", "--json")
    said(done, EXPOSED)
    (scanned,) = json.loads(done.stdout)["tables"]
    assert {it["name"]: (it["values"], it["found"]) for it in scanned["columns"]} == {
        "a[*]": (7, {"phone": 1}),
        "b[key]": (1, {}),
        "b[*][*]": (2, {"phone": 1}),
        "c[key]": (1, {}),
        "c[*].s": (1, {"phone": 1}),
        "d": (1, {"coordinate": 1}),
        "e": (0, {}),
        "f[*]": (2, {}),
    }
    assert f"{table}.e: its type cannot be looked into" in done.stderr
