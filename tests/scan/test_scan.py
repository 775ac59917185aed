"""hivemask scan against a real HiveServer2, on a database with planted columns."""

from __future__ import annotations

import hashlib
import json
import random
import subprocess
import uuid
from collections.abc import Iterator

import pytest

from tests import lab
from tests.lab.people import luhn
from tests.table_job.cluster import FAILED, USAGE, environment, hivemask, said

from .blind import EXPOSED

ROWS = 300

# A column's definition, the kind that scan must give it, and what tells it.
CUSTOMERS = [
    ("id bigint", "key", "name"),
    ("xm string", "name", "values"),
    ("c1 string COMMENT 'Date of birth'", "birthday", "comment"),
    ("c2 bigint", "phone", "values"),
    ("c3 string", "idcard", "values"),
    ("c4 varchar(30)", "bankcard", "values"),
    ("`e ${x};'` string", "email", "values"),
    ("c6 string", "ip", "values"),
    ("c7 string", "plate", "values"),
    ("c8 string", "address", "values"),
    ("c9 string", "text", "values"),
    ("passwd string", "secret", "name"),
    ("phone_md5 string", "phone", "name"),
    ("order_no string", None, None),
    ("phone_brand string", None, None),
]


def customer(row: int) -> tuple[object, ...]:
    dice = random.Random(row)
    phone = f"138{dice.randrange(10**8):08}"
    return (
        dice.randrange(10**10, 10**11),
        dice.choice(["张三丰", "叶问", "迪力热巴"]),
        f"20{row % 20:02}-07-13",
        None if row % 2 else phone,
        f"53050219{row % 90 + 10}0713{row:04}",
        luhn(f"622202{dice.randrange(10**9):09}"),
        f"user{row}@example.com",
        f"124.236.{row % 256}.17",
        f"沪A{row:05}",
        f"上海市普陀区外海路{row}号",
        f"请回电 {phone}，谢谢" if row % 20 == 0 else "已发货",
        "hunter2",
        hashlib.md5(phone.encode()).hexdigest(),
        f"20240522{dice.randrange(10**8):08}",
        "Huawei",
    )


class Shop:
    """A database of raw tables, and an empty one for copies."""

    def __init__(self, hive: lab.HiveServer, sql: lab.Connection) -> None:
        tag = uuid.uuid4().hex[:8]
        self.sql, self.raw, self.pub = sql, f"raw_{tag}", f"pub_{tag}"
        self.env = {**environment(hive), "HIVEMASK_FUNCTION_DB": f"functions_{tag}"}
        sql.execute(f"CREATE DATABASE {self.raw}", f"CREATE DATABASE {self.pub}")
        columns = ", ".join(definition for definition, _, _ in CUSTOMERS)
        with sql.settings({"hive.variable.substitute": "false"}):
            sql.load(f"{self.raw}.customers", columns, map(customer, range(ROWS)))

        # Only the last partition leaks, and only from inside an array of structs.
        root = hive.folder / self.raw / "calls"
        for day, number in enumerate(["138****0000", "138****0001", "13800000002"]):
            (root / f"dt={day}").mkdir(parents=True)
            (root / f"dt={day}" / "rows").write_text(f"7\x01a\x03b\x02c\x03{number}\n" * 200)
        sql.execute(
            f"CREATE EXTERNAL TABLE {self.raw}.calls "
            "(seconds int, parties array<struct<role:string,no:string>>) "
            f"PARTITIONED BY (dt int) LOCATION '{root}'",
            f"MSCK REPAIR TABLE {self.raw}.calls",
            f"CREATE TABLE {self.raw}.gone (a string)",
            f"CREATE VIEW {self.raw}.broken AS SELECT a FROM {self.raw}.gone",
            f"DROP TABLE {self.raw}.gone",
        )

    def run(self, *arguments: object, code: int = 0) -> subprocess.CompletedProcess[str]:
        done = hivemask(self.env, *arguments)
        said(done, code)
        return done


@pytest.fixture(scope="module")
def shop(hive: lab.HiveServer) -> Iterator[Shop]:
    with hive.connect() as sql:
        yield Shop(hive, sql)


def test_every_planted_column_is_found_though_a_view_is_broken(shop: Shop) -> None:
    done = shop.run("scan", shop.raw, "--json", "--sample", ROWS, code=FAILED)
    report = json.loads(done.stdout)
    calls, customers = report["tables"]
    assert [table["name"] for table in report["unread"]] == [f"{shop.raw}.broken"]

    assert customers["rows"] == ROWS
    found = [(column["kind"], column["told_by"]) for column in customers["columns"]]
    assert found == [(kind, told_by) for _, kind, told_by in CUSTOMERS]
    columns = {column["name"]: column for column in customers["columns"]}
    assert (columns["c2"]["values"], columns["c2"]["share"]) == (ROWS // 2, 1)
    assert (columns["c9"]["found"], columns["c9"]["share"]) == ({"text": ROWS // 20}, 0.05)
    assert (columns["phone_md5"]["rule"], columns["passwd"]["rule"]) == ("pseudonym", None)

    # The first 300 rows hold no leak: the sample was drawn from every partition.
    assert [column["name"] for column in calls["columns"] if column["exposed"]] == ["parties[*].no"]
    assert calls["rows"] == ROWS
    assert calls["rules"] == "seconds=keep,parties[*].role=keep,dt=keep"
    assert "13800000002" not in done.stdout + done.stderr


def test_a_copy_made_from_the_suggested_rules_passes_the_check(shop: Shop) -> None:
    source = f"{shop.raw}.customers"
    rules = shop.run("scan", source, "--rules").stdout
    assert "md5_sensitive" not in rules
    # Not as suggested: a digit pseudonym must pass too, and an unkeyed hash be reported.
    rules = rules.replace("order_no=keep", "order_no=pseudonym_digits")
    rules = rules.replace("phone_brand=keep", "phone_brand=md5_sensitive")
    shop.run("copy", source, f"{shop.pub}.customers", "--rules", rules)

    done = shop.run("scan", shop.pub, "--check")
    assert f"{shop.pub}.customers: {ROWS} rows examined" in done.stdout
    assert "phone_brand: made with md5_sensitive, an unkeyed hash" in done.stderr
    assert "phone_md5:" not in done.stderr
    assert done.stderr.endswith("1 of the columns could not be judged\n")


def test_the_check_audits_one_partition(shop: Shop) -> None:
    check = ["scan", f"{shop.raw}.calls", "--check", "--quick", "--partition"]
    assert f"{shop.raw}.calls.parties" in shop.run(*check, "dt=2", code=EXPOSED).stderr
    assert "nothing was checked" in shop.run(*check, "dt=9", code=USAGE).stderr
