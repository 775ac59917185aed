"""`hivemask filter` beside DuckDB, on a file of customers, and then beside jieba."""

from __future__ import annotations

import csv
import filecmp
import os
import random
import subprocess
import time
from pathlib import Path
from typing import Final

import duckdb

from bench import inputs
from bench.results import Row, Samples
from bench.run import Run, require
from bench.tagger import tagger
from tests import lab

FILE_LINES = 2_000_000
DISTINCT_LINES = 50_000
MASKS = (
    "0=mask_name,1=mask_phone",
    "rpad(left(c0, 1), length(c0)::int, '*'), left(c1, 3) || '****' || right(c1, 4)",
)
HASHED = f"{MASKS[0]},2=md5_sensitive", f"{MASKS[1]}, md5(c2)"
JOBS = [
    ("Tab-separated: two masks", "\t", False, MASKS),
    ("Tab-separated: two masks and an MD5", "\t", False, HASHED),
    ("CSV, all in quotes: two masks and an MD5", ",", True, HASHED),
]


def filter_seconds(dist: Path, arguments: list[str], output: Path) -> float:
    """From the program's start to its end."""
    with output.open("wb") as to:
        started = time.perf_counter()
        subprocess.run([dist / "bin" / "hivemask", "filter", *arguments], stdout=to, check=True)
        return time.perf_counter() - started


def duckdb_seconds(statement: str) -> float:
    """The statement alone, on the cores that filter gets."""
    with duckdb.connect(config={"threads": str(len(os.sched_getaffinity(0)))}) as database:
        started = time.perf_counter()
        database.execute(statement)
        return time.perf_counter() - started


def write_customers(file: Path, lines: int, separator: str, is_quoted: bool) -> None:
    rng = random.Random(1)
    makers = [inputs.name, inputs.phone, inputs.idcard, inputs.address, inputs.email, inputs.date]
    with file.open("w", encoding="utf-8", newline="") as out:
        quoting: Final = csv.QUOTE_ALL if is_quoted else csv.QUOTE_NONE
        writer = csv.writer(out, delimiter=separator, lineterminator="\n", quoting=quoting)
        writer.writerows([make(rng) for make in makers] for _ in range(DISTINCT_LINES))
    file.write_bytes(file.read_bytes() * (lines // DISTINCT_LINES))


def pipe(run: Run) -> None:
    file, output, lines = run.folder / "in", run.folder / "out", run.size(FILE_LINES)
    builds = {"hivemask": lab.DIST} | ({"old hivemask": run.baseline} if run.baseline else {})
    columns = {f"c{index}": "VARCHAR" for index in range(6)}
    for name, separator, is_quoted, (rules, expressions) in (j for j in JOBS if run.wants(j[0])):
        write_customers(file, lines, separator, is_quoted)
        arguments = ["--rules", f"{rules},4=keep,5=keep", *["--csv"] * is_quoted, str(file)]
        quote = '"' * is_quoted
        dialect = f"delim '{separator}', header false, quote '{quote}', escape '{quote}'"
        options = f"delim = '{separator}', header = false, quote = '{quote}', escape = '{quote}'"
        source = f"read_csv('{file}', {options}, auto_detect = false, columns = {columns})"
        copy = f"COPY (SELECT {expressions}, c4, c5 FROM {source}) TO '{output}' ({dialect})"
        seconds: dict[str, Samples] = {key: [] for key in [*builds, "peer"]}
        # A round is short, so it takes more of them. The first only warms up.
        for _ in range(1 + 2 * run.samples):
            for key, samples in seconds.items():
                output.unlink(missing_ok=True)
                if key in builds:
                    samples.append(filter_seconds(builds[key], arguments, output))
                else:
                    samples.append(duckdb_seconds(copy))
        ours = run.folder / "ours"
        filter_seconds(lab.DIST, arguments, ours)
        require(filecmp.cmp(ours, output, shallow=False), name)
        ours.unlink()
        times = {key: [each * 1e9 / lines for each in seconds[key][1:]] for key in seconds}
        run.add(Row("", name, times, "DuckDB"))
    tagger(run)
