"""A small table with every kind of nesting, and what some rules make of it."""

from __future__ import annotations

import datetime
from typing import Any

import pyarrow as pa

from .dates import amount

_KID = pa.struct([("name", pa.string()), ("born", pa.date32()), ("school", pa.string())])
SCHEMA = pa.schema(
    [
        ("id", pa.int32()),
        ("con`tact's", pa.struct([("tel", pa.string()), ("zip", pa.int32())])),
        ("kids", pa.list_(_KID)),
        ("ids", pa.map_(pa.int32(), pa.list_(pa.string()))),
    ]
)
RULES = """
    "con`tact's.tel"=mask_phone, kids[*].name=mask_name, kids[*].born=shift_date(@id),
    ids[key]=pseudonym_id, ids[*][*]=mask_keep(1,0)
"""
_BORN = datetime.date(2015, 3, 1)
_NO_KID = {"name": None, "born": None}
ROWS: list[dict[str, Any]] = [
    {
        "id": 1,
        "con`tact's": {"tel": "13428282152", "zip": 310000},
        "kids": [
            {"name": "张三", "born": _BORN, "school": "一中"},
            None,
            {**_NO_KID, "school": ""},
        ],
        "ids": [(123, ["abc", None]), (-123, None)],
    },
    {"id": 2, "con`tact's": None, "kids": None, "ids": None},
    {"id": 3, "con`tact's": {"tel": None, "zip": 1}, "kids": [{"born": _BORN}], "ids": []},
]
MASKED: list[dict[str, Any]] = [
    {
        "con`tact's": {"tel": "134****2152"},
        "kids": [{"name": "张*", "born": _BORN + datetime.timedelta(amount("1"))}, None, _NO_KID],
        "ids": [(1179571426, ["a**", None]), (-1274320565, None)],
    },
    {"con`tact's": None, "kids": None, "ids": None},
    {
        "con`tact's": {"tel": None},
        "kids": [{"name": None, "born": _BORN + datetime.timedelta(amount("3"))}],
        "ids": [],
    },
]
