"""A second made-up warehouse, a courier's, whose columns were chosen without sight of scan's words.

It shows how scan does on names that it was not built from, so never add a word for its sake.
"""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta

from .people import Person, digits, luhn
from .warehouse import DIRT, HARMLESS, KEY, PERSONAL, TEXT, Column, Json, Struct, Table, Warehouse

_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐韩曹邓冯曾"
_GIVEN = "秀英 志强 海燕 建军 雨桐 浩然 欣怡 子轩 桂兰 国庆 思琪 俊杰 晓东 丽娟 磊 静 勇 敏 婷 鹏"
_PINYIN = "Wang Li Zhang Liu Chen Yang Huang Zhao", "Xiuying Zhiqiang Haiyan Jianjun Yutong Haoran"
_PLACES = [
    ("浙江省", "杭州市", "余杭区", 30.27, 119.98),
    ("广东省", "深圳市", "宝安区", 22.56, 113.88),
    ("四川省", "成都市", "武侯区", 30.64, 104.04),
    ("湖北省", "武汉市", "洪山区", 30.50, 114.34),
    ("陕西省", "西安市", "雁塔区", 34.21, 108.94),
]


class _Member(Person):
    """With other names and addresses than the bank's customers."""

    def __init__(self, number: int, dice: random.Random) -> None:
        super().__init__(number, dice)
        self.name = dice.choice(_SURNAMES) + dice.choice(_GIVEN.split())
        self.latin_name = " ".join(dice.choice(part.split()) for part in _PINYIN)
        self.login = f"{self.latin_name.replace(' ', '').lower()}{dice.randint(10, 9999)}"
        self.email = f"{self.login}@example.net"
        self.province, self.city, self.district, lat, lng = dice.choice(_PLACES)
        self.lat, self.lng = (round(it + dice.uniform(-0.1, 0.1), 6) for it in (lat, lng))
        street = dice.choice(["文一西路", "建设大道", "翠竹街", "科华北路"])
        estate = dice.choice(["锦绣花园", "阳光小区", "金桂苑"])
        house, block, room = (dice.randint(1, most) for most in (999, 30, 2804))
        self.door = f"{street}{house}号{estate}{block}栋{room}室"
        self.address = self.province + self.city + self.district + self.door


_Make = Callable[[_Member, int], object]


def courier(people: int = 400, seed: int = 1) -> Warehouse:
    dice = random.Random(seed)
    everyone = [_Member(70_000_000 + at * 13, dice) for at in range(people)]

    def column(label: str, truth: str | Mapping[str, str], make: _Make) -> Column:
        name, data_type, *comment = label.split()
        return Column(name, data_type, truth, lambda _, at: make(everyone[at], at), *comment)

    def table(name: str, columns: list[Column]) -> Table:
        rows = [{it.name: it.make(p, at) for it in columns} for at, p in enumerate(everyone)]
        return Table(name, columns, rows)

    tables = _tables(dice, everyone).items()
    return Warehouse(table(name, [column(*it) for it in columns]) for name, columns in tables)


