"""What a part of the benchmark yields, and how it is printed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


class WrongAnswer(Exception):
    """A contender's answers are not what they should be, so its time means nothing."""


def require(is_right: bool, what: str) -> None:
    if not is_right:
        raise WrongAnswer(what)


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: list[Sequence[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        """Adds a row, and prints it at once: a whole run takes minutes."""
        if not self.rows:
            print(f"\n### {self.title}\n\n{_line(self.header)}\n{_line(['---'] * len(cells))}")
        self.rows.append(cells)
        print(_line(cells), flush=True)

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"### {self.title}\n\n" + "".join(f"{_line(cells)}\n" for cells in lines)


@dataclass
class Run:
    """What the parts of one run share."""

    folder: Path
    only: str
    tables: list[Table] = field(default_factory=list)
    # The fastest peer's name and nanoseconds a value, by workload, once `functions` has run.
    peers: dict[str, tuple[str, float]] = field(default_factory=dict)
    # The ratios by batch and by row that the chart shows.
    headline: dict[str, tuple[float, float]] = field(default_factory=dict)

    def wants(self, name: str) -> bool:
        return bool(re.search(self.only, name))

    def table(self, title: str, *header: str) -> Table:
        self.tables.append(Table(title, header))
        return self.tables[-1]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def verdict(text: str, is_met: bool, target: str) -> str:
    return text if is_met else f"{text} **(target {target})**"


def ratio(ours: float, peer: float, target: float | None = None) -> str:
    """How many times faster hivemask is. A missed target is shown beside it."""
    times = peer / ours
    return verdict(f"{figure(times)}x", target is None or times >= target, f"{target}x")


def at_most(times: float, target: float) -> str:
    """How many times as long something took."""
    return verdict(f"{figure(times)}x the time", times <= target, f"{target}x")


def timed(ours: float, peer: float, target: float | None = None) -> str:
    return f"{figure(ours)}: {ratio(ours, peer, target)}"


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"
