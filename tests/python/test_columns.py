"""Each function on each library's columns."""

import datetime
import doctest
import inspect
import threading
import traceback
from collections import defaultdict
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests import lab
from tests.lab import dates, numbers
from tests.lab.replay import is_utf8

PHONES = ["13428282152", None, "", "+86 199-1234-5678 转 8001 号分机"]
MASKED = ["134****2152", None, "", "*" * len(PHONES[3])]


def test_the_corpus(hivemask, home):
    calls = defaultdict(list)
    for case in lab.cases():
        calls[case.call, case.options, is_utf8(case.value or b"")].append(case)
    for (name, options, is_text), cases in calls.items():
        function, entry = getattr(hivemask, name), lab.registry()[name]
        where = {"home": home} if entry["needs"] != "plain" else {}
        columns = [list(column) for column in zip(*((it.value, *it.others) for it in cases))]
        if is_text:
            columns[0] = [None if value is None else value.decode() for value in columns[0]]
        results = function(*columns[: len(entry["inputs"])], *options, **where)
        if entry["returns"] == "table":
            results = [[list(row.values()) for row in rows] for rows in results]
        expected = [case.result for case in cases]
        assert results == (expected if entry["inputs"] else expected[0]), (name, options)


def test_signatures_and_docstrings(hivemask):
    assert list(inspect.signature(hivemask.shift_date).parameters) == [
        "d",
        "person",
        "days",
        "key",
        "home",
    ]
    assert "134-****-2152" in hivemask.mask_phone.__doc__
    assert f"hivemask {hivemask.__version__};" in hivemask.hivemask_version()
    for module in (hivemask, hivemask._tables):
        assert doctest.testmod(module) == (0, 2 if module is hivemask else 1)


@pytest.mark.parametrize("kind", ["string", "large_string", "string_view", "binary", "binary_view"])
def test_every_layout_of_text_whole_and_sliced(hivemask, kind):
    # Longer than a batch, and sliced in the middle of a byte of the bitmap.
    array = pa.array(PHONES * 1500, getattr(pa, kind)())
    for first, length in [(0, 6000), (3, 4100), (6000, 0)]:
        masked = hivemask.mask_phone(array.slice(first, length))
        masked.validate(full=True)
        assert masked.to_pylist() == (MASKED * 1500)[first : first + length]
        assert str(masked.type) == kind.replace("binary", "string")


def test_dictionaries_booleans_and_chunks(hivemask):
    coded = pa.array(PHONES * 9).dictionary_encode()
    assert hivemask.mask_phone(coded[5:]).to_pylist() == (MASKED * 9)[5:]
    assert hivemask.mask_phone(coded[1:3]).to_pylist() == MASKED[1:3]
    truths = pa.array([True, False, None] * 7)[4:]
    spelt = hivemask.decimal_text(truths, "padded").to_pylist()
    assert spelt == (["TRUE", "FALSE", None] * 7)[4:]
    valid = hivemask.idcard_valid(pa.array(["11010519491231002X", "1", None] * 7))
    assert (valid.type, valid.to_pylist()) == (pa.bool_(), [True, False, None] * 7)
    chunks = pa.chunked_array([PHONES, [], PHONES[:1]], pa.string())
    assert hivemask.mask_phone(chunks).equals(pa.chunked_array([MASKED, MASKED[:1]]))
    assert hivemask.mask_phone(pa.chunked_array([], pa.int64())).type == pa.string()
    assert hivemask.mask_phone([None, None]) == [None, None] and hivemask.mask_phone([]) == []


@pytest.mark.parametrize("dtype", [object, "str", "string", "category", pd.ArrowDtype(pa.string())])
def test_a_series_keeps_its_index_and_name(hivemask, dtype):
    given = pd.Series(PHONES, index=[9, 7, 7, 1], name="电话", dtype=dtype)
    masked = hivemask.mask_phone(given)
    assert (masked.name, list(masked.index)) == ("电话", [9, 7, 7, 1])
    assert [None if pd.isna(it) else it for it in masked] == MASKED


def test_polars(hivemask):
    for dtype in (pl.String, pl.Categorical):
        masked = hivemask.mask_phone(pl.Series("电话", PHONES, dtype))
        assert (masked.name, masked.dtype, masked.to_list()) == ("电话", pl.String, MASKED)


def test_an_id_is_the_same_however_pandas_holds_it(hivemask, home):
    token = hivemask.pseudonym(["10002438"], home=home)[0]
    for given in ([10002438, None], [10002438.0, np.nan], ["10002438", np.nan], [10002438, pd.NA]):
        assert hivemask.pseudonym(given, home=home) == [token, None]
        masked = hivemask.pseudonym(pd.Series(given), home=home)
        assert masked[0] == token and pd.isna(masked[1])
    assert hivemask.decimal_text([0.5, 1e15], "padded") == ["0.5", "1.0E15"]
    wide = hivemask.pseudonym_id(pd.Series([530502197207131215, None], dtype="Int64"), home=home)
    assert (str(wide.dtype), wide[0], wide[1]) == ("Int64", 8859053658544257977, pd.NA)


@pytest.mark.parametrize("name", ["pseudonym", "pseudonym_id", "md5_sensitive"])
def test_a_float_that_has_lost_digits_is_refused(hivemask, home, name):
    where = {} if name == "md5_sensitive" else {"home": home}
    with pytest.raises(hivemask.HivemaskError, match="lost digits"):
        getattr(hivemask, name)(pd.Series([1.0, 530502197207131215.0]), **where)
    assert hivemask.mask_idcard([530502197207131215.0])[0].strip("*") == ""


