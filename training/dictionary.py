"""The lexicon's words: jieba's dictionary and LAC's, with their proper nouns tagged again."""

from __future__ import annotations

import importlib
import importlib.metadata
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from training import teacher
from training.grammar import SECTIONS
from training.teacher import NAME

HAN = "[\u4e00-\u9fff]"
FOREIGNER = "FOREIGNER"
# jieba has 谢谢 and 高峰 among its names.
DOUBTED = {"nr", "nrt", "nrfg", "ns", "nz", ""}
# The count of a word from vocabulary.txt that the dictionaries have as rarer.
COMMON = 500
SURNAMES = list(dict.fromkeys(SECTIONS["surname"]))


class Entry(NamedTuple):
    tag: str
    uses: int


def read(work: Path) -> dict[str, Entry]:
    words = {word: Entry(tag, int(uses)) for word, uses, tag in _rows("jieba", "jieba/dict.txt")}
    for word, uses in _rows("lac", "LAC/lac_model/conf/small_seg.dic"):
        tag, known = words.get(word, Entry("", 0))
        words[word] = Entry(tag, max(known, int(uses)))
    for _, word, *_ in _rows("lac", "LAC/lac_model/conf/word.dic", "\t"):
        tag, known = words.get(word, Entry("", 0))
        words[word] = Entry(tag, max(known, 32)) if len(word) > 1 else Entry(tag, known)
    words = {
        word: entry
        for word, entry in words.items()
        if re.fullmatch(HAN + "{1,4}", word) and word == "".join(map(simplified, word))
    }

    doubted = [word for word, entry in words.items() if entry.tag in DOUBTED and len(word) > 1]
    for word, parts in zip(doubted, teacher.tag(doubted, work)):
        tag, uses = words.pop(word)
        if len(parts) == 1:
            is_place = parts[0][1] == NAME and tag == "ns" and word[-1] in "村镇乡县市区山河庄"
            words[word] = Entry("LOC" if is_place else _person(word, parts[0][1]), uses)
        elif uses > 20 and tag and all(kind != NAME for _, kind in parts):
            words[word] = Entry("ns" if tag == "ns" else "x", uses)

    lists = {"business_word": "", "role": "ROLE", "title": "TITLE", "double_surname": "SURNAME"}
    for section, listed in lists.items():
        for word in (word for word in SECTIONS[section] if len(word) <= 4):
            tag, uses = words.get(word, Entry("n", 0))
            tag = listed or ("n" if tag in (NAME, FOREIGNER) else tag)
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


def _person(word: str, tag: str) -> str:
    is_chinese = has_surname(word) or word[:2] in SECTIONS["double_surname"]
    return FOREIGNER if tag == NAME and not is_chinese else tag


def _rows(package: str, path: str, separator: str = " ") -> list[list[str]]:
    file = Path(str(importlib.metadata.distribution(package).locate_file(path)))
    rows = (line.split(separator) for line in file.read_text("utf-8").split("\n"))
    return [row for row in rows if len(row) > 1]
