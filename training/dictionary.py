"""The lexicon's words: jieba's dictionary and LAC's, with their proper nouns tagged again."""

from __future__ import annotations

import importlib
import importlib.metadata
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from training import teacher
from training.grammar import SECTIONS
from training.teacher import NAME

HAN = "[\u4e00-\u9fff]"
FOREIGNER = "FOREIGNER"
PERHAPS_NAME = "PERHAPS"
# jieba has 谢谢 and 高峰 among its names, and 屈原 among its plain nouns.
PROPER = {"nr", "nrt", "nrfg", "ns", "nz", ""}
# Each such word is tagged alone, where a person would stand, and where a place would.
FRAMES = [("", ""), ("对此，", "表示"), ("我们到", "去")]
# The count of a word from vocabulary.txt that the dictionaries have as rarer.
COMMON = 500
SURNAMES = list(dict.fromkeys(SECTIONS["surname"]))


class Entry(NamedTuple):
    tag: str
    uses: int


def read(work: Path) -> dict[str, Entry]:
    words = {word: Entry(tag, int(uses)) for word, uses, tag in _rows("jieba", "jieba/dict.txt")}
    for word, count in _rows("lac", "LAC/lac_model/conf/small_seg.dic"):
        tag, known = words.get(word, Entry("", 0))
        words[word] = Entry(tag, max(known, int(count)))
    for _, word, *_ in _rows("lac", "LAC/lac_model/conf/word.dic", "\t"):
        tag, known = words.get(word, Entry("", 0))
        words[word] = Entry(tag, max(known, 32)) if len(word) > 1 else Entry(tag, known)
    words = {
        word: entry
        for word, entry in words.items()
        if re.fullmatch(HAN + "{1,4}", word) and word == "".join(map(simplified, word))
    }

    proper = [word for word, (tag, _) in words.items() if tag in PROPER and len(word) > 1]
    nouns = [
        word for word, (tag, uses) in words.items() if tag == "n" and uses > 9 and len(word) > 1
    ]
    for doubted in (proper, nouns):
        opinions = zip(*(_opinions(doubted, frame, work) for frame in FRAMES))
        for word, given in zip(doubted, opinions):
            entry = words.pop(word)
            if verdict := _verdict(word, entry, given):
                words[word] = Entry(verdict, entry.uses)

    lists = {"business_word": "", "role": "ROLE", "title": "TITLE", "double_surname": "SURNAME"}
    for section, listed in lists.items():
        for word in (word for word in SECTIONS[section] if len(word) <= 4):
            tag, uses = words.get(word, Entry("n", 0))
            tag = listed or ("n" if tag in (NAME, FOREIGNER, PERHAPS_NAME) else tag)
            words[word] = Entry(tag, max(uses, COMMON))
    return words


def has_surname(name: str) -> bool:
    """Whether it can be a surname of one character and a given name."""
    return name[0] in SURNAMES and len(name) <= 3 and name[:2] not in SECTIONS["double_surname"]


@cache
def simplified(letter: str) -> str:
    # These are traditional forms of other characters, but are also names as they stand.
    simple = letter if letter in "乾於" else str(_opencc().convert(letter))
    return simple if re.fullmatch(HAN, simple) else letter


@cache
def _opencc() -> Any:
    return importlib.import_module("opencc").OpenCC("t2s")


def _opinions(words: list[str], frame: tuple[str, str], work: Path) -> Iterator[str]:
    """The teacher's tag for each word in this frame. It is empty if the word is split there."""
    for word, sentence in zip(words, teacher.tag([word.join(frame) for word in words], work)):
        yield next((tag for part, tag in sentence if part == word), "")


def _verdict(word: str, entry: Entry, opinions: tuple[str, ...]) -> str | None:
    """None leaves the word out."""
    as_name = opinions.count(NAME) + entry.tag.startswith("nr")
    as_place = opinions.count("LOC") + opinions.count("ORG") + 2 * (entry.tag == "ns")
    others = [tag for tag in opinions if tag and tag != NAME]
    if word.endswith((*SECTIONS["title"], "某")) and word[0] in SURNAMES:
        return None
    if as_name >= 3 and as_place < 2:
        is_chinese = has_surname(word) or word[:2] in SECTIONS["double_surname"]
        return NAME if is_chinese else FOREIGNER
    if as_place >= 2 and as_place >= as_name:
        return "ORG" if opinions[0] == "ORG" else "LOC"
    if as_name >= 2:
        return PERHAPS_NAME
    if entry.tag == "n":
        return entry.tag
    return others[0] if others else "x" if entry.tag and entry.uses > 20 else None


def _rows(package: str, path: str, separator: str = " ") -> list[list[str]]:
    file = Path(str(importlib.metadata.distribution(package).locate_file(path)))
    rows = (line.split(separator) for line in file.read_text("utf-8").split("\n"))
    return [row for row in rows if len(row) > 1]
