"""Takes a column of any library to Arrow, and a result back to the same kind of object."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import pyarrow as pa

from . import _library
from ._library import HivemaskError, Home

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Column = TypeVar(
    "Column", "pd.Series[Any]", "pl.Series", "pa.Array", "pa.ChunkedArray", "list[Any]"
)


def is_a(thing: object, module: str, name: str) -> bool:
    """Imports nothing: whoever has such an object has imported its module."""
    return isinstance(thing, getattr(sys.modules.get(module), name, ()))


def call(name: str, columns: Sequence[Any], options: Sequence[object], home: Home) -> Any:
    """An option that is None is left out, and so must be followed by no other."""
    given = [option for option in options if option is not None]
    if None in options[: len(given)]:
        raise HivemaskError(f"{name} needs every option before the last one that is given")
    indexes = [column.index for column in columns if is_a(column, "pandas", "Series")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise HivemaskError("the columns have different indexes, so their rows do not match")
    arrays = [to_arrow(column) for column in columns] or [pa.array([""])]
    if len({len(array) for array in arrays}) > 1:
        raise HivemaskError("the columns have different lengths")
    table = pa.table(arrays, names=[str(number) for number in range(len(arrays))])
    result = _library.call(name, list(map(str, given)), table, home)
    return _like(columns[0], result) if columns else result[0].as_py()


def to_arrow(column: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(column, (pa.Array, pa.ChunkedArray)):
        return column
    if is_a(column, "polars", "Series"):
        return pa.chunked_array(column)
    if not isinstance(column, list) and not is_a(column, "pandas", "Series"):
        kind = type(column).__name__
        raise TypeError(f"a column is a list, or of pandas, Polars or PyArrow, not a {kind}")
    # PyArrow's message quotes a value, so it must not even be the cause of ours.
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        kinds = ", ".join(sorted({type(value).__name__ for value in column}))
    raise HivemaskError(f"Arrow has no one type for these values ({kinds}); read them as text")


def to_pandas(result: pa.ChunkedArray, source_type: object = None) -> Any:
    """Values for a Series. Text stays in Arrow's memory, and a NULL makes no integer a float."""
    pandas = sys.modules["pandas"]
    if isinstance(source_type, pandas.ArrowDtype):
        return pandas.array(result, pandas.ArrowDtype(result.type))
    if result.type in (pa.string(), pa.large_string()):
        is_arrows = isinstance(source_type, pandas.StringDtype) and source_type.storage == "pyarrow"
        text: Any = source_type if is_arrows else pandas.StringDtype("pyarrow")
        return text.__from_arrow__(result)
    if result.null_count or pandas.api.types.is_extension_array_dtype(source_type):
        if pa.types.is_signed_integer(result.type):
            return pandas.api.types.pandas_dtype(str(result.type).title()).__from_arrow__(result)
        if pa.types.is_boolean(result.type):
            return pandas.BooleanDtype().__from_arrow__(result)
    return result.to_pandas(integer_object_nulls=True).array


def _like(column: Any, result: pa.ChunkedArray) -> Any:
    if isinstance(column, list):
        return result.to_pylist()
    if isinstance(column, pa.Array):
        return result.chunk(0) if result.num_chunks == 1 else result.combine_chunks()
    if isinstance(column, pa.ChunkedArray):
        return result
    if is_a(column, "polars", "Series"):
        return sys.modules["polars"].from_arrow(result, rechunk=False).alias(column.name)
    values = to_pandas(result, column.dtype)
    return sys.modules["pandas"].Series(values, column.index, name=column.name, copy=False)
