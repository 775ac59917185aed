"""One table that a host stores as Parquet, and what rules must make of it through every door."""

from __future__ import annotations

from pathlib import Path

from .paths import PROGRAM
from .process import run
from .sql import Row, Session

_ROW = """
    id, concat('1342828215', id) AS tel, CAST(id * 1.25 AS DECIMAL(9,2)) AS pay, id / 3 AS lat,
    CAST(id AS DECIMAL(6,0)) AS account, date_add(DATE '1983-07-15', id) AS born,
    CAST(concat('2024-03-0', id, ' 05:30:00.25') AS TIMESTAMP) AS seen,
    named_struct('tel', concat('1991234567', id), 'zip', id) AS contact,
    array(concat('a', id), 'bc') AS tags, map('k', id) AS counts
"""
RULES = """
    id=pseudonym_id, tel=pseudonym(phone), pay=keep, lat=round_number(0.01), account=pseudonym_id,
    born=shift_date(@id), seen=keep, day=@seen|round_date(day), contact.tel=mask_phone,
    tags[*]=mask_name, counts=keep
"""
_IN_SQL = """
    pseudonym_id(id), pseudonym(tel, 'phone'), pay, round_number(lat, 0.01),
    CAST(pseudonym_id(account) AS BIGINT), shift_date(born, id), seen, round_date(seen, 'day'),
    mask_phone(contact.tel), mask_name(tags[0]), counts['k']
"""
_READ = (
    "id, tel, pay, lat, CAST(account AS BIGINT), born, seen, day, contact.tel, tags[0], counts['k']"
)
_MASKED = """
    id INT, tel STRING, pay DECIMAL(9,2), lat DOUBLE, account DECIMAL(10,0), born DATE,
    seen TIMESTAMP, day TIMESTAMP, contact STRUCT<tel:STRING>, tags ARRAY<STRING>,
    counts MAP<STRING,INT>
"""


def both_ways(
    sql: Session, stored: str, folder: Path, *options: str | Path
) -> tuple[set[Row], set[Row]]:
    """What the host's functions give, and what it reads of the result of `filter` with options."""
    source, masked = folder / "source", folder / "masked"
    sql.load("parquet_ids", "id INT", [(1,), (2,), (7,), (None,)])
    rows = f"SELECT {_ROW} FROM parquet_ids"
    sql.execute(f"CREATE TABLE parquet_source {stored} LOCATION '{source}' AS {rows}")
    masked.mkdir()
    for file in (it for it in source.iterdir() if it.name[0] not in "._"):
        output = ["--rules", RULES, f"-o{masked / file.name}"]
        run([PROGRAM, "filter", file, "--format=parquet", *options, *output])
    sql.execute(f"CREATE TABLE parquet_masked ({_MASKED}) {stored} LOCATION '{masked}'")
    queries = [f"SELECT {_IN_SQL} FROM parquet_source", f"SELECT {_READ} FROM parquet_masked"]
    own, read = (set(sql.query(query)) for query in queries)
    assert len(own) == 4
    return own, read
