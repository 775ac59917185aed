"""A server as the tests of the hivemask program see it."""

from __future__ import annotations

import contextlib
import os
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests import lab

from .relay import Hook, Relay

FAILED, USAGE, SETUP, CONNECTION, REFUSED, BUSY, INTERRUPTED = 1, 2, 3, 5, 6, 7, 130

PERSON_COLUMNS = "name string, address string, sex string, birthday string, idcards string"
PERSON_RULES = "name_0,address_2,sex_1,birthday_3,idcards_4"
PERSON = ("叶问", "上海普陀区外海110号", "男", "1983/7/15", "530502197207131215")
MASKED_PERSON = (
    "叶问",
    "上海普陀区外海",
    "M",
    "b49a9e0026643b0a46858cd33759daf3",
    "530502197207ivj5ok",
)
FINGERPRINT = "dd630a267d515202"


def environment(server: lab.HiveServer) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if "HIVEMASK_" not in name}
    classpath = os.pathsep.join(map(str, server.client_classpath()))
    return {**inherited, "HIVEMASK_URL": server.url, "HIVEMASK_CLASSPATH": classpath}


def hivemask(env: dict[str, str], *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [lab.PROGRAM, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=900)


def said(done: subprocess.CompletedProcess[str], code: int = 0) -> str:
    """All that the program printed, given that it ended with `code`."""
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def eventually(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


class Site:
    """Two empty databases, `raw` and `pub`, and ways to run the program on them."""

    def __init__(self, server: lab.HiveServer, sql: lab.Connection, relay: Relay) -> None:
        self.server, self.sql, self._relay = server, sql, relay
        tag = uuid.uuid4().hex[:8]
        self.raw, self.pub = f"raw_{tag}", f"pub_{tag}"
        self.env = {**environment(server), "HIVEMASK_FUNCTION_DB": f"functions_{tag}"}
        sql.execute(f"CREATE DATABASE {self.raw}", f"CREATE DATABASE {self.pub}")
        warehouse = "warehouse" if server.version == "2.3" else "external"
        self.folder = server.folder / warehouse / f"{self.pub}.db"

    def run(self, *arguments: object, code: int = 0) -> str:
        """Runs the program just as a user does."""
        return said(hivemask(self.env, *arguments), code)

    def relayed(
        self, *arguments: object, before: Hook | None = None
    ) -> subprocess.CompletedProcess[str]:
        return self._relay.run([lab.PROGRAM, *arguments], self.env, before)

    def copy_command(self, source: str, target: str, rules: str, *more: object) -> list[object]:
        return ["copy", f"{self.raw}.{source}", f"{self.pub}.{target}", "--rules", rules, *more]

    def copy(self, *arguments: object, code: int = 0, before: Hook | None = None) -> str:
        """Copies from `raw` to `pub`, through the relay."""
        return said(self.relayed(*self.copy_command(*arguments), before=before), code)

    def load(self, table: str, columns: str, rows: list[tuple[object, ...]]) -> None:
        self.sql.execute(f"DROP TABLE IF EXISTS {self.raw}.{table}")
        self.sql.load(f"{self.raw}.{table}", columns, rows)

    def partitioned(self, table: str, columns: str, by: str, rows: dict[str, list[str]]) -> None:
        """Makes or refills a text table without a job. `rows` has lines by partition folder."""
        root = self.server.folder / "raw" / self.raw / table
        for file in root.glob("**/rows"):
            file.write_text("")
        for partition, lines in rows.items():
            (root / partition).mkdir(parents=True, exist_ok=True)
            (root / partition / "rows").write_text("".join(f"{line}\n" for line in lines))
        self.sql.execute(
            f"CREATE EXTERNAL TABLE IF NOT EXISTS {self.raw}.{table} ({columns}) "
            f"PARTITIONED BY ({by}) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' "
            f"LOCATION '{root}'",
            "SET hive.msck.path.validation=ignore",
            f"MSCK REPAIR TABLE {self.raw}.{table}",
        )

    def alter(self, table: str, change: str) -> None:
        """Changes a table of `raw`."""
        self.sql.execute(f"USE {self.raw}", f"ALTER TABLE {table} {change}")

    def endless_view(self) -> None:
        """Makes `endless`, which is quick to count, but whose `pause` no test waits out."""
        # Many rows, since a task inside the server heeds a cancel only between them.
        self.load("t", "n int", [(1,)] * 100_000)
        pause = "reflect('java.lang.Thread', 'sleep', CAST(n * 10 AS BIGINT))"
        self.sql.execute(
            f"CREATE VIEW {self.raw}.endless AS SELECT n, {pause} AS pause FROM {self.raw}.t"
        )

    def rows(self, table: str) -> list[tuple[str | None, ...]]:
        rows = self.sql.query(f"SELECT * FROM {self.pub}.`{table}`")
        # Hive 2.3 shows NULL in a partition column by the partition's name.
        null = "__HIVE_DEFAULT_PARTITION__"
        return sorted((tuple(None if v == null else v for v in row) for row in rows), key=str)

    def tables(self) -> list[str]:
        return self.sql.column(f"SHOW TABLES IN {self.pub}")

    def record(self, table: str) -> dict[str, str]:
        rows = self.sql.query(f"SHOW TBLPROPERTIES {self.pub}.`{table}`")
        own = (row for row in rows if row[0].startswith("hivemask."))
        return {name.removeprefix("hivemask."): unquote(value) for name, value in own}

    def detail(self, table: str, label: str, partition: str = "") -> str:
        spec = f" PARTITION ({partition})" if partition else ""
        rows = self.sql.query(f"DESCRIBE FORMATTED {self.pub}.`{table}`{spec}")
        return next(row[1].strip() for row in rows if row[0].strip() == f"{label}:")

    def assert_tidy(self, *tables: str) -> None:
        """Nothing is left in `pub` but these tables and the files that they read."""
        assert self.tables() == sorted(tables)
        folders = {Path(self.detail(name, "Location").removeprefix("file:")) for name in tables}
        assert set(self.folder.iterdir()) == folders
        for table in tables:
            read = self.sql.column(f"SELECT INPUT__FILE__NAME FROM {self.pub}.`{table}`")
            used = {Path(name.removeprefix("file:")).parent for name in read}
            root = Path(self.detail(table, "Location").removeprefix("file:"))
            stored = {file.parent for file in root.glob("**/0*") if file.is_file()}
            assert stored == used or not read


@contextlib.contextmanager
def sites(server: lab.HiveServer) -> Iterator[Callable[[], Site]]:
    """Makes sites that share one session and one relay."""
    with server.connect() as sql, contextlib.closing(Relay(server.client_classpath())) as relay:
        yield lambda: Site(server, sql, relay)


# CI has time for one: the release that most clusters run.
VERSIONS = ["3.1", *(pytest.param(it, marks=pytest.mark.long) for it in ("2.3", "4.0"))]


@pytest.fixture(scope="module", params=VERSIONS, name="new_site")
def new_site_on_each_hive(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[[], Site]]:
    folder = tmp_path_factory.mktemp("hive")
    with lab.HiveServer(request.param, folder) as server, sites(server) as make:
        yield make
