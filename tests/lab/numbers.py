"""A table of numbers and dates in every type, and what the functions that keep a type give."""

from __future__ import annotations

from decimal import Decimal

from .corpus import cases
from .sql import Row

# Each column, its value in two rows, a call on it, that call's type and its results.
_CALLS = [
    ("tiny TINYINT", ["127", "-25"], "round_number(tiny, 10)", "tinyint", ["120", "-20"]),
    ("small SMALLINT", ["3", "4"], "round_number(small, 2.5)", "smallint", ["0", "5"]),
    ("pay BIGINT", ["195925", "2500"], "round_number(pay, 1000)", "bigint", ["196000", "2000"]),
    ("lat DOUBLE", ["31.230416", "2.675"], "round_number(lat, 0.01)", "double", ["31.23", "2.68"]),
    ("fee DECIMAL(5,2)", ["999.94", "-0.35"], "round_number(fee, 0.1)", "", ["999.9", "-0.4"]),
    (
        "total DECIMAL(25,5)",
        ["12345678901234567890.125", "-1.135"],
        "round_number(total, 1e-2)",
        "",
        ["12345678901234567890.12", "-1.14"],
    ),
    ("byte_id TINYINT", ["123", "-123"], "pseudonym_id(byte_id)", "int", None),
    ("int_id INT", ["2147483647", "-2147483648"], "pseudonym_id(int_id, 'default')", "int", None),
    ("long_id BIGINT", ["-9223372036854775808", "0"], "pseudonym_id(long_id)", "bigint", None),
    ("float_id DOUBLE", ["123", "13428282152"], "pseudonym_id(float_id)", "double", None),
    ("short_id DECIMAL(6,3)", ["123", "-123"], "pseudonym_id(short_id)", "decimal(13,3)", None),
    (
        "wide_id DECIMAL(18,0)",
        ["530502197207131215", "123"],
        "pseudonym_id(wide_id)",
        "decimal(19,0)",
        None,
    ),
    # The pseudonyms of 123, -123 and 13428282152, under the key `old` and under its successor.
    (
        "old_int INT",
        ["1311047103", "-290078430"],
        "retoken(old_int, 'pseudonym_id', 'old')",
        "",
        ["1179571426", "-1274320565"],
    ),
    (
        "old_decimal DECIMAL(15,0)",
        ["1311047103", "233790795027175"],
        "retoken(old_decimal, 'pseudonym_id', 'old')",
        "",
        ["1179571426", "223737989185281"],
    ),
]
COLUMNS = ", ".join(column for column, *_ in _CALLS)
# Each column's name and type, and the call on it.
CALLS = [(*column.lower().split(), call) for column, _, call, *_ in _CALLS]
ROWS: list[Row] = [*zip(*(values for _, values, *_ in _CALLS)), (None,) * len(_CALLS)]
TYPES = [result or column.split()[1].lower() for column, _, _, result, _ in _CALLS]
SELECT = "SELECT " + ", ".join(f"{call} AS c{n}" for n, (_, _, call, *_) in enumerate(_CALLS))


def as_numbers(rows: list[Row]) -> set[tuple[Decimal | None, ...]]:
    """Hosts spell them in their own ways."""
    return {tuple(None if text is None else Decimal(text) for text in row) for row in rows}


def expected() -> set[tuple[Decimal | None, ...]]:
    """An id of any type gives what the corpus has for its text."""
    ids = {case.value: case.result for case in cases() if case.call == "pseudonym_id"}
    columns = [
        results or [str(ids[value.encode()]) for value in values]
        for _, values, *_, results in _CALLS
    ]
    return as_numbers([*zip(*columns), ROWS[-1]])
