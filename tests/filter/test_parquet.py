"""Parquet to Parquet."""

import datetime
import random
import uuid
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests import lab
from tests.lab import nested


@pytest.fixture
def files(tmp_path):
    lab.write_key(tmp_path / "home")
    return tmp_path / "in.parquet", tmp_path / "out.parquet"


@pytest.fixture
def through(run, files):
    """Writes a table, filters it, and reads the result, or the message of the exit `code`."""

    def through(table, rules, *more, code=0, **writing):
        pq.write_table(table, files[0], **writing)
        done = run(
            [files[0], "--rules", rules, "-o", files[1], "--home", files[0].parent / "home", *more]
        )
        assert (done.returncode, bool(done.stderr)) == (code, bool(code)), done.stderr
        return done.stderr if code else pq.read_table(files[1])

    return through


@pytest.mark.parametrize(
    ("codec", "pages", "threads"),
    [
        ("snappy", "1.0", 1),
        ("zstd", "2.0", 5),
        ("gzip", "1.0", 2),
        ("lz4", "2.0", 2),
        ("none", "1.0", 2),
    ],
)
def test_row_groups_keep_their_rows_and_their_order(through, files, codec, pages, threads):
    ids = range(25_000)
    table = pa.table(
        {
            "n": ids,
            "Tel": [None if n % 7 == 0 else f"1342828{n % 10_000:04}" for n in ids],
            "x": ids,
        }
    )
    writing = {"compression": codec, "data_page_version": pages, "row_group_size": 9000}
    masked = through(table, "tel=mask_phone,n=keep", f"--threads={threads}", **writing)
    assert masked.to_pydict() == {
        "Tel": [None if n % 7 == 0 else f"134****{n % 10_000:04}" for n in ids],
        "n": list(ids),
    }
    written = pq.read_metadata(files[1])
    assert [written.row_group(n).num_rows for n in range(written.num_row_groups)] == [
        9000,
        9000,
        7000,
    ]


def test_what_is_kept_keeps_its_type(through, files):
    moment = datetime.datetime(1983, 7, 15, 8, 30, 1)
    kept = [
        (pa.uint64(), 2**64 - 1),
        (pa.int8(), -3),
        (pa.float32(), 0.5),
        (pa.bool_(), True),
        (pa.decimal128(1, 0), Decimal("-9")),
        (pa.decimal128(9, 2), Decimal("-9999999.99")),
        (pa.decimal128(18, 0), Decimal("9" * 18)),
        (pa.decimal256(50, 2), Decimal("1.25")),
        (pa.date32(), moment.date()),
        (pa.time64("us"), moment.time()),
        (pa.duration("ms"), datetime.timedelta(1)),
        (pa.timestamp("ns"), moment),
        (pa.timestamp("ms", "UTC"), moment),
        (pa.timestamp("us", "Asia/Shanghai"), moment),
        (pa.binary(), b"\xff"),
        (pa.binary(2), b"ab"),
        (pa.large_string(), "张"),
        (pa.dictionary(pa.int32(), pa.string()), "a"),
        (pa.list_(pa.struct([("a", pa.decimal128(3, 1))])), [{"a": Decimal("1.5")}, None]),
        (pa.map_(pa.string(), pa.int32()), [("a", 1)]),
        (pa.null(), None),
    ]
    table = pa.table({f"c{n}": pa.array([value, None], of) for n, (of, value) in enumerate(kept)})
    rules = ",".join(f"{name}=keep" for name in table.column_names)
    for rows in (table, table[:0]):
        assert through(rows, rules, "--time-zone=America/New_York").equals(pq.read_table(files[0]))


def test_nested_columns(through):
    table = pa.Table.from_pylist(nested.ROWS * 3, nested.SCHEMA)
    assert through(table, nested.RULES, row_group_size=4).to_pylist() == nested.MASKED * 3


