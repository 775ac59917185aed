"""A made-up warehouse of ten related tables, with the truth about each column.

    warehouse = bank()
    warehouse.load(sql, "bank", hive.folder)

Loading writes text files and points external tables at them, so it runs no job. To change the data,
edit a table's `rows` and call `write`.
"""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .people import Person, digits, letters
from .sql import Session, literal

# The truth about a column or a part of one. A KEY is a person's, and TEXT has people in it.
HARMLESS, PERSONAL, KEY, TEXT = "harmless", "personal", "key", "text"
DAYS = ("2024-05-20", "2024-05-21", "2024-05-22")
# What stands for no value, beside NULL.
DIRT = ("", " ", "N/A", "无", "null")

# Columns with the same values, as `table.column`. The first of each pair is unique.
JOINS = [
    ("customers.cust_id", "accounts.cust_id"),
    ("customers.cust_id", "orders.cust_id"),
    ("customers.cust_id", "events.cust_id"),
    ("customers.cust_id", "tickets.cust_id"),
    ("customers.cust_id", "khxx.khbh"),
    ("customers.cust_id", "health.客户编号"),
    ("customers.cust_id", "legacy.c1"),
    ("orders.order_id", "order_items.order_id"),
    ("products.product_id", "order_items.product_id"),
]

Row = dict[str, Any]


class Struct(dict[str, Any]):
    """A struct's value. A plain dict is a map's."""


class Json(dict[str, Any]):
    """A document that is stored as text."""


@dataclass
class Column:
    name: str
    type: str
    # For a nested column or JSON, by what follows its name in a path: `.tel`, `[*]`, `:$.a.b`.
    truth: str | Mapping[str, str]
    make: Callable[[Person, int], object]
    comment: str = ""

    def definition(self) -> str:
        comment = f" COMMENT {literal(self.comment)}" if self.comment else ""
        return f"`{self.name}` {self.type}{comment}"


@dataclass
class Table:
    name: str
    columns: list[Column]
    rows: list[Row] = field(default_factory=list)

    @property
    def is_partitioned(self) -> bool:
        return self.columns[-1].name == "dt"

    @property
    def stored(self) -> list[Column]:
        return self.columns[:-1] if self.is_partitioned else self.columns

    def truth(self) -> dict[str, str]:
        """By path, as in `name`, `contact.tel`, `ids[key]` and `extra:$.realName`."""
        return {
            column.name + part: truth
            for column in self.columns
            for part, truth in (
                {"": column.truth} if isinstance(column.truth, str) else column.truth
            ).items()
        }

    def planted(self) -> dict[str, set[str]]:
        """The values at each path that is not harmless, without the dirt."""
        found: dict[str, set[str]] = {p: set() for p, it in self.truth().items() if it != HARMLESS}
        for row in self.rows:
            for name, cell in row.items():
                for path, value in _leaves(name, cell):
                    if path in found and value not in DIRT:
                        found[path].add(value.strip())
        return found


class Warehouse:
    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables = {table.name: table for table in tables}

    def load(self, sql: Session, database: str, folder: Path) -> None:
        """Makes the database, if need be, and its tables. Their files go in `folder/database`."""
        sql.execute(f"CREATE DATABASE IF NOT EXISTS `{database}`")
        for name in self.tables:
            self.load_table(sql, database, folder, name)

    def load_table(self, sql: Session, database: str, folder: Path, name: str) -> None:
        table, root = self.tables[name], self.write(database, folder, name)
        columns = ", ".join(column.definition() for column in table.stored)
        by = f"PARTITIONED BY ({table.columns[-1].definition()}) " if table.is_partitioned else ""
        sql.execute(
            f"CREATE EXTERNAL TABLE `{database}`.`{name}` ({columns}) {by}"
            f"STORED AS TEXTFILE LOCATION {literal(root.as_uri())}"
        )
        if table.is_partitioned:
            days = sorted({row["dt"] for row in table.rows})
            partitions = " ".join(f"PARTITION (dt='{day}')" for day in days)
            sql.execute(f"ALTER TABLE `{database}`.`{name}` ADD {partitions}")

    def write(self, database: str, folder: Path, name: str) -> Path:
        """Writes those of a table's files whose rows have changed, and gives the table's folder."""
        table, root = self.tables[name], folder / database / name
        files: dict[Path, list[str]] = {}
        for row in table.rows:
            file = root / (f"dt={row['dt']}" if table.is_partitioned else "") / "rows"
            cells = (_stored(row.get(column.name), 2) for column in table.stored)
            files.setdefault(file, []).append("\x01".join(cells) + "\n")
        for file, lines in files.items():
            content = "".join(lines).encode()
            if not file.exists() or file.read_bytes() != content:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        return root


