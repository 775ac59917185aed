"""A permanent function as the expression of a column-masking policy."""

from pathlib import Path

from tests import lab
from tests.lab.modes import by_batch, by_fetch


def test_a_reader_sees_only_masked_values(tmp_path):
    source = Path(__file__).with_name("MaskingPolicy.java")
    policy = lab.compile_java([source], lab.STACKS["4.0"].classpath())
    settings = {
        "hive.security.authorization.enabled": True,
        "hive.security.authorization.manager": source.stem,
    }
    with lab.HiveServer("4.0", tmp_path, settings=settings, classpath=[policy]) as server:
        with server.connect("admin") as admin:
            admin.execute(
                "CREATE DATABASE hivemask",
                "CREATE FUNCTION hivemask.mask_phone AS 'io.hivemask.udf.MaskPhone' "
                f"USING JAR '{lab.JAR.as_uri()}'",
            )
            admin.load("texts", "phone STRING", [["13428282152"]])
            admin.load("numbers", "phone BIGINT", [["13428282152"]])
        with server.connect("reader") as reader:
            query = "SELECT phone FROM texts"
            assert by_fetch(reader, query) == by_batch(reader, query) == [("134****2152",)]
            assert reader.query(f"{query} WHERE phone = '13428282152'") == []
            # Hive casts the expression back to the column's type.
            assert reader.query("SELECT phone FROM numbers") == [(None,)]
