"""`pseudonym_id` and `round_number` keep their column's type."""

import pytest

from tests.lab import numbers
from tests.lab.modes import as_planned, by_batch, by_fetch, by_row


@pytest.fixture(scope="module", autouse=True)
def table(sql):
    sql.load("numbers", numbers.COLUMNS, numbers.ROWS)


def test_every_type_of_number_in_every_way(hive, sql):
    # Hive 2.3 gives a batch function only text.
    for runner in (by_fetch, by_row, as_planned if hive.version == "2.3" else by_batch):
        rows = runner(sql, f"{numbers.SELECT} FROM numbers")
        assert numbers.as_numbers(rows) == numbers.expected(), runner


def test_hive_does_not_rescale_a_constant_beside_a_short_decimal(hive, sql):
    calls = (
        "round_number(fee, 0.1) + 1, if(pay > 2500, round_number(fee, 10), fee), "
        "pseudonym_id(short_id) > 0.5, mask_keep(fee, 1.0, 2.0), "
        "round_number(CAST(pay / 7 AS DECIMAL(9,2)), 0.5)"
        ", shift_date(pay * 0 + 19830715, short_id, 9.0)"
    )
    query = f"SELECT {calls} FROM numbers"
    # Before 4.0, Hive's own comparison and IF of DECIMALs go through its adaptor.
    runner = by_batch if hive.version == "4.0" else as_planned
    assert set(runner(sql, query)) == set(by_fetch(sql, query))


def test_a_type_widens_only_as_far_as_it_must(sql):
    sql.execute(f"CREATE VIEW rounded AS {numbers.SELECT} FROM numbers")
    assert [row[1].strip() for row in sql.query("DESCRIBE rounded")] == numbers.TYPES


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("round_number(pay, 0)", "step must be a number above 0"),
        ("round_number(pay, tiny)", "step must be a constant"),
        ("pseudonym_id(pay > 0)", "must be a number or text, not BOOLEAN"),
        ("round_date(pay, 'week')", "unit must be year"),
    ],
)
def test_refused_when_the_query_compiles(sql, call, cause):
    assert cause in sql.error(f"EXPLAIN SELECT {call} FROM numbers")
