"""`hivemask filter` from Parquet to Parquet, beside DuckDB and beside itself with no function."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench import inputs
from bench.pipe import HASHED, duckdb_seconds, filter_seconds
from bench.results import Row, Samples, ratios
from bench.run import Run, require
from tests import lab

GROUP_ROWS, GROUPS = 200_000, 10
RULES = "c0=mask_name,c1=mask_phone,c2=md5_sensitive,c4=keep,c5=keep"
KEPT = "c0=keep,c1=keep,c2=keep,c4=keep,c5=keep"


def write_customers(file: Path, group: pa.Table, groups: int) -> Path:
    with pq.ParquetWriter(file, group.schema) as writer:
        for _ in range(groups):
            writer.write_table(group)
    return file


def peak_mebibytes(arguments: list[str]) -> float:
    """From a small process of its own, since a child's peak starts at its parent's size."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", probe, os.fspath(lab.PROGRAM), "filter", *arguments]
    return int(subprocess.check_output(command)) / 1024


def parquet(run: Run) -> None:
    if not run.wants("Parquet"):
        return
    makers = [inputs.name, inputs.phone, inputs.idcard, inputs.address, inputs.email, inputs.date]
    group = pa.table(
        {f"c{n}": inputs.make(it, run.size(GROUP_ROWS)) for n, it in enumerate(makers)}
    )
    file, rows = write_customers(run.folder / "in.parquet", group, GROUPS), GROUPS * len(group)
    ours, theirs = run.folder / "ours.parquet", run.folder / "theirs.parquet"
    copy = f"COPY (SELECT {HASHED[1]}, c4, c5 FROM '{file}') TO '{theirs}'"
    seconds: dict[str, Samples] = {"plain": [], "hivemask": [], "peer": []}
    for _ in range(1 + 2 * run.samples):
        for key, rules in {"plain": KEPT, "hivemask": RULES}.items():
            ours.unlink(missing_ok=True)
            seconds[key].append(filter_seconds(lab.DIST, ["--rules", rules, str(file)], ours))
        seconds["peer"].append(duckdb_seconds(copy))
    require(pq.read_table(ours).columns == pq.read_table(theirs).columns, "Parquet")
    times = {key: [each * 1e9 / rows for each in samples[1:]] for key, samples in seconds.items()}
    plain = times.pop("plain")
    run.add(Row("", "Parquet: two masks and an MD5", times, "DuckDB"))
    label = "Parquet: that against keeping the same columns"
    run.add(Row("", label, {"hivemask": ratios(times["hivemask"], plain)}, unit="times the time"))

    peaks = []
    for groups in (GROUPS // 2, GROUPS * 5):
        write_customers(file, group, groups)
        peaks.append(peak_mebibytes(["--rules", RULES, str(file), "-o", str(ours)]))
    label = f"Parquet: memory gained at ten times the rows, from {peaks[0]:.0f} MiB"
    run.add(Row("", label, {"hivemask": [peaks[1] - peaks[0]]}, unit="MiB"))
