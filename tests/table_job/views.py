"""What the tests of views and samples share."""

import hmac

from tests import lab


def is_chosen(person: object, percent: float) -> bool:
    """A second implementation of `in_sample`, from docs/keys.md."""
    extracted = hmac.digest(bytes(32), bytes.fromhex(lab.TEST_KEY), "sha256")
    subkey = hmac.digest(extracted, b"sample\x01", "sha256")
    drawn = int.from_bytes(hmac.digest(subkey, str(person).encode(), "sha256")[:8], "big")
    return person is not None and drawn % 1_000_000 < percent * 10_000


def install(sql: lab.Connection, database: str, *names: str) -> None:
    """Makes only these functions permanent, which is quicker than `hivemask install`."""
    sql.execute(f"CREATE DATABASE {database}")
    for name in names:
        udf, jar = f"io.hivemask.udf.{name.title().replace('_', '')}", lab.JAR.as_uri()
        sql.execute(f"CREATE FUNCTION {database}.{name} AS '{udf}' USING JAR '{jar}'")
