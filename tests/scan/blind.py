"""Publishes a warehouse by scan's rules, unread, and compares the result with the truth."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from tests.lab.warehouse import HARMLESS, Warehouse
from tests.table_job.cluster import Site

EXPOSED = 4
FAILING = ("exposed", "unjudged")


@dataclass
class Outcome:
    """Each list has paths such as `customers.contact.phone`."""

    rules: dict[str, str]
    leaked: list[str] = field(default_factory=list)
    harmless_kept: list[str] = field(default_factory=list)
    harmless_lost: list[str] = field(default_factory=list)

    @property
    def share_kept(self) -> float:
        return len(self.harmless_kept) / (len(self.harmless_kept) + len(self.harmless_lost))


def publish_blindly(site: Site, warehouse: Warehouse) -> Outcome:
    """The warehouse is loaded into `site.raw`, and copied to `site.pub`."""
    warehouse.load(site.sql, site.raw, site.server.folder)
    done = site.relayed("scan", site.raw, "--rules")
    assert done.returncode == 0, done.stderr
    _, *parts = re.split(rf"^# {site.raw}\.(.*)\n", done.stdout, flags=re.MULTILINE)
    outcome = Outcome(rules=dict(zip(parts[::2], parts[1::2])))

    published = {}
    for name in warehouse.tables:
        site.copy(name, name, outcome.rules[name])
        labels = site.sql.labels(f"SELECT * FROM {site.pub}.`{name}` LIMIT 0")
        columns = [label.split(".", 1)[-1] for label in labels]
        published[name] = [dict(zip(columns, row)) for row in site.rows(name)]
    everything = str(published)

    for name, table in warehouse.tables.items():
        planted = table.planted()
        for path in table.truth():
            values = {it for row in published[name] for it in _values_at(row, path)}
            if path not in planted:
                kept = values and _is_kept(outcome.rules[name], path)
                (outcome.harmless_kept if kept else outcome.harmless_lost).append(f"{name}.{path}")
            elif values & planted[path] or any(
                len(it.encode()) >= 9 and it in everything for it in planted[path]
            ):
                outcome.leaked.append(f"{name}.{path}")
    return outcome


def passing_in_clear(site: Site, database: str, warehouse: Warehouse) -> list[str]:
    """The personal paths that `--check` does not fail on, in a database that keeps them all."""
    done = site.relayed("scan", database, "--check", "--json")
    assert done.returncode == EXPOSED, done.stderr
    failing = {
        f"{table['name']}.{column['name']}".lower()
        for table in json.loads(done.stdout)["tables"]
        for column in table["columns"]
        if column["verdict"] in FAILING and f"{table['name']}.{column['name']}:" in done.stderr
    }
    return [
        f"{name}.{path}"
        for name, table in warehouse.tables.items()
        for path, truth in table.truth().items()
        if truth != HARMLESS and f"{database}.{name}.{path}".lower() not in failing
    ]


def _is_kept(rules: str, path: str) -> bool:
    return f"{path.split(':')[-1]}=keep".lower() in rules.lower().split()


def _values_at(row: dict[str, str | None], path: str) -> list[str]:
    """Fails on a nested value or a document that does not parse."""
    column, *steps = re.findall(r":\$|\[\w*\*?]|\.?[^.:[]+", path)
    cell = row.get(column.lower())
    found: list[Any] = [cell if cell is None or not steps or steps[0] == ":$" else json.loads(cell)]
    for step in steps:
        # In JSON an array takes no step.
        outer = _flat(found) if step.startswith(".") else [it for it in found if it is not None]
        found = [inner for it in outer for inner in _step(it, step)]
    return [str(it).strip() for it in _flat(found)]


def _flat(values: list[Any]) -> list[Any]:
    lists = (_flat(it) if isinstance(it, list) else [it] for it in values if it is not None)
    return [it for each in lists for it in each]


def _step(value: Any, step: str) -> list[Any]:
    if step == ":$":
        return [json.loads(value)] if value.strip() else []
    if step == "[key]":
        return list(value)
    if step == "[*]":
        return list(value.values()) if isinstance(value, dict) else value
    return [it for name, it in value.items() if name.lower() == step[1:].lower()]
