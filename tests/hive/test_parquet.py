"""`filter` reads the Parquet that Hive wrote, and Hive reads its result."""

from tests import lab
from tests.lab import parquet


def test_filter_gives_what_the_functions_give(sql, tmp_path):
    lab.write_key(tmp_path / "home")
    own, read = parquet.both_ways(sql, "STORED AS PARQUET", tmp_path, "--home", tmp_path / "home")
    assert read == own
