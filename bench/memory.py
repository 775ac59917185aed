"""Whether memory stays flat while the rows grow tenfold."""

from __future__ import annotations

import json
import random
import subprocess

from bench import functions, inputs, jvm, workloads
from bench.report import Run, require, verdict
from tests import lab
from tests.lab.probes import resident_bytes

VALUES = 1_000_000
MIB = 1 << 20
# The JIT's own growth stays under this. Holding on to one byte a value would not.
FLAT_MIB = 8


def growth(first: int, then: int) -> str:
    grown = (then - first) / MIB
    return verdict(f"{grown:+.1f}", grown < FLAT_MIB, f"under {FLAT_MIB}")


def in_hive(run: Run, workload: workloads.Workload, mode: str) -> str:
    """In a JVM whose heap is resident from the start, so that native growth shows beside it."""
    file = inputs.write_lines(run.folder / "values", workload.values())
    job = json.dumps({"file": str(file), "contenders": [functions.ours(workload, mode)]})
    command = jvm.command(run.folder, "harness.Footprint", job, str(VALUES))
    first, then = map(int, lab.run(command).split())
    return growth(first, then)


def in_filter(run: Run, workload: workloads.Workload) -> str:
    """Fed through a pipe, which holds little, so what has been written has all but been masked."""
    values = random.Random(1).choices(workload.values(), k=VALUES // 10)
    lines = inputs.write_lines(run.folder / "values", values).read_bytes()
    flags = ["--rules", workload.rule, "--home", str(jvm.home(run.folder)), "--fields", "1"]
    sizes = []
    with subprocess.Popen(
        [lab.PROGRAM, "filter", *flags], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as program:
        assert program.stdin
        for copies in (10, 90):
            for _ in range(copies):
                program.stdin.write(lines)
            sizes.append(resident_bytes(program.pid))
    require(program.returncode == 0, f"{workload.name} in filter")
    return growth(*sizes)


def memory(run: Run) -> None:
    """The growth from a million values to ten million."""
    table = run.table(
        f"Memory (MiB of growth from {VALUES:,} values to ten times as many)",
        "Work",
        "Hive by batch",
        "Hive by row",
        "filter",
    )
    for workload in (w for w in workloads.HEADLINE if run.wants(w.name)):
        cells = [in_hive(run, workload, mode) for mode in ("batch", "row")]
        table.add(workload.name, *cells, in_filter(run, workload))
