"""What is timed: a function, its input, its peers, and where its right answers come from."""

from __future__ import annotations

import functools
import hashlib
import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bench import inputs
from bench.inputs import Maker
from tests import lab

DATABASE = str(lab.DIST / "share" / "ip2region.xdb")


def subkey(label: str) -> bytes:
    extracted = hmac.digest(bytes(32), bytes.fromhex(lab.TEST_KEY), "sha256")
    return hmac.digest(extracted, label.encode() + b"\1", "sha256")


@dataclass(frozen=True)
class Peer:
    """A Hive function in Java. `agrees` says that its answers must equal hivemask's."""

    label: str
    java_class: str
    options: Sequence[str] = ()
    agrees: bool = True


@dataclass(frozen=True)
class Workload:
    function: str
    label: str
    maker: Maker
    peers: Sequence[Peer]
    # The ratios to reach by batch and by row.
    targets: tuple[float | None, float | None] = (4, 2)
    options: Sequence[str] = ()
    # Needed where no peer agrees.
    oracle: Callable[[str], str | None] | None = None
    count: int = 32 * 1024
    # How Hive holds the column: its type, batch size, and so on. See java/harness/Job.java.
    shape: dict[str, object] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"`{self.function}`, {self.label}"

    @property
    def rule(self) -> str:
        """The call as a rule for lines of one field."""
        return f"0={self.function}({','.join(self.options)})"

    def values(self) -> list[str | None]:
        return _values(self.maker, self.count)

    def shaped(self, label: str, **shape: object) -> Workload:
        return replace(self, label=f"{self.label}, {label}", shape=shape)

    def on(self, label: str, maker: Maker, count: int | None = None) -> Workload:
        return replace(self, label=label, maker=maker, count=count or self.count)


@functools.cache
def _values(maker: Maker, count: int) -> list[str | None]:
    return inputs.make(maker, count)


HIVE = "org.apache.hadoop.hive.ql.udf"
LAST_N = Peer("Hive `mask_last_n`", f"{HIVE}.generic.GenericUDFMaskLastN", agrees=False)
HIVE_MD5 = Peer("Hive `md5`", f"{HIVE}.UDFMd5")
MASK_HASH = Peer("Hive `mask_hash`", f"{HIVE}.generic.GenericUDFMaskHash", agrees=False)
REGEXPS = Peer("chained `regexp_replace`", "peers.RegexpChain")
MASK_TARGETS = (10, 3)
PROVINCES = {
    "11": "北京市",
    "13": "河北省",
    "31": "上海市",
    "33": "浙江省",
    "44": "广东省",
    "51": "四川省",
    "53": "云南省",
}


def hutool(method: str, *, agrees: bool = True) -> Peer:
    return Peer("Hutool", "peers.Hutool", [method], agrees)


def castle(algorithm: str, label: str = "") -> Peer:
    return Peer("Bouncy Castle", "peers.BouncyCastle", [algorithm, subkey(label).hex()])


def searcher(field: str, database: str = DATABASE) -> Peer:
    return Peer("official searcher", "peers.OfficialSearcher", [field, database])


def mask(
    function: str, label: str, maker: Maker, peer: Peer, oracle: Callable[[str], str] | None = None
) -> Workload:
    return Workload(function, label, maker, [peer, LAST_N], MASK_TARGETS, oracle=oracle)


def _replaced(value: str) -> str:
    value = value.strip()
    if len(value) == 11 and value.isdigit():
        return f"{value[:3]}****{value[7:]}"
    return value[0] + "*" * (len(value) - 1) if len(value) <= 4 else value[:-4] + "****"


def _address(value: str) -> str:
    kept = next(district for district in inputs.DISTRICTS if value.startswith(district))
    return kept.ljust(len(value), "*")


def _pseudonym(value: str) -> str:
    return hmac.digest(subkey("pseudonym"), value.encode(), hashlib.sha256).hex()[:32]


def _json(kind: str, *options: str) -> list[Peer]:
    return [Peer(name, f"peers.{name.title()}{kind}", options) for name in ("Jackson", "fastjson2")]


PHONES = mask("replace_sensitive", "phones", inputs.phone, hutool("phone"))
ANY_TEXT = replace(PHONES, peers=[hutool("lastFour", agrees=False), LAST_N], oracle=_replaced)
MD5 = Workload("md5_sensitive", "IDs", inputs.idcard, [HIVE_MD5], (8, 1.1))
PSEUDONYM = Workload("pseudonym", "phones", inputs.phone, [MASK_HASH], (4, 1), oracle=_pseudonym)
ID_TOKENS = Workload("idcards_sensitive", "IDs", inputs.idcard, [castle("id", "idcard")], (50, 10))
# Enough addresses that the index cannot stay in the CPU's nearest caches.
REGIONS = Workload(
    "ip2region", "uniform IPv4", inputs.ipv4, [searcher("all")], (15, 5), count=256 * 1024
)
TEXT = Workload("mask_text", "tickets", inputs.ticket, [REGEXPS], (10, 8), count=8192)
EXPLODE = Workload(
    "json_explode",
    "5 members",
    lambda rng: inputs.exam(rng, 5),
    _json("Explode", "useranswer", "score"),
    (None, 3),
    ["useranswer", "score"],
    count=4096,
)
MASK_JSON = Workload(
    "mask_json",
    "small orders",
    lambda rng: inputs.as_json(inputs.order(rng)),
    _json("Mask"),
    (3, 3),
    ["tel=mask_phone,name=mask_name"],
    count=8192,
)

