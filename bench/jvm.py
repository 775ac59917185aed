"""The JVM that times functions through Hive's own classes."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tests import lab

PEER_LIBRARIES = (
    "cn.hutool:hutool-core:5.8.46",
    "com.alibaba.fastjson2:fastjson2:2.0.66",
    "com.fasterxml.jackson.core:jackson-core:2.21.4",
    "org.bouncycastle:bcprov-jdk18on:1.82",
    "org.lionsoul:ip2region:3.3.7",
)
SOURCES = Path(__file__).parent / "java"

Timer = Callable[[dict[str, object]], list[float]]


@functools.cache
def peers() -> list[Path]:
    """The peers' classes and libraries."""
    libraries = lab.classpath(PEER_LIBRARIES)
    sources = [*SOURCES.glob("harness/*.java"), *SOURCES.glob("peers/*.java")]
    return [lab.compile_java(sources, [*libraries, *lab.STACKS["4.0"].classpath()]), *libraries]


def home(folder: Path) -> Path:
    """A hivemask home with the test key."""
    (folder / "home" / "keys").mkdir(parents=True, exist_ok=True)
    (folder / "home" / "keys" / "default").write_text(lab.TEST_KEY)
    return folder / "home"


def command(folder: Path, main: str, *arguments: str) -> Sequence[str | Path]:
    conf = folder / "conf"
    lab.write_site(conf / "hive-site.xml", {"hivemask.home": str(home(folder))})
    lab.write_logging(conf, "OFF")
    classpath = [conf, lab.JAR, *peers(), *lab.STACKS["4.0"].classpath()]
    return lab.jdk().command(
        main, classpath, *arguments, flags=["-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"], cheap=False
    )


@contextlib.contextmanager
def timer(folder: Path, simd: str = "") -> Iterator[Timer]:
    """Gives a function from a job to each of its contenders' nanoseconds a value.

    All jobs share the JVM, so that the JIT sees many functions, as it does in a server.
    """
    environment = {**os.environ, "HIVEMASK_SIMD": simd} if simd else None
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command(folder, "harness.Race"), stdin=pipe, stdout=pipe, env=environment
    ) as java:

        def time(job: dict[str, object]) -> list[float]:
            assert java.stdin and java.stdout
            java.stdin.write(json.dumps(job).encode() + b"\n")
            java.stdin.flush()
            times: list[float] = json.loads(java.stdout.readline())
            return times

        yield time
