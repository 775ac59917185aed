"""A real HiveServer2 on loopback."""

from __future__ import annotations

import getpass
import json
from collections.abc import Sequence
from pathlib import Path

from .corpus import TEST_KEY, write_key
from .java import Jdk, forkless_files, jdk
from .process import LOOPBACK, Daemon, LabError, Word, free_port, is_listening
from .settings import Settings, hive_settings, write_logging, write_site
from .sql import Connection
from .stacks import STACKS


class HiveServer:
    """HiveServer2 2.3, 3.1 or 4.0, with its metastore, tables and log under `folder`.

    `with` starts and stops it. Tables and the port outlive `restart()`, which applies whatever was
    changed in `settings`. `auxlib` jars are both on the classpath and sent to tasks, as the
    contents of Hive's own auxlib folder are.
    """

    def __init__(
        self,
        version: str,
        folder: Path,
        *,
        settings: Settings | None = None,
        classpath: Sequence[Path] = (),
        auxlib: Sequence[Path] = (),
        java: Jdk | None = None,
        flags: Sequence[str] = (),
        cheap: bool = True,
        key: str | None = TEST_KEY,
        log_level: str = "WARN",
    ) -> None:
        self.version = version
        self.stack = STACKS[version]
        # In one process, Tez 0.9 can lose a task's last events, and its query then never ends.
        self.engine = "tez" if version == "4.0" else "mr"
        self.folder = folder.resolve()
        self.conf = self.folder / "conf"
        self.home = self.folder / "home"
        self.temp = self.folder / "tmp"
        self.log = self.folder / "server.log"
        self.port = free_port()
        self.pid = 0
        self.settings = dict(settings or {})
        self.flags = list(flags)
        self.java = java or self.stack.jdk()
        self._classpath = [*classpath, *auxlib]
        self._cheap = cheap
        self._key = key
        self._log_level = log_level
        self._daemon: Daemon | None = None
        if auxlib:
            self.settings["hive.aux.jars.path"] = ",".join(jar.as_uri() for jar in auxlib)

    @classmethod
    def attach(cls, folder: Path) -> HiveServer:
        """The server that another process runs in `folder`. Stopping it does nothing."""
        state = json.loads((folder / "server.json").read_text())
        server = cls(state["version"], folder)
        server.port, server.pid = state["port"], state["pid"]
        if not is_listening(server.port):
            raise LabError(f"the server in {folder} is not running")
        return server

    @property
    def url(self) -> str:
        return f"jdbc:hive2://{LOOPBACK}:{self.port}/default"

    def start(self) -> HiveServer:
        self._write_files()
        flags = ["-Xmx3g", f"-Djava.io.tmpdir={self.temp}"]
        jars = self.stack.classpath()
        command = self.java.command(
            "org.apache.hive.service.server.HiveServer2",
            [self.conf, *jars, *self._classpath, *(forkless_files(jars) if self._cheap else [])],
            flags=[*flags, *self.flags],
            cheap=self._cheap,
        )
        self._daemon = Daemon(command, self.log, env={"JAVA_HOME": str(self.java.home)})
        self.pid = self._daemon.pid
        self._daemon.wait_until(lambda: is_listening(self.port))
        state = {"version": self.version, "port": self.port, "pid": self.pid}
        (self.folder / "server.json").write_text(json.dumps(state))
        return self

    def stop(self) -> None:
        if self._daemon:
            self._daemon.stop()

    def restart(self) -> None:
        if not self._daemon:
            raise LabError("a server that was attached to cannot be restarted")
        self.stop()
        self.start()

    def __enter__(self) -> HiveServer:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def client_classpath(self) -> list[Path]:
        """A JDBC driver that can talk to this server, with its logging off."""
        write_logging(self.folder / "client", "OFF")
        return [self.folder / "client", *self.stack.classpath()]

    def connect(self, user: str | None = None) -> Connection:
        return Connection(self.url, self.client_classpath(), user or getpass.getuser())

    def beeline(self, *arguments: Word) -> list[Word]:
        """The command that runs Beeline against this server."""
        # Beeline 4 is not on Maven Central. That of 3.1 talks to a 4.0 server.
        stack = STACKS["3.1"] if self.version == "4.0" else self.stack
        write_logging(self.folder / "client", "OFF")
        classpath = [self.folder / "client", *stack.classpath()]
        login = ["-u", self.url, "-n", getpass.getuser()]
        flags = [f"-Duser.home={self.folder / 'client'}"]  # It keeps a history there.
        main = "org.apache.hive.beeline.BeeLine"
        return jdk().command(main, classpath, *login, *arguments, flags=flags)

    def _write_files(self) -> None:
        settings = {**hive_settings(self.folder, self.port, self.engine), **self.settings}
        write_site(self.conf / "hive-site.xml", settings)
        # Hadoop's own classes never read hive-site.xml.
        hadoop = ("dfs.", "fs.", "hadoop.", "yarn.")
        core = {name: value for name, value in settings.items() if name.startswith(hadoop)}
        write_site(self.conf / "core-site.xml", core)
        write_logging(self.conf, self._log_level)
        self.temp.mkdir(exist_ok=True)
        if self._key and not self.home.exists():
            write_key(self.home, self._key)
