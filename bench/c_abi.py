"""Times a function through the C ABI, in batches of 1,024. Python's cost a call is counted."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from bench.report import require
from bench.workloads import DATABASE, Workload
from examples.abi.hivemask_ctypes import Call, Column, Result, Site
from tests import lab

BATCH = 1024
BOOLEAN = 3
SECONDS = 0.2


def lines(result: Result) -> list[str | None]:
    """The rows as the Java harness writes them."""

    def spelled(column: Column) -> list[str]:
        words: dict[bytes | None, str] = {None: "\\N"}
        if column.kind == BOOLEAN:
            words.update({b"\0": "false", b"\1": "true"})
        return [words.get(value) or (value or b"").decode() for value in column.values()]

    rows = map("\t".join, zip(*map(spelled, result.columns[: result.column_count])))
    return [None if row == "\\N" else row for row in rows]


def time_checked(workload: Workload, home: Path, expected: Sequence[str | None]) -> float:
    values = [(value or "").encode() for value in workload.values()]
    batches = [Column.of(values[at : at + BATCH]) for at in range(0, len(values), BATCH)]
    library, site = str(lab.DIST / "lib" / "libhivemask.so"), Site(bytes(home), DATABASE.encode())
    with Call(library, workload.function, *workload.options, site=site) as call:
        answers = [line for batch in batches for line in lines(call.evaluate(batch))]
        require(answers == expected, f"{workload.name} through the C ABI")
        rounds: list[float] = []
        while sum(rounds) < SECONDS:
            started = time.perf_counter()
            for batch in batches:
                call.evaluate(batch)
            rounds.append(time.perf_counter() - started)
    return min(rounds) * 1e9 / len(values)
