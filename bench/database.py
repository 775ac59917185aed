"""`hivemask publish` on a real HiveServer2 4.0: many tables, many partitions, and many rows."""

from __future__ import annotations

import json
import random
import re
import subprocess
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bench import inputs, queries, tables
from bench.results import Row
from bench.run import Run, require
from tests import lab
from tests.lab.java import join
from tests.lab.sql import Session, literal

SMALL_TABLES, SMALL_ROWS = 50, 100
TIMED_COPIES = 3
PARTITIONS = 2000
LARGE_ROWS = 4_000_000
RULES = {"id": "pseudonym_id", "phone": "mask_phone"}


@dataclass
class Timed:
    seconds: float
    statements: int
    output: str

    def states(self) -> list[str]:
        return [table["state"] for table in json.loads(self.output)["tables"]]


@dataclass
class Site:
    """Each database `NAME` is published as `NAME_masked`."""

    server: lab.HiveServer
    sql: Session

    def hivemask(self, *arguments: str | Path) -> Timed:
        connection = ["--url", self.server.url, "--classpath", join(self.server.client_classpath())]
        started = time.perf_counter()
        done = subprocess.run(
            [lab.PROGRAM, *arguments, *connection, "--verbose"], capture_output=True, text=True
        )
        seconds = time.perf_counter() - started
        require(done.returncode == 0, done.stdout + done.stderr[-4000:])
        return Timed(seconds, len(re.findall(r"^[A-Z]+ .*;$", done.stderr, re.M)), done.stdout)

    def publish(self, database: str, names: Iterable[str], rules: Mapping[str, str]) -> Timed:
        lines = [f'source = "{database}"', f'target = "{database}_masked"']
        for name in names:
            lines += [f"[tables.{name}.columns]", *(f'{a} = "{b}"' for a, b in rules.items())]
        policy = self.server.folder / f"{database}.toml"
        policy.write_text("\n".join(lines))
        return self.hivemask("publish", policy, "--json")

    def create(self, database: str) -> None:
        self.sql.execute(f"CREATE DATABASE {database}", f"CREATE DATABASE {database}_masked")

    def external(self, table: str, partitioning: str = "") -> Path:
        """Makes a text table for `RULES`, and gives its folder."""
        folder = self.server.folder / "raw" / table
        self.sql.execute(
            f"CREATE EXTERNAL TABLE {table} (id BIGINT, phone STRING) {partitioning} "
            f"LOCATION {literal(str(folder))}"
        )
        return folder

    def check(self, source: str, target: str, where: str = "") -> None:
        masked = self.sql.query(f"SELECT {_masks(RULES)} FROM {source} {where}")
        published = self.sql.query(f"SELECT {', '.join(RULES)} FROM {target} {where}")
        require(bool(masked) and sorted(masked) == sorted(published), target)


def database(run: Run) -> None:
    """Each is a whole job of many seconds, so it is timed once."""
    settings = {"hive.query.results.cache.enabled": False, "hive.compute.query.using.stats": False}
    server = lab.HiveServer("4.0", run.folder / "database", settings=settings, cheap=run.is_quick)
    with server, server.connect() as sql:
        sql.register()
        for measure in (small_tables, partitions, large_table):
            if run.wants(measure.__name__):
                measure(run, Site(server, sql))


def small_tables(run: Run, site: Site) -> None:
    names = [f"t{at}" for at in range(5 if run.is_quick else SMALL_TABLES)]
    site.create("small")
    site.sql.execute("CREATE DATABASE small_copied")
    for at, name in enumerate(names):
        _write(site.external(f"small.{name}"), at, SMALL_ROWS)

    def copy(name: str) -> float:
        source, target = f"small.{name}", f"small_copied.{name}"
        timed = site.hivemask(
            "copy", source, target, "--rules", ",".join(map("=".join, RULES.items()))
        )
        site.check(source, target)
        return timed.seconds

    copy(names[-1])  # Only warms the server up.
    first, second = (site.publish("small", names, RULES) for _ in range(2))
    require(first.states() == ["written"] * len(names), "the first night")
    require(second.states() == ["unchanged"] * len(names), "the second night")
    for name in names:
        site.check(f"small.{name}", f"small_masked.{name}")
    # Last, so that the server is at its warmest for them.
    copied = names[: 1 if run.is_quick else TIMED_COPIES]
    copies = sum(map(copy, copied)) / len(copied) * len(names)
    peer = f"a `copy` for each ({len(copied)} timed, and multiplied out)"
    _add(run, f"{len(names)} tables of {SMALL_ROWS} rows", first.seconds, peer, copies)
    _add(run, "The next night, with nothing changed", second.seconds, "the first", first.seconds)


def partitions(run: Run, site: Site) -> None:
    few, many = 2, run.size(PARTITIONS)
    site.create("daily")
    folder = site.external("daily.t", "PARTITIONED BY (dt INT)")

    def night(days: range) -> Timed:
        for day in days:
            _write(folder / f"dt={day}", day, 1)
        # The metastore's Derby cannot take thousands in one statement.
        for first in range(0, len(days), 100):
            added = " ".join(f"PARTITION (dt={day})" for day in days[first : first + 100])
            site.sql.execute(f"ALTER TABLE daily.t ADD {added}")
        timed = site.publish("daily", ["t"], {**RULES, "dt": "keep"})
        written = json.loads(timed.output)["tables"][0]["partitions"]["written"]
        require(sorted(written) == sorted(f"dt={day}" for day in days), "the partitions written")
        return timed

    night(range(few - 1))
    among_few = night(range(few - 1, few))
    night(range(few, many - 1))
    among_many = night(range(many - 1, many))
    site.check("daily.t", "daily_masked.t", f"WHERE dt IN (0, {few}, {many - 1})")
    label, peer = f"One new partition among {many:,}", f"among {few}"
    _add(run, label, among_many.seconds, peer, among_few.seconds)
    _add(run, "The same, in SQL", among_many.statements, peer, among_few.statements, "statements")


def large_table(run: Run, site: Site) -> None:
    rows, sql = run.size(LARGE_ROWS), site.sql
    site.create("large")
    with sql.settings({"hive.stats.column.autogather": "false"}):
        tables.load(sql, "large.people", rows)
        sql.execute(
            f"CREATE TABLE ready STORED AS ORC AS SELECT {_masks(queries.RULES)} FROM large.people",
            f"CREATE TABLE written ({tables.COLUMNS}) STORED AS ORC",
        )
        # The order in which publish writes: that of the keyed column.
        insert = "INSERT OVERWRITE TABLE written SELECT * FROM ready CLUSTER BY idcard"
        ((plain,),) = tables.rounds(sql, [insert], 1)
    published = site.publish("large", ["people"], queries.RULES)
    checksum = f"SELECT count(*), sum(hash({', '.join(queries.RULES)})) FROM "
    require(sql.query(checksum + "large_masked.people") == sql.query(checksum + "ready"), "rows")
    peer = "an `INSERT` of the same rows, already masked, in the same order"
    _add(run, f"A table of {rows:,} rows, with five masked columns", published.seconds, peer, plain)


def _write(folder: Path, seed: int, rows: int) -> None:
    rng = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    lines = (f"{seed * rows + at}\x01{inputs.phone(rng)}\n" for at in range(rows))
    (folder / "rows").write_text("".join(lines))


def _masks(rules: Mapping[str, str]) -> str:
    return ", ".join(f"{function}({column}) AS {column}" for column, function in rules.items())


def _add(run: Run, label: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    run.add(Row("", label, {"hivemask": [ours], "peer": [theirs]}, peer, unit))
