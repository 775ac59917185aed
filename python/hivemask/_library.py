"""The C library, which takes and gives Arrow's arrays. ctypes lets go of the GIL at each call."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import TypedDict, Union

import pyarrow as pa

Home = Union[str, "os.PathLike[str]", None]

_HERE = Path(__file__).parent
# A result of this many rows is still in the cache when it is checked.
_BATCH_ROWS = 1 << 15
_FRAME_FLOATS = 1
ALLOW_UNMATCHED = 2
ALLOW_LOST_VALUES = 4
_library = ctypes.CDLL(str(_HERE / "libhivemask.so"))
_library.hm_last_error.restype = _library.hm_version.restype = c_char_p


class HivemaskError(ValueError):
    """A wrong call or rule, a missing key, or input past a limit. It never quotes a value."""


class Output(TypedDict):
    name: str
    kept: int | None
    spark_sql: str


class _Site(ctypes.Structure):
    _fields_ = [("home", c_char_p), ("built_in_database", c_char_p), ("callbacks", c_void_p * 3)]


# Room for the structs of Arrow's C data interface, which only PyArrow and the library read.
_Struct = ctypes.c_int64 * 10


def version() -> str:
    return str(_library.hm_version().decode())


def call(name: str, options: Sequence[str], table: pa.Table, home: Home) -> pa.ChunkedArray:
    """A function of the table's columns. A long table is shared out among the cores."""
    what = [_text(name), (c_char_p * len(options))(*map(_text, options)), c_size_t(len(options))]
    threads = min(pa.cpu_count(), len(table) // _BATCH_ROWS)
    if threads < 2:
        return _evaluate("hm_arrow_bind", what, table, home)
    rows = -(-len(table) // threads)
    shares = [table.slice(first, rows) for first in range(0, len(table), rows)]
    with ThreadPoolExecutor(threads) as pool:
        results = pool.map(lambda share: _evaluate("hm_arrow_bind", what, share, home), shares)
        return pa.chunked_array([chunk for result in results for chunk in result.chunks])


def apply(rules: str, table: pa.Table, home: Home, flags: int) -> pa.Table:
    rows = _evaluate("hm_arrow_bind_rules", [_text(rules)], table, home, flags)
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(it) for it in rows.chunks])


def project(rules: str, schema: pa.Schema) -> list[Output]:
    described = c_char_p()
    with _exported(schema) as columns:
        _check(_library.hm_arrow_project(_text(rules), columns, byref(described)))
    outputs: list[Output] = json.loads(described.value or b"")
    return outputs


def _evaluate(
    bind: str, what: Sequence[object], table: pa.Table, home: Home, flags: int = 0
) -> pa.ChunkedArray:
    flags |= _FRAME_FLOATS
    site = _Site(None if home is None else _text(home), _text(_HERE / "ip2region.xdb"))
    bound = c_void_p()
    with _exported(table.schema) as schema:
        _check(getattr(_library, bind)(*what, schema, flags, byref(site), byref(bound)))
    try:
        # A table with no rows may have no batch, and its result still needs a type.
        batches = table.to_batches(_BATCH_ROWS) or [pa.RecordBatch.from_pylist([], table.schema)]
        return pa.chunked_array([_evaluate_batch(bound, batch) for batch in batches])
    finally:
        _library.hm_arrow_free(bound)


def _evaluate_batch(bound: c_void_p, batch: pa.RecordBatch) -> pa.Array:
    given, schema, result = _Struct(), _Struct(), _Struct()
    batch._export_to_c(ctypes.addressof(given))
    _check(_library.hm_arrow_evaluate(bound, given, schema, result))
    return pa.Array._import_from_c(ctypes.addressof(result), ctypes.addressof(schema))


@contextlib.contextmanager
def _exported(schema: pa.Schema) -> Iterator[object]:
    struct = _Struct()
    schema._export_to_c(ctypes.addressof(struct))
    try:
        yield struct
    finally:
        # Taking it back releases it.
        pa.Schema._import_from_c(ctypes.addressof(struct))


def _text(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fspath(text).encode()
    if b"\0" in encoded:
        raise HivemaskError("a name, an option or a rule cannot hold a NUL")
    return encoded


def _check(status: int) -> None:
    if status:
        raise HivemaskError(_library.hm_last_error().decode())
