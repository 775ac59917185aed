"""A query, a table copy and a scan on a real HiveServer2 4.0."""

from __future__ import annotations

import json
import random
import time

from bench import inputs, jvm, tables
from bench.results import Row
from bench.run import Run, require
from tests import lab
from tests.lab.java import join
from tests.lab.sql import Session

COPIED_ROWS = 1_000_000
SCANNED_ROWS = 2_000
SCANNED_COLUMNS = (250, 1_000)
RULES = {
    "name": "mask_name",
    "phone": "replace_sensitive",
    "address": "cut_sensitive",
    "idcard": "idcards_sensitive",
    "ip": "ip2region",
}


def hive(run: Run) -> None:
    settings = {"hive.query.results.cache.enabled": False, "hive.compute.query.using.stats": False}
    server = lab.HiveServer(
        "4.0", run.folder / "hive", settings=settings, classpath=jvm.peers(), cheap=False
    )
    with server, server.connect() as sql:
        sql.register()
        if run.wants("query"):
            tables.load(sql, "people", run.size(tables.ROWS))
            is_adapted = "VectorUDFAdaptor(" in sql.plan(tables.scan(tables.OURS))
            require(not is_adapted, "the query is not vectorized")
            tables.query(run, sql)
        if run.wants("copy"):
            copy(run, server, sql)
        if run.wants("scan"):
            for columns in SCANNED_COLUMNS:
                scan(run, server, sql, columns)


def copy(run: Run, server: lab.HiveServer, sql: Session) -> None:
    rows = run.size(COPIED_ROWS)
    tables.load(sql, "source", rows)
    command = [str(lab.PROGRAM), "copy", "default.source", "default.masked", "--url", server.url]
    command += ["--rules", ",".join(map("=".join, RULES.items()))]
    command += ["--classpath", join(server.client_classpath())]
    seconds = []
    for _ in range(run.samples):
        started = time.perf_counter()
        lab.run(command)
        seconds.append(time.perf_counter() - started)
    masks = ", ".join(f"{function}({column})" for column, function in RULES.items())
    checksum = "SELECT count(*), sum(hash({})) FROM {}".format
    copied = sql.query(checksum(", ".join(RULES), "masked"))
    require(copied == sql.query(checksum(masks, "source")), "the copy")
    label = f"`hivemask copy` of {rows:,} rows with five masked columns, from start to exit"
    run.add(Row("", label, {"batch": seconds}, unit="s"))

    sql.execute(f"CREATE TABLE written ({tables.COLUMNS}) STORED AS ORC")
    (plain,) = tables.race(run, sql, ["INSERT OVERWRITE TABLE written SELECT * FROM masked"])
    run.add(Row("", "A plain `INSERT` of its result", {"batch": plain}, unit="s"))


def scan(run: Run, server: lab.HiveServer, sql: Session, columns: int) -> None:
    rows, rng = run.size(SCANNED_ROWS), random.Random(columns)
    makers = {"name": inputs.name, "phone": inputs.phone, "ip": inputs.ipv4}
    kinds = [[*makers, None][at % 4] for at in range(columns)]
    table = f"default.wide_{columns}"
    definitions = ", ".join(f"c{at} STRING" for at in range(columns))
    cells = ([makers[kind](rng) if kind else "A" for kind in kinds] for _ in range(rows))
    sql.load(table, definitions, cells)
    command = [str(lab.PROGRAM), "scan", table, "--json", "--url", server.url]
    command += ["--classpath", join(server.client_classpath())]
    seconds = []
    for _ in range(run.samples):
        started = time.perf_counter()
        (found,) = json.loads(lab.run(command))["tables"]
        seconds.append(time.perf_counter() - started)
        require([column["kind"] for column in found["columns"]] == kinds, "the scan")
    label = f"`hivemask scan` of {rows:,} rows and {columns:,} columns, from start to exit"
    run.add(Row("", label, {"batch": seconds}, unit="s"))
