"""Configuration files for the lab's servers."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from .process import LOOPBACK

Settings = Mapping[str, object]

# One process is the whole installation: metastore, server and tasks.
_STANDALONE: Settings = {
    "datanucleus.schema.autoCreateAll": True,
    "hive.metastore.schema.verification": False,
    # Or 2.3 lets no struct gain a field.
    "hive.metastore.disallow.incompatible.col.type.changes": False,
    "hive.metastore.event.db.notification.api.auth": False,
    "hive.server2.enable.doAs": False,
    "hive.server2.thrift.bind.host": LOOPBACK,
    "hive.server2.webui.port": 0,
    "hive.server2.max.start.attempts": 1,
    "hive.exec.submitviachild": False,
    "hive.exec.submit.local.task.via.child": False,
    "hive.tez.container.size": 1024,
    "mapreduce.framework.name": "local",
    "tez.am.tez-ui.webservice.enable": False,
    "tez.ignore.lib.uris": True,
    "tez.local.mode": True,
    "tez.local.mode.without.network": True,
    "tez.runtime.optimize.local.fetch": True,
}

# Background services that no test uses.
_QUIET: Settings = {
    "hive.async.log.enabled": False,
    "hive.notification.event.poll.interval": 0,
    "hive.scheduled.queries.executor.enabled": False,
    "hive.server2.logging.operation.enabled": False,
    "hive.server2.materializedviews.registry.impl": "DUMMY",
}

# The defaults suit jobs of minutes: a small query would mostly sleep, and clear sort buffers.
_BRISK: Settings = {
    "hive.exec.counters.pull.interval": 25,
    "hive.tez.dag.status.check.interval": "50ms",
    "mapreduce.task.io.sort.mb": 32,
    "tez.am.sleep.time.before.exit.millis": 0,
    "tez.am.task.max.failed.attempts": 1,
    "tez.dag.recovery.enabled": False,
    "tez.dag.status.pollinterval-ms": 25,
    "tez.runtime.io.sort.mb": 32,
    "tez.runtime.unordered.output.buffer.size-mb": 32,
    "tez.task.am.heartbeat.interval-ms.max": 20,
    "tez.task.get-task.sleep.interval-ms.max": 20,
}


def hive_settings(folder: Path, port: int, engine: str) -> dict[str, object]:
    """A server that keeps everything under `folder`. Statistics and the results cache stay on."""
    places = {
        "hadoop.tmp.dir": "hadoop",
        "hive.downloaded.resources.dir": "resources/${hive.session.id}",
        "hive.exec.local.scratchdir": "local",
        "hive.exec.scratchdir": "scratch",
        "hive.metastore.warehouse.dir": "warehouse",
        "hive.metastore.warehouse.external.dir": "external",
        "hive.query.results.cache.directory": "results",
        "hive.user.install.directory": "user",
        "hivemask.home": "home",
        "mapreduce.jobtracker.staging.root.dir": "staging",
        "tez.staging-dir": "tez",
    }
    return {
        **_STANDALONE,
        **_QUIET,
        **_BRISK,
        **{name: folder / place for name, place in places.items()},
        "hive.execution.engine": engine,
        "hive.server2.thrift.port": port,
        "javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/metastore;create=true",
    }


def write_site(file: Path, settings: Settings) -> None:
    """Writes one of Hadoop's *-site.xml files. A setting of None is left out."""
    root = ElementTree.Element("configuration")
    for name, value in settings.items():
        if value is not None:
            entry = ElementTree.SubElement(root, "property")
            ElementTree.SubElement(entry, "name").text = name
            text = str(value).lower() if isinstance(value, bool) else str(value)
            ElementTree.SubElement(entry, "value").text = text
    ElementTree.indent(root)
    file.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(file, encoding="utf-8")


def write_logging(folder: Path, level: str) -> None:
    """Sends either generation of Log4j to standard error, when `folder` is on the classpath."""
    pattern = "%d{HH:mm:ss.SSS} %p %c{1}: %m%n"
    second = f"""\
appenders = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = {pattern}
loggers = orm
logger.orm.name = DataNucleus
logger.orm.level = ERROR
rootLogger.level = {level}
rootLogger.appenderRefs = console
rootLogger.appenderRef.console.ref = console
"""
    first = f"""\
log4j.rootLogger = {level}, console
log4j.appender.console = org.apache.log4j.ConsoleAppender
log4j.appender.console.target = System.err
log4j.appender.console.layout = org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern = {pattern}
log4j.logger.DataNucleus = ERROR
"""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "log4j.properties").write_text(first)
    (folder / "log4j2.properties").write_text(second)
    (folder / "hive-log4j2.properties").write_text(second)