def bank(people: int = 200, seed: int = 1) -> Warehouse:
    dice = random.Random(seed)
    everyone = [Person(10_000_001 + at * 7, dice) for at in range(people)]

    def table(name: str, rows_each: float, columns: list[Column]) -> Table:
        count = round(rows_each * people)
        whose = everyone[:count] if rows_each <= 1 else dice.choices(everyone, k=count)
        rows = [{it.name: it.make(person, at) for it in columns} for at, person in enumerate(whose)]
        return Table(name, columns, rows)

    return Warehouse(table(*definition) for definition in _tables(dice, people))


def _stored(value: object, level: int) -> str:
    """A value in Hive's text format, where each level of nesting has the next control character."""
    if isinstance(value, Json):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, (Struct, list)):
        parts = value.values() if isinstance(value, Struct) else value
        return chr(level).join(_stored(part, level + 1) for part in parts)
    if isinstance(value, dict):
        pairs = (f"{key}{chr(level + 1)}{_stored(it, level + 2)}" for key, it in value.items())
        return chr(level).join(pairs)
    return r"\N" if value is None else str(value)


def _leaves(path: str, value: object) -> Iterator[tuple[str, str]]:
    is_in_json = ":$" in path
    if isinstance(value, Json):
        yield from _leaves(f"{path}:$", dict(value))
    elif isinstance(value, dict):
        is_map = not is_in_json and not isinstance(value, Struct)
        for name, part in value.items():
            yield from _leaves(f"{path}[*]" if is_map else f"{path}.{name}", part)
    elif isinstance(value, list):
        for part in value:
            yield from _leaves(path if is_in_json else f"{path}[*]", part)
    elif value is not None:
        yield path, str(value)