def test_numbers_keep_the_types_that_they_do_in_sql(hivemask, home):
    integers = {"tinyint": "int8", "smallint": "int16", "int": "int32", "bigint": "int64"}

    def arrow_type(name):
        if name.startswith("decimal"):
            return pa.decimal128(*map(int, name[8:-1].split(",")))
        return pa.type_for_alias(integers.get(name, name))

    results = []
    for (name, kind, call), values in zip(numbers.CALLS, zip(*numbers.ROWS)):
        function, *options = (
            call.replace(name, "")
            .replace("(", " ")
            .rstrip(")")
            .replace(",", " ")
            .replace("'", "")
            .split()
        )
        where = {"home": home} if function != "round_number" else {}
        results.append(
            getattr(hivemask, function)(pa.array(values).cast(arrow_type(kind)), *options, **where)
        )
    assert [result.type for result in results] == list(map(arrow_type, numbers.TYPES))
    rows = zip(*(result.cast(pa.string()).to_pylist() for result in results))
    assert numbers.as_numbers(list(rows)) == numbers.expected()
    assert hivemask.round_number([Decimal("2.675")], 0.01) == [Decimal("2.680")]
    assert (
        hivemask.mask_keep(pa.array([2**64 - 1], pa.uint64()), 2, 2)[0].as_py()
        == "18" + "*" * 16 + "15"
    )


@pytest.mark.parametrize("zone", [None, "Asia/Shanghai", "America/New_York", "+05:30"])
def test_times_move_on_the_wall_clock_of_their_zone(hivemask, home, zone):
    shown = pd.Series(pd.to_datetime(["2024-03-09 23:30", None] * 20)).dt.tz_localize(zone)
    moved = hivemask.shift_date(shown, list(range(40)), home=home)
    assert moved.dtype == shown.dtype and moved[1::2].isna().all()
    days = pd.to_timedelta([dates.amount(str(person)) for person in range(0, 40, 2)], "D")
    assert list(moved[::2].dt.tz_localize(None)) == list(pd.Timestamp("2024-03-09 23:30") + days)
    assert hivemask.round_date(shown, "day")[0] == shown[0].normalize()


def test_a_midnight_that_summer_time_skips(hivemask):
    noon = datetime.datetime(2018, 11, 4, 12, tzinfo=ZoneInfo("America/Sao_Paulo"))
    assert hivemask.round_date([noon], "day") == [noon.replace(hour=1)]
    assert hivemask.round_date([noon.date()], "year") == [datetime.date(2018, 1, 1)]


def test_mistakes_are_explained_and_quote_no_value(hivemask, home):
    series, secret = pd.Series(["1983-07-15"]), "134" + "28282152"
    for mistake, cause in [
        (lambda: hivemask.mask_phone([1, secret]), r"no one type for these values \(int, str\)"),
        (lambda: hivemask.mask_phone(pa.array([1.0], pa.float32())), "no function takes Float32"),
        (lambda: hivemask.mask_phone([[secret]]), "no function takes List"),
        (lambda: hivemask.pseudonym([secret], home=home / "absent"), "hivemask keygen"),
        (lambda: hivemask.pseudonym([secret], "text", "default\0x", home=home), "NUL"),
        (lambda: hivemask.shift_date(series, series.set_axis([1]), home=home), "different indexes"),
        (lambda: hivemask.shift_date(series, [1, 2], home=home), "different lengths"),
        (lambda: hivemask.mask_phone(secret), "not a str"),
    ]:
        with pytest.raises((hivemask.HivemaskError, TypeError), match=cause) as raised:
            mistake()
        assert secret not in "".join(
            traceback.format_exception(raised.type, raised.value, raised.tb)
        )


def test_a_long_column_keeps_its_order_across_threads(hivemask):
    phones = [f"134{n:08}" if n % 7 else None for n in range(200_001)]
    expected = [it and f"134****{it[-4:]}" for it in phones]
    for column in [pa.array(phones), pd.Series(phones), pl.Series(phones), phones]:
        assert pa.array(hivemask.mask_phone(column), pa.string()).to_pylist() == expected
    batch = hivemask.apply(pa.record_batch({"a": phones}), "a=mask_phone")
    assert batch["a"].to_pylist() == expected
    with pytest.raises(hivemask.HivemaskError, match="no key"):
        hivemask.pseudonym(phones, home="nowhere")


def test_other_threads_run_during_a_call(hivemask, tmp_path):
    """A call that held the GIL while it waits for its key would never be given one."""
    (tmp_path / "keys").mkdir()
    key, results = tmp_path / "keys" / "default", []
    lab.run(["mkfifo", key])
    caller = threading.Thread(
        target=lambda: results.append(hivemask.key_fingerprint(home=tmp_path))
    )
    caller.start()
    key.write_text(lab.TEST_KEY)
    caller.join()
    assert results == ["dd630a267d515202"]


def test_nothing_of_arrows_is_left_behind(hivemask):
    before = pa.total_allocated_bytes()
    masked = hivemask.mask_phone(pa.array(PHONES * 100))
    with pytest.raises(hivemask.HivemaskError):
        hivemask.md5_sensitive(pa.array([1e15]))
    assert pa.total_allocated_bytes() == before and len(masked) == 400
