"""Rules over each library's frames."""

import datetime
import sys
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests import lab
from tests.lab import dates, nested, wheel

RULES = "uid=pseudonym_id,phone=mask_phone,city=keep"
ROWS = [
    {"uid": 123, "phone": "13428282152", "city": "杭州", "note": "left out"},
    {"uid": None, "phone": None, "city": None, "note": None},
]
MASKED = [
    {"uid": 1179571426, "phone": "134****2152", "city": "杭州"},
    dict.fromkeys(["uid", "phone", "city"]),
]


def test_each_kind_of_frame_comes_back_as_its_kind(hivemask, home):
    for frame, rows in [
        (ROWS, list),
        (pa.Table.from_pylist(ROWS), pa.Table.to_pylist),
        (pa.RecordBatch.from_pylist(ROWS), pa.RecordBatch.to_pylist),
        (pl.DataFrame(ROWS), pl.DataFrame.to_dicts),
        (pd.DataFrame(ROWS), lambda it: pa.Table.from_pandas(it).to_pylist()),
    ]:
        for count in (2, 0):
            masked = hivemask.apply(frame[:count], RULES, home=home)
            assert (type(masked), rows(masked)) == (type(frame), MASKED[:count])


def test_pandas_keeps_its_index_and_what_is_kept_its_type(hivemask):
    frame = pd.DataFrame(
        {
            "Tel": ["13428282152"] * 2,
            "level": pd.Categorical(["a", "b"]),
            "odd": [1, "x"],
            7: [1, 2],
        },
        index=pd.Index([5, 5], name="row"),
    )
    masked = hivemask.apply(frame, "level=keep,odd=keep,tel=mask_phone,twin=@7")
    assert list(masked) == ["level", "odd", "Tel", "twin"]
    assert masked[["level", "odd"]].equals(frame[["level", "odd"]])
    assert masked.index.name == "row" and list(masked["Tel"]) == ["134****2152"] * 2
    masked.iloc[0, 3] = 9
    assert list(frame[7]) == [1, 2]
    with pytest.raises(hivemask.HivemaskError, match=r"In 'odd', .* \(int, str\)"):
        hivemask.apply(frame, "odd=mask_name")


def test_nested_columns(hivemask, home):
    table = pa.Table.from_pylist(nested.ROWS * 3, nested.SCHEMA)
    for first in (0, 1, 4):
        masked = hivemask.apply(table[first:], nested.RULES, home=home)
        masked.validate(full=True)
        assert masked.to_pylist() == (nested.MASKED * 3)[first:]


def test_what_lies_under_a_null_is_left_behind(hivemask):
    nulls = pa.array([True, False])
    phones = pa.array(["13428282152", "19912345678"])
    table = pa.table(
        {
            "s": pa.StructArray.from_arrays([phones], ["tel"], mask=nulls),
            "a": pa.FixedSizeListArray.from_arrays(phones, 1, mask=nulls),
        }
    )
    masked = hivemask.apply(table, "tel=@s.tel|mask_phone,a[*]=keep")
    assert masked["tel"].to_pylist() == [None, "199****5678"]
    assert masked["a"].chunk(0).values.to_pylist() == ["19912345678"]


def test_no_entry_of_a_map_is_lost_in_silence(hivemask):
    table = pa.table({"m": pa.array([[("张三", 1), ("张四", 2)]], pa.map_(pa.string(), pa.int8()))})
    for rule in ("mask_name", "idcard_gender"):
        with pytest.raises(hivemask.HivemaskError, match="an entry would be lost"):
            hivemask.apply(table, f"m[key]={rule},m[*]=keep")


def test_a_chain_takes_a_column_before_it_is_masked(hivemask, home):
    day = datetime.date(1983, 7, 15)
    rows = [{"id": 7.0, "born": day, "pay": Decimal("1.50")}]
    rules = "id=round_number(1)|pseudonym,born=shift_date(@id)|round_date(day)"
    token, moved = (
        hivemask.pseudonym(["7"], home=home)[0],
        day + datetime.timedelta(dates.amount("7")),
    )
    assert hivemask.apply(rows, rules, home=home) == [{"id": token, "born": moved}]
    with pytest.raises(hivemask.HivemaskError, match="spell a DECIMAL"):
        hivemask.apply(rows, "pay=pseudonym", home=home)


def test_pip_installs_it_from_a_git_url(tmp_path):
    """With the library that is built already. The long tests have pip build that too."""
    repository = wheel.repository(tmp_path / "repository")
    folder = wheel.install(tmp_path / "site", f"git+file://{repository}", isolated=True)
    printed = lab.run(
        [sys.executable, "-c", wheel.EXAMPLE], cwd=tmp_path, env={"PYTHONPATH": str(folder)}
    )
    assert printed == wheel.EXAMPLE_PRINTS
    assert (folder / "hivemask" / "py.typed").exists()


def test_a_misspelt_rule_for_json_is_refused(hivemask):
    rows, rules = [{"extra": '{"mobile":"13428282152"}'}], "extra=mask_json(mobil=mask_phone)"
    with pytest.raises(hivemask.HivemaskError, match='a member is named "mobile"'):
        hivemask.apply(rows, rules)
    assert hivemask.apply(rows, rules, allow_unmatched=True) == rows


def test_many_lost_values_are_refused(hivemask):
    frame, rules = (
        pd.DataFrame({"d": [f"{day}/7/1983" for day in range(1, 22)]}),
        "d=round_date(year)",
    )
    with pytest.raises(hivemask.HivemaskError, match='"d": 21 values became NULL'):
        hivemask.apply(frame, rules)
    assert hivemask.apply(frame, rules, allow_lost_values=True)["d"].isna().all()
    assert hivemask.apply(frame[:20], rules)["d"].isna().all()
