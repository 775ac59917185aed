"""Made-up values, the same on every run. Each maker gives one value."""

from __future__ import annotations

import datetime
import json
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Optional

Maker = Callable[[random.Random], Optional[str]]

SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗"
GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平"
DISTRICTS = [
    "上海市普陀区",
    "北京市海淀区",
    "广东省深圳市南山区",
    "浙江省杭州市西湖区",
    "四川省成都市武侯区",
    "河北省石家庄市长安区",
    "云南省保山市隆阳区",
    "江苏省苏州市昆山市",
    "湖北省武汉市洪山区",
]
REGIONS = ("110105", "310107", "440305", "330106", "510107", "130102", "530502")
PHRASES = [
    "客户反馈订单未到货，",
    "请尽快处理并回电。",
    "已核实收货地址，",
    "status=pending retry=3 ",
    "退款金额 128.50 元，",
    "created 2024-05-22 10:31:07 ",
    "用户要求修改发票抬头。",
]


def digits(rng: random.Random, count: int) -> str:
    return f"{rng.randrange(10**count):0{count}}"


def phone(rng: random.Random) -> str:
    return f"1{rng.randint(3, 9)}{digits(rng, 9)}"


def name(rng: random.Random) -> str:
    return rng.choice(SURNAMES) + "".join(rng.choices(GIVEN, k=rng.choice([1, 2, 2, 2, 3])))


def address(rng: random.Random) -> str:
    road = "".join(rng.choices(GIVEN, k=rng.randint(2, 3)))
    room = rng.choice(["", f"{rng.randint(1, 30)}栋{rng.randint(101, 2999)}室"])
    return f"{rng.choice(DISTRICTS)}{road}路{rng.randint(1, 999)}号{room}"


def date(rng: random.Random) -> str:
    return str(datetime.date(1950, 1, 1) + datetime.timedelta(rng.randrange(20000)))


def check_digit(body: str) -> str:
    return "10X98765432"[sum(int(d) * pow(2, 17 - i, 11) for i, d in enumerate(body)) % 11]


def idcard(rng: random.Random) -> str:
    body = rng.choice(REGIONS) + date(rng).replace("-", "") + digits(rng, 3)
    return body + check_digit(body)


def old_idcard(rng: random.Random) -> str:
    day = f"{rng.randint(50, 99)}{rng.randint(1, 12):02}{rng.randint(1, 28):02}"
    return rng.choice(REGIONS) + day + digits(rng, 3)


def card(rng: random.Random) -> str:
    body = "622202" + digits(rng, rng.choice([9, 12]))
    doubled = (int(d) * (2 - i % 2) for i, d in enumerate(reversed(body)))
    return body + str(-sum(d // 10 + d % 10 for d in doubled) % 10)


def word(rng: random.Random, shortest: int = 4, longest: int = 12) -> str:
    return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(shortest, longest)))


def email(rng: random.Random) -> str:
    return f"{word(rng)}@{rng.choice(['example.com', 'mail.example.org', 'example.net'])}"


def plate(rng: random.Random) -> str:
    return rng.choice("京沪粤浙川") + rng.choice("ABCDE") + digits(rng, 5)


def ipv4(rng: random.Random) -> str:
    return ".".join(map(str, rng.randbytes(4)))


def prose(rng: random.Random, phrases: int = 4) -> str:
    return "".join(rng.choices(PHRASES, k=phrases))


def ticket(rng: random.Random, count: int = 1) -> str:
    """`count` sentences, of which two in three hold something to mask."""
    makers: list[Maker] = [phone, phone, email, idcard, lambda _: "", lambda _: ""]
    return "".join(
        f"{prose(rng, 2)}：{rng.choice(makers)(rng)}，{prose(rng, 1)}" for _ in range(count)
    )


def labelled_ticket(rng: random.Random) -> str:
    """Two in three hold one of the kinds that need no model. Each kind has one length, so that a
    regular expression can give the same stars."""
    octets = (str(rng.randint(100, 255)) for _ in range(4))
    values = [
        phone(rng),
        f"0755-6{digits(rng, 7)}",
        email(rng),
        idcard(rng),
        plate(rng),
        ".".join(octets),
        f"E5{digits(rng, 7)}",
        rng.randbytes(6).hex(":"),
        f"QQ {digits(rng, 9)}",
        f"生日{date(rng)}",
        f"password={word(rng, 8, 8)}",
        f"验证码{digits(rng, 6)}",
    ]
    return f"{prose(rng, 2)}：{rng.choice([*values, *[''] * 6])}，{prose(rng, 1)}"


def escaped_ticket(rng: random.Random) -> str:
    """As `json.dumps` writes it."""
    return json.dumps(ticket(rng))


def as_json(document: object) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def exam(rng: random.Random, questions: int) -> str:
    def answer() -> dict[str, object]:
        given = rng.choice(["A", "C", "BD", prose(rng, 1)])
        return {"useranswer": given, "score": rng.randint(0, 10), "seconds": rng.randint(3, 600)}

    return as_json({str(100 + number): answer() for number in range(questions)})


def order(rng: random.Random) -> dict[str, object]:
    user = {"name": name(rng), "tel": phone(rng), "vip": rng.random() < 0.2}
    items = [{"sku": word(rng), "count": rng.randint(1, 5)} for _ in range(rng.randint(1, 3))]
    return {"id": rng.randrange(10**9), "user": user, "items": items, "note": prose(rng, 1)}


def orders(rng: random.Random, count: int) -> str:
    return as_json([order(rng) for _ in range(count)])


def visit(rng: random.Random) -> str:
    """Two columns: a day, and a person's number."""
    day = datetime.date(2015, 1, 1) + datetime.timedelta(rng.randrange(3650))
    return f"{day}\t{rng.randrange(10**9)}"


def wide_id(rng: random.Random) -> str:
    return str(rng.randrange(10**10, 10**13))


def amount(rng: random.Random) -> str:
    return str(rng.randrange(10**7))


def half_null(maker: Maker) -> Maker:
    return lambda rng: maker(rng) if rng.random() < 0.5 else None


def one_of(*makers: Maker) -> Maker:
    return lambda rng: rng.choice(makers)(rng)


def make(maker: Maker, count: int) -> list[str | None]:
    rng = random.Random(20270102)
    return [maker(rng) for _ in range(count)]


def write_lines(path: Path, values: Iterable[str | None]) -> Path:
    path.write_text("".join("\\N\n" if v is None else f"{v}\n" for v in values), "utf-8")
    return path


def read_lines(path: Path) -> Sequence[str | None]:
    return [None if line == "\\N" else line for line in path.read_text("utf-8").split("\n")[:-1]]
