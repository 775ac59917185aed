"""The Python package on a million values, beside each library's own way."""

from __future__ import annotations

import functools
import hmac
import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import pandas as pd
import polars as pl

from bench import inputs
from bench.results import Row
from bench.run import Run, require
from tests.lab import corpus, wheel

VALUES = 1_000_000


def python(run: Run) -> None:
    sys.path.insert(0, str(wheel.install(run.folder / "site")))
    hivemask = importlib.import_module("hivemask")
    phones, names = (inputs.make(maker, run.size(VALUES)) for maker in (inputs.phone, inputs.name))
    key = corpus.subkey("pseudonym")

    def keyed(value: str) -> str:
        return hmac.digest(key, value.encode(), "sha256").hex()[:32]

    def starred_names(column: Any) -> Any:
        return column.str[:1] + column.str[1:].str.replace(".", "*", regex=True)

    def starred_phones(column: Any) -> Any:
        return column.str[:3] + "****" + column.str[-4:]

    def in_polars(column: pl.Series) -> pl.Series:
        whole = pl.first().str
        return column.to_frame().select(whole.head(3) + "****" + whole.tail(4)).to_series()

    methods = "its `str` methods"
    work: list[tuple[str, str, Any, str, Callable[[Any], Any]]] = [
        ("mask_phone", "pandas", pd.Series(phones), methods, starred_phones),
        ("mask_name", "pandas", pd.Series(names), methods, starred_names),
        (
            "mask_phone",
            "pandas, as objects",
            pd.Series(phones, dtype=object),
            methods,
            starred_phones,
        ),
        ("mask_phone", "Polars", pl.Series(phones), "its own expression", in_polars),
        (
            "pseudonym",
            "pandas",
            pd.Series(phones),
            "`hmac` through `map`",
            lambda it: it.map(keyed),
        ),
    ]
    for name, label, column, peer, theirs in (each for each in work if run.wants(each[0])):
        where = {"home": run.home} if name == "pseudonym" else {}
        contenders: dict[str, Callable[[Any], Any]] = {
            "hivemask": functools.partial(getattr(hivemask, name), **where),
            "peer": theirs,
        }
        ours, expected = (function(column).to_list() for function in contenders.values())
        require(ours == expected, f"{name} in {label}")
        times: dict[str, list[float]] = {mode: [] for mode in contenders}
        for _ in range(run.samples):
            for mode, function in contenders.items():
                started = time.perf_counter_ns()
                function(column)
                times[mode].append((time.perf_counter_ns() - started) / len(column))
        run.add(Row(name, label, times, peer))
