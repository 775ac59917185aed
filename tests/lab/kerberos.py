"""A real Kerberos KDC on loopback: Hadoop's MiniKdc."""

from __future__ import annotations

import getpass
from collections.abc import Sequence
from pathlib import Path

from . import maven
from .java import java_command
from .paths import PROGRAMS
from .process import Daemon

REALM = "EXAMPLE.COM"
# Named after whoever runs the tests, because Tez insists on owning its local files.
SERVICE = f"{getpass.getuser()}/localhost"


class Kdc:
    """Knows HiveServer2 and `users`, each with a keytab. `with` starts and stops it.

    A Kerberos server is `HiveServer(..., settings=kdc.hive_settings(), flags=kdc.flags)`, and
    `kdc.url(server.url)` reaches it.
    """

    def __init__(self, folder: Path, users: Sequence[str], *, ticket_seconds: int = 86400) -> None:
        self.folder = folder.resolve()
        self.krb5_conf = self.folder / "krb5.conf"
        self.flags = [f"-Djava.security.krb5.conf={self.krb5_conf}"]
        self._arguments = [str(ticket_seconds), SERVICE, *users]

    def principal(self, name: str) -> str:
        return f"{name}@{REALM}"

    def keytab(self, name: str) -> Path:
        return self.folder / f"{name.replace('/', '-')}.keytab"

    def url(self, plain_url: str) -> str:
        return f"{plain_url};principal={self.principal(SERVICE)}"

    def hive_settings(self) -> dict[str, object]:
        return {
            "hadoop.security.authentication": "kerberos",
            "hive.server2.authentication": "KERBEROS",
            "hive.server2.authentication.kerberos.keytab": self.keytab(SERVICE),
            "hive.server2.authentication.kerberos.principal": self.principal(SERVICE),
            # Jobs refuse to start without a renewer for their tokens, though there is no YARN.
            "yarn.resourcemanager.principal": self.principal(SERVICE),
        }

    def __enter__(self) -> Kdc:
        jars = maven.classpath(["org.apache.hadoop:hadoop-minikdc:3.4.1"])
        command = java_command(PROGRAMS / "Kdc.java", jars, *self._arguments)
        self._daemon = Daemon(command, self.folder / "kdc.log")
        self._daemon.wait_until(self.krb5_conf.exists)
        return self

    def __exit__(self, *_: object) -> None:
        self._daemon.stop()
