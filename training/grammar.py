"""Reads vocabulary.txt and sentences.txt.

A `[section]` is followed by its choices, which `|` or a line's end separates. In a choice,
`{section}` stands for one of that section's.
"""

from __future__ import annotations

from pathlib import Path


def _read(*names: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for name in names:
        for block in Path(__file__).with_name(name).read_text("utf-8").split("\n\n"):
            lines = [line for line in block.splitlines() if not line.startswith("# ")]
            if lines:
                sections[lines[0].strip("[]")] = "|".join(lines[1:]).split("|")
    return sections


SECTIONS = _read("vocabulary.txt", "sentences.txt")
