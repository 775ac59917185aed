"""Builds bench/java, and runs it under JMH."""

from __future__ import annotations

import functools
import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bench import inputs
from bench.results import Samples
from bench.run import Run
from tests import lab
from tests.lab.java import CHEAP, join
from tests.lab.paths import cached

PEER_LIBRARIES = (
    "cn.hutool:hutool-core:5.8.46",
    "com.alibaba.fastjson2:fastjson2:2.0.66",
    "net.datafaker:datafaker:2.5.3",
    "org.bouncycastle:bcprov-jdk18on:1.82",
    "org.lionsoul:ip2region:3.3.7",
)
JMH = "org.openjdk.jmh:jmh-generator-annprocess:1.37"
FLUME = [f"org.apache.flume:flume-ng-{name}:1.11.0" for name in ("core", "sdk", "configuration")]
HEAP = ("-Xms768m", "-Xmx768m", "-XX:+AlwaysPreTouch")

# What each contender gets in a fork, after its warm-up.
TURNS, TURN_MS = 7, 30
MOST_WARM_ROUNDS = 20


@dataclass(frozen=True)
class Entrant:
    """What to call, how, and on which input."""

    # "batch", "row" or "event".
    mode: str
    # Its class.
    function: str
    options: Sequence[str]
    # The build of hivemask that holds the class. Empty for a peer.
    jar: str
    # A row a line, with tabs between its columns and \N for NULL.
    input: str
    types: Sequence[str] = ("string",)
    # By batch, one row in this many is selected.
    spread: int = 1


@functools.cache
def _libraries() -> list[Path]:
    return [
        *lab.classpath(PEER_LIBRARIES),
        *lab.classpath([JMH]),
        *lab.STACKS["4.0"].classpath(),
        *lab.classpath(FLUME, exclude=["*:*"]),
    ]


@functools.cache
def _jar() -> Path:
    sources = sorted(Path(__file__).parent.glob("java/*/*.java"))
    classpath, tools = join(_libraries()), lab.jdk().home / "bin"

    def build(folder: Path) -> None:
        flags = [*(f"-J{flag}" for flag in CHEAP), "--release", "17", "-encoding", "UTF-8"]
        flags += ["-cp", classpath, "-processorpath", join(lab.classpath([JMH]))]
        lab.run([tools / "javac", *flags, "-d", folder / "classes", *sources])
        lab.run([tools / "jar", "cf", folder / "bench.jar", "-C", folder / "classes", "."])

    recipe = "".join(source.read_text("utf-8") for source in sources) + classpath
    return cached("bench", recipe, build) / "bench.jar"


def peers() -> list[Path]:
    """The jars that a server needs to call the peers."""
    return [_jar(), *lab.classpath(PEER_LIBRARIES)]


def java(run: Run, main: str, *arguments: str | Path, flags: Sequence[str] = ()) -> str:
    conf = run.folder / "conf"
    lab.write_site(conf / "hive-site.xml", {"hivemask.home": str(run.home)})
    lab.write_logging(conf, "OFF")
    # An archive of classes wants folders last.
    classpath = [_jar(), *_libraries(), conf]
    return lab.run(lab.jdk().command(main, classpath, *arguments, flags=flags, cheap=False))


def write_job(run: Run, entrants: Sequence[Entrant]) -> Path:
    job = run.folder / "job"
    job.write_text(json.dumps([asdict(entrant) for entrant in entrants]))
    return job


def jmh(
    run: Run, benchmark: str, entrants: Sequence[Entrant], *options: str, flags: Sequence[str] = ()
) -> list[Samples]:
    """The score of each iteration, fork by fork. `flags` are for the forks."""
    scores, forked = run.folder / "scores.json", [*lab.jdk().flags(cheap=False), *HEAP, *flags]
    arguments = [benchmark, "-p", f"job={write_job(run, entrants)}"]
    arguments += ["-jvmArgs", " ".join(forked), "-foe", "true", "-rf", "json", "-rff", str(scores)]
    java(run, "org.openjdk.jmh.Main", *arguments, *options, flags=CHEAP)
    forks: list[Samples] = json.loads(scores.read_text())[0]["primaryMetric"]["rawData"]
    return forks


def race(run: Run, entrants: Sequence[Entrant], threads: int = 1) -> list[Samples]:
    """Each entrant's nanoseconds a value: in each fork, the median of its turns."""
    count = len(entrants)
    turns, warm_rounds = (1, 0) if run.is_quick else (TURNS, MOST_WARM_ROUNDS)
    options = f"-f {run.samples} -bm avgt -tu ns -t {threads} -p mostWarmRounds={warm_rounds} "
    options += f"-wi {count} -w {TURN_MS}ms -i {count * turns} -r {TURN_MS}ms"
    # Loading Hive's classes would be a third of each fork's time, so the first race archives them.
    archive = run.folder / "classes.jsa"
    if not archive.exists():
        flag = f"-XX:ArchiveClassesAtExit={archive}"
        jmh(run, "harness.Turns", entrants, "-f", "1", "-bm", "ss", flags=[flag])
    flag = f"-XX:SharedArchiveFile={archive}"
    forks = jmh(run, "harness.Turns", entrants, *options.split(), flags=[flag])
    return [[statistics.median(fork[i::count]) for fork in forks] for i in range(count)]


def answers(run: Run, index: int) -> Sequence[str | None]:
    """Those of an entrant in the last race."""
    return inputs.read_lines(run.folder / f"job.{index}")
