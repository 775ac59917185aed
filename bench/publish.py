"""Puts a whole run into docs/performance.md, and draws the README's chart."""

from __future__ import annotations

import math
import os
import re
from html import escape
from pathlib import Path

from bench.report import Run, figure
from tests import lab

MARKER = "<!-- The rest is written by `make bench BENCH=--publish`. -->\n"
BATCH_COLOUR, ROW_COLOUR = "#0b6e99", "#e0a030"


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", info)
    features = [name for name in ("avx512f", "avx2", "vaes", "sha_ni", "asimd") if name in info]
    cpu = f"{model[1] if model else os.uname().machine} ({', '.join(features)})"
    return f"Measured on {os.cpu_count()} cores of {cpu}, with Java {lab.jdk().version}."


def chart(ratios: dict[str, tuple[float, float]]) -> str:
    """Bars on a logarithmic scale, on which 1x is the left edge."""
    left, step, per_decade = 230, 44, 190
    height = 60 + step * len(ratios)
    parts = [
        f'<rect width="760" height="{height}" fill="#fff"/>',
        '<text x="10" y="22" font-weight="bold">Times faster than the best peer, log scale</text>',
    ]
    for x, colour, label in (
        (470, BATCH_COLOUR, "Hive by batch"),
        (610, ROW_COLOUR, "Hive by row"),
    ):
        parts.append(f'<rect x="{x}" y="11" width="13" height="13" fill="{colour}"/>')
        parts.append(f'<text x="{x + 18}" y="22">{label}</text>')
    for index, (names, pair) in enumerate(ratios.items()):
        top = 44 + step * index
        function, peer = escape(names.replace("`", "")).split("|")
        parts.append(f'<text x="10" y="{top + 13}">{function}</text>')
        parts.append(f'<text x="10" y="{top + 29}" fill="#666" font-size="12">vs {peer}</text>')
        for y, times, colour in zip((top, top + 17), pair, (BATCH_COLOUR, ROW_COLOUR)):
            width = max(1, round(per_decade * math.log10(times)))
            parts.append(f'<rect x="{left}" y="{y}" width="{width}" height="15" fill="{colour}"/>')
            parts.append(f'<text x="{left + width + 5}" y="{y + 12}">{figure(times)}x</text>')
    size = f'width="760" height="{height}" font-family="sans-serif" font-size="14"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])


def publish(run: Run) -> None:
    page = lab.ROOT / "docs" / "performance.md"
    head = page.read_text("utf-8").partition(MARKER)[0]
    tables = "\n".join(table.markdown() for table in run.tables)
    page.write_text(f"{head}{MARKER}\n{machine()}\n\n{tables}", "utf-8")
    page.with_suffix(".svg").write_text(chart(run.headline), "utf-8")
