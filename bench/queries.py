"""Whole jobs on a real HiveServer2 4.0."""

from __future__ import annotations

import os
import time

from bench import jvm, tables, workloads
from bench.report import Run, at_most, figure, ratio, require, verdict
from tests import lab
from tests.lab.sql import Session

ROWS = 4_000_000
COPIED_ROWS = 1_000_000
HEADER = ("Job", "hivemask", "Built-ins and the official searcher", "No function")

PLAIN = ["phone", "address", "idcard", "ip"]
OURS = [
    "replace_sensitive(phone)",
    "cut_sensitive(address)",
    "md5_sensitive(idcard)",
    "ip2region(ip)",
]
SEARCH = f"searcher(ip, 'all', {lab.literal(workloads.DATABASE)})"


def scan(columns: list[str], table: str = "people") -> str:
    """Reads every result, and costs little itself."""
    return f"SELECT {', '.join(f'max({column})' for column in columns)} FROM {table}"


def race_scans(sql: Session, masks: list[str]) -> list[float]:
    """The seconds of hivemask's query, the built-ins', and a scan with no function."""
    sql.execute("CREATE TEMPORARY FUNCTION searcher AS 'peers.OfficialSearcher'")
    tables.load(sql, "people", tables.people(ROWS))
    witnesses = [
        "concat(substr(phone, 1, 3), '****', substr(phone, 8))",
        "substr(address, 1, length(address) - 4)",
        "md5(idcard)",
        SEARCH,
    ]
    agree = " AND ".join(f"{ours} = {theirs}" for ours, theirs in zip(OURS, witnesses))
    require(sql.value(f"SELECT count(*) FROM people WHERE {agree}") == str(ROWS), "the query")
    return tables.best_seconds(sql, [scan(OURS), scan([*masks, *witnesses[2:]]), scan(PLAIN)])


def hive(run: Run) -> None:
    """A query and a table copy."""
    settings = {"hive.query.results.cache.enabled": False, "hive.compute.query.using.stats": False}
    server = lab.HiveServer(
        "4.0", run.folder / "hive", settings=settings, classpath=jvm.peers(), cheap=False
    )
    with server, server.connect() as sql:
        sql.register()
        if run.wants("query"):
            query(run, sql)
        if run.wants("copy"):
            copy(run, server, sql)


def query(run: Run, sql: Session) -> None:
    table = run.table("Two masks, an MD5 and an IP lookup in HiveServer2", *HEADER)
    ours, peer, plain = race_scans(sql, ["mask_last_n(phone)", "mask_last_n(address)"])
    require("VectorUDFAdaptor(" not in sql.plan(scan(OURS)), "the query is not vectorized")
    table.add(
        f"{ROWS:,} ORC rows",
        f"{figure(ours)} s",
        f"{figure(peer)} s: {ratio(ours, peer, 3.5)}",
        f"{figure(plain)} s: {at_most(ours / plain, 1.2)}",
    )
    tables.load(sql, "tenth", tables.people(ROWS // 10))
    (tenth,) = tables.best_seconds(sql, [scan(OURS, "tenth")])
    table.add(
        "A tenth of the rows", f"{figure(tenth)} s; all take {at_most(ours / tenth, 11)}", "", ""
    )


def copy(run: Run, server: lab.HiveServer, sql: Session) -> None:
    table = run.table(f"Copying {COPIED_ROWS:,} rows of five columns", "Job", "Time")
    tables.load(sql, "source", tables.people(COPIED_ROWS))
    rules = {
        "name": "mask_name",
        "phone": "replace_sensitive",
        "address": "cut_sensitive",
        "idcard": "idcards_sensitive",
        "ip": "ip2region",
    }
    masks = ", ".join(f"{function}({column})" for column, function in rules.items())
    command = [str(lab.PROGRAM), "copy", "default.source", "default.masked", "--url", server.url]
    command += ["--rules", ",".join(map("=".join, rules.items()))]
    command += ["--classpath", os.pathsep.join(map(str, server.client_classpath()))]
    started = time.perf_counter()
    lab.run(command)
    seconds = time.perf_counter() - started
    checksum = "SELECT count(*), sum(hash({})) FROM {}".format
    copied = sql.query(checksum(", ".join(rules), "masked"))
    require(copied == sql.query(checksum(masks, "source")), "the copy")
    table.add(
        "`hivemask copy`, from start to exit", verdict(f"{figure(seconds)} s", seconds < 20, "20 s")
    )

    sql.execute(f"CREATE TABLE written ({tables.COLUMNS}) STORED AS ORC")
    write = "INSERT OVERWRITE TABLE written SELECT {} FROM {}".format
    ours, plain = tables.best_seconds(sql, [write(masks, "source"), write("*", "masked")], 3)
    table.add("Its writing query", f"{figure(ours)} s")
    table.add(
        "Writing the same rows already masked", f"{figure(plain)} s: {at_most(ours / plain, 1.2)}"
    )
