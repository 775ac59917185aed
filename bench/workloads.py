"""What is timed: a function, its input, its peers, and where its right answers come from."""

from __future__ import annotations

import datetime
import functools
import hashlib
import hmac
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench import inputs
from bench.inputs import Maker
from bench.jvm import Entrant
from tests import lab
from tests.lab import fakes
from tests.lab.corpus import subkey

DATABASE = str(lab.DIST / "share" / "ip2region.xdb")
FOUR = "phone,idcard,bankcard,email"
TUNED, AGAINST_TUNED = "tuned Java, by batch", "against tuned Java"


@dataclass(frozen=True)
class Peer:
    """A Hive function in Java. `agrees` says that its answers must equal hivemask's."""

    label: str
    java_class: str
    options: Sequence[str] = ()
    agrees: bool = True
    # The label and the SQL of what Spark's users write in its place.
    in_spark: tuple[str, str] | None = None

    def entrant(self, file: Path, types: Sequence[str] = ("string",)) -> Entrant:
        mode = "batch" if self.label == TUNED else "row"
        return Entrant(mode, self.java_class, self.options, "", str(file), types)


@dataclass(frozen=True)
class Workload:
    function: str
    label: str
    maker: Maker
    peers: Sequence[Peer]
    options: Sequence[str] = ()
    # Needed where no peer agrees.
    oracle: Callable[[str], str | None] | None = None
    count: int = 32 * 1024
    types: Sequence[str] = ("string",)
    modes: Sequence[str] = ("batch", "row")
    # By batch, one row in this many is selected.
    spread: int = 1

    @property
    def name(self) -> str:
        return f"`{self.function}`, {self.label}"

    def values(self) -> list[str | None]:
        return _values(self.maker, self.count)

    def write(self, file: Path) -> Path:
        return inputs.write_lines(file, self.values())

    def expected(self) -> list[str | None]:
        assert self.oracle
        return [None if value is None else self.oracle(value) for value in self.values()]

    def java_class(self, dist: Path) -> str:
        """Empty if that build lacks the function."""
        found = re.search(f" {self.function} AS '(.*)'", (dist / "register.sql").read_text())
        is_known = list(self.options) == [FOUR] or not self._predates_kinds(dist)
        return found[1] if found and is_known else ""

    def _predates_kinds(self, dist: Path) -> bool:
        """Before `redact_text`, `mask_text` took no kinds, and found four."""
        functions = (dist / "register.sql").read_text()
        return self.function == "mask_text" and " redact_text " not in functions

    def entrant(self, mode: str, file: Path, dist: Path) -> Entrant:
        name, jar = self.java_class(dist), str(dist / "lib" / "hivemask.jar")
        options = () if self._predates_kinds(dist) else self.options
        return Entrant(mode, name, options, jar, str(file), self.types, self.spread)

    def on(self, label: str, maker: Maker, count: int | None = None) -> Workload:
        return replace(self, label=label, maker=maker, count=count or self.count)


@functools.cache
def _values(maker: Maker, count: int) -> list[str | None]:
    return inputs.make(maker, count)


HIVE = "org.apache.hadoop.hive.ql.udf"
LAST_N = Peer(
    "Hive `mask_last_n`",
    f"{HIVE}.generic.GenericUDFMaskLastN",
    agrees=False,
    in_spark=("Spark `mask`", "mask(c0)"),
)
HIVE_MD5 = Peer("Hive `md5`", f"{HIVE}.UDFMd5", in_spark=("Spark `md5`", "md5(c0)"))
MASK_HASH = Peer(
    "Hive `mask_hash`",
    f"{HIVE}.generic.GenericUDFMaskHash",
    agrees=False,
    in_spark=("Spark `sha2`", "sha2(c0, 256)"),
)
AES_ENCRYPT = Peer(
    "Hive `aes_encrypt`",
    f"{HIVE}.generic.GenericUDFAesEncrypt",
    ["k" * 32],
    agrees=False,
    in_spark=("Spark `aes_encrypt`", f"base64(aes_encrypt(c0, '{'k' * 32}', 'ECB'))"),
)
SM4_ECB = Peer("Bouncy Castle, ECB", "peers.CastleCiphers", ["ecb", "00" * 16], agrees=False)
TUNED_MASK = Peer(TUNED, "peers.TunedMask")
REGEXPS = Peer("chained `regexp_replace`", "peers.RegexpChain")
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


