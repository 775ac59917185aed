"""The cases that every host must answer alike: tests/cases and the registry's examples."""

from __future__ import annotations

import hmac
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Union

from .paths import ROOT

TEST_KEY = bytes(range(32)).hex()

Result = Union[str, bool, None, list[list[Optional[str]]]]


@dataclass(frozen=True)
class Case:
    call: str
    options: tuple[str, ...]
    value: bytes | None
    result: Result
    others: tuple[str, ...] = ()
    """The values of the inputs after the first."""


def subkey(label: str, key: str = TEST_KEY) -> bytes:
    extracted = hmac.digest(bytes(32), bytes.fromhex(key), "sha256")
    return hmac.digest(extracted, label.encode() + b"\1", "sha256")


def write_key(home: Path, key: str = TEST_KEY) -> None:
    """Makes a local hivemask.home with a default key. The test key succeeds one named `old`."""
    file = home / "keys" / "default"
    file.parent.mkdir(parents=True)
    file.touch(0o600)
    file.write_text(f"{key}\n")
    if key == TEST_KEY:
        shutil.copytree(ROOT / "tests" / "keys", file.parent, dirs_exist_ok=True)


def registry() -> dict[str, dict[str, Any]]:
    """The built jar's functions that have a kernel, as `functions::describe()` gives them."""
    described = ROOT / "target" / "generated" / "functions.json"
    functions = json.loads(described.read_bytes())
    return {function["name"]: function for function in functions if function["returns"] != "nested"}


def cases() -> list[Case]:
    found = [
        _parse({**example, "call": name, "result": _typed(function, example)})
        for name, function in registry().items()
        for example in function["examples"]
    ]
    for file in sorted((ROOT / "tests" / "cases").glob("*.jsonl")):
        found += [_parse(json.loads(line)) for line in file.read_bytes().splitlines() if line]
    return found


def _typed(function: dict[str, Any], example: dict[str, Any]) -> Result:
    written: str | None = example["result"]
    if written is None or function["returns"] in ("text", "like_first"):
        return written
    result: Result = json.loads(written)
    return result


def _parse(case: dict[str, Any]) -> Case:
    value: bytes | None
    if "value_hex" in case:
        value = bytes.fromhex(case["value_hex"])
    else:
        value = None if case["value"] is None else case["value"].encode()
    options, others = (tuple(case.get(name, ())) for name in ("options", "others"))
    return Case(case["call"], options, value, case["result"], others)
