"""A whole query, and every function, in a real Spark."""

from __future__ import annotations

from collections.abc import Sequence

from bench import inputs, jvm, tables, workloads
from bench.queries import HEADER, ROWS, race_scans
from bench.report import Run, figure, ratio, require, timed
from tests import lab
from tests.lab.spark import SPARKS, start_spark
from tests.lab.sql import Session

# What Spark's users call in place of Hive's own functions.
SPARKS_OWN = {
    workloads.HIVE_MD5.label: "md5",
    workloads.MASK_HASH.label: "sha2",
    workloads.LAST_N.label: "mask",
}


def spark(run: Run) -> None:
    """The same query, and every function."""
    version = next(iter(SPARKS))
    settings = {
        "spark.hadoop.hivemask.home": jvm.home(run.folder),
        "spark.master": "local[*]",
        "spark.sql.orc.impl": "native",
    }
    classes = run.folder / "peers.jar"
    lab.run([lab.jdk().home / "bin" / "jar", "cf", classes, "-C", jvm.peers()[0], "."])
    with start_spark(version, run.folder / "spark", settings, cheap=False) as sql:
        sql.execute(*(f"ADD JAR {jar}" for jar in [classes, *jvm.peers()[1:]]))
        sql.register()
        if run.wants("query"):
            table = run.table(f"The same query in Spark {version}", *HEADER)
            ours, peer, plain = race_scans(sql, ["mask(phone)", "mask(address)"])
            table.add(
                f"{ROWS:,} ORC rows",
                f"{figure(ours)} s",
                f"{figure(peer)} s: {ratio(ours, peer, 2)}",
                f"{figure(plain)} s",
            )
        each_in_spark(run, sql)


def each_in_spark(run: Run, sql: Session) -> None:
    title = "Every function in Spark (ns a value for the whole query, on all cores)"
    table = run.table(title, "Work", "Fastest peer", "hivemask")
    for number, workload in enumerate(w for w in workloads.USUAL if run.wants(w.name)):
        values = workload.values()[:4096]
        folder = run.folder / f"spark-values-{number}"
        folder.mkdir()
        inputs.write_lines(folder / "values", values)
        # Enough rows that the work outweighs starting a query.
        repeats = max(1, 20_000_000 // sum(len(value or "") + 10 for value in values))
        view = f"SELECT /*+ BROADCAST(t) */ value AS v FROM range({repeats}), text.`{folder}` t"
        sql.execute(f"CREATE OR REPLACE TEMPORARY VIEW input AS {view}")
        calls = [_call(workload.function, workload.options)]
        for index, peer in enumerate(workload.peers):
            name = SPARKS_OWN.get(peer.label) or f"peer_{number}_{index}"
            if peer.label not in SPARKS_OWN:
                sql.execute(f"CREATE TEMPORARY FUNCTION {name} AS '{peer.java_class}'")
            calls.append("sha2(v, 256)" if name == "sha2" else _call(name, peer.options))
        is_table = lab.registry()[workload.function]["returns"] == "table"
        total = (
            "SELECT sum(hash(t.*)) FROM input LATERAL VIEW {} t"
            if is_table
            else "SELECT sum(hash(string({}))) FROM input"
        )
        queries = [total.format(call) for call in calls]
        witnesses = [query for query, peer in zip(queries[1:], workload.peers) if peer.agrees]
        if workload.oracle:
            sample = {
                row[0]: row[1]
                for row in sql.query(
                    f"SELECT value, {calls[0].replace('(v', '(value')} FROM text.`{folder}`"
                )
            }
            require(
                sample == {v: workload.oracle(v or "") for v in values}, f"{workload.name} in Spark"
            )
        require(
            len({sql.value(q) for q in [queries[0], *witnesses]}) == 1, f"{workload.name} in Spark"
        )
        ours, *peers = (
            s * 1e9 / repeats / len(values) for s in tables.best_seconds(sql, queries, 2)
        )
        labels = [
            f"Spark `{SPARKS_OWN[p.label]}`" if p.label in SPARKS_OWN else p.label
            for p in workload.peers
        ]
        best, label = min(zip(peers, labels))
        table.add(workload.name, f"{label}: {figure(best)}", timed(ours, best))


def _call(function: str, options: Sequence[str]) -> str:
    return f"{function}({', '.join(['v', *map(lab.literal, options)])})"
