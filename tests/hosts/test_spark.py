"""What Spark SQL does with its extension and without, with its executor in another JVM."""

from hashlib import md5

import pytest

from tests import lab
from tests.lab import dates, numbers
from tests.lab.modes import by_batch
from tests.lab.replay import Replay, is_utf8

ID, TOKEN = "530502197207131215", "530502197207ivj5ok"


@pytest.fixture(params=["plain", "extended"])
def spark(request, sparks):
    session = request.getfixturevalue(request.param)
    session.execute(f"CREATE TABLE IF NOT EXISTS ids USING parquet AS SELECT '{ID}' v")
    return session


def test_the_corpus(spark):
    # Spark decodes a STRING before it calls a Hive function.
    replay = Replay(spark, carries=is_utf8)
    replay.scalars()
    replay.tables()
    assert list(spark.log.parent.glob("work/app-*/0/stderr")), "no executor was started"


def test_values_are_spelt_as_hive_casts_them(spark):
    spellings = {
        "BOOLEAN": "TRUE",
        "INT": "-7",
        "BIGINT": "13428282152",
        "DATE": "1949-12-31",
        "TIMESTAMP": "1983-07-15 01:02:03",
        "VARCHAR(20)": "迪力热巴",
        "BINARY": "abc",
    }
    expected = {type: md5(text.encode()).hexdigest() for type, text in spellings.items()}
    for value in ("'{}'", "concat('{}', left(v, 0))"):
        casts = (f"CAST({value.format(text)} AS {type})" for type, text in spellings.items())
        (row,) = spark.query(f"SELECT {', '.join(f'md5_sensitive({c})' for c in casts)} FROM ids")
        assert dict(zip(spellings, row)) == expected


def test_a_decimal_gives_either_token_and_never_one_by_chance(spark):
    amount = "CAST(concat('177793.8', left(v, 0)) AS DECIMAL(13,2))"
    message = spark.error(f"SELECT pseudonym({amount}) FROM ids")
    assert "spell a DECIMAL" in message and "'trimmed'" in message
    padded = f"SELECT decimal_text({amount}, 'padded') FROM ids"
    # Before 4.2, Spark does not tell a Hive function the scale.
    if "pseudonym(CAST(v AS STRING))" in message:
        assert "CAST(v AS STRING)" in spark.error(padded)
    else:
        assert spark.value(padded) == "177793.80"
    either = f"CAST({amount} AS STRING), decimal_text({amount}, 'trimmed')"
    card = "mask_idcard(CAST(v AS DECIMAL(18,0)))"
    assert spark.query(f"SELECT {either}, {card} FROM ids") == [
        ("177793.80", "177793.8", "530***********1215")
    ]


def test_a_double_has_both_spellings_on_any_java(spark):
    number = "CAST(concat('2e23', left(v, 0)) AS DOUBLE)"
    calls = f"decimal_text({number}, 'padded'), decimal_text({number}, 'trimmed')"
    phone = "mask_phone(length(v) * 0D + 13428282152D)"
    assert spark.query(f"SELECT {calls}, {phone} FROM ids") == [
        ("1.9999999999999998E23", "2.0E23", "134****2152")
    ]


def test_dates_keep_their_types(spark):
    spark.load("dated", dates.COLUMNS, dates.rows())
    for person in ("id", "CAST(id AS DECIMAL(12,3))"):
        assert set(spark.query(dates.query("dated", person))) == set(dates.rows(30))
    # The JVM is in Shanghai. One of the times is late on the day after New York's clocks changed.
    with spark.settings({"spark.sql.session.timeZone": "America/New_York"}):
        zoned = "(SELECT id, day, to_timestamp(concat(moment, '')) moment, number, wide, written"
        spark.load("dated_text", dates.COLUMNS.replace("TIMESTAMP", "STRING"), dates.rows())
        spark.execute(f"CREATE TABLE zoned USING parquet AS {zoned} FROM dated_text)")
        for query, names, expected in [
            (dates.query("zoned", "id"), "id, a, b, c, d, e", dates.rows(30)),
            (dates.rounding_query("zoned"), "a, b, c, d, e", dates.rounded_to_months()),
        ]:
            shown = f"SELECT {names.replace('b', 'string(b)')} FROM ({query}) t({names})"
            assert set(spark.query(shown)) == set(expected)


