"""The sentences to learn from: the corpora's own, variants of them, and made-up ones."""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from training.dictionary import FOREIGNER, HAN, SURNAMES, Entry
from training.grammar import SECTIONS
from training.people import People, Urn, marked
from training.teacher import NAME, Sentence

MADE_UP = 110_000
# How many variants are made of a sentence that speaks of someone, and of any other.
VARIANTS_WITH_NAME, VARIANTS = 4, 1
# The share of a variant's other words that give way to others of their kind.
SWAPPED = 0.25
# Past this many mentions a name is replaced, so that the model learns no corpus's cast by heart.
MOST_MENTIONS = 3
PRONOUNS = ("他", "她")
# The dictionary's tags for the words of each slot.
SLOTS = {
    "noun": ("n", "nz", "vn"),
    "verb": ("v",),
    "adjective": ("a", "z", "i"),
    "adverb": ("d",),
    "time": ("t",),
    "preposition": ("p", "c"),
    "place": ("LOC", "ns"),
    "proper": ("nz", "nw"),
    "listed_organization": ("ORG", "nt"),
}
# The slot that can stand in for a word with each of the teacher's tags.
STAND_INS = {
    "n": "thing",
    "vn": "thing",
    "v": "verb",
    "a": "adjective",
    "d": "adverb",
    "TIME": "time",
    "LOC": "any_place",
    "ORG": "organization",
    "nz": "brand",
}


class Examples:
    def __init__(
        self, corpora: Mapping[str, list[Sentence]], words: Mapping[str, Entry], people: People
    ) -> None:
        self._people = people
        self._sentences = [
            [part for word in sentence for part in _by_our_rules(*word)]
            for corpus, sentences in corpora.items()
            for sentence in sentences
            # What the teacher takes for people there are restaurants.
            if corpus != "bookings" or all(tag != NAME for _, tag in sentence)
        ]
        by_tag: dict[str, dict[str, float]] = defaultdict(dict)
        for word, (tag, uses) in words.items():
            by_tag[tag][word] = uses**0.6
        nobody = [tag for tag in by_tag if tag not in (NAME, FOREIGNER, "SURNAME")]
        self._slots: dict[str, Callable[[], str]] = {
            slot: Urn({word: weight for tag in tags for word, weight in by_tag[tag].items()})
            for slot, tags in {**SLOTS, "word": nobody}.items()
        }
        clauses, predicates = zip(*self._clauses())
        self._slots.update(
            name=people.cued,
            odd_name=people.odd,
            coined=people.coined,
            sounds=people.sounds,
            anyone=people.anyone,
            given=people.given,
            nickname=people.nickname,
            spaced_name=people.spaced,
            clause=lambda: random.choice(clauses),
            predicate=lambda: random.choice(predicates),
        )

    def all(self) -> list[str]:
        lines = [self._fill("sentence") for _ in range(MADE_UP)]
        mentions: Counter[str] = Counter()
        for sentence in self._sentences:
            mentions.update(word for word, tag in sentence if tag == NAME)
            lines.append("".join(self._as_written(*word, mentions) for word in sentence))
            has_name = any(tag == NAME or word in PRONOUNS for word, tag in sentence)
            for _ in range(VARIANTS_WITH_NAME if has_name else VARIANTS):
                lines.append("".join(self._varied(*word) for word in sentence))
        random.shuffle(lines)
        return list(_run_together(lines))

    def _as_written(self, word: str, tag: str, mentions: Counter[str]) -> str:
        if tag != NAME:
            return word
        return marked(word) if mentions[word] <= MOST_MENTIONS else self._people.anyone()

    def _varied(self, word: str, tag: str) -> str:
        if tag == NAME or (word in PRONOUNS and random.random() < 0.5):
            chance = random.random()
            if chance < 0.12:
                return self._fill(random.choice(["noun", "role", "place", "hidden"]))
            return self._people.anyone()
        if tag in STAND_INS and len(word) > 1 and random.random() < SWAPPED:
            return self._fill(STAND_INS[tag])
        return word

    def _fill(self, slot: str) -> str:
        if slot in self._slots:
            return self._slots[slot]()
        return re.sub(
            r"\{(\w+)\}", lambda inner: self._fill(inner[1]), random.choice(SECTIONS[slot])
        )

    def _clauses(self) -> Iterator[tuple[str, str]]:
        """The start of each sentence that names no one, and its part from the first verb on."""
        for sentence in self._sentences:
            words = [word for word, _ in sentence]
            tags = [tag for _, tag in sentence]
            verbs = [at for at, tag in enumerate(tags) if at and tag in ("v", "d", "p")]
            if verbs and NAME not in tags:
                yield "".join(words[:5]), "".join(words[verbs[0] :][:5])


def _by_our_rules(word: str, tag: str) -> Sentence:
    """A name is in Han characters, has no title, and is more than a surname."""
    if tag != NAME:
        return [(word, tag)]
    for title in (*SECTIONS["title"], *SECTIONS["role"], "总", "某", "某某", "氏", "家"):
        if word.endswith(title) and (len(title) > 1 or word[: -len(title)] in SURNAMES):
            return [*_by_our_rules(word[: -len(title)], tag), (title, "x")]
    parts = re.split(f"({HAN}+(?:·{HAN}+)*)", word)
    return [
        (part, NAME if at % 2 and len(part) > 1 else "x") for at, part in enumerate(parts) if part
    ]


def _run_together(lines: list[str]) -> Iterator[str]:
    """Joins some lines, since transcripts and made-up sentences have no marks at their ends."""
    started = ""
    for line in lines:
        started += line
        if random.random() < 0.5:
            yield started
            started = ""
        elif not started.endswith(tuple("。！？，")):
            started += random.choice("，，，，。。；！ ")
