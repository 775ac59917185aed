"""Chains, new columns, second columns, and rules inside structs, arrays and maps."""

from __future__ import annotations

import json

import pytest

from tests.table_job.cluster import FAILED, USAGE, Site

pytestmark = pytest.mark.hosts

CARD = "530502197207131215"
PHONE, MASKED_PHONE = "13428282152", "134****2152"

NESTED_COLUMNS = (
    "id int, card string, "
    "contact struct<phone:string,`名 字`:string,`select`:varchar(5),secret:string,"
    "home:struct<rate:float,born:date>>, "
    "phones array<bigint>, "
    "accounts map<string,array<string>>, "
    "kids array<struct<no:int,born:date,seen:map<int,timestamp>>>"
)
NESTED_RULES = """
    id = keep
    contact.名 字 = mask_name
    contact.phone = mask_phone
    contact.select = keep
    contact.home.born = shift_date(@id)
    contact.home.rate = keep
    contact.male = @card|idcard_valid
    phones[*] = mask_phone
    accounts[key] = pseudonym
    accounts[*][*] = idcard_to18|mask_keep(1,1)
    kids[*].born = shift_date(@kids[*].no,30)
    kids[*].seen[key] = keep
    kids[*].seen[*] = shift_date(@kids[*].seen[key])
"""
NULL = r"\N"


def text_table(site: Site, name: str, columns: str, rows: list[list[str]]) -> None:
    """In each field, `;`, `=`, `/` and `+` stand for Hive's separators of the next four levels."""
    folder = site.server.folder / "raw" / site.raw / name
    folder.mkdir(parents=True)
    levels = str.maketrans(";=/+", "\x02\x03\x04\x05")
    lines = ("\x01".join(row).translate(levels) + "\n" for row in rows)
    (folder / "rows").write_text("".join(lines), "utf-8")
    site.sql.execute(f"CREATE EXTERNAL TABLE {site.raw}.{name} ({columns}) LOCATION '{folder}'")


def convert(site: Site, stored: str) -> None:
    """Makes `t` from `text`. By batch, Hive 3.1 misreads nested columns of text."""
    with site.sql.settings({"hive.vectorized.execution.enabled": "false"}):
        site.sql.execute(
            f"CREATE TABLE {site.raw}.t STORED AS {stored} AS SELECT * FROM {site.raw}.text"
        )


def types(site: Site, table: str) -> dict[str, str]:
    rows = site.sql.query(f"DESCRIBE {site.pub}.{table}")
    return {name.strip(): kind.strip() for name, kind, _ in rows}


def flat_results(site: Site, *calls: str) -> list[str]:
    """What the functions give outside any nested column."""
    site.sql.register()
    return list(site.sql.query(f"SELECT {', '.join(calls)}")[0])


def test_rules_reach_into_nested_columns(site: Site) -> None:
    full = [
        f"{PHONE};张三丰;it's;hunter2;1.5=1983-07-15",
        f"{PHONE};{NULL};19912345678",
        f"{PHONE}={CARD}/{NULL};b={NULL}",
        f"8=2010-01-02=5+2020-01-02 03:04:05.6;{NULL};9=2010-01-02={NULL}",
    ]
    hollow = [";".join([NULL] * 5), "", "", ""]
    rows = [["1", CARD, *full], ["2", CARD, *[NULL] * 4], ["3", NULL, *hollow]]
    text_table(site, "text", NESTED_COLUMNS, rows)
    convert(site, "ORC")
    born, first, second, seen, phone, b = flat_results(
        site,
        "shift_date(DATE '1983-07-15', 1)",
        "shift_date(DATE '2010-01-02', 8)",
        "shift_date(DATE '2010-01-02', 9)",
        "shift_date(TIMESTAMP '2020-01-02 03:04:05.6', 5)",
        f"pseudonym('{PHONE}')",
        "pseudonym('b')",
    )
    assert len({first, second, "2010-01-02"}) == 3

    assert "NULL" not in site.copy("t", "t", NESTED_RULES)
    one, two, three = site.rows("t")
    contact, phones, accounts, kids = one[1:]
    assert json.loads(contact) == {
        "名 字": "张**",
        "phone": MASKED_PHONE,
        "select": "it's",
        "home": {"born": born, "rate": 1.5},
        "male": True,
    }
    assert json.loads(phones) == [MASKED_PHONE, None, "199****5678"]
    assert json.loads(accounts) == {phone: [f"5{'*' * 16}5", None], b: None}
    assert json.loads(kids.replace("{5:", '{"5":')) == [
        {"born": first, "seen": {"5": seen}},
        None,
        {"born": second, "seen": None},
    ]
    assert two == ("2", None, None, None, None)
    assert set(json.loads(three[1]).values()) == {None}
    assert three[2:] == ("[]", "{}", "[]")

    assert types(site, "t") == {
        "id": "int",
        "contact": "struct<名 字:string,phone:string,select:varchar(5),"
        "home:struct<born:date,rate:float>,male:boolean>",
        "phones": "array<string>",
        "accounts": "map<string,array<string>>",
        "kids": "array<struct<born:date,seen:map<int,timestamp>>>",
    }
    assert site.record("t")["keys"].count("=") == 3


