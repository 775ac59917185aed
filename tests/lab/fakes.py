"""A second implementation of the made-up values, as docs/keys.md describes them.

It takes values that are already cleaned and folded, and shares only the two lists with the first.
"""

from __future__ import annotations

import datetime
import functools
import re
from collections.abc import Callable, Sequence

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from .corpus import subkey
from .paths import ROOT

PROVINCES = "1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3]"
HAN = "\u4000-\u9fff"
SCRIPTS = {
    "han": "\u3400-\u9fff\ue000-\ufaff\U00020000-\U0003ffff",
    "hangul": "\uac00-\ud7a3",
    "latin": "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff",
    "cyrillic": "\u0400-\u0481\u048a-\u04ff",
}
WAYS = "路街道巷镇乡"
PLACES = "弄里同条村庄园苑厦场寓区院学楼馆站寺号"
QUALIFIERS = "东西南北中内外前后上下大小新老支正横环经纬马门桥一二三四五六七八九十"


def _ff1(key: bytes, tweak: bytes, digits: str) -> str:
    """For halves of up to four bytes."""
    u, v = len(digits) // 2, (len(digits) + 1) // 2
    a, b, width = int(digits[:u]), int(digits[u:]), ((10**v - 1).bit_length() + 7) // 8
    p = bytes([1, 2, 1, 0, 0, 10, 10, u, 0, 0, 0, len(digits), 0, 0, 0, len(tweak)])
    for i in range(10):
        q = tweak + bytes((-len(tweak) - width - 1) % 16) + bytes([i]) + b.to_bytes(width, "big")
        mac = Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(p + q)[-16:]
        a, b = b, (a + int.from_bytes(mac[:8], "big")) % 10 ** (v if i % 2 else u)
    return f"{a:0{u}}{b:0{v}}"


def _walk(label: str, tweak: str, digits: str, allows: Callable[[str], bool] = bool) -> str:
    while not allows(digits := _ff1(subkey(label), tweak.encode(), digits)):
        pass
    return digits


def _bare(value: str) -> str:
    value = re.sub(r"^([0-9]{16,})\.0*$", r"\1", value)
    return re.sub(r"[-. ()\[\]\xa0\u3000\u2010\u2011]", "", value)


def fake_phone(value: str) -> str | None:
    digits, country = _bare(value), r"\+?(?:00)?860?"
    if len(digits.lstrip("+")) > 15:
        return None
    if found := re.fullmatch(f"(?:{country}|0?)(1[3-9][0-9])([0-9]{{8}})", digits):
        return found[1] + _walk("fake-phone", found[1], found[2])
    area = "10|2[0-9]|[3-9][0-9]{2}"
    if not (found := re.fullmatch(f"(?:{country}|0)({area})([0-9]{{7,8}})", digits)):
        return None
    kept, local = f"0{found[1]}-", found[2]
    if local[0] in "01":
        return kept + local[0] + _walk("fake-phone", kept + local[0], local[1:])
    return kept + _walk("fake-phone", kept, local, lambda digits: digits[0] not in "01")


def fake_idcard(value: str) -> str | None:
    number = _bare(value)
    if re.fullmatch("[0-8][0-9]{14}", number):
        number = f"{number[:6]}19{number[6:]}0"
    if not re.fullmatch("[0-9]{17}[0-9Xx]", number) or not re.match(f"9?({PROVINCES})", number):
        return None
    try:
        born = datetime.date(int(number[6:10]), int(number[10:12]), int(number[12:14]))
    except ValueError:
        return None
    if not 1900 <= born.year <= 2099:
        return None
    new_year, sex = born.replace(month=1, day=1), int(number[16]) % 2

    def day(digits: str) -> datetime.date:
        return new_year + datetime.timedelta(int(digits[:3]))

    digits = _walk(
        "fake-idcard",
        f"{number[:10]}{sex}",
        f"{(born - new_year).days:03}{number[14:17]}",
        lambda digits: day(digits).year == born.year and int(digits) % 2 == sex,
    )
    body = f"{number[:6]}{day(digits):%Y%m%d}{digits[3:]}"
    return body + "10X98765432"[sum(int(d) << 17 - i for i, d in enumerate(body)) % 11]


