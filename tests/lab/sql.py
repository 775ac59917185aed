"""A SQL session for tests, through the JDBC helper that the hivemask program uses."""

from __future__ import annotations

import contextlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, TypeVar
from urllib.parse import quote

from .java import compile_java, jdk
from .paths import JAR, REGISTER_SQL, ROOT
from .process import LabError, Word

Row = tuple[Optional[str], ...]
_Session = TypeVar("_Session", bound="Session")

_HELPER = ROOT / "java-shim/src/main/java/io/hivemask/jdbc"


class SqlError(Exception):
    """A statement failed. The text holds the message of every cause."""


def literal(text: str | None) -> str:
    """Text as a constant. The escapes are octal, because Hive 1.2 misreads hexadecimal ones."""
    if text is None:
        return "CAST(NULL AS STRING)"
    return "'" + re.sub(r"[\0-\x1f\\';$]", lambda found: f"\\{ord(found[0]):03o}", text) + "'"


class Session:
    """SQL through a child process that speaks the JDBC helper's protocol."""

    def __init__(
        self,
        command: Sequence[Word],
        *,
        log: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._files = tempfile.TemporaryDirectory(prefix="hivemask-session-")
        self.log = log or Path(self._files.name) / "client.log"
        with self.log.open("w") as errors:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.log.parent,
                env={**os.environ, **(env or {})},
            )

    def query(self, sql: str) -> list[Row]:
        """Every row, with values as the driver spells them, and NULL as None."""
        return [tuple(row) for row in self._request("sql", sql)["rows"]]

    def execute(self, *statements: str) -> None:
        for statement in statements:
            self.query(statement)

    def column(self, sql: str) -> list[str | None]:
        return [value for (value,) in self.query(sql)]

    def value(self, sql: str) -> str | None:
        (value,) = self.column(sql)
        return value

    def labels(self, sql: str) -> list[str]:
        """The names of a query's columns."""
        return list(self._request("sql", sql)["columns"])

    def error(self, sql: str) -> str:
        """The message of a statement that must fail."""
        try:
            rows = self.query(sql)
        except SqlError as error:
            return str(error)
        raise AssertionError(f"no error from {sql}, which gave {rows[:5]}")

    def plan(self, sql: str) -> str:
        with self.settings({"hive.explain.user": "false"}):
            lines = self.column(f"EXPLAIN VECTORIZATION DETAIL {sql}")
        return "\n".join(line or "" for line in lines)

    @contextlib.contextmanager
    def settings(self, changes: dict[str, str]) -> Iterator[None]:
        """Changes settings that the server defines, for the length of a `with`."""
        before = [self.value(f"SET {name}") for name in changes]
        self.execute(*(f"SET {name}={value}" for name, value in changes.items()))
        try:
            yield
        finally:
            self.execute(*(f"SET {setting}" for setting in before))

    def register(self, jar: Path | str | None = JAR) -> None:
        """Adds a jar, unless the server has it already, and runs register.sql."""
        if jar:
            self.execute(f"ADD JAR {jar}")
        self.execute(*re.findall(r"^CREATE[^;]*", REGISTER_SQL.read_text(), re.MULTILINE))

    def load(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        """Makes a text table of `rows`, without running a job. Bytes are stored as they are."""
        file = Path(self._files.name) / "rows"
        file.write_bytes(b"".join(b"\x01".join(map(_field, row)) + b"\n" for row in rows))
        self.execute(
            f"CREATE TABLE {table} ({columns}) "
            "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH "
            r"SERDEPROPERTIES ('escape.delim'='\\', 'serialization.escape.crlf'='true') "
            "STORED AS TEXTFILE",
            f"LOAD DATA LOCAL INPATH {literal(str(file))} INTO TABLE {table}",
        )

    def close(self) -> None:
        self._process.communicate()
        self._files.cleanup()

    def __enter__(self: _Session) -> _Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _request(self, *fields: str) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write("\t".join(quote(f, safe="") for f in fields).encode() + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        if not line:
            raise LabError(f"the session ended:\n{self.log.read_text(errors='replace')[-4000:]}")
        answer = json.loads(line)
        if "error" in answer:
            causes = answer["error"]["causes"]
            raise SqlError("\n".join(cause["message"] or cause["class"] for cause in causes))
        return answer["ok"]


class Connection(Session):
    """A session of HiveServer2. `login` is a Kerberos principal and its keytab."""

    def __init__(
        self,
        url: str,
        classpath: Sequence[Path],
        user: str,
        *,
        login: tuple[str, Path] | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        helper = compile_java(_HELPER.glob("*.java"), classpath)
        super().__init__(
            jdk().command("io.hivemask.jdbc.Helper", [helper, *classpath], flags=flags)
        )
        try:
            if login:
                self._request("login", login[0], str(login[1]))
            self._request("connect", url, user, "")
        except BaseException:
            self.close()
            raise


def _field(value: object) -> bytes:
    if value is None:
        return rb"\N"
    raw = value if isinstance(value, bytes) else str(value).encode()
    return re.sub(rb"[\\\x01-\x08]", rb"\\\g<0>", raw).replace(b"\n", rb"\n").replace(b"\r", rb"\r")
