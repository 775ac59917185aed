"""Classpaths from Maven coordinates."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from .paths import cached
from .process import run

_RESOLVE = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath"
_FIELDS = ("groupId", "artifactId", "version", "classifier")


def classpath(
    coordinates: Iterable[str], *, exclude: Iterable[str] = (), pin: Iterable[str] = ()
) -> list[Path]:
    """The jars of `group:artifact:version[:classifier]`, in order, and of what they depend on.

    `exclude` leaves out `group:artifact`, where either may be `*`. `pin` fixes the version of an
    artifact without asking for it.
    """
    exclusions = "".join(_element("exclusion", name) for name in exclude)
    exclusions = f"<exclusions>{exclusions}</exclusions>"
    wanted = "".join(_element("dependency", name, exclusions) for name in coordinates)
    pinned = "".join(_element("dependency", name) for name in pin)
    pom = (
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>io.hivemask</groupId><artifactId>lab</artifactId><version>0</version>"
        f"<dependencyManagement><dependencies>{pinned}</dependencies></dependencyManagement>"
        f"<dependencies>{wanted}</dependencies></project>"
    )

    def resolve(folder: Path) -> None:
        (folder / "pom.xml").write_text(pom)
        options = {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"}
        run(["mvn", "-q", "-B", _RESOLVE, "-Dmdep.outputFile=classpath"], cwd=folder, env=options)

    folder = cached("classpath", pom, resolve)
    if not all(jar.exists() for jar in _listed(folder)):  # The local repository was cleared.
        resolve(folder)
    return _listed(folder)


def _element(tag: str, coordinate: str, more: str = "") -> str:
    parts = "".join(f"<{f}>{part}</{f}>" for f, part in zip(_FIELDS, coordinate.split(":")))
    return f"<{tag}>{parts}{more}</{tag}>"


def _listed(folder: Path) -> list[Path]:
    entries = (folder / "classpath").read_text().strip().split(os.pathsep)
    return [Path(entry) for entry in entries if entry.endswith(".jar")]
