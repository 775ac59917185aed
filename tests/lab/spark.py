"""A real Spark SQL, in a process that ends with its session."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import maven
from .java import compile_java, forkless_files, jdk
from .paths import JAR, PROGRAMS
from .process import loopback_only
from .settings import Settings, write_logging
from .sql import Row, Session

# Each release of Spark, with that of its Scala and the Java that runs it.
SPARKS = {"3.3.4": ("2.12", 8), "3.5.10": ("2.12", None), "4.3.0": ("2.13", 25)}
EXTENSION = {"spark.sql.extensions": "io.hivemask.spark.Extensions", "spark.jars": JAR}
KEYED = {"spark.hivemask.keyed": "true"}


class Spark(Session):
    @property
    def pid(self) -> int:
        return self._process.pid

    def plan(self, sql: str) -> str:
        return self.value(f"EXPLAIN {sql}") or ""

    @contextlib.contextmanager
    def settings(self, changes: dict[str, str]) -> Iterator[None]:
        self.execute(*(f"SET {name}={value}" for name, value in changes.items()))
        try:
            yield
        finally:
            self.execute(*(f"RESET {name}" for name in changes))

    def run(self, sql: str) -> tuple[list[Row], str]:
        """A query's rows, and its plan as adaptive execution left it."""
        answer = self._request("sql", sql)
        return [tuple(row) for row in answer["rows"]], answer["plan"]

    def stream(self, parquet: Path, *columns: str) -> tuple[list[Row], str]:
        """The same for a stream of a folder's files, through the DataFrame API."""
        answer = self._request("stream", str(parquet), *columns)
        return [tuple(row) for row in answer["rows"]], answer["plan"]

    def task_seconds(self) -> float:
        """The CPU time of all tasks so far."""
        return float(self._request("cpu")) / 1e9


def start_spark(
    version: str,
    folder: Path,
    settings: Settings,
    *,
    scala: str | None = None,
    has_hive: bool = True,
    flags: Sequence[str] = (),
    cheap: bool = True,
) -> Spark:
    """Spark SQL as spark-submit starts it, by default with its executor in a JVM of its own."""
    scala, java = scala or SPARKS[version][0], jdk(SPARKS[version][1])
    jars = maven.classpath([f"org.apache.spark:spark-sql_{scala}:{version}"])
    if has_hive:
        # Resolved together, Hive's older Jackson and SLF4J would win.
        artifacts = {jar.parents[1] for jar in jars}
        more = maven.classpath([f"org.apache.spark:spark-hive_{scala}:{version}"])
        jars += [jar for jar in more if jar.parents[1] not in artifacts]
    (folder / "jars").mkdir(parents=True)
    for number, jar in enumerate(jars):
        (folder / "jars" / f"{number}-{jar.name}").symlink_to(jar)
    write_logging(folder / "conf", "INFO" if cheap else "WARN")
    properties = {
        "spark.executor.extraJavaOptions": " ".join(java.flags(cheap=cheap)),
        "spark.executor.memory": "2g",
        "spark.hadoop.hive.exec.scratchdir": folder / "scratch",
        "spark.master": "local-cluster[1,2,2048]",
        "spark.sql.catalogImplementation": "hive" if has_hive else "in-memory",
        "spark.sql.shuffle.partitions": 2,
        "spark.task.maxFailures": 1,
        "spark.ui.enabled": "false",
        **settings,
    }
    env = {
        "JAVA_HOME": str(java.home),
        "SPARK_HOME": str(folder),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": scala,
        "TZ": "Asia/Shanghai",
        **loopback_only(),
    }
    quicker = forkless_files(jars) if cheap else []
    command = java.command(
        "org.apache.spark.deploy.SparkSubmit",
        [compile_java([PROGRAMS / "SparkSql.java"], jars), folder / "conf", *jars, *quicker],
        *(f"--conf={name}={value}" for name, value in properties.items()),
        *("--class", "SparkSql", "spark-internal"),
        flags=["-Xmx4g", f"-Djava.io.tmpdir={folder}", *flags],
        cheap=cheap,
    )
    return Spark(command, log=folder / "driver.log", env=env)