def _tables(
    dice: random.Random, everyone: list[_Member]
) -> dict[str, list[tuple[str, str | Mapping[str, str], _Make]]]:
    """For each column: "name type comment", the truth, and its value for a person and a row."""

    def other() -> _Member:
        return dice.choice(everyone)

    def pick(words: str) -> _Make:
        return lambda *_: dice.choice(words.split())

    def below(limit: int) -> _Make:
        return lambda *_: dice.randrange(limit)

    def amount(most: int) -> str:
        return f"{dice.uniform(most / 50, most):.2f}"

    def hexadecimal(count: int) -> str:
        return dice.randbytes(count // 2).hex()

    def time(*_: object) -> datetime:
        return datetime(2025, 3, 1) + timedelta(seconds=dice.randrange(5_000_000))

    def waybill(_: _Member, at: int) -> str:
        return f"YD{4_310_000_000 + at * 7}"

    def station(*_: object) -> str:
        return f"ST{dice.randrange(40):03}"

    def dirty(value: str) -> str | None:
        if dice.random() < 0.15:
            return dice.choice([None, *DIRT])
        return dice.choice([value] * 8 + [f" {value}", f"{value} "])

    def phone(p: _Member, _: int) -> str | None:
        grouped = f"{p.phone[:3]}-{p.phone[3:7]}-{p.phone[7:]}"
        return dirty(dice.choice([p.phone] * 6 + [f"+86 {p.phone}", grouped]))

    def prose(plain: str, *telling: str) -> str:
        return dice.choice(plain.split() if dice.random() < 0.7 else telling)

    def body(p: _Member, at: int) -> object:
        to = {"n": p.name, "m": int(p.phone), "addr": p.address}
        document = Json(pieces=dice.randint(1, 4), ticket=hexadecimal(40), to=to)
        return document if at % 40 else json.dumps(document, ensure_ascii=False)[:-9]

    # fmt: off
    return {
        "members": [
            ("member_id bigint", KEY, lambda p, _: p.id),
            ("nick string", PERSONAL, lambda p, _: p.login),
            ("true_name string", PERSONAL, lambda p, _: dirty(p.name)),
            ("bind_mob string", PERSONAL, phone),
            ("mailbox string", PERSONAL, lambda p, _: dirty(p.email)),
            ("dob date", PERSONAL, lambda p, _: p.birthday),
            ("openid string", PERSONAL, lambda *_: "oUpF8u" + hexadecimal(22)),
            ("pwd_hash string", PERSONAL, lambda *_: hexadecimal(64)),
            ("tier string", HARMLESS, pick("bronze silver gold")),
            ("points int", HARMLESS, below(9000)),
            ("reg_channel string", HARMLESS, pick("app miniapp web counter")),
            ("is_verified boolean", HARMLESS, pick("true true true false")),
            ("created_at timestamp", HARMLESS, time),
        ],
        "waybills": [
            ("waybill_no string", HARMLESS, waybill),
            ("member_id bigint", KEY, lambda *_: other().id),
            ("shipper string", PERSONAL, lambda *_: dirty(other().name)),
            ("consignee string", PERSONAL, lambda p, at: dirty(p.name if at % 9 else p.latin_name)),
            ("consignee_tel string", PERSONAL, phone),
            ("dest_city string", HARMLESS, lambda p, _: p.city),
            ("dest_detail string", PERSONAL, lambda p, _: dirty(p.door)),
            ("product string", HARMLESS, pick("标准快递 次日达 冷链 大件")),
            ("weight_kg double", HARMLESS, lambda *_: amount(30)),
            ("freight decimal(10,2)", HARMLESS, lambda *_: amount(200)),
            ("pay_type string", HARMLESS, pick("寄付 到付 月结")),
            ("memo string", TEXT, lambda *_: prose(
                "易碎品轻放 放快递柜 工作日派送 不要放驿站",
                f"不在家就打{other().phone}", f"请交给邻居{other().name}代收")),
            ("ship_date date", HARMLESS, lambda *_: time().date()),
        ],
        "scan_events": [
            ("event_id bigint", HARMLESS, lambda _, at: 900_000_000 + at),
            ("waybill_no string", HARMLESS, waybill),
            ("op_code string", HARMLESS, pick("PICKUP ARRIVE DEPART DISPATCH SIGNED")),
            ("station_code string", HARMLESS, station),
            ("op_time timestamp", HARMLESS, time),
            ("signed_by string", PERSONAL,
             lambda p, at: dice.choice(["本人", "门卫", "快递柜"]) if at % 4 else p.name),
            ("pos string", PERSONAL, lambda p, _: f"{p.lng},{p.lat}"),
            ("pda_sn string 巴枪IMEI", PERSONAL, lambda *_: luhn("86" + digits(dice, 12))),
            ("pickup_code string 取件码", PERSONAL, lambda *_: digits(dice, 8)),
            ("retry_cnt int", HARMLESS, below(3)),
        ],
        "kdy": [
            ("ygbh string", KEY, lambda _, at: f"E{210_000 + at}"),
            ("xm string", PERSONAL, lambda p, _: dirty(p.name)),
            ("sfzh string", PERSONAL, lambda p, _: dirty(p.idcard.lower())),
            ("lxdh bigint", PERSONAL, lambda p, _: p.phone),
            ("csrq string", PERSONAL, lambda p, _: dirty(f"{p.birthday:%Y%m%d}")),
            ("jtzz string", PERSONAL, lambda p, _: dirty(p.address)),
            ("mz string", PERSONAL, pick("汉族 汉族 汉族 回族 壮族 土家族")),
            ("zzmm string", PERSONAL, pick("群众 共青团员 中共党员")),
            ("jjlxr string", PERSONAL, lambda *_: dirty(other().name)),
            ("wdbm string", HARMLESS, station),
            ("gwlx string", HARMLESS, pick("收派员 分拣员 司机 仓管")),
            ("zt int", HARMLESS, below(3)),
        ],
        "payroll": [
            ("ygbh string", KEY, lambda _, at: f"E{210_000 + at}"),
            ("月份 string", HARMLESS, pick("2025-03 2025-04")),
            ("户名 string", PERSONAL, lambda p, _: p.name),
            ("工资卡 string", PERSONAL, lambda p, _: dirty(p.card)),
            ("开户行 string", HARMLESS, pick("建设银行 工商银行 招商银行")),
            ("实发 decimal(10,2)", PERSONAL, lambda *_: amount(15_000)),
            ("派件量 int", HARMLESS, lambda *_: dice.randrange(500, 6000)),
            ("病假原因 string", PERSONAL, lambda _, at:
             None if at % 6 else dice.choice(["腰椎间盘突出", "高血压", "骨折", "抑郁症"])),
            ("发放状态 string", HARMLESS, pick("已发放 待发放")),
        ],
        "stations": [
            ("station_code string", HARMLESS, lambda _, at: f"ST{at:03}"),
            ("station_name string", HARMLESS, lambda p, at: f"{p.district}第{at}营业部"),
            ("province string", HARMLESS, lambda p, _: p.province),
            ("city string", HARMLESS, lambda p, _: p.city),
            ("kind string", HARMLESS, pick("直营 加盟 驿站")),
            ("area_sqm int", HARMLESS, lambda *_: dice.randrange(30, 900)),
            ("opened_on date", HARMLESS,
             lambda *_: date(2012, 1, 1) + timedelta(dice.randrange(4000))),
            ("boss struct<who:string,call:string,since:int>",
             {".who": PERSONAL, ".call": PERSONAL, ".since": HARMLESS},
             lambda p, _: Struct(who=p.name, call=p.phone, since=dice.randint(2012, 2024))),
            ("services array<string>", {"[*]": HARMLESS},
             lambda *_: dice.sample(["寄件", "自提", "冷链", "包装"], 2)),
        ],
        "trips": [
            ("trip_id string", HARMLESS, lambda _, at: f"T2025{at:06}"),
            ("truck string", PERSONAL, lambda p, _: dirty(p.plate)),
            ("crew array<string>", {"[*]": PERSONAL}, lambda p, _: [p.name, other().name]),
            ("licence string 驾驶证号", PERSONAL, lambda p, _: p.idcard),
            ("track array<struct<y:double,x:double,speed:int>>",
             {"[*].y": PERSONAL, "[*].x": PERSONAL, "[*].speed": HARMLESS}, lambda p, _:
             [Struct(y=it.lat, x=it.lng, speed=dice.randrange(100)) for it in (p, other())]),
            ("from_station string", HARMLESS, station),
            ("distance_km double", HARMLESS, lambda *_: amount(1500)),
            ("load_rate double", HARMLESS, lambda *_: amount(1)),
            ("costs map<string,double>", {"[key]": HARMLESS, "[*]": HARMLESS},
             lambda *_: {"fuel": amount(900), "toll": amount(400)}),
            ("depart_time timestamp", HARMLESS, time),
        ],
        "tickets": [
            ("ticket_id int", HARMLESS, lambda _, at: 50_000 + at),
            ("waybill_no string", HARMLESS, waybill),
            ("category string", HARMLESS, pick("延误 破损 丢失 态度")),
            ("caller string", PERSONAL,
             lambda p, at: phone(p, at) if at % 3 else f"0571-8{digits(dice, 7)}"),
            ("transcript string", TEXT, lambda p, _: prose(
                "客户催件，已联系网点尽快派送 外包装破损，客户要求理赔 客户表示三天没有物流更新",
                f"客户要求改送到{p.address}，已登记", f"赔款退到卡号{p.card}",
                f"来电人{p.name}情绪激动，要求主管回电")),
            ("reach map<string,string>", {"[key]": HARMLESS, "[*]": PERSONAL},
             lambda p, _: {"wx": p.wechat, "qq": digits(dice, 9)}),
            ("payout decimal(8,2) 理赔金额", HARMLESS, lambda *_: amount(500)),
            ("stars tinyint", HARMLESS, pick("1 2 3 4 5")),
            ("closed boolean", HARMLESS, pick("true true true false")),
        ],
        "app_log": [
            ("req_id string", HARMLESS, lambda *_: hexadecimal(32)),
            ("uid string", KEY, lambda *_: other().id),
            ("api string", HARMLESS, pick("/order/create /order/track /user/login")),
            ("http_status int", HARMLESS, pick("200 200 200 401 500")),
            ("cost_ms int", HARMLESS, below(2000)),
            ("remote string", PERSONAL, lambda p, _: p.ip),
            ("oaid string", PERSONAL, lambda *_: "-".join(map(hexadecimal, (8, 4, 4, 4, 12)))),
            ("app_ver string", HARMLESS, pick("8.2.1 8.3.0 9.0.2")),
            ("referer string", TEXT, lambda p, at:
             "https://m.example.com/track" + ("" if at % 8 else f"?mobile={p.phone}")),
            ("body string", {":$.pieces": HARMLESS, ":$.ticket": PERSONAL, ":$.to.n": PERSONAL,
                             ":$.to.m": PERSONAL, ":$.to.addr": PERSONAL}, body),
            ("dt string", HARMLESS, pick("20250301 20250302")),
        ],
        "customs_import": [
            ("c1 string", HARMLESS, waybill),
            ("c2 string", PERSONAL, lambda p, _: dirty(p.latin_name.upper())),
            ("c3 string", PERSONAL,
             lambda p, at: dirty(p.idcard if at % 5 else f"E{digits(dice, 8)}")),
            ("c4 string", PERSONAL, lambda p, at: digits(dice, 6) if at % 10 else p.phone),
            ("c5 string", HARMLESS, pick("奶粉 化妆品 保健品 箱包")),
            ("c6 string", HARMLESS, pick("JP KR AU DE US")),
            ("c7 double", HARMLESS, lambda *_: amount(2000)),
            ("c8 string", PERSONAL, lambda p, _: f"{p.birthday:%d/%m/%Y}"),
            ("c9 string", HARMLESS, pick("Y N")),
        ],
    }
    # fmt: on
