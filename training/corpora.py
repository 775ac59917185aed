"""The running text that the model learns from. Each corpus is published under Apache-2.0."""

from __future__ import annotations

import csv
import json
import random
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from training import teacher
from training.teacher import NAME, Sentence

SPLITS = ("dev", "test")


def read(clones: Path, work: Path) -> dict[str, list[Sentence]]:
    """`clones` holds a clone of each corpus's repository, under the repository's name."""
    talk, background = _kdconv(clones / "KdConv/data")
    unlabelled = {
        "talk": _distinct(talk),
        "background": _distinct(background),
        "bookings": _distinct(_crosswoz(clones / "CrossWOZ/data/crosswoz")),
        "drama": _distinct(_cped(clones / "CPED/data/CPED")),
    }
    tagged = {name: teacher.tag(texts, work) for name, texts in unlabelled.items()}
    return {"news": _aishell(clones / "AISHELL-NER/data", work), **tagged}


def _aishell(data: Path, work: Path) -> list[Sentence]:
    """Its authors' labels say what is a name; the teacher only splits and tags the rest."""
    lines = [
        line.split(" ", 1)[1].replace(" ", "")
        for split in SPLITS
        for line in (data / f"aishell_ner_transcript.{split}.txt").read_text("utf-8").splitlines()
    ]
    lines = [re.sub("[()<>]", "", line) for line in _distinct(lines)]
    tagged = teacher.tag([re.sub(r"[\[\]]", "", line) for line in lines], work)
    return [_relabelled(line, words) for line, words in zip(lines, tagged)]


def _relabelled(marked: str, words: Sentence) -> Sentence:
    letters = iter([(at, kind) for at, (word, kind) in enumerate(words) for _ in word])
    sentence: Sentence = []
    for place, part in enumerate(re.split(r"[\[\]]", marked)):
        last = None
        for letter, (at, kind) in zip(part, letters):
            word = (-1, NAME) if place % 2 else (at, "x" if kind == NAME else kind)
            sentence.append(((sentence.pop()[0] if word == last else "") + letter, word[1]))
            last = word
    return sentence


def _kdconv(data: Path) -> tuple[list[str], list[str]]:
    messages = [
        message
        for domain in ("film", "music", "travel")
        for split in SPLITS
        for dialogue in json.loads((data / domain / f"{split}.json").read_text("utf-8"))
        for message in dialogue["messages"]
    ]
    facts = (fact["attrvalue"] for message in messages for fact in message.get("attrs", []))
    sentences = (part for fact in facts for part in re.findall("[^。]{12,}。?", fact))
    return [message["message"] for message in messages], list(sentences)


def _crosswoz(data: Path) -> list[str]:
    with zipfile.ZipFile(data / "val.json.zip") as archive:
        dialogues = json.loads(archive.read("val.json")).values()
    return [message["content"] for dialogue in dialogues for message in dialogue["messages"]]


def _cped(data: Path) -> Iterator[str]:
    """Subtitles have spaces for punctuation, so each speaker's turn is given some."""
    choose = random.Random(0).choice
    for split in ("valid", "test"):
        with (data / f"{split}_split.csv").open(encoding="utf-8-sig", newline="") as file:
            turn, speaker = "", ""
            for row in csv.DictReader(file):
                if turn and (row["Speaker"] != speaker or len(turn) > 40):
                    yield turn[:-1] + choose(["", "。", "！", "？", "~", "…"])
                    turn = ""
                speaker = row["Speaker"]
                turn += "".join(part + choose("，，，， ,") for part in row["Utterance"].split())


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(" ".join(text.split()) for text in texts) if text]
