"""The made-up values, against a second implementation and other people's validators."""

import datetime
import json
import random
import re
from pathlib import Path

import pytest

from tests import lab
from tests.lab import fakes
from tests.lab.corpus import subkey


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    lab.write_key(home)
    return home


def lines(values):
    return "".join(f"{value}\n" for value in values)


def faked(home, function, values):
    command = [lab.PROGRAM, "filter", "--home", home, "--rules", f"0={function}"]
    results = lab.run(command, stdin=lines(values)).splitlines()
    assert len(results) == len(values)
    return [None if result == "\\N" else result for result in results]


def revealed(home, function, tokens):
    why = ["--fingerprint", subkey("fingerprint")[:8].hex(), "--reason", "a test"]
    output = lab.run([lab.PROGRAM, "reveal", function, "--home", home, *why], stdin=lines(tokens))
    return [row["value"] for row in json.loads(f"[{','.join(output.splitlines())}]")]


def refused_by_hutool(kind, values):
    jars = lab.classpath(["cn.hutool:hutool-core:5.8.46"])
    stdin = lines(f"{kind}\t{value}" for value in values)
    return lab.run_java(Path(__file__).with_name("Validate.java"), jars, stdin=stdin).split()


def digits(rng, count):
    return rng.choice(
        ["".join(rng.choices("0123456789", k=count))] * 8 + ["0" * count, "9" * count]
    )


def mobile(rng):
    return f"1{rng.randint(3, 9)}{digits(rng, 9)}"


def landline(rng):
    area = rng.choice([10, rng.randint(20, 29), rng.randint(300, 999)])
    return f"0{area}-{digits(rng, rng.choice([7, 8]))}"


def phone(rng):
    number = rng.choice([mobile, landline, lambda rng: digits(rng, rng.randint(6, 13))])(rng)
    start = rng.choice(["", "", "", "+86 ", "86", "(0086)", "0", "+"])
    return start + rng.choice([number, number.removeprefix("0")])


def idcard(rng):
    day = f"{rng.randint(1895, 2025)}{rng.randint(1, 12):02}{rng.randint(1, 31):02}"
    number = rng.choice("1234569") + digits(rng, 5) + day + digits(rng, 3)
    return rng.choice([number + rng.choice("0123456789Xx"), number[:6] + number[8:]])


def bankcard(rng):
    body = "62" + digits(rng, rng.randint(9, 17))
    number = body + rng.choice([fakes.luhn_digit(body)] * 4 + ["0"])
    return rng.choice([number, " ".join(re.findall(".{1,4}", number))])


def email(rng):
    local = "".join(rng.choices("abcXYZ019._+", k=rng.randint(1, 40)))
    return f"{local}@{rng.choice(['163.com', 'Mail.Example.ORG', 'example'])}"


def name(rng):
    letters, marks = rng.choice(
        [
            ("王李张伟芳明欧阳未知𠮷\ue863", ["", "", "", " ", "·", "•", "."]),
            ("김이민서준", ["", " "]),
            ("aejlnoALÉñİ", [" ", "  ", "-", ", ", "’", "/", "\u0301", "1"]),
            ("ивановЯЁ", [" ", ". ", "a"]),
        ]
    )
    longest = 2 if marks[0] == "" else 16
    words = ["".join(rng.choices(letters, k=rng.randint(1, longest))) for _ in range(3)]
    return rng.choice(marks).join(words[: rng.randint(1, 3)])


def address(rng):
    parts, place = [rng.choice(["", "", "中国"])], 0
    while place in fakes.divisions() and rng.random() < 0.85:
        parts.append(rng.choice(list(fakes.divisions()[place])))
        place = fakes.divisions()[place][parts[-1]][0]
    rest = "".join(rng.choices("人民幸福东大门路镇园号1A-", k=rng.randint(0, 12)))
    return (rng.choice(["", "", " "]).join(parts) + rest).strip() or "无"


@pytest.mark.parametrize("maker", [phone, idcard, bankcard, email, name, address])
def test_a_second_implementation_agrees(home, maker):
    rng, function = random.Random(1), f"fake_{maker.__name__}"
    values = [maker(rng) for _ in range(1500)]
    results = faked(home, function, values)
    assert dict(zip(values, results)) == {v: getattr(fakes, function)(v) for v in values}
    assert 0 < results.count(None) < 1000


def test_a_years_ids_of_one_county_only_change_places(home):
    days = (datetime.date(2000, 1, 1) + datetime.timedelta(day) for day in range(366))
    starts = [f"530502{day:%Y%m%d}" for day in days]
    ids = [f"{start}{serial:03}0" for start in starts for serial in range(1000)]
    results = faked(home, "fake_idcard", ids)
    assert sorted(result[:17] for result in results) == [real[:17] for real in ids]
    assert all(int(real[16]) % 2 == int(fake[16]) % 2 for real, fake in zip(ids, results))
    # By chance, one in 366 keeps its birthday.
    assert 800 < sum(real[:14] == fake[:14] for real, fake in zip(ids, results)) < 1200
    assert refused_by_hutool("id", results) == []
    assert [back[:17] for back in revealed(home, "fake_idcard", results)] == [i[:17] for i in ids]


def test_the_shortest_cards_of_one_issuer_only_change_places(home):
    # Luhn's sum is that of the number's two halves, which saves a million of them.
    heads = {f"400000{n:03}": int(fakes.luhn_digit(f"400000{n:03}000")) for n in range(1000)}
    tails = {f"{n:03}": int(fakes.luhn_digit(f"{n:03}")) for n in range(1000)}
    cards = [f"{h}{t}{(x + y) % 10}" for h, x in heads.items() for t, y in tails.items()]
    results = faked(home, "fake_bankcard", cards)
    assert sorted(results) == cards
    assert sum(real == fake for real, fake in zip(cards, results)) < 10
    assert revealed(home, "fake_bankcard", results[::10]) == cards[::10]


@pytest.mark.parametrize(
    ("kind", "function", "maker"),
    [
        ("id", "fake_idcard", idcard),
        ("mobile", "fake_phone", mobile),
        ("landline", "fake_phone", landline),
        ("email", "fake_email", email),
        (
            "name",
            "fake_name",
            lambda rng: "".join(rng.choices("王李张伟芳明", k=rng.randint(2, 7))),
        ),
    ],
)
def test_hutool_accepts_every_result(home, kind, function, maker):
    rng = random.Random(2)
    results = set(faked(home, function, [maker(rng) for _ in range(20000)])) - {None}
    assert len(results) > 3000
    assert refused_by_hutool(kind, [*results, "12"]) == ["12"]
