"""The made-up warehouse under one policy: whole and as a sample, as tables and as views."""

from collections import Counter
from pathlib import Path

import pytest

from tests import lab
from tests.lab.warehouse import JOINS, bank
from tests.table_job.cluster import said, sites
from tests.table_job.views import install, is_chosen

BANK = bank(people=400)
RULES = Path(__file__).with_name("bank.toml").read_text()
SAMPLE = 'sample = { by = "cust_id", percent = 5 }'
VIEWS = 'as = "views"\ntrust_readers = true'


@pytest.fixture(scope="module")
def site(hive):
    with sites(hive) as make:
        site = make()
        BANK.load(site.sql, site.raw, hive.folder)
        used = RULES + "hivemask_version key_fingerprint in_sample require_key"
        called = {name: it["needs"] for name, it in lab.registry().items() if name in used}
        keyed = [name for name, needs in called.items() if needs == "keyed"]
        database = site.env["HIVEMASK_FUNCTION_DB"]
        install(site.sql, database, *called.keys() - keyed)
        install(site.sql, f"{database}_keyed", "mask_nested", *keyed)
        yield site


def publish(site, folder, name, *settings):
    target, file = f"{site.pub}_{name}", folder / f"{name}.toml"
    file.write_text("\n".join([f'source = "{site.raw}"', f'target = "{target}"', *settings, RULES]))
    said(site.relayed("publish", file))
    return target


def source_rows(is_sample):
    rows = {name: table.rows for name, table in BANK.tables.items()}
    if is_sample:
        for side in {side for join in JOINS if "cust_id" in join[0] for side in join}:
            table, column = side.split(".")
            rows[table] = [row for row in rows[table] if is_chosen(row[column], 5)]
        orders = {row["order_id"] for row in rows["orders"]}
        rows["order_items"] = [row for row in rows["order_items"] if row["order_id"] in orders]
    return rows


def joined_at_source(rows, joins=JOINS):
    def values(side):
        table, column = side.split(".")
        return Counter(str(row[column]) for row in rows[table] if row[column] is not None)

    sides = ((values(one), values(other)) for one, other in joins)
    return [sum(count * other[value] for value, count in one.items()) for one, other in sides]


def joined(site, database, joins=JOINS):
    def count(one, other):
        (left, a), (right, b) = one.split("."), other.split(".")
        tables = f"{database}.{left} l JOIN {database}.{right} r"
        return int(site.sql.value(f"SELECT count(*) FROM {tables} ON l.`{a}` = r.`{b}`"))

    return [count(*join) for join in joins]


def types(site, table):
    rows = site.sql.query(f"DESCRIBE {table}")
    return {name: kind for name, kind, _ in rows if kind and not name.startswith("#")}


@pytest.mark.parametrize("is_sample", [True, False])
def test_joins_types_and_views(site, tmp_path, is_sample):
    settings = [SAMPLE] if is_sample else []
    tables = publish(site, tmp_path, f"tables{is_sample:d}", *settings)
    views = publish(site, tmp_path, f"views{is_sample:d}", VIEWS, *settings)

    rows = source_rows(is_sample)
    expected = joined_at_source(rows)
    assert joined(site, tables) == expected and min(expected) > 0
    assert 10 < len(rows["customers"]) < 30 or not is_sample

    for name, table in BANK.tables.items():
        stored, viewed = (site.sql.query(f"SELECT * FROM {it}.{name}") for it in (tables, views))
        assert Counter(stored) == Counter(viewed) and len(stored) == len(rows[name]), name
        published = types(site, f"{tables}.{name}")
        assert published == types(site, f"{views}.{name}"), name
        for column in table.columns:
            if column.name in published and column.name != "receiver_phone":
                assert published[column.name].split("<")[0] == column.type.split("<")[0], column

    dates = f"SELECT count(*), count(year(birthday)), count(salary) FROM {tables}.customers"
    assert site.sql.query(dates) == [(str(len(rows["customers"])),) * 3]


def test_the_draft_is_published_as_it_stands(site, tmp_path):
    file = tmp_path / "draft.toml"
    file.write_text(site.relayed("scan", site.raw, "--policy").stdout)
    target = f"{site.raw}_masked"
    said(site.relayed("publish", file))
    # Nothing says that this column is a person's key.
    assert "# c1 = " in file.read_text()
    joins = [join for join in JOINS if "legacy.c1" not in join]
    assert joined(site, target, joins) == joined_at_source(source_rows(False), joins)
