"""Spark beside `filter` and the Python package, under one key."""

import json

import pyarrow as pa
import pyarrow.parquet as pq

from tests.lab import nested, parquet


def test_filter_reads_sparks_parquet_and_spark_the_result(extended, spark_home, tmp_path):
    options = ["--home", spark_home, "--time-zone=Asia/Shanghai"]
    own, read = parquet.both_ways(extended, "USING parquet", tmp_path, *options)
    assert read == own


def test_the_select_list_that_python_builds(hivemask, extended, spark_home, tmp_path):
    table = pa.Table.from_pylist(nested.ROWS, nested.SCHEMA)
    items = [it["spark_sql"] for it in hivemask._library.project(nested.RULES, table.schema)]
    pq.write_table(table, tmp_path / "source.parquet")
    pq.write_table(
        hivemask.apply(table, nested.RULES, home=spark_home), tmp_path / "masked.parquet"
    )

    def rows(query):
        return [
            json.loads(it) for it in extended.column(f"SELECT to_json(struct(*)) FROM ({query})")
        ]

    masked = rows(f"SELECT {', '.join(items)} FROM parquet.`{tmp_path}/source.parquet`")
    assert masked == rows(f"SELECT * FROM parquet.`{tmp_path}/masked.parquet`")
    assert masked[0]["ids"]["1179571426"] == ["a**", None]