def luhn_digit(body: str) -> str:
    doubled = (int(d) * (2 - i % 2) for i, d in enumerate(reversed(body)))
    return str(-sum(d // 10 + d % 10 for d in doubled) % 10)


def fake_bankcard(value: str) -> str | None:
    number = _bare(value)
    if not re.fullmatch("[0-9]{13,19}", number) or luhn_digit(number[:-1]) != number[-1]:
        return None
    body = number[:6] + _walk("fake-bankcard", number[:6], number[6:-1])
    return body + luhn_digit(body)


class _Dice:
    def __init__(self, label: str, form: str) -> None:
        lacking = 16 - len(form.encode()) % 16
        sealed = AESSIV(subkey(label) * 2).encrypt(form.encode() + bytes([lacking]) * lacking, None)
        self.state = int.from_bytes(sealed[:16], "big")

    def draw(self, words: Sequence[str], real: str = "") -> str:
        index, rest = divmod(self.state * len(words), 2**128)
        self.state = (rest + index) % 2**128
        return words[(index + (words[index] == real)) % len(words)]


@functools.cache
def _listed(label: str, length: int = 0) -> list[str]:
    lines = (ROOT / "src/fake/lists.txt").read_text("utf-8").splitlines()
    words = [word for line in lines if line.startswith(f"{label}:") for word in line.split()[1:]]
    return [word for word in words if length in (0, len(word))]


def fake_email(value: str) -> str | None:
    """For an address in ASCII."""
    if not re.fullmatch(r"[\w.!#$%&'+/=?^`{|}~-]+@([a-zA-Z0-9-]+\.)+[a-zA-Z]+", value):
        return None
    dice = _Dice("fake-email", value.lower())
    return "".join(dice.draw("abcdefghijklmnopqrstuvwxyz") for _ in range(20)) + "@example.com"


def fake_name(value: str) -> str | None:
    script = next((name for name, its in SCRIPTS.items() if re.match(f"[{its}]", value)), None)
    if not script:
        return None
    letter, has_words = f"[{SCRIPTS[script]}]", script in ("latin", "cyrillic")
    form = re.sub("[•‧∙・･]", "·", re.sub("[\u0300-\u036f]", "", value))
    form = re.sub(letter, lambda found: found[0].lower()[0], form)
    if has_words:
        form, marks = re.sub(r"\s+", " ", form).replace("’", "'"), "[-· .,/']"
    else:
        form, marks = re.sub(r"\s", "", form).replace(".", "·"), "·"
    if not re.fullmatch(f"({letter}|{marks}){{2,64}}", form) or form in _listed("placeholders"):
        return None
    dice = _Dice("fake-name", form)

    def replace(piece: re.Match[str]) -> str:
        if has_words:
            word = re.match(f"{letter}*", form[piece.start() :])
            is_last = word and not re.search(letter, form[piece.start() + word.end() :])
            part = "surnames" if is_last and piece.start() else "given"
        elif script == "han" and (len(form) > 4 or "·" in form):
            part = "sounds"
        else:
            part = "given" if piece.start() else "surnames"
        drawn = dice.draw(_listed(f"{script}-{part}", len(piece[0])), piece[0])
        is_inside = piece.start() and re.match(letter, form[piece.start() - 1])
        return drawn if is_inside else drawn.capitalize()

    if has_words:
        return re.sub(f"{letter}{{1,9}}(?!{letter})|{letter}{{5}}", replace, form)
    surname = f"^{letter}{{2}}(?={letter}{{2}}$)|" if script == "han" else ""
    return re.sub(surname + letter, replace, form)


@functools.cache
def divisions() -> dict[int, dict[str, tuple[int, bool]]]:
    """Under each line of the list, or 0 for the country: a name's line, and whether it is short."""
    levels: list[list[tuple[int, str, int, bool]]] = [[], [], []]

    def add(division: str, place: int, parents: list[int]) -> None:
        names = [(name.lstrip("~"), name[0] == "~") for name in division.split("/")]
        for name in division.split("/") if place < 0 else []:
            if found := re.fullmatch(f"(?![{WAYS}])(?:(..)新|(...?))[区县市]", name):
                names.append((found[1] or found[2], True))
        for name, is_short in names:
            needs_parent = bool(re.fullmatch(".区", name)) or (is_short and place < 0)
            for level, parent in zip(levels, reversed(parents[needs_parent:])):
                level.append((parent, name, place, is_short))

    lines = (ROOT / "src/shape/divisions.txt").read_text("utf-8").splitlines()
    for place, line in enumerate((line for line in lines if line[0] != "#"), 1):
        first, *counties = line.split()
        if line[0] != " ":
            add(first, province := place, [0])
            continue
        add(first, place, [0, province])
        for county in counties:
            add(county, -1, [0, province, place])
    parts: dict[int, dict[str, tuple[int, bool]]] = {}
    for parent, name, place, is_short in (entry for level in levels for entry in level):
        parts.setdefault(parent, {}).setdefault(name, (place, is_short))
    return parts


def _leading(form: str) -> str:
    ends, place, is_short = [0], 0, False
    at = 2 if form.startswith("中国") else 0
    while True:
        parts = divisions().get(place, {})
        end = next((end for end in range(len(form), at, -1) if form[at:end] in parts), None)
        if not end:
            break
        (place, is_short), at = parts[form[at:end]], end
        ends.append(end)
    is_alone = len(ends) == 2
    if (is_short or (is_alone and len(form[:at].removeprefix("中国")) == 2)) and (
        rest := form[at : at + 6]
    ):
        name, ending = re.findall(f"((?:(?![{WAYS}{PLACES}])[{HAN}])*)(.?)", rest)[0]
        is_own = name.strip(QUALIFIERS) and (len(name) >= 2 or not ending)
        if not is_own or (is_short and is_alone and ending not in list(WAYS)):
            ends.pop()
    return form[: ends[-1]]


def fake_address(value: str) -> str | None:
    form = re.sub(f"[^{HAN}0-9a-zA-Z]", "", value).lower()
    kept = _leading(form)
    has_sign = len(form) >= 4 and re.search("[路街道巷弄村镇乡区园苑厦寓号栋幢座楼室]", form)
    if "*" in value or not (kept or has_sign):
        return None
    dice = _Dice("fake-address", form)
    return kept + "".join(map(dice.draw, [_listed("streets"), _listed("ways"), _DOORS, _ROOMS]))


_DOORS = [f"{door}号" for door in range(1, 1000)]
_ROOMS = [f"{floor}0{room}室" for floor in range(1, 21) for room in range(1, 5)]
