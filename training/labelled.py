"""Reads files of text whose names and places are labelled."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple


class Labelled(NamedTuple):
    text: str
    # Each label, with the characters that it covers.
    spans: list[tuple[str, range]]


def read(path: Path) -> list[Labelled]:
    """JSON lines as CLUENER has them, or a token and its tag to a line, as most corpora do."""
    content = path.read_text("utf-8-sig")
    if content.startswith("{"):
        return [_from_json(line) for line in content.splitlines() if line.strip()]
    return [_from_columns(block) for block in re.split(r"\n\s*\n", content) if block.strip()]


def _from_json(line: str) -> Labelled:
    record = json.loads(line)
    spans = [
        (label, range(first, last + 1))
        for label, mentions in record["label"].items()
        for places in mentions.values()
        for first, last in places
    ]
    return Labelled(record["text"], spans)


def _from_columns(block: str) -> Labelled:
    text = ""
    spans: list[tuple[str, range]] = []
    for token, tag in _tokens(block):
        start, text = len(text), text + token
        if tag != "O":
            if tag[0] in "IME" and spans and spans[-1][1].stop == start:
                start = spans.pop()[1].start
            spans.append((tag[2:], range(start, len(text))))
    return Labelled(text, spans)


def _tokens(block: str) -> list[tuple[str, str]]:
    rows = [line.split() for line in block.splitlines() if not re.match(r"# \w+.* = ", line)]
    pairs = [
        (row[0], row[1]) if len(row) == 2 else (row[1], row[2]) for row in rows if len(row) > 1
    ]
    # Weibo NER puts a character's place in its word after it.
    if all(token[1:].isdigit() for token, _ in pairs):
        return [(token[0], tag) for token, tag in pairs]
    return pairs
