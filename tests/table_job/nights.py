"""Nights in the life of the made-up bank, for any server."""

from __future__ import annotations

import copy
import json
from collections import Counter
from typing import Any

from tests.lab.warehouse import DAYS, HARMLESS, JOINS, KEY, PERSONAL, Column, Struct, Table, bank

from .cluster import FAILED, Site
from .policies import Publisher, written

INPUT = 4
NEXT_DAY = "2024-05-23"
MASKS = {
    "customers": {
        "name": "mask_name",
        "birthday": "shift_date(@cust_id)",
        "mobile_phone": "mask_phone",
        "salary": "round_number(1000)",
        "contact.phone": "mask_phone",
    },
    "orders": {"receiver_phone": "mask_phone", "extra": "mask_json(channel=keep,*=drop)"},
    "tickets": {"kin[*].who": "mask_name"},
    "products": {"size": "keep"},
}


class Bank:
    """The source, its policy, and what the target must hold."""

    def __init__(self, site: Site, people: int = 30) -> None:
        self.site, self.warehouse = site, bank(people)
        self.tables = self.warehouse.tables
        size = Column("size", "struct<w:int>", {".w": HARMLESS}, lambda *_: None)
        self.tables["products"].columns.append(size)
        for row in self.tables["products"].rows:
            row["size"] = Struct(w=3)
        self.warehouse.load(site.sql, site.raw, site.server.folder)
        self.publisher = Publisher(site, {name: _rules(it) for name, it in self.tables.items()})
        # The rows of partitions that the source no longer has.
        self.history: dict[str, list[dict[str, Any]]] = {name: [] for name in self.tables}

    def alter(self, table: str, change: str) -> None:
        self.warehouse.write(self.site.raw, self.site.server.folder, table)
        self.site.alter(table, change)

    def published(self, table: str) -> list[dict[str, Any]]:
        query = f"SELECT * FROM {self.site.pub}.{table}"
        names = [label.split(".")[-1] for label in self.site.sql.labels(query)]
        return [dict(zip(names, row)) for row in self.site.sql.query(query)]

    def assert_right(self) -> dict[str, list[dict[str, Any]]]:
        """Gives the published rows."""
        assert self.site.tables() == sorted(self.publisher.tables)
        found = {name: self.published(name) for name in self.publisher.tables}
        wanted = {name: self.tables[name].rows + self.history.get(name, []) for name in found}
        for name, rows in found.items():
            rules, truth = self.publisher.tables[name], self.tables[name].truth()
            plain = [it.name for it in self.tables[name].columns if it.type in ("string", "int")]
            kept = [column for column in plain if rules.get(column) == "keep"]
            assert _tally(rows, kept) == _tally(wanted[name], kept), name
            text = json.dumps(rows, ensure_ascii=False)
            for path, values in self.tables[name].planted().items():
                long = [it for it in values if len(it) >= 11 or truth[path] == KEY]
                assert not [it for it in long if it in text], (name, path)
        for pair in JOINS:
            assert _joined(found, *pair) == _joined(wanted, *pair) > 0, pair
        return found


