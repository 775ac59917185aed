"""`hivemask filter` beside DuckDB, and every function through filter and Flume."""

from __future__ import annotations

import csv
import filecmp
import os
import random
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

from bench import flume, functions, inputs, jvm, workloads
from bench.report import Run, figure, require, timed
from tests import lab

ROUNDS = 5
FILE_LINES = 2_000_000
DISTINCT_LINES = 50_000
# About this much input for each function, so that starting the program counts for little.
FUNCTION_BYTES = 48 << 20


def seconds(work: Callable[[], object], output: Path) -> float:
    output.unlink(missing_ok=True)
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def filter_seconds(file: Path, output: Path, *flags: str) -> float:
    """From the program's start to its end."""

    def work() -> None:
        with output.open("wb") as to:
            subprocess.run([lab.PROGRAM, "filter", *flags, file], stdout=to, check=True)

    return seconds(work, output)


def duckdb_seconds(statement: str, output: Path) -> float:
    """The statement alone, on the cores that filter gets."""
    import duckdb

    with duckdb.connect(config={"threads": str(len(os.sched_getaffinity(0)))}) as database:
        return seconds(lambda: database.execute(statement), output)


def write_customers(file: Path, separator: str, is_quoted: bool) -> None:
    rng = random.Random(1)
    makers = [inputs.name, inputs.phone, inputs.idcard, inputs.address, inputs.email, inputs.date]
    with file.open("w", encoding="utf-8", newline="") as out:
        quoting: Final = csv.QUOTE_ALL if is_quoted else csv.QUOTE_NONE
        writer = csv.writer(out, delimiter=separator, lineterminator="\n", quoting=quoting)
        writer.writerows([make(rng) for make in makers] for _ in range(DISTINCT_LINES))
    file.write_bytes(file.read_bytes() * (FILE_LINES // DISTINCT_LINES))


def against_duckdb(run: Run) -> None:
    """A file of customers, from file to file."""
    table = run.table(
        f"filter, on {FILE_LINES:,} lines of 6 fields (ns a line, on every core)",
        "Work",
        "DuckDB",
        "hivemask",
    )
    masks = (
        "0=mask_name,1=mask_phone",
        "rpad(left(c0, 1), length(c0)::int, '*'), left(c1, 3) || '****' || right(c1, 4)",
    )
    hashed = f"{masks[0]},2=md5_sensitive", f"{masks[1]}, md5(c2)"
    jobs = [
        ("Tab-separated: two masks", "\t", False, masks),
        ("Tab-separated: two masks and an MD5", "\t", False, hashed),
        ("CSV, all in quotes: two masks and an MD5", ",", True, hashed),
    ]
    file, our_output, their_output = (run.folder / name for name in ("in", "ours", "theirs"))
    columns = {f"c{index}": "VARCHAR" for index in range(6)}
    for name, separator, is_quoted, (rules, expressions) in (j for j in jobs if run.wants(j[0])):
        write_customers(file, separator, is_quoted)
        flags = ["--rules", f"{rules},4=keep,5=keep", *["--csv"] * is_quoted]
        quote = '"' * is_quoted
        dialect = f"delim '{separator}', header false, quote '{quote}', escape '{quote}'"
        options = f"delim = '{separator}', header = false, quote = '{quote}', escape = '{quote}'"
        source = f"read_csv('{file}', {options}, auto_detect = false, columns = {columns})"
        copy = f"COPY (SELECT {expressions}, c4, c5 FROM {source}) TO '{their_output}' ({dialect})"
        rounds = [
            (filter_seconds(file, our_output, *flags), duckdb_seconds(copy, their_output))
            for _ in range(ROUNDS)
        ]
        require(filecmp.cmp(our_output, their_output, shallow=False), name)
        ours, theirs = (min(times) * 1e9 / FILE_LINES for times in zip(*rounds))
        table.add(name, figure(theirs), timed(ours, theirs, 2))


def every_function(run: Run) -> None:
    """One value a line. The peer's time is its call alone, with no line to read or write."""
    table = run.table(
        f"Every function on lines ({functions.UNIT})",
        "Work",
        "Fastest peer",
        "filter, one thread",
        "Flume",
    )
    scalars = (w for w in workloads.USUAL if lab.registry()[w.function]["returns"] != "table")
    home, output = str(jvm.home(run.folder)), run.folder / "ours"
    with jvm.timer(run.folder) as timer, flume.interceptors() as race:
        for workload in (w for w in scalars if run.wants(w.name)):
            peer_times = functions.race(run, timer, workload, ["row"])[1]
            best, label = min(zip(peer_times, (peer.label for peer in workload.peers)))
            expected = (run.folder / "values.0").read_bytes()
            rules = workload.rule

            events = inputs.write_lines(run.folder / "events", workload.values())
            (in_flume,) = race(events, {"fields_separator": "\\t", "rules": rules, "home": home})
            require(Path(f"{events}.0").read_bytes() == expected, f"{workload.name} in Flume")

            copies = FUNCTION_BYTES // events.stat().st_size
            events.write_bytes(events.read_bytes() * copies)
            flags = ["--rules", rules, "--home", home, "--fields", "1", "--threads", "1"]
            in_filter = min(filter_seconds(events, output, *flags) for _ in range(3))
            require(output.read_bytes() == expected * copies, f"{workload.name} in filter")
            in_filter *= 1e9 / copies / workload.count
            table.add(
                workload.name,
                f"{label}: {figure(best)}",
                timed(in_filter, best),
                timed(in_flume, best),
            )
