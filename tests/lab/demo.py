"""`make demo` and `make beeline`: hivemask in a real HiveServer2, on made-up people."""

from __future__ import annotations

import contextlib
import secrets
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .hive import HiveServer
from .java import join
from .paths import JAR, PROGRAM, REGISTER_SQL
from .process import LabError, run
from .sql import literal

_PEOPLE = """\
张三|13428282152|上海市普陀区外海路110号|1983/7/15|530502197207131215|124.236.223.17
迪力热巴|19912345678|北京市海淀区学院路5号|1949/12/31|11010519491231002X|8.8.8.8
叶问|15800001111|广东省佛山市禅城区祖庙路21号|1967/4/1|130503670401001|114.114.114.114
John Smith|\\N|\\N|1990/1/1|E12345678|192.168.1.1
"""
_EXAM = """\
张三|124.236.223.17|{"101":{"useranswer":"A","score":5},"102":{"useranswer":["B","C"]}}
"""
_CUSTOMERS = """\
1001|张三|13428282152|1983-07-15|hunter2
1002|迪力热巴|19912345678|1992-06-03|letmein
1003|叶问|15800001111|1967-04-21|wingchun
"""
_ORDERS = """\
1|1001|134.50|13428282152
2|1001|89.00|13428282152
3|1002|1299.00|19912345678
4|1003|45.90|15800001111
5|1002|310.00|13700002222
"""
# Each table's columns, which are strings unless they say otherwise, and its rows.
_TABLES = {
    "person": ("name phone address birthday idcard ip", _PEOPLE),
    "exam": ("name ip marks", _EXAM),
    "shop.customers": ("cust_id:INT name mobile_phone birthday:DATE password", _CUSTOMERS),
    "shop.orders": ("order_id:INT cust_id:INT amount:DECIMAL(8,2) receiver_phone", _ORDERS),
}

_RAW = "SELECT * FROM person;"
_MASKED = """\
SELECT replace_sensitive(phone) phone, cut_sensitive(address) address,
       md5_sensitive(birthday) birthday, idcards_sensitive(idcard) idcard, ip2region(ip) region
FROM person;"""
_EXPLODED = """\
SELECT mask_name(name) name, ip_province(ip) province, ip_city(ip) city, t.* FROM exam
LATERAL VIEW json_explode(marks, 'useranswer', 'score') t AS question, answer, score;"""
_RULES = "name=mask_name,phone_1,address_2,birthday_3,idcard_4,ip=ip_city"
_POLICY = """\
source = "shop"
target = "shop_masked"

[columns]
cust_id = "pseudonym_id"
"*_phone" = "mask_phone"

[tables.customers.columns]
name = "fake_name"
birthday = "shift_date(@cust_id)"
password = "drop"

[tables.orders.columns]
order_id = "keep"
amount = "keep"
"""
_JOINED = """\
SELECT o.order_id, c.cust_id, c.name, c.birthday, c.mobile_phone, o.amount
FROM {0}.customers c JOIN {0}.orders o ON c.cust_id = o.cust_id ORDER BY o.order_id;"""


def demo() -> None:
    with _server() as server:
        for heading, query in (
            ("The raw rows", _RAW),
            ("The same rows, masked", _MASKED),
            ("IP regions, and a row for each member of a JSON object", _EXPLODED),
        ):
            _show(server, heading, query)

        print("\n-- A masked copy of the whole table")
        _hivemask(server, "copy", "default.person", "masked.person", "--rules", _RULES)
        _hivemask(server, "preview", "masked.person")

        _show(server, "A database of related tables", _JOINED.format("shop"))
        print(f"\n-- All of it published from one policy\n$ cat shop.toml\n{_POLICY}")
        (server.folder / "shop.toml").write_text(_POLICY, encoding="utf-8")
        _hivemask(server, "publish", "shop.toml")
        _show(server, "The published tables still join", _JOINED.format("shop_masked"))


def _show(server: HiveServer, heading: str, query: str) -> None:
    print(f"\n-- {heading}\n{query}", flush=True)
    print(run(_beeline(server, "-e", query)).strip("\n"))


def _hivemask(server: HiveServer, *command: str) -> None:
    print("$ hivemask", *command, flush=True)
    connection = ["--url", server.url, "--classpath", join(server.client_classpath())]
    if subprocess.run([PROGRAM, *command, *connection], cwd=server.folder).returncode:
        raise LabError(f"hivemask {command[0]} failed")


def beeline() -> None:
    with _server() as server:
        print(f"\nEvery function is registered. Try this, and !quit when done:\n{_MASKED}\n")
        # Ctrl-C is Beeline's, which cancels a query with it.
        signal.signal(signal.SIGINT, lambda *_: None)
        subprocess.run(_beeline(server))


@contextlib.contextmanager
def _server() -> Iterator[HiveServer]:
    print("Starting HiveServer2 4.0 on loopback, with a throwaway key.")
    print("The first time, Maven downloads Hive and Hadoop.", flush=True)
    scratch = tempfile.TemporaryDirectory(prefix="hivemask-demo-")
    with scratch, HiveServer("4.0", Path(scratch.name), key=secrets.token_hex(32)) as server:
        statements = [f"CREATE DATABASE {name};" for name in ("masked", "shop", "shop_masked")]
        for table, (names, rows) in _TABLES.items():
            file = server.folder / f"{table}.txt"
            file.write_text(rows, encoding="utf-8")
            typed = (name.partition(":") for name in names.split())
            columns = ", ".join(f"{name} {of or 'STRING'}" for name, _, of in typed)
            statements += [
                f"CREATE TABLE {table} ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';",
                f"LOAD DATA LOCAL INPATH {literal(str(file))} INTO TABLE {table};",
            ]
        run(_beeline(server, "-e", "\n".join(statements)))
        yield server


def _beeline(server: HiveServer, *arguments: str) -> list[str | Path]:
    start = server.folder / "start.sql"
    # ADD JAR cannot take a path with a space in it, as the checkout's may have.
    jar = server.folder / JAR.name
    if not jar.exists():
        jar.symlink_to(JAR)
    start.write_text(f"SET hive.resultset.use.unique.column.names=false;\nADD JAR {jar};\n")
    return server.beeline("--silent=true", "-i", start, "-i", REGISTER_SQL, *arguments)