def test_the_timestamps_of_hive_and_spark_stay_what_they_are(through, files):
    moments = pa.array([427_150_801_000_000_001, None], pa.timestamp("ns"))
    table = pa.table({"at": moments})
    rules, zone = "at=keep,day=@at|round_date(day)", "--time-zone=Asia/Shanghai"
    writing = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    masked = through(table, rules, zone, **writing)
    assert {column.physical_type for column in pq.read_metadata(files[1]).schema} == {"INT96"}
    # 21:00 UTC is the next day in Shanghai.
    assert masked["at"].cast(pa.int64()).to_pylist() == [427_150_801_000_000_001, None]
    assert masked["day"].cast(pa.timestamp("s")).to_pylist() == [
        datetime.datetime(1983, 7, 15, 16),
        None,
    ]
    inside = pa.table({"s": pa.StructArray.from_arrays([moments], ["at"])})
    assert "has nanoseconds, which would be lost" in through(inside, "s=keep", code=4, **writing)


def test_nothing_of_the_source_rides_along(through, files):
    mark = {"comment": "SECRET"}
    inner = pa.struct([pa.field("a", pa.string(), metadata=mark)])
    fields = [pa.field("name", pa.string(), metadata=mark), ("s", inner), ("SECRET", pa.string())]
    rows = [{"name": "SECRET name", "s": {"a": "kept"}, "SECRET": "SECRET"}] * 9
    table = pa.Table.from_pylist(rows, pa.schema(fields, mark))
    masked = through(table, "name=mask_name,s=keep", compression="none", write_page_index=True)
    assert b"ECRET" not in files[1].read_bytes()
    assert "SECRET" not in masked.schema.to_string(show_field_metadata=True)
    assert not pq.read_metadata(files[1]).row_group(0).column(1).is_stats_set


def test_a_misspelt_rule_for_json_is_refused(through):
    table = pa.table({"extra": ['{"mobile":"13428282152"}']})
    assert "but a member is named" in through(table, "extra=mask_json(mobil=mask_phone)", code=6)
    inside = pa.table({"all": [table["extra"].to_pylist()]})
    assert "but a member is named" in through(inside, "all[*]=mask_json(mobil=mask_phone)", code=6)


def test_a_uuid_stays_one(through, files):
    ids = pa.array([bytes(range(16)), None], pa.uuid())
    through(pa.table({"id": ids}), "id=keep")
    assert duckdb.sql(f"FROM '{files[1]}'").fetchall() == [
        (uuid.UUID(bytes=bytes(range(16))),),
        (None,),
    ]


def test_damage_gives_an_error_or_the_right_rows_and_never_half_a_file(run, files):
    table = pa.table(
        {"tel": [f"1342828{n:04}" for n in range(300)], "l": [[n] for n in range(300)]}
    )
    pq.write_table(table, files[0], write_page_checksum=True, row_group_size=100)
    whole, rng, refusals = files[0].read_bytes(), random.Random(1), 0
    for place in [*rng.sample(range(len(whole)), 60), None]:
        changed = (
            whole[:-9]
            if place is None
            else whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :]
        )
        files[0].write_bytes(changed)
        done = run([files[0], "--rules", "tel=mask_phone,l=keep", "-o", files[1]])
        assert done.returncode in (0, 2, 4) and "1342828" not in done.stderr, done.stderr
        if done.returncode == 0:
            assert pq.read_table(files[1])["tel"].to_pylist() == [
                f"134****{n:04}" for n in range(300)
            ]
            files[1].unlink()
        refusals += done.returncode != 0
        assert sorted(it.name for it in files[0].parent.iterdir()) == ["home", "in.parquet"]
    assert refusals > 30 and "cut short" in done.stderr


@pytest.mark.parametrize("kind", ["repeats", "page", "list"])
def test_a_small_file_that_unpacks_to_gigabytes(capped, files, kind):
    if kind == "repeats":
        column = pa.DictionaryArray.from_arrays(
            pa.array([0] * 20_000, pa.int32()), ["a" * (1 << 20)]
        )
    elif kind == "page":
        column = pa.array([b"a" * (300 << 20)])
    else:
        column = pa.ListArray.from_arrays([0, 50_000_000], pa.nulls(50_000_000, pa.int8()))
    pq.write_table(pa.table({"v": column}), files[0], compression="zstd", write_statistics=False)
    assert files[0].stat().st_size < 1 << 16
    done = capped([files[0], "--rules", "v=keep", "-o", files[1]])
    assert (done.returncode, "which is the limit" in done.stderr) == (4, True), done.stderr
