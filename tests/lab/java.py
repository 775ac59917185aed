"""JDKs, and small Java programs that tests compile and run."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .paths import PROGRAMS, cached
from .process import LabError, Word, run

# A test's JVM is short-lived: optimising it costs more than it saves.
CHEAP = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")

# What Hive, Hadoop and Spark reach into by reflection.
_OPENED = (
    "java.io java.lang java.lang.invoke java.lang.reflect java.net java.nio java.time java.util "
    "java.util.concurrent java.util.concurrent.atomic java.util.regex sun.nio.ch sun.nio.cs "
    "sun.util.calendar"
)


def join(classpath: Iterable[Word]) -> str:
    return os.pathsep.join(map(str, classpath))


@functools.cache
def _version(java: Path) -> int:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not found:
        raise LabError(f"{java} -version says: {banner}")
    return int(found[1])


@dataclass(frozen=True)
class Jdk:
    home: Path

    @property
    def version(self) -> int:
        return _version(self.java)

    @property
    def java(self) -> Path:
        return self.home / "bin" / "java"

    def flags(self, *, cheap: bool = True) -> list[str]:
        """What every JVM of the lab is given. A benchmark asks for `cheap=False`."""
        flags = ["-Dfile.encoding=UTF-8", "-Djava.net.preferIPv4Stack=true"]
        if self.version > 8:
            flags += [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in _OPENED.split()]
            flags += ["--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED"]
        if cheap and 8 < self.version < 25:
            # As Java 8 does. Later ones start a helper first, and Tez starts many processes.
            flags += ["-Djdk.lang.Process.launchMechanism=VFORK"]
        return [*flags, *CHEAP] if cheap else flags

    def command(
        self,
        main: str,
        classpath: Iterable[Word],
        *arguments: Word,
        flags: Sequence[str] = (),
        cheap: bool = True,
    ) -> list[Word]:
        all_flags = [*self.flags(cheap=cheap), *flags]
        return [self.java, *all_flags, "-cp", join(classpath), main, *arguments]


def jdk(version: int | None = None) -> Jdk:
    """The JDK that builds the project, or that of a version.

    A version comes from JAVA8_HOME (JAVA25_HOME and so on), /usr/lib/jvm, or conda-forge.
    """
    javac = shutil.which("javac") or "javac"
    default = Jdk(Path(os.environ.get("JAVA_HOME") or Path(javac).resolve().parents[1]))
    if version is None or version == default.version:
        return default
    if home := os.environ.get(f"JAVA{version}_HOME"):
        return Jdk(Path(home))
    for java in sorted(Path("/usr/lib/jvm").glob(f"*{version}*/bin/java")):
        if _version(java) == version:
            return Jdk(java.parents[1])

    def install(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise LabError(f"set JAVA{version}_HOME to a JDK {version}, or install micromamba")
        channel = ["--override-channels", "-c", "conda-forge"]
        run(["micromamba", "create", "-y", "-p", folder / "env", *channel, f"openjdk={version}"])

    env = cached("jdk", str(version), install) / "env"
    return Jdk((env / "bin" / "java").resolve().parents[1])


def compile_java(sources: Iterable[Path], classpath: Sequence[Word] = ()) -> Path:
    """Compiles sources to Java 8 bytecode, and returns the folder of their classes."""
    files = sorted(sources)
    # Folders of configuration differ from run to run, and would defeat the cache.
    classpath = [e for e in classpath if Path(e).is_file() or any(Path(e).rglob("*.class"))]
    recipe = "".join(file.read_text(encoding="utf-8") for file in files) + join(classpath)

    def build(folder: Path) -> None:
        javac: list[Word] = [jdk().home / "bin" / "javac", *(f"-J{flag}" for flag in CHEAP)]
        options = ["--release", "8", "-encoding", "UTF-8", "-proc:none"]
        run([*javac, *options, "-cp", join(classpath), "-d", folder, *files])

    return cached("classes", recipe, build)


def forkless_files(hadoop: Sequence[Path]) -> list[Path]:
    """At the end of a test's class path, these make Hadoop's local files quicker."""
    folder = PROGRAMS / "files"
    return [compile_java([folder / "ForklessFiles.java"], hadoop), folder]


def java_command(
    source: Path,
    classpath: Sequence[Word],
    *arguments: Word,
    java: Jdk | None = None,
    flags: Sequence[str] = (),
    cheap: bool = True,
) -> list[Word]:
    """Compiles a program of one file, and returns the command that runs it."""
    package = re.search(r"^package ([\w.]+);", source.read_text(encoding="utf-8"), re.MULTILINE)
    main = f"{package[1]}.{source.stem}" if package else source.stem
    classes = [compile_java([source], classpath), *classpath]
    return (java or jdk()).command(main, classes, *arguments, flags=flags, cheap=cheap)


def run_java(
    source: Path,
    classpath: Sequence[Word],
    *arguments: Word,
    stdin: str = "",
    java: Jdk | None = None,
    flags: Sequence[str] = (),
    cheap: bool = True,
) -> str:
    """Compiles and runs a program of one file, and returns its standard output."""
    command = java_command(source, classpath, *arguments, java=java, flags=flags, cheap=cheap)
    return run(command, stdin=stdin)