def _tables(dice: random.Random, people: int) -> list[tuple[str, float, list[Column]]]:
    """Each table's name, its rows for each person, and its columns."""
    Make = Callable[[Person, int], object]
    orders, products = 3 * people, round(0.3 * people)

    def one_of(choices: str) -> Make:
        return lambda *_: dice.choice(choices.split())

    def between(low: int, high: int) -> Make:
        return lambda *_: dice.randint(low, high)

    def money(*_: object) -> str:
        return f"{dice.uniform(1, 3000):.2f}"

    def day(*_: object) -> str:
        return f"202{dice.randint(0, 3)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"

    def time(_: Person, at: int) -> str:
        clock = ":".join(f"{dice.randrange(limit):02}" for limit in (24, 60, 60))
        return f"{DAYS[at % len(DAYS)]} {clock}"

    def dirty(make: Make) -> Make:
        return lambda p, at: dice.choice([None, *DIRT]) if at % 17 == 5 else make(p, at)

    def stranger() -> Person:
        return Person(0, dice)

    def phone(p: Person, at: int) -> str:
        grouped = f"{p.phone[:3]}-{p.phone[3:7]}-{p.phone[7:]}"
        return [p.phone, p.phone, f"+86 {p.phone}", grouped, f" {p.phone} "][at % 5]

    def prose(p: Person, _: int) -> str:
        return dice.choice(
            [
                f"客户{p.name}来电，要求改送到{p.address}。",
                f"请回电 {p.phone}，白天不方便接听",
                f"{p.spouse}代签收，本人不在家",
                f"Customer wrote from {p.email}, and wants a refund for the second item.",
                "已处理，客户表示满意。",
            ]
        )

    def extra(p: Person, at: int) -> Json:
        user = {"realName": p.name, "tel": int(p.phone), "vip": at % 4 == 0}
        items = [{"sku": f"SKU{dice.randrange(999):03}", "qty": dice.randint(1, 5)}] * (at % 3)
        channel = dice.choice(["app", "web", "h5"])
        return Json(channel=channel, user=user, address=p.address, password=p.password, items=items)

    def relatives(*_: object) -> list[Struct]:
        kin = [stranger() for _ in range(dice.randint(1, 5))]
        return [
            Struct(relation=dice.choice(["父母", "配偶", "朋友"]), who=it.name, num=it.phone)
            for it in kin
        ]

    cust_id = Column("cust_id", "bigint", KEY, lambda p, _: p.id)
    dt = Column("dt", "string", HARMLESS, lambda _, at: DAYS[at % len(DAYS)])
    goods = [a + b for a in ("轻薄", "智能", "家用", "便携") for b in ("台灯", "耳机", "水壶")]
    # fmt: off
    return [
        ("customers", 1, [
            cust_id,
            Column("name", "string", PERSONAL, dirty(lambda p, _: p.name)),
            Column("sex", "string", HARMLESS, lambda p, _: p.sex),
            Column("birthday", "date", PERSONAL, lambda p, _: p.birthday),
            Column("cert_no", "string", PERSONAL, dirty(lambda p, _: p.idcard)),
            Column("mobile_phone", "string", PERSONAL, dirty(phone)),
            Column("email", "varchar(60)", PERSONAL, dirty(lambda p, _: p.email)),
            Column("city", "string", HARMLESS, lambda p, _: p.city),
            Column("spouse", "string", PERSONAL, dirty(lambda p, _: p.spouse)),
            Column("emergency_contact", "string", PERSONAL, lambda *_: stranger().name),
            Column("passport_no", "string", PERSONAL, lambda *_: f"E{digits(dice, 8)}"),
            Column("wechat", "string", PERSONAL, lambda p, _: p.wechat),
            Column("salary", "decimal(10,2)", PERSONAL, lambda *_: f"{digits(dice, 5)}.50"),
            Column("password", "string", PERSONAL, lambda p, _: p.password),
            Column("contact", "struct<phone:string,street:string,city:string>",
                   {".phone": PERSONAL, ".street": PERSONAL, ".city": HARMLESS},
                   lambda p, _: Struct(phone=p.phone, street=p.address, city=p.city)),
            Column("chats", "map<string,string>", {"[key]": HARMLESS, "[*]": PERSONAL},
                   lambda p, _: {"wechat": p.wechat, "qq": digits(dice, 9)}),
            Column("status", "string", HARMLESS, one_of("active active active frozen closed")),
            Column("vip_level", "tinyint", HARMLESS, between(0, 5)),
            Column("reg_date", "date", HARMLESS, day),
        ]),
        ("accounts", 1.5, [
            Column("acct_no", "string", PERSONAL, lambda *_: f"10{digits(dice, 12)}"),
            cust_id,
            Column("acct_name", "string", PERSONAL, lambda p, _: p.name),
            Column("holder", "string", PERSONAL, lambda p, _: p.latin_name),
            Column("card_no", "string", PERSONAL, dirty(lambda p, _: p.card)),
            Column("cvv2", "string", PERSONAL, lambda *_: digits(dice, 3)),
            Column("pin_block", "string", PERSONAL, lambda *_: f"{dice.getrandbits(64):016X}"),
            Column("balance", "decimal(14,2)", PERSONAL, lambda *_: f"{digits(dice, 6)}.25"),
            Column("currency", "char(3)", HARMLESS, one_of("CNY CNY USD HKD")),
            Column("acct_type", "string", HARMLESS, one_of("活期 定期 理财")),
            Column("branch_code", "string", HARMLESS, lambda *_: f"B{digits(dice, 3)}"),
            Column("open_date", "string", HARMLESS, dirty(day)),
            Column("is_primary", "boolean", HARMLESS, one_of("true false")),
        ]),
        ("products", 0.3, [
            Column("product_id", "int", HARMLESS, lambda _, at: 5000 + at),
            Column("name", "string", HARMLESS, lambda _, at: f"{goods[at % 12]} {at}型"),
            Column("category", "string", HARMLESS, one_of("家电 数码 厨具")),
            Column("price", "decimal(8,2)", HARMLESS, money),
            Column("weight_kg", "double", HARMLESS, lambda *_: round(dice.uniform(0.1, 9), 3)),
            Column("tags", "array<string>", {"[*]": HARMLESS},
                   lambda *_: dice.sample(["new", "sale", "gift", "eco"], 2)),
        ]),
        ("orders", 3, [
            Column("order_id", "bigint", HARMLESS, lambda _, at: 202405000000 + at),
            cust_id,
            Column("receiver", "string", PERSONAL, lambda p, at: p.name if at % 3 else p.spouse),
            Column("receiver_phone", "bigint", PERSONAL, lambda p, _: p.phone),
            Column("ship_to", "string", PERSONAL, dirty(lambda p, _: p.address)),
            Column("amount", "decimal(10,2)", HARMLESS, money),
            Column("pay_type", "string", HARMLESS, one_of("wechat alipay card cash")),
            Column("order_time", "timestamp", HARMLESS, time),
            Column("extra", "string",
                   {":$.channel": HARMLESS, ":$.user.realName": PERSONAL, ":$.user.tel": PERSONAL,
                    ":$.user.vip": HARMLESS, ":$.address": PERSONAL, ":$.password": PERSONAL,
                    ":$.items.sku": HARMLESS, ":$.items.qty": HARMLESS},
                   lambda p, at: None if at % 29 == 3 else extra(p, at)),
            Column("remark", "string", TEXT, lambda p, at: None if at % 4 else prose(p, at)),
            dt,
        ]),
        ("order_items", 4, [
            Column("order_id", "bigint", HARMLESS, lambda _, at: 202405000000 + at % orders),
            Column("line_no", "smallint", HARMLESS, lambda _, at: 1 + at // orders),
            Column("product_id", "int", HARMLESS, between(5000, 4999 + products)),
            Column("quantity", "int", HARMLESS, between(1, 9)),
            Column("unit_price", "decimal(8,2)", HARMLESS, money),
            Column("discount", "float", HARMLESS, one_of("0.0 0.05 0.1")),
        ]),
        ("events", 3, [
            Column("event_id", "string", HARMLESS, lambda _, at: f"ev-{at:07}"),
            Column("cust_id", "string", KEY, lambda p, at: None if at % 23 == 7 else p.id),
            Column("event_type", "string", HARMLESS, one_of("login view click pay logout")),
            Column("ts", "timestamp", HARMLESS, time),
            Column("ip", "string", PERSONAL, lambda p, _: p.ip),
            Column("lat", "double", PERSONAL, lambda *_: f"31.{digits(dice, 5)}7"),
            Column("lng", "decimal(9,6)", PERSONAL, lambda *_: f"121.{digits(dice, 5)}3"),
            Column("imei", "string", PERSONAL, lambda p, _: p.imei),
            Column("mac", "string", PERSONAL, lambda p, _: p.mac),
            Column("device_id", "string", PERSONAL, lambda p, _: p.device),
            Column("access_token", "string", PERSONAL, lambda *_: letters(dice, 40)),
            Column("api_key", "string", PERSONAL, lambda *_: f"k_{letters(dice, 24)}"),
            Column("app_version", "string", HARMLESS, one_of("8.1.0.3 8.2.0.1 9.0.1.12")),
            Column("os", "string", HARMLESS, one_of("Android iOS HarmonyOS")),
            Column("duration_ms", "int", HARMLESS, between(5, 90_000)),
            dt,
        ]),
        ("tickets", 1.5, [
            Column("ticket_no", "string", HARMLESS, lambda _, at: f"T{at:06}"),
            cust_id,
            Column("content", "string", TEXT, prose),
            Column("watchers", "array<string>", {"[*]": PERSONAL},
                   lambda *_: [stranger().name for _ in range(dice.randint(1, 3))]),
            Column("kin", "array<struct<relation:string,who:string,num:bigint>>",
                   {"[*].relation": HARMLESS, "[*].who": PERSONAL, "[*].num": PERSONAL}, relatives),
            Column("ref", "string", PERSONAL,
                   lambda p, at: p.phone if at % 20 < 3 else digits(dice, 8)),
            Column("priority", "string", HARMLESS, one_of("高 中 低")),
            Column("score", "int", HARMLESS, between(1, 5)),
            Column("created_at", "string", HARMLESS, time),
        ]),
        ("khxx", 1, [
            Column("khbh", "string", KEY, lambda p, _: p.id),
            Column("khxm", "string", PERSONAL, lambda p, _: p.name),
            Column("sfzh", "string", PERSONAL, lambda p, _: p.idcard.lower()),
            Column("sjhm", "string", PERSONAL, dirty(phone)),
            Column("jtzz", "string", PERSONAL, lambda p, _: p.address),
            Column("csrq", "string", PERSONAL, lambda p, _: p.birthday.strftime("%d/%m/%Y")),
            Column("cph", "string", PERSONAL, dirty(lambda p, _: p.plate)),
            Column("mz", "string", PERSONAL, one_of("01 01 01 03 08"), "民族"),
            Column("xb", "string", HARMLESS, lambda p, _: p.sex),
            Column("khzt", "string", HARMLESS, one_of("正常 注销 冻结")),
            Column("khrq", "int", HARMLESS, lambda *_: day().replace("-", "")),
            Column("jgdm", "string", HARMLESS, lambda *_: digits(dice, 4)),
            Column("ljje", "decimal(12,2)", HARMLESS, money),
        ]),
        ("health", 0.8, [
            Column("客户编号", "bigint", KEY, lambda p, _: p.id),
            Column("姓名", "string", PERSONAL, lambda p, _: p.name),
            Column("出生日期", "string", PERSONAL,
                   lambda p, _: f"{p.birthday.year}年{p.birthday.month}月{p.birthday.day}日"),
            Column("f1", "string", PERSONAL, one_of("良好 一般 较差"), "健康状况"),
            Column("宗教信仰", "string", PERSONAL, one_of("无 无 佛教 基督教 伊斯兰教")),
            Column("是否未成年", "tinyint", PERSONAL, one_of("0 0 0 1")),
            Column("行踪轨迹", "string", PERSONAL,
                   lambda *_: f"116.{digits(dice, 6)},39.{digits(dice, 6)}"),
            Column("保单号", "string", HARMLESS, lambda _, at: f"P2024{at:06}"),
            Column("保费", "decimal(8,2)", HARMLESS, money),
            Column("渠道", "string", HARMLESS, one_of("柜面 网银 代理")),
            Column("生效日期", "date", HARMLESS, day),
        ]),
        ("legacy", 1, [
            Column("c1", "bigint", KEY, lambda p, _: p.id),
            Column("c2", "string", PERSONAL, lambda p, _: p.name),
            Column("c3", "bigint", PERSONAL, lambda p, _: p.phone),
            Column("c4", "string", PERSONAL, lambda p, _: p.idcard),
            Column("c5", "int", PERSONAL, lambda p, _: p.birthday.strftime("%Y%m%d")),
            Column("c6", "double", PERSONAL, lambda *_: f"113.{digits(dice, 5)}9"),
            Column("c7", "string", PERSONAL, lambda p, _: p.wechat),
            Column("c8", "string", PERSONAL, one_of("汉族 汉族 回族 满族 壮族")),
            Column("c9", "int", PERSONAL, between(3000, 90_000)),
            Column("c10", "string", TEXT, prose),
            Column("c11", "string", HARMLESS, one_of("A B C")),
            Column("c12", "string", HARMLESS, lambda p, _: p.city),
            Column("c13", "timestamp", HARMLESS, time),
            Column("c14", "decimal(8,2)", HARMLESS, money),
            Column("c15", "string", HARMLESS, lambda _, at: f"X{at:05}"),
        ]),
    ]
    # fmt: on
