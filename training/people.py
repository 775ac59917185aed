"""Makes up names like the known ones, and says how far each character leans towards names."""

from __future__ import annotations

import itertools
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from training.dictionary import FOREIGNER, HAN, PERHAPS_NAME, SURNAMES, Entry, has_surname
from training.grammar import SECTIONS
from training.teacher import NAME


class Urn:
    """Draws each thing as often as its weight says."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._things = list(weights)
        self._totals = list(itertools.accumulate(weights.values()))
        self.shares = {thing: weight / self._totals[-1] for thing, weight in weights.items()}

    def __call__(self) -> str:
        return random.choices(self._things, cum_weights=self._totals)[0]


class People:
    def __init__(self, words: Mapping[str, Entry], mentioned: Iterable[str]) -> None:
        listed = (word for word, entry in words.items() if entry.tag in (NAME, FOREIGNER))
        parts = (part for name in mentioned for part in name.split("·"))
        known = sorted(name for name in {*listed, *parts} if re.fullmatch(HAN + "{2,8}", name))
        in_text: Counter[str] = Counter()
        for word, entry in words.items():
            for letter in word:
                in_text[letter] += entry.uses
        self._in_text = Urn(in_text)
        self._any_letter = Urn({letter: uses**0.3 for letter, uses in in_text.items()})

        sounds = _sounds(known)
        self._foreign = [name for name in known if _is_spelled_with(name, sounds)]
        foreign = set(self._foreign)
        self._chinese = [name for name in known if has_surname(name) and name not in foreign]
        self._listed = Urn(
            {
                word: uses**0.5 / (3 if tag == PERHAPS_NAME else 1)
                for word, (tag, uses) in words.items()
                if tag in (NAME, FOREIGNER, PERHAPS_NAME)
            }
        )
        self._surname = Urn({name: (at + 10) ** -1.6 for at, name in enumerate(SURNAMES)})
        given = Counter(letter for name in self._chinese for letter in name[1:])
        today = sum(given.values()) // (2 * len(SECTIONS["given_letter"]))
        given.update(dict.fromkeys(SECTIONS["given_letter"], today))
        self._given_letter = Urn(given)
        self._sound = Urn(Counter("".join(self._foreign)))
        self._next_sounds = defaultdict(list)
        for name in self._foreign:
            for letter, following in zip(name, name[1:]):
                self._next_sounds[letter].append(following)

    def leanings(self, letter: str) -> list[int]:
        """As a surname, in a given name and in a foreign one."""
        usual = self._in_text.shares.get(letter, 0) + 2e-6
        shares = (
            urn.shares.get(letter) for urn in (self._surname, self._given_letter, self._sound)
        )
        levels = [
            min(max(round(4 + math.log(share / usual, 2.5)), 1), 7) if share else 0
            for share in shares
        ]
        if usual < 1e-5:
            levels[1] = max(levels[1], 4)
        return levels

    def coined(self) -> str:
        """Like the abbreviations and new words that no dictionary has, and that name no one."""
        return "".join(self._in_text() for _ in range(random.choice([1, 2, 2, 2, 3])))

    def given(self) -> str:
        letter = self._given_letter
        makers: dict[Callable[[], str], int] = {
            letter: 24,
            lambda: letter() + letter(): 40,
            lambda: random.choice(self._chinese)[1:]: 22,
            lambda: random.choice(SECTIONS["given_name"]): 8,
            lambda: letter() * 2: 2,
            lambda: letter() + self._any_letter(): 2,
            lambda: self._any_letter() + letter(): 2,
        }
        return random.choices(list(makers), list(makers.values()))[0]()

    def chinese(self) -> str:
        chance = random.random()
        if chance < 0.12:
            return marked(random.choice(self._chinese))
        surname = random.choice(SECTIONS["double_surname"]) if chance > 0.98 else self._surname()
        return marked(surname + self.given())

    def cued(self) -> str:
        """Where the context leaves no doubt, rare surnames and other names must be learnt too."""
        chance = random.random()
        if chance < 0.1:
            return marked(random.choice(SURNAMES) + self.given())
        if chance < 0.11:
            return marked(random.choice(SECTIONS["stand_in_name"]))
        return self.anyone() if chance < 0.36 else self.chinese()

    def odd(self) -> str:
        """What only a label can show to be a name."""
        letters = [self._any_letter() for _ in range(random.choice([1, 2, 2, 3]))]
        return marked(random.choice([self._surname, self._any_letter])() + "".join(letters))

    def spaced(self) -> str:
        """Forms pad a name of two characters to the width of three."""
        return f"⟪{self._surname()} {self._given_letter()}⟧"

    def nickname(self) -> str:
        surname, letter = self._surname(), self._given_letter()
        forms = ["小" + surname, "老" + surname, "小" + letter, "阿" + letter, letter * 2]
        return f"⟪{random.choice(forms)}⟧"

    def anyone(self) -> str:
        chance = random.random()
        if chance < 0.55:
            return self.chinese()
        if chance < 0.72:
            return marked(self._listed())
        if chance < 0.76:
            parts = [SECTIONS[f"japanese_{part}"] for part in ("surname", "start", "end")]
            return f"⟪{''.join(map(random.choice, parts))}⟧"
        count = random.choices([1, 2, 3], [65, 31, 4])[0]
        regnal = random.choice("一二三四五六八") + "世" if chance > 0.992 else ""
        return f"⟪{'·'.join(self.sounds() for _ in range(count))}{regnal}⟧"

    def sounds(self) -> str:
        """One part of a foreign name, unmarked."""
        name = random.choice(self._foreign)
        if random.random() < 0.5:
            return name
        made = name[0]
        for _ in range(random.choice([1, 2, 2, 2, 3, 3, 3, 4, 5])):
            usual = random.choice(self._next_sounds.get(made[-1]) or name)
            made += self._given_letter() if len(made) > 1 and random.random() < 0.05 else usual
        return made


def marked(name: str) -> str:
    """As the fitter reads names."""
    return f"{'⟦' if has_surname(name) else '⟪'}{name}⟧"


def _sounds(names: list[str]) -> set[str]:
    """The characters that spell foreign names: those far commoner in the long names than in all."""
    long = Counter("".join(name for name in names if len(name) > 2 and not has_surname(name)))
    short = Counter("".join(name[1:] for name in names if name[0] in SURNAMES[:12]))
    return {letter for letter, uses in long.items() if uses >= 6 and uses > short[letter] / 2}


def _is_spelled_with(name: str, sounds: set[str]) -> bool:
    return all(letter in sounds for letter in name) and name[0] not in SURNAMES[:11]
