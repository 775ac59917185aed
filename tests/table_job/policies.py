"""Policies, and runs of `publish` on a site."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .cluster import Site, said
from .relay import Hook

Tables = Mapping[str, Mapping[str, str]]


class Publisher:
    """Publishes a site's `raw` as its `pub`. Edit `tables` and `settings` between runs."""

    def __init__(self, site: Site, tables: Tables, settings: str = "") -> None:
        self.site, self.settings = site, settings
        self.tables = {name: dict(rules) for name, rules in tables.items()}
        # A table's own settings, such as its `where`.
        self.own: dict[str, str] = {}
        # Those of the last run.
        self.statements: list[str] = []

    def command(self, *options: object) -> list[object]:
        lines = [f'source = "{self.site.raw}"', f'target = "{self.site.pub}"', self.settings]
        for name, rules in self.tables.items():
            lines += [f"[tables.{name}]", self.own.get(name, ""), f"[tables.{name}.columns]"]
            lines += [f"{json.dumps(path)} = {json.dumps(rule)}" for path, rule in rules.items()]
        file = self.site.server.folder / f"{self.site.pub}.toml"
        file.write_text("\n".join(lines))
        return ["publish", file, *options]

    def say(self, *options: object, code: int = 0, before: Hook | None = None) -> str:
        return said(self._run(options, before), code)

    def run(self, *options: object, code: int = 0, before: Hook | None = None) -> dict[str, Any]:
        """The outcome for each table."""
        done = self._run([*options, "--json"], before)
        said(done, code)
        return {outcome["table"]: outcome for outcome in json.loads(done.stdout)["tables"]}

    def files(self, table: str) -> dict[str, set[tuple[Path, int]]]:
        """The table's files and their times, by the name of their folder."""
        found: dict[str, set[tuple[Path, int]]] = {}
        for file in self.site.folder.glob(f"{table}__hivemask_*/**/0*"):
            found.setdefault(file.parent.name, set()).add((file, file.stat().st_mtime_ns))
        return found

    def _run(self, options: Any, before: Hook | None) -> Any:
        def watch(statement: str) -> Any:
            self.statements.append(statement)
            return before(statement) if before else None

        self.statements = []
        return self.site.relayed(*self.command(*options), before=watch)


def written(outcomes: Mapping[str, Any]) -> dict[str, list[str]]:
    """The tables that were written, each with its partitions that were."""
    chosen = (it for it in outcomes.values() if it["state"] == "written")
    return {it["table"]: it["partitions"]["written"] for it in chosen}
