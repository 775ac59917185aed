"""filter as the script of Hive's TRANSFORM, called as docs/filter.md shows."""

from collections import Counter

from tests import lab


def test_every_row_comes_back_masked(sql):
    rows = [("张三丰", "13428282152"), (None, "62345678"), ("", "")]
    sql.load("to_transform", "name string, phone string", rows)
    script = "hivemask filter --fields 2 --keep-blank-lines --rules 0=mask_name,1=mask_phone"
    sql.execute(f"ADD FILE {lab.PROGRAM}")
    try:
        masked = sql.query(
            f"SELECT TRANSFORM (name, phone) USING '{script}' AS (name, phone) FROM to_transform"
        )
    finally:
        sql.execute(f"DELETE FILE {lab.PROGRAM}")
    assert Counter(masked) == Counter([("张**", "134****2152"), (None, "****5678"), ("", "")])
