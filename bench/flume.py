"""The Flume interceptor, beside a plain Java one."""

from __future__ import annotations

import contextlib
import filecmp
import json
import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import inputs, jvm
from bench.report import Run, figure, require, timed
from tests import lab

Interceptors = Callable[[Path, dict[str, str]], list[float]]


@contextlib.contextmanager
def interceptors() -> Iterator[Interceptors]:
    """Gives a function from a file and settings to each interceptor's nanoseconds an event."""
    jars = [
        lab.JAR,
        *lab.classpath(["org.apache.flume:flume-ng-core:1.11.0", "org.slf4j:slf4j-nop:1.7.36"]),
    ]
    classes = lab.compile_java(jvm.SOURCES.glob("flume/*.java"), jars)
    heap = ["-Xms1g", "-Xmx1g"]
    command = lab.jdk().command("flume.InterceptorRace", [classes, *jars], flags=heap, cheap=False)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as java:

        def race(file: Path, settings: dict[str, str]) -> list[float]:
            assert java.stdin and java.stdout
            job = "\t".join([str(file), *(f"{key}={value}" for key, value in settings.items())])
            java.stdin.write(job.encode() + b"\n")
            java.stdin.flush()
            times: list[float] = json.loads(java.stdout.readline())
            return times

        yield race


def login(rng: random.Random) -> str:
    figures = [rng.randint(18, 80), rng.choice("男女"), rng.randint(150, 195), rng.randint(45, 99)]
    return ",".join(map(str, [inputs.word(rng), inputs.word(rng, 6, 16), *figures]))


def call_record(rng: random.Random) -> str:
    return "\t".join([inputs.phone(rng), *(str(rng.randrange(5000)) for _ in range(7))])


def against_java(run: Run) -> None:
    """The interceptor against split, MessageDigest and StringBuilder."""
    table = run.table("Flume, in batches of 100 (ns an event)", "Work", "Plain Java", "hivemask")
    jobs = [
        ("Logins: keep 5 of 6 fields, one as MD5", login, ",", "0,1,2,4,5", "1"),
        ("Calls: keep 5 of 8 fields, one as MD5", call_record, "\\t", "0,1,3,5,6", "0"),
    ]
    with interceptors() as race:
        for name, maker, separator, kept, hashed in (job for job in jobs if run.wants(job[0])):
            file = inputs.write_lines(run.folder / "events", inputs.make(maker, 5000))
            keys = {"fields_separator": separator, "indexs": kept, "encrypted_field_index": hashed}
            ours, plain = race(file, keys)
            require(filecmp.cmp(f"{file}.0", f"{file}.1", shallow=False), name)
            table.add(name, figure(plain), timed(ours, plain, 3))