def three_nights(site: Site) -> None:
    world = Bank(site)
    publisher, tables = world.publisher, world.tables
    days = [f"dt={day}" for day in DAYS]
    site.sql.execute(f"DROP DATABASE {site.pub}")
    assert len(written(publisher.run("--strict"))) == 10
    first = world.assert_right()
    types = dict(row[:2] for row in site.sql.query(f"DESCRIBE {site.pub}.customers"))
    assert [types[name] for name in ("cust_id", "birthday")] == ["bigint", "date"]
    assert types["salary"].startswith("decimal")
    for table, key in [("customers", "cust_id"), ("orders", "order_id")]:
        ids = [(row.get("dt"), int(row[key])) for row in first[table]]
        assert ids == sorted(ids), "the order of the rows follows from the published values"

    # A new partition, a late change, a dropped partition, and things that have no rule.
    files = publisher.files("orders")
    orders, events = tables["orders"], tables["events"]
    orders.rows += [{**row, "dt": NEXT_DAY} for row in orders.rows[:4]]
    orders.rows[1]["pay_type"] = "late"
    world.alter("orders", f"ADD PARTITION (dt='{NEXT_DAY}')")
    for table in (orders, events):
        world.history[table.name] = [row for row in table.rows if row["dt"] == DAYS[0]]
        table.rows = [row for row in table.rows if row["dt"] != DAYS[0]]
        world.alter(table.name, f"DROP PARTITION (dt='{DAYS[0]}')")
    world.alter("events", "ADD COLUMNS (referrer string) CASCADE")
    events.columns.insert(-1, Column("referrer", "string", PERSONAL, lambda *_: None))
    tables["products"].columns[-1].truth = {".w": HARMLESS, ".maker": PERSONAL}
    for row in tables["products"].rows:
        row["size"]["maker"] = "13428282152"
    world.alter("products", "CHANGE size size struct<w:int,maker:string>")
    tables["leads"] = Table("leads", tables["customers"].columns[:2], tables["customers"].rows[:0])
    tables["leads"].rows = [{"cust_id": 10_000_001, "name": "张三"}]
    world.warehouse.load_table(site.sql, site.raw, site.server.folder, "leads")

    outcomes = publisher.run("--strict", code=INPUT)
    assert written(outcomes) == {"orders": [days[1], f"dt={NEXT_DAY}"], "products": []}
    left_out = {name: it["left_out"] for name, it in outcomes.items() if it["left_out"]}
    assert left_out == {"events": ["referrer"], "products": ["size.maker"]}
    assert "referrer" in json.loads(site.record("events")["left_out"])
    second = world.assert_right()
    now = publisher.files("orders")
    assert [now[day] == files[day] for day in days] == [True, False, True]
    assert {row["size"] for row in second["products"]} == {'{"w":3}'}

    # Rules for what was new, and changed rules, which must reach the history too.
    for row in events.rows:
        row["referrer"] = "13428282152"
    world.warehouse.write(site.raw, site.server.folder, "events")
    publisher.tables["leads"] = {"cust_id": "pseudonym_id", "name": "mask_name"}
    publisher.tables["events"].update(referrer="mask_phone", os="mask_keep(1,0)", ts="drop")
    before = copy.deepcopy(publisher.tables)
    publisher.tables["orders"]["receiver_phone"] = "pseudonym"
    foretold = publisher.say("--dry-run", code=FAILED)
    assert all(
        it.startswith(
            ("SHOW", "DESCRIBE", "SELECT", "SET", "EXPLAIN", "CREATE TEMPORARY", "ADD JAR")
        )
        for it in publisher.statements
    )
    for line in (
        "+ referrer = mask_phone",
        "~ os = mask_keep(1,0), was keep",
        "- ts",
        "+ a new table",
        f'no longer has "{days[0]}"',
    ):
        assert line in foretold
    outcomes = publisher.run(code=FAILED)
    assert written(outcomes) == {"events": days[1:], "leads": []}
    assert days[0] in outcomes["orders"]["error"] and publisher.files("orders") == now
    publisher.tables = before
    third = world.assert_right()
    assert {(row["dt"], row["referrer"]) for row in third["events"]} == {
        (DAYS[0], None),
        *((day, "134****2152") for day in DAYS[1:]),
    }
    assert {row["os"] for row in third["events"]} == {"A******", "i**", "H********"}
    assert _tally(third["events"], ["event_id", "cust_id"]) == _tally(
        first["events"], ["event_id", "cust_id"]
    )

    assert publisher.say().endswith("0 tables written, 11 unchanged, 0 failed\n")
    assert not [it for it in publisher.statements if it.startswith(("ALTER", "INSERT", "DROP"))]


def _rules(table: Table) -> dict[str, str]:
    masks = MASKS.get(table.name, {})
    rules = {column.name: "drop" for column in table.columns}
    for path, truth in table.truth().items():
        column = path.split(":")[0].split("[")[0].split(".")[0]
        if truth == KEY or path == "order_id":
            rules[path] = "pseudonym_id"
        elif path == column and truth == HARMLESS:
            rules[path] = "keep"
        elif any(it.startswith((f"{column}.", f"{column}[")) for it in masks):
            rules.pop(column, None)
            rules[path] = "keep" if truth == HARMLESS else "drop"
    return {**rules, **masks}


def _tally(rows: list[dict[str, Any]], columns: list[str]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(str(row[name]) for name in columns) for row in rows)


def _joined(tables: dict[str, list[dict[str, Any]]], one: str, other: str) -> int:
    left, right = (_tally(tables[it.split(".")[0]], [it.split(".")[1]]) for it in (one, other))
    return sum(count * right[value] for value, count in left.items() if value != ("None",))
