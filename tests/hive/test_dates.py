"""`shift_date` and `round_date`: a result of the first column's type."""

from datetime import date, timedelta

import pytest

from tests.lab import dates
from tests.lab.modes import as_planned, by_batch, by_fetch, by_row


@pytest.fixture(scope="module", autouse=True)
def table(sql):
    sql.load("dated_text", dates.COLUMNS, dates.rows())
    sql.execute(
        "CREATE TABLE dated STORED AS ORC AS "
        "SELECT *, CAST(id AS DECIMAL(12,3)) AS account FROM dated_text"
    )


@pytest.fixture
def vectorized(hive):
    # Hive 2.3 gives a batch function only text.
    return as_planned if hive.version == "2.3" else by_batch


def test_every_type_of_date_in_every_way(sql, vectorized):
    for runner in (by_fetch, by_row, vectorized):
        assert set(runner(sql, dates.query("dated", "id"))) == set(dates.rows(30))
    assert set(vectorized(sql, dates.query("dated", "id", 365))) == set(dates.rows(365))


def test_every_type_of_date_is_rounded(sql, vectorized):
    for runner in (by_fetch, vectorized):
        rows = runner(sql, dates.rounding_query("dated"))
        # Before 3.1, Hive writes a whole second with ".0".
        plain = {tuple(text and text.removesuffix(".0") for text in row) for row in rows}
        assert plain == set(dates.rounded_to_months())


@pytest.mark.parametrize("person", ["account", "CAST(id AS DOUBLE)", "CAST(account AS STRING)"])
def test_a_person_is_the_same_in_any_type(sql, vectorized, person):
    assert set(vectorized(sql, dates.query("dated", person))) == set(dates.rows(30))


def test_what_hive_cannot_vectorize_goes_by_row(sql):
    with_key = dates.query("dated", "id", 30).replace(", 30)", ", 30, 'default')")
    assert set(as_planned(sql, with_key)) == set(dates.rows(30))
    query = "SELECT DISTINCT datediff(shift_date(day, 'a'), day) FROM dated WHERE year(day) = 2024"
    assert as_planned(sql, query) == [(str(dates.amount("a")),)]


def test_the_result_has_the_type_of_the_date(sql):
    sql.execute(f"CREATE VIEW shifted (id, a, b, c, d, e) AS {dates.query('dated', 'id')}")
    types = [row[1].strip() for row in sql.query("DESCRIBE shifted")]
    assert types == ["int", "date", "timestamp", "int", "bigint", "string"]


def test_constants_and_null(sql):
    query = "SELECT shift_date(DATE '1983-07-15', 1001), shift_date(NULL, 1), shift_date(day, NULL)"
    moved = str(date(1983, 7, 15) + timedelta(dates.amount("1001")))
    assert set(as_planned(sql, f"{query} FROM dated")) == {(moved, None, None)}


@pytest.mark.parametrize("arguments", ["day", "account, id", "day, id, 0", "day, id, id"])
def test_refused_when_the_query_compiles(sql, arguments):
    message = sql.error(f"EXPLAIN SELECT shift_date({arguments}) FROM dated")
    assert "Usage: shift_date(d, person [, days [, key]])" in message
