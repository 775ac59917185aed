"""Made-up tables, and timing SQL, for the parts that run whole jobs."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from pathlib import Path

from bench import inputs
from tests.lab.paths import cached
from tests.lab.sql import Session, literal

COLUMNS = "name STRING, phone STRING, address STRING, idcard STRING, ip STRING"


def people(rows: int) -> Path:
    """A folder with one text file of tab-separated rows, all different."""
    makers = (inputs.name, inputs.phone, inputs.address, inputs.idcard, inputs.ipv4)

    def write(folder: Path) -> None:
        rng = random.Random(rows)
        with (folder / "people.txt").open("w", encoding="utf-8") as file:
            for _ in range(rows):
                file.write("\t".join([maker(rng) for maker in makers]) + "\n")

    return cached("bench", f"people {rows}", write)


def load(sql: Session, table: str, folder: Path, columns: str = COLUMNS) -> None:
    """Makes an ORC table of a folder of text."""
    sql.execute(
        f"CREATE EXTERNAL TABLE {table}_text ({columns}) ROW FORMAT DELIMITED "
        rf"FIELDS TERMINATED BY '\t' LOCATION {literal(str(folder))}",
        f"CREATE TABLE {table} STORED AS ORC AS SELECT * FROM {table}_text",
    )


def best_seconds(sql: Session, statements: Sequence[str], rounds: int = 4) -> list[float]:
    """Each statement's best time. They take turns."""

    def seconds(statement: str) -> float:
        started = time.perf_counter()
        sql.execute(statement)
        return time.perf_counter() - started

    times = [[seconds(statement) for statement in statements] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]
