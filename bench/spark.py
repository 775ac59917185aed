"""A whole query, its growth with the rows, and every function, in Spark with the extension."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from bench import inputs, jvm, tables, workloads
from bench.results import Row, ratios
from bench.run import Run, require
from bench.workloads import Workload
from tests import lab
from tests.lab.probes import resident_bytes
from tests.lab.spark import EXTENSION, KEYED, Spark, start_spark

RELEASES = ["3.5.10", "4.3.0"]
FORMATS = ["ORC", "Parquet"]
# Where single functions are timed, unless --only picks some.
USUAL_PLACE = (RELEASES[0], FORMATS[0])
SETTINGS = {
    **EXTENSION,
    **KEYED,
    "spark.master": "local[*]",
    # A task for each file, so that the cores get equal shares.
    "spark.sql.files.openCostInBytes": "1g",
    "spark.sql.files.maxPartitionBytes": "1g",
}
# Taken at the start, so that what the process gains is not the heap's slack.
HEAP = ["-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"]
ROWS_A_FILE = 800_000
# Enough input for each function that its work outweighs a task's start. Slow peers get less.
CHARACTERS_A_FILE = 8_000_000
SLOW_PEERS = {"idcards_sensitive", "mask_text", "pseudonym_digits", "pseudonym_sm3"}


@dataclass(frozen=True)
class Place:
    sql: Spark
    version: str
    format: str

    def __str__(self) -> str:
        return f"Spark {self.version.rsplit('.', 1)[0]} over {self.format}"

    def write(self, folder: Path, text: Path, schema: str, options: str = "") -> Path:
        """One file of this format, from one of tab-separated text."""
        self.sql.execute(
            f"CREATE OR REPLACE TEMPORARY VIEW lines ({schema}) "
            rf"USING csv OPTIONS (path '{text}', sep '\t', quote '')",
            f"INSERT OVERWRITE DIRECTORY '{folder}' USING {self.format} {options} "
            "SELECT /*+ COALESCE(1) */ * FROM lines",
        )
        (file,) = folder.glob("part-*")
        return file

    def view(self, name: str, file: Path, copies: int) -> None:
        folder = file.parent / name
        folder.mkdir()
        for copy in range(copies):
            os.link(file, folder / str(copy))
        self.sql.execute(
            f"CREATE OR REPLACE TEMPORARY VIEW {name} USING {self.format} OPTIONS (path '{folder}')"
        )

    def answer(self, query: str, *, by_batch: bool) -> Sequence[str | None]:
        (row,), plan = self.sql.run(query)
        require(("HivemaskBatch" in plan) == by_batch, f"the way that {query} goes")
        return row


def spark(run: Run) -> None:
    for version in RELEASES:
        settings = {**SETTINGS, "spark.hadoop.hivemask.home": run.home}
        with start_spark(version, run.folder / version, settings, flags=HEAP, cheap=False) as sql:
            sql.execute(*(f"ADD JAR {jar}" for jar in jvm.peers()))
            sql.execute("CREATE TEMPORARY FUNCTION searcher AS 'peers.OfficialSearcher'")
            places = [Place(sql, version, format) for format in FORMATS]
            for place in places * run.wants("query"):
                with run.attempt(f"the query in {place}"):
                    query(run, place)
            for place in (
                each for each in places if run.only or (version, each.format) == USUAL_PLACE
            ):
                for workload in (w for w in workloads.USUAL if run.wants(w.name)):
                    with run.attempt(f"{workload.name} in {place}"):
                        run.add(function(run, place, workload))


def query(run: Run, place: Place) -> None:
    sql, rows = place.sql, run.size(ROWS_A_FILE)
    file = place.write(run.folder / "people", tables.people(rows), tables.COLUMNS)
    for name, copies in {"few": 2, "people": 10, "many": 20}.items():
        place.view(name, file, copies)

    def hashed(columns: Sequence[str], table: str) -> str:
        return f"SELECT {', '.join(f'sum(hash({column}))' for column in columns)} FROM {table}"

    expected = [int(total or "") for total in sql.query(hashed(tables.WITNESSES, "few"))[0]]
    answer = place.answer(hashed(tables.OURS, "people"), by_batch=True)
    require(list(answer) == [str(5 * total) for total in expected], "the query")

    contenders = [
        tables.OURS,
        ["mask(phone)", "mask(address)", *tables.WITNESSES[2:]],
        tables.PLAIN,
    ]
    sql.execute(*(hashed(columns, "few") for columns in contenders))
    statements = [hashed(columns, "people") for columns in contenders]
    ours, peer, plain = tables.rounds(sql, statements, run.samples)
    label = f"{place}: two masks, an MD5 and an IP look-up on {10 * rows:,} rows"
    run.add(Row("", label, {"batch": ours, "peer": peer}, "built-ins and official searcher", "s"))
    times = "times the time"
    label = f"{place}: that query against its scan with no function"
    run.add(Row("", label, {"batch": ratios(ours, plain)}, unit=times))

    statements = [hashed(tables.OURS, table) for table in ("few", "many")]
    sql.execute(statements[0])
    before = resident_bytes(sql.pid)
    few, many = tables.rounds(sql, statements, run.samples)
    grown = (resident_bytes(sql.pid) - before) / (1 << 20)
    run.add(Row("", f"{place}: ten times the rows", {"batch": ratios(many, few)}, unit=times))
    run.add(Row("", f"{place}: memory gained by that", {"batch": [grown]}, unit="MiB"))


def function(run: Run, place: Place, workload: Workload) -> Row:
    sql, values = place.sql, workload.values()
    columns = [f"c{index}" for index in range(len(workload.types))]
    characters = run.size(CHARACTERS_A_FILE) // (8 if workload.function in SLOW_PEERS else 1)
    rows = int(characters / mean(len(value or "") + 10 for value in values))
    text = inputs.write_lines(run.folder / "values", (values * (1 + rows // len(values)))[:rows])
    # A real column of such values has too many for a dictionary.
    options = (
        "OPTIONS (compression 'none', 'parquet.enable.dictionary' 'false', "
        "'orc.dictionary.key.threshold' '0')"
    )
    schema = ", ".join(map(" ".join, zip(columns, workload.types)))
    place.view("input", place.write(run.folder / "column", text, schema, options), 2)

    def call(name: str, constants: Sequence[str], arguments: Sequence[str] = columns) -> str:
        return f"{name}({', '.join([*arguments, *map(lab.literal, constants)])})"

    # A call on anything but a column goes by row.
    wrapped = [f"coalesce({c}, CAST('2000' AS {type}))" for c, type in zip(columns, workload.types)]
    ours = {
        mode: call(workload.function, workload.options, columns if mode == "batch" else wrapped)
        for mode in workload.modes
    }
    peers, agreeing = {}, []
    for index, peer in enumerate(p for p in workload.peers if p.label != workloads.TUNED):
        if not peer.in_spark:
            sql.execute(f"CREATE OR REPLACE TEMPORARY FUNCTION peer{index} AS '{peer.java_class}'")
        label, theirs = peer.in_spark or (peer.label, call(f"peer{index}", peer.options))
        peers[label] = theirs
        agreeing += [theirs] * peer.agrees
    check(place, workload, list(ours.values()), agreeing, rows)

    def nanoseconds(statement: str) -> float:
        before = sql.task_seconds()
        sql.execute(statement)
        return (sql.task_seconds() - before) * 1e9 / (2 * rows)

    # The first round only warms up, and finds the fastest peer.
    scan = f"SELECT {', '.join(map(measure_of, columns, workload.types))} FROM input"
    sql.execute(scan)
    for mode, expression in ours.items():
        place.answer(reading(workload, expression), by_batch=mode == "batch")
    label = min(peers, key=lambda each: nanoseconds(reading(workload, peers[each])))
    times: dict[str, list[float]] = {mode: [] for mode in [*ours, "peer"]}
    for _ in range(run.samples):
        floor = nanoseconds(scan)
        for mode, expression in {**ours, "peer": peers[label]}.items():
            times[mode].append(max(nanoseconds(reading(workload, expression)) - floor, 1))
    return Row(workload.function, f"{workload.label}, in {place}", times, label)


def check(place: Place, workload: Workload, ours: list[str], peers: list[str], rows: int) -> None:
    if workload.oracle:
        expected = workload.expected()[: min(rows, 4096)]
        query = f"SELECT string({ours[0]}) FROM input LIMIT {len(expected)}"
        require(place.sql.column(query) == expected, "the oracle")
    if "batch" in workload.modes:
        sums = ", ".join(f"sum(hash(string({each})))" for each in ours + peers)
        totals = set(place.sql.query(f"SELECT {sums} FROM input")[0])
    else:
        query = "SELECT sum(hash(e.*)) FROM input LATERAL VIEW {} e"
        totals = {place.sql.value(query.format(each)) for each in ours + peers}
    require(len(totals) == 1, "the answers by batch, by row and of the peers")


def measure_of(expression: str, type: str) -> str:
    """Reads a value, and costs little itself."""
    return f"sum({'octet_length' if type == 'string' else 'hash'}({expression}))"


def reading(workload: Workload, call: str) -> str:
    returns = lab.registry()[workload.function]["returns"]
    if returns == "table":
        return f"SELECT sum(hash(e.*)) FROM input LATERAL VIEW {call} e"
    return f"SELECT {measure_of(call, 'string' if returns == 'text' else returns)} FROM input"