def siv(*labels: str) -> Peer:
    key = b"".join(map(subkey, labels))
    return Peer("Bouncy Castle, SIV", "peers.CastleCiphers", ["siv", key.hex()])


def searcher(field: str) -> Peer:
    return Peer("official searcher", "peers.OfficialSearcher", [field, DATABASE])


def built_ins(label: str, sql: str) -> Peer:
    """An expression over the columns c0, c1 and so on, which both Hive and Spark can run."""
    return Peer(label, "peers.Sql", [sql], agrees=False, in_spark=(label, sql))


def mask(
    function: str, label: str, maker: Maker, peer: Peer, oracle: Callable[[str], str] | None = None
) -> Workload:
    return Workload(function, label, maker, [peer, LAST_N], oracle=oracle)


def fake(kind: str, label: str, maker: Maker) -> Workload:
    """Numbers are checked against their peer, and texts against the second implementation."""
    is_number = kind in ("phone", "idcard", "bankcard")
    library = "Bouncy Castle" if is_number else "Datafaker"
    peer = Peer(library, "peers.Fakes", [kind, subkey(f"fake-{kind}").hex()], agrees=is_number)
    oracle = None if is_number else getattr(fakes, f"fake_{kind}")
    return Workload(f"fake_{kind}", label, maker, [peer], oracle=oracle)


def _address(value: str) -> str:
    kept = next(district for district in inputs.DISTRICTS if value.startswith(district))
    return kept.ljust(len(value), "*")


def _masked(ticket: str) -> str:
    ticket = re.sub(r"(?<=：\d{3})\d+(?=\w{4}，)", lambda run: "*" * len(run[0]), ticket)
    return re.sub(r"(?<=：[a-z])[a-z]+(?=@)", lambda run: "*" * len(run[0]), ticket)


def _redacted(ticket: str) -> str:
    for kind, pattern in [
        ("IDCARD", r"\d{17}[\dX]"),
        ("PHONE", r"\d{11}"),
        ("EMAIL", r"\w+@[\w.]+"),
    ]:
        ticket = re.sub(pattern, f"[{kind}_1]", ticket)
    return ticket


def _pseudonym(value: str) -> str:
    return hmac.digest(subkey("pseudonym"), value.encode(), hashlib.sha256).hex()[:32]


def _shifted(visit: str) -> str:
    day, person = visit.split("\t")
    drawn = int(hmac.digest(subkey("shift-date"), person.encode(), "sha256")[:8].hex(), 16) % 60
    return str(datetime.date.fromisoformat(day) + datetime.timedelta(drawn - 30 + (drawn >= 30)))


DRAWN = "CAST(conv(substr(sha2(concat('key', CAST(c1 AS STRING)), 256), 1, 7), 16, 10) AS INT)"
PHONES = Workload("replace_sensitive", "phones", inputs.phone, [hutool("phone"), LAST_N])
MD5 = Workload("md5_sensitive", "IDs", inputs.idcard, [HIVE_MD5])
PSEUDONYM = Workload("pseudonym", "phones", inputs.phone, [MASK_HASH], oracle=_pseudonym)
ID_TOKENS = Workload("idcards_sensitive", "IDs", inputs.idcard, [castle("id", "idcard")])
# Enough addresses that the index cannot stay in the CPU's nearest caches.
REGIONS = Workload("ip2region", "IPv4", inputs.ipv4, [searcher("all")], count=256 * 1024)
TEXT = Workload("mask_text", "tickets, four kinds", inputs.ticket, [REGEXPS], [FOUR], count=8192)
LABELLED = Workload(
    "mask_text",
    "tickets, all but names and addresses",
    inputs.labelled_ticket,
    [replace(REGEXPS, options=["labelled"])],
    [f"{FOUR},plate,ip,document,device,account,birthday,secret"],
    count=2048,
)
REDACT = Workload(
    "redact_text",
    "tickets, four kinds",
    inputs.ticket,
    [replace(REGEXPS, agrees=False)],
    [FOUR],
    oracle=_redacted,
    count=8192,
)
EXPLODE = Workload(
    "json_explode",
    "5 members",
    lambda rng: inputs.exam(rng, 5),
    [Peer("fastjson2", "peers.Explode", ["useranswer", "score"])],
    ["useranswer", "score"],
    count=4096,
    modes=["row"],
)
MASK_JSON = Workload(
    "mask_json",
    "small orders",
    lambda rng: inputs.as_json(inputs.order(rng)),
    [Peer("fastjson2", "peers.JsonMask")],
    ["tel=mask_phone,name=mask_name"],
    count=8192,
)