def test_numbers_keep_their_types(spark, extended):
    spark.load("numbers_text", numbers.COLUMNS, numbers.ROWS)
    spark.execute("CREATE TABLE numbers USING parquet AS SELECT * FROM numbers_text")
    for table in ("numbers_text", "numbers"):
        rows = spark.query(f"{numbers.SELECT} FROM {table}")
        assert numbers.as_numbers(rows) == numbers.expected()
    types = [row[1] for row in spark.query(f"DESCRIBE QUERY {numbers.SELECT} FROM numbers")]
    # Before 4.2, Spark gives a Hive function every DECIMAL as one type.
    loose = ["decimal(38,18)" if "decimal" in each else each for each in numbers.TYPES]
    assert types == numbers.TYPES or (types == loose and spark is not extended)


def test_ids_that_hive_masked_join_with_those_of_other_types(extended, sql):
    ids = [(str(n**3 * (-1) ** n),) for n in range(1291)]
    if not sql.query("SHOW TABLES LIKE 'joining'"):
        sql.load("joining", "id INT", ids)
    masked = by_batch(sql, "SELECT id, pseudonym_id(id) FROM joining")
    extended.load("from_hive", "id INT, masked INT", masked)
    extended.load("own", "amount DECIMAL(12,2), written STRING", [id * 2 for id in ids])
    for column in ("amount", "written"):
        joined = f"from_hive JOIN own ON masked = pseudonym_id({column})"
        counts = extended.query(f"SELECT count(*), count_if(id = amount) FROM {joined}")
        assert counts == [("1291", "1291")]


def test_a_call_that_the_optimizer_copies(spark):
    branches = f"SELECT v FROM ids UNION ALL SELECT '{ID}' UNION ALL SELECT upper(v) FROM ids"
    assert spark.column(f"SELECT idcards_sensitive(v) FROM ({branches})") == [TOKEN] * 3
    pushed_down = f"SELECT * FROM (SELECT idcards_sensitive(v) t FROM ids) WHERE t = '{TOKEN}'"
    assert spark.column(pushed_down) == [TOKEN]


def test_lateral_view_outer(spark):
    query = "SELECT v, t.* FROM ids LATERAL VIEW OUTER json_explode('{', 'a') t"
    assert spark.query(query) == [(ID, None, None)]


def test_mistakes_are_explained(spark):
    assert "hivemask keygen" in spark.error("SELECT idcards_sensitive(v, 'absent') FROM ids")
    assert "Usage: mask_keep(v, first, last)" in spark.error("SELECT mask_keep(v) FROM ids")


@pytest.mark.parametrize("name", ["hivemask.home", "spark.hadoop.hivemask.home"])
def test_a_session_cannot_move_the_home(spark, name):
    query = "SELECT idcards_sensitive(v) FROM ids"
    spark.execute(f"SET {name}=/elsewhere")
    assert "cannot SET" in spark.error(query)
    spark.execute(f"RESET {name}")
    assert spark.value(query) == TOKEN


def test_a_task_refuses_a_key_that_was_replaced(spark, spark_home):
    key = spark_home / "keys" / "replaced"
    key.write_text(lab.TEST_KEY)
    spark.execute("CACHE LAZY TABLE tokens AS SELECT idcards_sensitive(v, 'replaced') FROM ids")
    key.write_text("5a" * 32)
    message = spark.error("SELECT * FROM tokens")
    spark.execute("DROP VIEW tokens")
    assert "not the one that the query was compiled with" in message


def test_text_that_is_not_utf8_is_hashed_as_java_decodes_it(spark):
    # A character that is cut short, a surrogate, and a character split between two rows.
    decoded = {"61E5BC": "a\ufffd", "A062": "\ufffdb", "EDA08063": "\ufffdc", "E5BCA0": "张"}
    values = ", ".join(f"('{digits}')" for digits in decoded)
    spark.execute(
        "CREATE TABLE broken USING parquet AS SELECT /*+ COALESCE(1) */ "
        f"h, CAST(unhex(h) AS STRING) v FROM VALUES {values} t(h)"
    )
    expected = {(digits, md5(text.encode()).hexdigest()) for digits, text in decoded.items()}
    for value in ("v", "concat(v, '')"):
        assert set(spark.query(f"SELECT h, md5_sensitive({value}) FROM broken")) == expected
    constant = spark.value("SELECT md5_sensitive(CAST(X'61E5BC' AS STRING))")
    assert constant == md5(b"a\xe5\xbc").hexdigest()
