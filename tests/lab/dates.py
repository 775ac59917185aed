"""A second implementation of `shift_date`, from docs/keys.md, and a table to try a host on."""

from __future__ import annotations

import hmac
from datetime import datetime, timedelta

from .corpus import subkey
from .sql import Row

COLUMNS = "id INT, day DATE, moment TIMESTAMP, number INT, wide BIGINT, written STRING"
_NAMES = [column.split()[0] for column in COLUMNS.split(", ")[1:]]
_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S.25", "%Y%m%d", "%Y%m%d%H%M%S", "%Y.%m.%d %H:%M")
# Two stand-ins for no date, and days around a leap day and changes to summer time.
_STAND_INS = [datetime(1970, 1, 1, 8), datetime(9999, 12, 31, 23, 59, 59)]
_MOMENTS = [
    *_STAND_INS,
    datetime(1949, 12, 31, 23, 30),
    datetime(1988, 4, 20, 0, 30),
    datetime(2024, 2, 29, 12),
    datetime(2024, 3, 11, 23, 59, 59),
]


def amount(person: str, days: int = 30) -> int:
    digest = hmac.digest(subkey("shift-date"), person.encode(), "sha256")
    drawn = int.from_bytes(digest[:8], "big") % (2 * days)
    return drawn - days + (drawn >= days)


def rows(days: int | None = None) -> list[Row]:
    """The table's rows, each a person of their own, shifted by up to `days` if that is given."""
    table: list[Row] = [("0", *[None] * len(_FORMATS))]
    for person, moment in enumerate(_MOMENTS * 5, 9_999_990):
        if days and moment not in _STAND_INS:
            moment += timedelta(amount(str(person), days))
        table.append((str(person), *(moment.strftime(spelling) for spelling in _FORMATS)))
    return table


def rounded_to_months() -> list[Row]:
    starts = [moment.replace(day=1, hour=0, minute=0, second=0) for moment in _MOMENTS]
    spellings = [spelling.removesuffix(".25") for spelling in _FORMATS]
    return [(None,) * len(spellings), *(tuple(map(it.strftime, spellings)) for it in starts)]


def rounding_query(table: str) -> str:
    calls = (f"round_date({name}, 'month')" for name in _NAMES)
    return f"SELECT {', '.join(calls)} FROM {table}"


def query(table: str, person: str, *options: int) -> str:
    calls = (f"shift_date({', '.join([name, person, *map(str, options)])})" for name in _NAMES)
    return f"SELECT id, {', '.join(calls)} FROM {table}"