def test_many_rows_and_a_field_added_later(site: Site, stored: str = "PARQUET") -> None:
    rows = [
        [str(n), f"138{n:08};x{n}", ";".join([f"139{n:08}"] * (n % 4 + 1))] for n in range(2500)
    ]
    text_table(site, "text", "id int, c struct<tel:string,tag:string>, l array<string>", rows)
    convert(site, stored)
    # Hive 2.3 does not let a struct gain a field.
    if stored == "PARQUET" and site.server.version != "2.3":
        added = "struct<tel:string,tag:string,added:string>"
        site.sql.execute(f"ALTER TABLE {site.raw}.t CHANGE c c {added}")
    site.copy("t", "t", "id=keep,c.tel=mask_phone,c.tag=keep,l[*]=mask_phone")
    copied = {int(n): (json.loads(c), json.loads(phones)) for n, c, phones in site.rows("t")}
    assert copied == {
        n: ({"tel": f"138****{n:04}", "tag": f"x{n}"}, [f"139****{n:04}"] * (n % 4 + 1))
        for n in range(2500)
    }


def test_a_nested_column_of_text_is_kept_as_it_is(site: Site) -> None:
    text_table(site, "t", "m map<string,array<string>>", [[f"k=a/{NULL}/b"]])
    site.copy("t", "t", "m=keep")
    assert json.loads(site.rows("t")[0][0]) == {"k": ["a", None, "b"]}


def test_no_entry_of_a_map_is_lost_in_silence(site: Site) -> None:
    text_table(site, "t", "m map<string,int>", [[f"{PHONE}=1;13400002152=2;x=3"]])
    site.copy("t", "t", "m[key]=md5_sensitive,m[*]=keep")
    before = site.rows("t")
    assert sorted(json.loads(before[0][0]).values()) == [1, 2, 3]
    for function in ("mask_phone", "pseudonym_digits"):
        rules = f"m[key]={function},m[*]=keep"
        said = site.copy("t", "t", rules, "--rekey", "--allow-lost-values", code=FAILED)
        assert PHONE not in said
        # MapReduce tells a client nothing of why a task failed.
        if site.server.version != "4.0":
            said = (site.server.folder / "server.log").read_text(errors="replace")
        assert "an entry would be lost" in said
    assert site.rows("t") == before


def test_chains_new_columns_and_second_columns(site: Site) -> None:
    columns = "cust_id bigint, born date, card string, x decimal(9,2), `a|@b` string, remark string"
    site.load("t", columns, [(7, "1983-07-15", "130503670401001", "177793.8", "kept", "secret")])
    rules = (
        "cust_id=pseudonym,born=shift_date(@cust_id,30),card=idcard_to18|idcards_sensitive,"
        "Sex=@card|idcard_gender,x=decimal_text(padded)|pseudonym,a|@b=keep('public'),remark=drop"
    )
    site.copy("t", "t", rules)
    expected = flat_results(
        site,
        "pseudonym('7')",
        "shift_date('1983-07-15', '7', 30)",
        "idcards_sensitive('130503196704010016')",
        "idcard_gender('130503670401001')",
        "pseudonym('177793.80')",
        "'kept'",
    )
    assert site.rows("t") == [tuple(expected)] and None not in expected
    assert list(types(site, "t").items())[1:4] == [
        ("born", "date"),
        ("card", "string"),
        ("sex", "string"),
    ]
    assert site.record("t")["rules"] == rules.replace("'", "")
    site.run("scan", f"{site.pub}.t", "--check")


def test_a_rule_that_does_not_suit_its_column_is_refused(site: Site) -> None:
    site.load("t", "x decimal(9,2), l array<string>, m map<string,string>", [])
    for rules, advice in [
        ("x=pseudonym", "decimal_text(padded)|pseudonym"),
        ("l=mask_phone", "l[*]"),
        ("m[*]=mask_phone", "m[key]=keep"),
    ]:
        assert advice in site.copy("t", "t", rules, code=USAGE)
    assert site.tables() == []
