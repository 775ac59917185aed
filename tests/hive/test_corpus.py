"""The corpus gives the same answers in each way that Hive can evaluate it."""

import re

from tests import lab
from tests.lab.modes import by_batch, by_fetch, by_row
from tests.lab.replay import Replay, is_utf8


def test_by_row_and_orc_by_batch(sql):
    replay = Replay(sql)
    fetched = replay.scalars(by_fetch)
    assert replay.scalars(by_row) == fetched
    sql.execute("CREATE TABLE corpus_orc STORED AS ORC AS SELECT * FROM corpus")
    assert replay.scalars(by_batch, "corpus_orc") == fetched


def test_text_by_batch(sql, hive):
    # Hive 2.3's vectorized text reader damages values that the file holds with escapes.
    replay = Replay(sql, lambda v: hive.version != "2.3" or not re.search(rb"[\\\0-\r]", v))
    assert set(by_batch(sql, "SELECT * FROM corpus")) == set(by_fetch(sql, "SELECT * FROM corpus"))
    replay.scalars(by_batch)


def test_parquet_by_batch(sql):
    # Hive's Parquet writer replaces bytes that are not UTF-8.
    replay = Replay(sql, carries=is_utf8)
    sql.execute("CREATE TABLE corpus_parquet STORED AS PARQUET AS SELECT * FROM corpus")
    replay.scalars(by_batch, "corpus_parquet")


def test_table_functions(sql):
    Replay(sql).tables()


def test_every_function_has_a_case():
    assert {case.call for case in lab.cases()} | {"hivemask_version"} == set(lab.registry())


def test_every_function_describes_itself(sql):
    for name, function in lab.registry().items():
        description = "\n".join(sql.column(f"DESCRIBE FUNCTION EXTENDED {name}"))
        assert function["signature"] in description


def test_hives_own_functions_are_not_shadowed(sql):
    assert sql.query("SELECT mask_last_n('13428282152', 4), md5('1983/7/15')") == [
        ("1342828nnnn", "b49a9e0026643b0a46858cd33759daf3")
    ]
