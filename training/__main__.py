"""Trains the model again: `make model CORPORA=DIRECTORY`."""

from __future__ import annotations

import argparse
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

from training import corpora, dictionary
from training.dictionary import Entry
from training.examples import Examples
from training.people import People
from training.teacher import NAME

ROOT = Path(__file__).parent.parent
# Rare words of three and four characters mostly consist of shorter ones, and would fill the table.
RARE = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds a clone of each corpus's repository")
    parser.add_argument("--work", type=Path, default=ROOT / "target/training")
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    random.seed(0)

    words = dictionary.read(work)
    texts = corpora.read(arguments.corpora, work)
    sentences = (sentence for corpus in texts.values() for sentence in corpus)
    people = People(words, (word for words in sentences for word, tag in words if tag == NAME))
    inputs = {
        "letters.tsv": _letters(words, people),
        "words.tsv": _longer_words(words),
        "sentences.txt": Examples(texts, words, people).all(),
    }
    for name, lines in inputs.items():
        (work / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    fit = ["cargo", "run", "--release", "--manifest-path", ROOT / "training/fit/Cargo.toml"]
    paths = [*(work / name for name in inputs), ROOT / "src/prose/model.bin"]
    subprocess.run([*map(str, [*fit, "--target-dir", work / "target", *paths])], check=True)


def _letters(words: dict[str, Entry], people: People) -> Iterable[str]:
    for letter in map(chr, range(0x4E00, 0xA000)):
        simple = dictionary.simplified(letter)
        fields = [letter, simple, *words.get(simple, Entry("", 0)), *people.leanings(simple)]
        yield "\t".join(map(str, fields))


def _longer_words(words: dict[str, Entry]) -> Iterable[str]:
    for word, (tag, uses) in sorted(words.items(), key=lambda item: -item[1].uses):
        is_proper = tag in (NAME, dictionary.FOREIGNER, dictionary.PERHAPS_NAME, "LOC")
        if len(word) == 2 or (len(word) > 2 and (uses > RARE or is_proper)):
            yield f"{word}\t{tag}\t{uses}"


if __name__ == "__main__":
    main()
