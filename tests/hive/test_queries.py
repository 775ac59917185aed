"""Batches in the shapes that real queries give them, against answers worked out here."""

import hashlib
import random
from collections import Counter

import pytest

from tests.lab.modes import as_planned, by_batch, by_row

ROWS = 7000


def make_people():
    """Hive's batches of 1,024 get in turn: no NULL, some, only NULLs, one value, and some again."""
    chance = random.Random(1)
    for id in range(ROWS):
        phone = f"13{chance.randrange(300):03}{chance.randrange(3):06}"
        stretch = id // 1024
        if stretch == 2 or (stretch not in (0, 3) and chance.random() < 0.3):
            phone = None
        elif stretch == 3:
            phone = "13428282152"
        yield id, phone, chance.choice(["11010519491231002X", "110105194912310021", None])


PEOPLE = list(make_people())
VALID = {"11010519491231002X": "true", "110105194912310021": "false", None: None}


def masked(phone):
    return phone and f"{phone[:3]}****{phone[7:]}"


def md5(text):
    return text and hashlib.md5(text.encode()).hexdigest()


def assert_rows(rows, expected):
    spelt = (tuple(None if value is None else str(value) for value in row) for row in expected)
    assert Counter(rows) == Counter(spelt)


@pytest.fixture(scope="module", autouse=True)
def tables(sql):
    sql.load("people_text", "id INT, phone STRING, card STRING", PEOPLE)
    for storage in ("orc", "parquet"):
        sql.execute(
            f"CREATE TABLE people_{storage} STORED AS {storage} AS SELECT * FROM people_text"
        )


@pytest.mark.parametrize("storage", ["text", "orc", "parquet"])
@pytest.mark.parametrize("kept", [1, 3], ids=["dense", "filtered"])
def test_nulls_repeats_and_nested_calls(sql, storage, kept):
    query = f"""
        SELECT id, replace_sensitive(phone), md5_sensitive(replace_sensitive(phone)),
               upper(md5_sensitive(concat(phone, 'x'))), idcard_valid(card), idcard_gender(phone),
               coalesce(idcard_gender(card), replace_sensitive(phone), 'none'), phone
        FROM people_{storage} {"WHERE id % 3 = 0" if kept == 3 else ""}"""
    expected = (
        (
            id,
            masked(phone),
            md5(masked(phone)),
            phone and md5(phone + "x").upper(),
            VALID[card],
            None,
            "女" if card else masked(phone) or "none",
            phone,
        )
        for id, phone, card in PEOPLE[::kept]
    )
    assert_rows(by_batch(sql, query), expected)


def test_calls_as_filters(sql):
    query = """
        SELECT id, md5_sensitive(phone) FROM people_orc
        WHERE idcard_valid(card)
          AND (replace_sensitive(phone) LIKE '%1' OR md5_sensitive(phone) IS NULL)"""
    expected = (
        (id, md5(phone))
        for id, phone, card in PEOPLE
        if VALID[card] == "true" and (phone is None or phone.endswith("1"))
    )
    assert_rows(by_batch(sql, query), expected)


def test_case(sql, hive):
    query = """
        SELECT id, CASE WHEN id % 3 = 0 THEN replace_sensitive(phone)
                        WHEN idcard_valid(card) THEN md5_sensitive(phone)
                        ELSE mask_keep(phone, 3, 0) END,
               IF(id % 2 = 0, md5_sensitive(card), phone)
        FROM people_orc"""

    def chosen(id, phone, card):
        if id % 3 == 0:
            return masked(phone)
        return md5(phone) if VALID[card] == "true" else phone and phone[:3] + "*" * 8

    expected = (
        (id, chosen(id, phone, card), phone if id % 2 else md5(card)) for id, phone, card in PEOPLE
    )
    # Hive 2.3 has no vectorized CASE.
    assert_rows((as_planned if hive.version == "2.3" else by_batch)(sql, query), expected)


def test_group_by(sql, hive):
    query = """
        SELECT replace_sensitive(phone), count(*), max(md5_sensitive(phone)),
               md5_sensitive(min(phone))
        FROM people_orc GROUP BY replace_sensitive(phone)"""
    groups = {}
    for _, phone, _ in PEOPLE:
        groups.setdefault(masked(phone), []).append(phone)
    expected = (
        (key, len(phones), key and max(map(md5, phones)), key and md5(min(phones)))
        for key, phones in groups.items()
    )
    assert_rows(by_batch(sql, query), expected)


