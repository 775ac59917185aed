"""Rules over a whole data frame."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import pyarrow as pa

from . import _library
from ._columns import is_a, to_arrow, to_pandas
from ._library import ALLOW_LOST_VALUES, ALLOW_UNMATCHED, HivemaskError, Home

Frame = TypeVar("Frame")


def apply(
    frame: Frame,
    rules: str,
    *,
    home: Home = None,
    allow_unmatched: bool = False,
    allow_lost_values: bool = False,
) -> Frame:
    """Gives a frame of the same kind, with only the columns that the rules name.

    It takes a DataFrame of pandas, Polars or PySpark, a PyArrow Table or RecordBatch, or a list of
    dicts. PySpark's is masked in the cluster, with the cluster's functions and keys.

    Unless allowed, it refuses a rule for JSON that seems to be misspelt, and a rule that turns more
    than 20 different values into NULL.

    >>> apply([{"uid": 7, "phone": "13428282152", "city": "杭州"}], "phone=mask_phone,city=keep")
    [{'phone': '134****2152', 'city': '杭州'}]
    """
    flags = allow_unmatched * ALLOW_UNMATCHED | allow_lost_values * ALLOW_LOST_VALUES
    masked: Frame = _apply(frame, rules, lambda table: _library.apply(rules, table, home, flags))
    return masked


def _apply(frame: Any, rules: str, mask: Callable[[pa.Table], pa.Table]) -> Any:
    if isinstance(frame, pa.Table):
        return mask(frame)
    if isinstance(frame, pa.RecordBatch):
        masked = mask(pa.Table.from_batches([frame])).combine_chunks()
        return next(iter(masked.to_batches()), pa.RecordBatch.from_pylist([], masked.schema))
    if is_a(frame, "pandas", "DataFrame"):
        return _of_pandas(frame, rules, mask)
    if is_a(frame, "polars", "DataFrame"):
        masked = mask(pa.table(frame))
        return sys.modules["polars"].from_arrow(masked, rechunk=False)
    if type(frame).__module__.startswith("pyspark.sql."):
        schema = importlib.import_module("pyspark.sql.pandas.types").to_arrow_schema(frame.schema)
        return frame.selectExpr(*(it["spark_sql"] for it in _library.project(rules, schema)))
    if isinstance(frame, list) and all(isinstance(row, dict) for row in frame):
        names = dict.fromkeys(name for row in frame for name in row)
        table = pa.table({name: to_arrow([row.get(name) for row in frame]) for name in names})
        return mask(table).to_pylist() if frame else []
    raise TypeError(
        f"a frame is of pandas, Polars, PyArrow or PySpark, not a {type(frame).__name__}"
    )


def _of_pandas(frame: Any, rules: str, mask: Callable[[pa.Table], pa.Table]) -> Any:
    sources = [column for _, column in frame.items()]
    arrays, mixed = [], []
    for column in sources:
        try:
            arrays.append(to_arrow(column))
        except HivemaskError as error:
            # No function takes this type, so the column can still be kept or left out.
            arrays.append(pa.nulls(len(frame), pa.float32()))
            mixed.append(f". In {column.name!r}, {error}")
    table = pa.table(arrays, names=[str(name) for name in frame.columns])
    try:
        outputs = _library.project(rules, table.schema)
    except HivemaskError as error:
        raise HivemaskError(f"{error}{''.join(mixed)}") from None
    types = {str(column.name): column.dtype for column in sources}
    columns = {}
    for output, masked in zip(outputs, mask(table).columns):
        name, kept = output["name"], output["kept"]
        columns[name] = to_pandas(masked, types.get(name)) if kept is None else sources[kept].array
    return sys.modules["pandas"].DataFrame(columns, frame.index)
