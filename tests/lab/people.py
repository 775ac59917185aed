"""Made-up people for the warehouse. Any likeness to a real one is chance."""

from __future__ import annotations

import datetime
import random
import string

_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭曾"
_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉浩宇欣怡婷雪"
_FIRST = ["James", "Mary", "Wei", "Fang", "Olivia", "Noah", "Priya", "Omar", "Lena", "Hugo"]
_LAST = ["Smith", "Chen", "Garcia", "Okafor", "Novak", "Tanaka", "Brown", "Silva", "Khan", "Meyer"]
# A county's code, its city, and its full name.
_COUNTIES = [
    ("310107", "上海市", "上海市普陀区"),
    ("110108", "北京市", "北京市海淀区"),
    ("440305", "深圳市", "广东省深圳市南山区"),
    ("330106", "杭州市", "浙江省杭州市西湖区"),
    ("510107", "成都市", "四川省成都市武侯区"),
    ("420106", "武汉市", "湖北省武汉市武昌区"),
]
_STREETS = ["外海路", "学院路", "科苑路", "文三路", "人民南路", "和平大道", "青年街"]


def digits(dice: random.Random, count: int) -> str:
    return str(dice.randrange(10 ** (count - 1), 10**count))


def letters(dice: random.Random, count: int) -> str:
    return "".join(dice.choices(string.ascii_letters + string.digits, k=count))


def luhn(start: str) -> str:
    doubled = [sum(divmod(int(d) * (2 - at % 2), 10)) for at, d in enumerate(reversed(start))]
    return f"{start}{-sum(doubled) % 10}"


def _name(dice: random.Random) -> str:
    return dice.choice(_SURNAMES) + "".join(dice.sample(_GIVEN, dice.choice([1, 2, 2])))


def _idcard(start: str) -> str:
    total = sum(int(digit) * 2 ** (17 - at) for at, digit in enumerate(start))
    return start + "10X98765432"[total % 11]


class Person:
    def __init__(self, number: int, dice: random.Random) -> None:
        county, self.city, divisions = dice.choice(_COUNTIES)
        self.id = number
        self.name, self.spouse = _name(dice), _name(dice)
        self.latin_name = f"{dice.choice(_FIRST)} {dice.choice(_LAST)}"
        # Never the first of a month, which a rounded date would repeat.
        self.birthday = datetime.date(
            dice.randint(1950, 2004), dice.randint(1, 12), dice.randint(2, 28)
        )
        self.idcard = _idcard(f"{county}{self.birthday:%Y%m%d}{digits(dice, 3)}")
        self.sex = "女男"[int(self.idcard[16]) % 2]
        self.phone = dice.choice(["138", "139", "150", "186", "199"]) + digits(dice, 8)
        self.email = f"{letters(dice, 8).lower()}@example.org"
        self.address = f"{divisions}{dice.choice(_STREETS)}{dice.randint(1, 999)}号"
        self.card = luhn(f"622202{digits(dice, 9)}")
        self.plate = f"{dice.choice('沪京粤浙川鄂')}A{digits(dice, 5)}"
        self.wechat = f"wxid_{letters(dice, 12).lower()}"
        self.password = letters(dice, 10)
        self.ip = f"124.236.{dice.randrange(256)}.{dice.randrange(1, 255)}"
        self.imei = luhn(f"86{digits(dice, 12)}")
        self.mac = ":".join(f"{dice.randrange(256):02X}" for _ in range(6))
        self.device = f"{dice.getrandbits(64):016x}"