# Every function once, on its usual input. These go through every interface.
USUAL = [
    PHONES,
    mask("cut_sensitive", "addresses", inputs.address, hutool("cut")),
    mask("mask_name", "names", inputs.name, hutool("name")),
    mask("mask_phone", "phones", inputs.phone, hutool("phone")),
    mask("mask_idcard", "IDs", inputs.idcard, hutool("id")),
    mask("mask_bankcard", "cards", inputs.card, hutool("card")),
    mask("mask_email", "emails", inputs.email, hutool("email")),
    mask("mask_address", "addresses", inputs.address, hutool("address", agrees=False), _address),
    mask("mask_plate", "plates", inputs.plate, hutool("plate")),
    mask(
        "mask_ip",
        "IPv4",
        inputs.ipv4,
        hutool("ip", agrees=False),
        lambda v: v.rsplit(".", 2)[0] + ".*.*",
    ),
    replace(mask("mask_keep", "cards", inputs.card, hutool("card")), options=["6", "4"]),
    TEXT,
    Workload(
        "pii_kind",
        "mixed",
        inputs.one_of(inputs.phone, inputs.email, inputs.idcard, inputs.date),
        [Peer("Java regexes", "peers.RegexKinds")],
    ),
    MD5,
    Workload("sm3", "IDs", inputs.idcard, [castle("sm3")]),
    PSEUDONYM,
    Workload("pseudonym_sm3", "phones", inputs.phone, [castle("hmac-sm3", "pseudonym-sm3")]),
    Workload("pseudonym_digits", "cards", inputs.card, [castle("digits", "digits")]),
    ID_TOKENS,
    Workload("idcards_short_url", "IDs", inputs.idcard, [Peer("plain Java", "peers.ShortUrl")]),
    Workload("idcard_valid", "IDs", inputs.idcard, [hutool("valid")]),
    Workload(
        "idcard_province",
        "IDs",
        inputs.idcard,
        [hutool("province", agrees=False)],
        oracle=lambda v: PROVINCES[v[:2]],
    ),
    Workload("idcard_birthday", "IDs", inputs.idcard, [hutool("birthday")]),
    Workload("idcard_gender", "IDs", inputs.idcard, [hutool("gender")]),
    Workload("idcard_to18", "15-digit IDs", inputs.old_idcard, [hutool("to18")]),
    REGIONS,
    *(
        replace(REGIONS, function=f"ip_{part}", peers=[searcher(part)])
        for part in ("country", "province", "city", "isp", "record")
    ),
    EXPLODE,
    MASK_JSON,
]

# The README's chart.
HEADLINE = [PHONES, MD5, PSEUDONYM, ID_TOKENS, REGIONS, TEXT, MASK_JSON]


def varied() -> list[Workload]:
    """Other lengths, spellings and column shapes, for Hive's two interfaces."""
    long_text = functools.partial(inputs.prose, phrases=30)
    mixed = inputs.one_of(inputs.name, inputs.phone, inputs.address, inputs.word)
    ipv6 = str(inputs.ipv6_database())
    shapes = [
        variant
        for base in (PHONES, MD5, REGIONS)
        for variant in (
            base.on(f"{base.label}, half NULL", inputs.half_null(base.maker)),
            base.shaped("one row in three selected", selectOneIn=3),
            base.shaped("scattered, as from a dictionary", isScattered=True),
            base.shaped("batches of 30", batchSize=30),
            base.shaped("batches of 1", batchSize=1),
        )
    ]
    return [
        ANY_TEXT.on("names", inputs.name),
        ANY_TEXT.on("addresses", inputs.address),
        ANY_TEXT.on("mixed lengths and scripts", mixed),
        ANY_TEXT.on("1 KB of text", long_text, 2048),
        PHONES.shaped("BIGINT", type="bigint"),
        replace(
            PHONES, function="mask_phone", peers=[LAST_N], oracle=lambda v: f"{v[:-9]}****{v[-5:]}"
        ).on("in groups", inputs.typed_phone),
        replace(MD5.shaped("held to AVX2", simd="avx2"), targets=(4, 1.1)),
        MD5.on("dates", inputs.date).shaped("DATE", type="date"),
        MD5.on("mixed lengths", inputs.one_of(mixed, mixed, inputs.ticket)),
        MD5.on("1 KB of text", long_text, 2048),
        PSEUDONYM.on("mixed lengths and scripts", mixed),
        ID_TOKENS.on("15 and 18 digits", inputs.one_of(inputs.idcard, inputs.old_idcard)),
        REGIONS.on("skewed IPv4", inputs.skewed_ipv4),
        replace(
            REGIONS.on("IPv6, a million ranges", inputs.ipv6),
            options=[ipv6],
            peers=[searcher("all", ipv6)],
            targets=(5, None),
        ),
        TEXT.on("10 KB tickets", functools.partial(inputs.ticket, sentences=100), 128),
        EXPLODE.on("2,000 members", lambda rng: inputs.exam(rng, 2000), 16),
        MASK_JSON.on(
            "100 KB of orders",
            lambda rng: inputs.as_json([inputs.order(rng) for _ in range(500)]),
            16,
        ),
        *shapes,
    ]
