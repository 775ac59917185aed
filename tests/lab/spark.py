"""A real Spark SQL, in a process that ends with its session."""

from __future__ import annotations

from pathlib import Path

from . import maven
from .java import java_command, jdk
from .paths import PROGRAMS
from .process import loopback_only
from .settings import Settings, write_logging
from .sql import Session

# Each release of Spark, with that of its Scala and the Java that runs it.
SPARKS = {"3.5.10": ("2.12", None), "4.3.0": ("2.13", 25)}


def start_spark(version: str, folder: Path, settings: Settings, *, cheap: bool = True) -> Session:
    """Spark SQL, with its executor in a JVM of its own."""
    scala, java_version = SPARKS[version]
    java = jdk(java_version)
    jars = maven.classpath([f"org.apache.spark:spark-hive_{scala}:{version}"])
    (folder / "jars").mkdir(parents=True)
    for number, jar in enumerate(jars):
        (folder / "jars" / f"{number}-{jar.name}").symlink_to(jar)
    write_logging(folder / "conf", "INFO")
    properties = {
        "java.io.tmpdir": folder,
        "spark.executor.extraJavaOptions": " ".join(java.flags(cheap=cheap)),
        "spark.hadoop.hive.exec.scratchdir": folder / "scratch",
        "spark.master": "local-cluster[1,2,1024]",
        "spark.sql.shuffle.partitions": 2,
        "spark.ui.enabled": "false",
        **settings,
    }
    flags = ["-Xmx4g", *(f"-D{name}={value}" for name, value in properties.items())]
    env = {
        "JAVA_HOME": str(java.home),
        "SPARK_HOME": str(folder),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": scala,
        **loopback_only(),
    }
    command = java_command(
        PROGRAMS / "SparkSql.java", [folder / "conf", *jars], java=java, flags=flags, cheap=cheap
    )
    return Session(command, log=folder / "driver.log", env=env)
