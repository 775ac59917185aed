"""Baidu's LAC, a neural tagger that is too slow to ship. What it tags is model-labelled."""

from __future__ import annotations

import hashlib
import importlib
import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

# Words with their tags, which are LAC's: PER, LOC, ORG, TIME, and parts of speech.
Sentence = list[tuple[str, str]]

NAME = "PER"
BATCH = 200


def tag(texts: Sequence[str], work: Path) -> list[Sentence]:
    """Kept under `work`, so that training again does not label again."""
    kept = work / f"tagged-{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        batches = (list(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH))
        kept.write_text(json.dumps([tagged for batch in batches for tagged in _lac().run(batch)]))
    return [
        [(word, NAME if kind == "nr" else kind) for word, kind in zip(words, kinds)]
        for words, kinds in json.loads(kept.read_text())
    ]


@cache
def _lac() -> Any:
    # LAC knows Paddle's `base` by its name before 2.6.
    base = importlib.import_module("paddle.base")
    sys.modules.update({"paddle.fluid": base, "paddle.fluid.core": base.core})
    vars(sys.modules["paddle"])["fluid"] = base
    return importlib.import_module("LAC").LAC(mode="lac")