@pytest.mark.parametrize("map_join", ["true", "false"])
def test_join(sql, hive, map_join):
    query = """
        SELECT a.id, b.id, replace_sensitive(a.phone), md5_sensitive(b.card)
        FROM people_orc a LEFT JOIN (SELECT * FROM people_orc WHERE id < 40) b
          ON pseudonym(a.phone) = pseudonym(concat('+86 ', b.phone), 'phone')"""
    expected = (
        (id, other, masked(phone), md5(card))
        for id, phone, _ in PEOPLE
        for other, _, card in [b for b in PEOPLE[:40] if b[1] == phone] or [(None, None, None)]
    )
    # MapReduce cannot vectorize a task that reads two tables.
    runner = as_planned if (hive.engine, map_join) == ("mr", "false") else by_batch
    with sql.settings({"hive.auto.convert.join": map_join}):
        assert_rows(runner(sql, query), expected)


def test_window_functions(sql, hive):
    # Few rows, because Hive evaluates a whole batch again for each row of a window.
    query = """
        SELECT id, row_number() OVER (PARTITION BY replace_sensitive(phone) ORDER BY id),
               count(md5_sensitive(card)) OVER (PARTITION BY replace_sensitive(phone) ORDER BY id),
               count(idcard_gender(phone)) OVER (PARTITION BY replace_sensitive(phone) ORDER BY id),
               md5_sensitive(phone)
        FROM people_orc WHERE id BETWEEN 900 AND 1299"""
    rows, cards, expected = Counter(), Counter(), []
    for id, phone, card in PEOPLE[900:1300]:
        group = masked(phone)
        rows[group] += 1
        cards[group] += card is not None
        expected.append((id, rows[group], cards[group], 0, md5(phone)))
    # Only Hive 4 vectorizes all of these windows.
    assert_rows((by_batch if hive.version == "4.0" else as_planned)(sql, query), expected)


def test_partition_columns(sql):
    sql.execute(
        "CREATE TABLE by_phone (id INT) PARTITIONED BY (phone STRING) STORED AS ORC",
        "FROM people_orc "
        "INSERT INTO by_phone PARTITION (phone='13428282152') SELECT id WHERE id < 1500 "
        "INSERT INTO by_phone PARTITION (phone='19912345678') SELECT id WHERE id = 1500",
    )
    expected = [(id, "134****2152") for id in range(1500)] + [(1500, "199****5678")]
    assert_rows(by_batch(sql, "SELECT id, replace_sensitive(phone) FROM by_phone"), expected)
    pruned = f"SELECT id FROM by_phone WHERE md5_sensitive(phone) = '{md5('19912345678')}'"
    assert_rows(by_batch(sql, pruned), [(1500,)])


def test_a_masked_table_and_a_masked_view(sql):
    select = "SELECT id, replace_sensitive(phone) phone, md5_sensitive(card) card FROM people_orc"
    sql.execute(
        f"CREATE TABLE published STORED AS ORC AS {select}", f"CREATE VIEW seen AS {select}"
    )
    expected = [(id, masked(phone), md5(card)) for id, phone, card in PEOPLE]
    assert_rows(sql.query("SELECT * FROM published"), expected)
    assert_rows(by_batch(sql, "SELECT * FROM seen"), expected)


@pytest.mark.parametrize("runner", [by_row, by_batch])
def test_a_value_of_16_mib_among_short_ones(sql, runner):
    size = 16 << 20
    values = ["13428282152", "a" * size, None, "19912345678"]
    sql.execute("DROP TABLE IF EXISTS large")
    sql.load("large", "id INT, v STRING", enumerate(values))
    query = "SELECT id, md5_sensitive(v), md5_sensitive(replace_sensitive(v)) FROM large"
    masks = ["134****2152", "a" * (size - 4) + "****", None, "199****5678"]
    assert_rows(runner(sql, query), zip(range(4), map(md5, values), map(md5, masks)))
