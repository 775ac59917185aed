"""`mask_text` with every kind, beside jieba's tagger, which only finds names."""

from __future__ import annotations

import importlib
import os
import random
import subprocess
import time
from pathlib import Path

from bench import inputs
from bench.results import Row
from bench.run import Run, require
from tests import lab

NAME = "Tickets with names and addresses: `mask_text` of every kind, by CPU time"
DISTINCT_LINES = 2000
# The program reads this many copies of them, so that its start counts for little.
COPIES = 160


def ticket(rng: random.Random) -> str:
    """Half of them have a name, and a quarter an address."""
    person = rng.choice([inputs.name(rng), ""])
    place = rng.choice([f"请寄到{inputs.address(rng)}。", "", "", ""])
    return f"客户{person}来电，{inputs.ticket(rng)}{place}"


def filter_seconds(file: Path, output: Path) -> float:
    """Of all its threads, reading and writing included."""
    program = lab.DIST / "bin" / "hivemask"
    with output.open("wb") as to:
        before = os.times()
        subprocess.run(
            [program, "filter", "--format", "text", "--kinds", "all", file], stdout=to, check=True
        )
        after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def tagger(run: Run) -> None:
    if not (run.has_peers and run.wants(NAME)):
        return
    lines = [line for line in inputs.make(ticket, DISTINCT_LINES) if line]
    copies = run.size(COPIES)
    file, output = inputs.write_lines(run.folder / "in", lines * copies), run.folder / "out"
    cut = importlib.import_module("jieba.posseg").lcut
    # This loads its dictionary.
    cut(lines[0])
    ours, theirs = [], []
    for _ in range(run.samples):
        ours.append(filter_seconds(file, output) * 1e9 / (len(lines) * copies))
        started = time.process_time()
        tagged = [cut(line) for line in lines]
        theirs.append((time.process_time() - started) * 1e9 / len(lines))

    named = [at for at, line in enumerate(lines) if not line.startswith("客户来电")]
    masked = output.read_text("utf-8").split("\n")
    found = sum(masked[at][3] == "*" for at in named)
    require(found > 0.9 * len(named), "hivemask misses the names")
    require(any(word.flag == "nr" for at in named for word in tagged[at]), "jieba finds no name")
    run.add(Row("", NAME, {"hivemask": ours, "peer": theirs}, "jieba's tagger"))
