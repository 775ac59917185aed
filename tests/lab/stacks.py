"""The releases of Hive, Hadoop and Tez that run together, as Maven artifacts."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from . import maven
from .java import Jdk, jdk

# Never loaded by the lab, and either gone from Maven Central or at odds with the rest.
UNWANTED = (
    "co.cask.tephra:*",
    "jdk.tools:*",
    "net.shibboleth.tool:*",
    "org.apache.hadoop:hadoop-client-api",
    "org.apache.hadoop:hadoop-client-runtime",
    "org.apache.hbase:*",
    "org.apache.slider:*",
    "org.apache.spark:*",
    "org.glassfish:javax.el",
    "org.pentaho:*",
    "org.slf4j:slf4j-log4j12",
    "org.slf4j:slf4j-reload4j",
)
_HADOOP_USED = "common hdfs hdfs-client mapreduce-client-core mapreduce-client-common"
# Hive and Tez each ask for their own release of these.
_HADOOP_ALIGNED = (
    "annotations archives auth client distcp mapreduce-client-app mapreduce-client-jobclient "
    "mapreduce-client-shuffle yarn-api yarn-client yarn-common yarn-registry "
    "yarn-server-applicationhistoryservice yarn-server-common yarn-server-resourcemanager "
    "yarn-server-web-proxy"
)


@dataclass(frozen=True)
class Stack:
    hive: str
    hadoop: str
    tez: str | None
    java_version: int | None
    hive_modules: str

    def jdk(self) -> Jdk:
        return jdk(self.java_version)

    def classpath(self, *more: str) -> list[Path]:
        """The jars of HiveServer2 and its JDBC driver, and those of `more` coordinates."""
        # hive-exec shades libraries that others bring in other releases, so it comes first.
        hive = _artifacts("hive", f"exec {self.hive_modules}", self.hive)
        hadoop = _artifacts("hadoop", _HADOOP_USED, self.hadoop)
        tez = _artifacts("tez", "dag mapreduce runtime-library", self.tez) if self.tez else []
        aligned = _artifacts("hadoop", f"{_HADOOP_USED} {_HADOOP_ALIGNED}", self.hadoop)
        return maven.classpath([*hive, *hadoop, *tez, *more], exclude=UNWANTED, pin=aligned)


def _artifacts(project: str, modules: str, version: str) -> list[str]:
    return [f"org.apache.{project}:{project}-{module}:{version}" for module in modules.split()]


STACKS = {
    "1.2": Stack("1.2.1", "2.10.2", None, 8, "service jdbc"),
    "2.1": Stack("2.1.1", "2.10.2", None, 8, "service jdbc"),
    "2.3": Stack("2.3.10", "2.10.2", None, 8, "service beeline jdbc"),
    "3.1": Stack("3.1.3", "3.1.0", "0.9.2", 8, "service beeline jdbc"),
    "4.0": Stack("4.0.1", "3.3.6", "0.10.4", None, "service jdbc standalone-metastore-server"),
}