# Every function once, on its usual input.
USUAL = [
    replace(PHONES, peers=[*PHONES.peers, TUNED_MASK]),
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
    REDACT,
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
    Workload("encrypt", "phones", inputs.phone, [AES_ENCRYPT, siv("encrypt-mac", "encrypt")]),
    Workload("encrypt_sm4", "phones", inputs.phone, [SM4_ECB, siv("encrypt-sm4")]),
    fake("phone", "phones", inputs.phone),
    fake("idcard", "IDs", inputs.idcard),
    fake("bankcard", "cards", inputs.card),
    fake("email", "emails", inputs.email),
    fake("name", "names", inputs.name),
    fake("address", "addresses", inputs.address),
    Workload(
        "shift_date",
        "DATE and BIGINT",
        inputs.visit,
        [built_ins("`date_add` and `sha2`", f"date_add(c0, {DRAWN} % 61 - 30)")],
        oracle=_shifted,
        types=["date", "bigint"],
    ),
    Workload(
        "round_date",
        "DATE",
        inputs.date,
        [built_ins("`trunc`", "trunc(c0, 'MM')")],
        ["month"],
        oracle=lambda v: v[:8] + "01",
        types=["date"],
    ),
    Workload(
        "pseudonym_id",
        "BIGINT",
        inputs.wide_id,
        [Peer("Bouncy Castle", "peers.CastleIds", [subkey("id").hex()])],
        types=["bigint"],
    ),
    Workload(
        "round_number",
        "BIGINT",
        inputs.amount,
        [built_ins("`bround`", "bround(c0, -3)")],
        ["1000"],
        oracle=lambda v: str(round(int(v), -3)),
        types=["bigint"],
    ),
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
    replace(REGIONS, peers=[*REGIONS.peers, Peer(TUNED, "peers.TunedLookup", [DATABASE])]),
    *(
        replace(REGIONS, function=f"ip_{part}", peers=[searcher(part)])
        for part in ("country", "province", "city", "isp", "record")
    ),
    EXPLODE,
    MASK_JSON,
]

LONG = "1 KB of text", functools.partial(inputs.prose, phrases=30), 2048

# Inputs that take another path, for Hive's two interfaces.
OTHER = [
    Workload(
        "replace_sensitive", "addresses", inputs.address, [hutool("lastFour"), LAST_N, TUNED_MASK]
    ),
    replace(PHONES.on("half NULL, a quarter selected", inputs.half_null(inputs.phone)), spread=4),
    replace(
        PHONES.on(*LONG),
        peers=[hutool("lastFour", agrees=False), LAST_N],
        oracle=lambda v: v.strip()[:-4] + "****",
    ),
    replace(
        PHONES.on(*LONG),
        function="mask_keep",
        options=["6", "4"],
        peers=[hutool("card", agrees=False), LAST_N],
        oracle=lambda v: v.strip()[:6].ljust(len(v.strip()) - 4, "*") + v.strip()[-4:],
    ),
    MD5.on(*LONG),
    LABELLED,
    replace(
        TEXT.on("JSON with escapes, four kinds", inputs.escaped_ticket, 4096),
        peers=[replace(REGEXPS, agrees=False)],
        oracle=lambda v: json.dumps(_masked(json.loads(v))),
    ),
]

# The README's chart.
CHARTED = [PHONES, MD5, PSEUDONYM, ID_TOKENS, REGIONS, TEXT, MASK_JSON]
CHARTED_TUNED = [PHONES, REGIONS]
