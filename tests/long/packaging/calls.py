"""Runs the corpus through a jar's JNI, in whatever JVM a test sets up."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from tests import lab


def command(jar: Path, flags: Sequence[str] = ()) -> list[str | Path]:
    keys = [lab.TEST_KEY, str(lab.ROOT / "tests" / "keys")]
    return lab.java_command(Path(__file__).with_name("Calls.java"), [jar], *keys, flags=flags)


def check_corpus(java: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
    """Every case of a scalar function of one value that is not NULL."""
    asked, expected = [], []
    for case in lab.cases():
        if case.value is None or case.others or isinstance(case.result, list):
            continue
        if any(not option.isprintable() for option in case.options):
            continue
        asked.append("\t".join([case.call, b64encode(case.value).decode(), *case.options]))
        if case.result is None:
            expected.append("NULL")
        else:
            is_truth = isinstance(case.result, bool)
            result = bytes([case.result is True]) if is_truth else str(case.result).encode()
            expected.append(b64encode(result).decode())
    answers = lab.run(java, stdin="\n".join(asked), env=env).split("\n")[:-1]
    assert len(answers) == len(asked) > 100
    for question, answer, result in zip(asked, answers, expected):
        assert answer.split("\t") == [result] * 4, question
