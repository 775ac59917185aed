"""hivemask report against a real HiveServer2."""

from __future__ import annotations

import getpass
import json
from html.parser import HTMLParser

import pytest

from tests import lab
from tests.report import risks
from tests.table_job.cluster import FAILED, FINGERPRINT, USAGE, said, sites

pytestmark = pytest.mark.hosts

ODD_NAME = "<i a='\"'>&amp"
ODD_COMMENT = "</td><script>alert(1)</script><img src=x> {{ 7*7 }} \x1b[2J\u202e注释"
SHOWN_COMMENT = ODD_COMMENT.replace("\x1b", r"\u{1b}").replace("\u202e", r"\u{202e}")
PHONES = [f"134282821{n:02}" for n in range(40)]


class Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.attributes: set[str] = set()
        self.texts: list[str] = []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def new_site(hive):
    with sites(hive) as make:
        yield make


@pytest.fixture(scope="module")
def site(new_site):
    """Publishes one table, with a kept phone, lost values, and an odd name and comment."""
    site = new_site()
    columns = (
        "cust_id bigint, mobile string, spare string, born string, password string, "
        "doc string, "
        f"`{ODD_NAME}` boolean COMMENT {lab.literal(ODD_COMMENT)}"
    )
    rows = [
        (n, phone, phone, "1983-07-15" if n > 2 else "无", "hunter2", '{"os":1}', n < 9)
        for n, phone in enumerate(PHONES)
    ]
    site.load("t", columns, rows)
    odd = ODD_NAME.replace("'", "''")
    rules = "cust_id=pseudonym_id,tel=@mobile|mask_phone,spare=keep,born=round_date(year)"
    site.copy("t", "t", f"{rules},doc=mask_json(*=drop,os=keep),'{odd}'=keep")
    return site


def test_the_risk_figures_are_those_of_a_plain_group_by(new_site):
    risks.check(new_site())


def test_the_json_and_the_page_tell_each_columns_history(site, tmp_path):
    file = tmp_path / "报告 1.html"
    done = site.relayed("report", site.pub, "--json", "--html", file, "--quasi", f"t:{ODD_NAME}")
    said(done)
    report = json.loads(done.stdout)
    (table,) = report["tables"]
    published, columns = table["published"], {it["name"]: it for it in table["columns"]}
    assert (published["source"], published["user"]) == (f"{site.raw}.t", getpass.getuser())
    assert (published["time"], published["rows"]) == (site.record("t")["time"], 40)
    assert published["left_out"] == ["mobile", "password"]
    assert published["lost"] == [{"path": "born", "lost": 3, "of": 40}]
    assert columns["tel"]["rules"] == [{"path": "tel", "source": "mobile", "rule": "mask_phone"}]
    assert (columns["cust_id"]["keys"], columns["tel"]["keys"]) == ([FINGERPRINT], [])
    assert columns["spare"]["findings"] == [
        {"path": "spare", "kind": "phone", "share": 1, "verdict": "exposed"}
    ]
    assert columns[ODD_NAME]["comment"] == ODD_COMMENT
    assert report["risks"][0]["smallest_group"] == 9

    source = file.read_text("utf-8")
    page = Page(source)
    assert {ODD_NAME, SHOWN_COMMENT, FINGERPRINT, "round_date(year)", "22.5%"} <= set(page.texts)
    assert {"Personal data in clear", "  os=keep"} <= set(page.texts)
    assert page.tags.count("rect") == len(report["risks"][0]["sizes"])
    assert not {"i", "script", "img", "link"} & set(page.tags)
    assert "src" not in page.attributes and "//" not in source and "url(" not in source
    assert not any(phone in source + done.stdout for phone in PHONES)


def test_a_table_that_cannot_be_read_is_named_and_the_rest_is_reported(site):
    site.sql.execute(
        f"CREATE TABLE {site.raw}.gone (a string)",
        f"CREATE VIEW {site.pub}.broken AS SELECT a FROM {site.raw}.gone",
        f"DROP TABLE {site.raw}.gone",
    )
    try:
        text = said(site.relayed("report", site.pub, "--lang", "zh"), FAILED)
    finally:
        site.sql.execute(f"DROP VIEW {site.pub}.broken")
    assert f"{site.pub}.broken" in text.partition("无法读取：")[2].splitlines()[0]
    assert "个人信息未脱敏：t.spare" in text and "未发现不合格" not in text
    assert ODD_NAME in text and "\x1b" not in text and "|   os=keep " in text


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--quasi=t:bron", 'the nearest is "born"'),
        ("--quasi=nothing:born", 'has no table "nothing"'),
        ("--html=/no/such/folder/report.html", "a folder that exists"),
    ],
)
def test_a_slip_is_refused_before_any_row_is_read(site, option, expected):
    statements = []
    assert expected in said(
        site.relayed("report", site.pub, option, before=statements.append), USAGE
    )
    assert not [sql for sql in statements if sql.startswith("SELECT")]
