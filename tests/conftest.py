"""One HiveServer2 4.0 for the whole run. Set HIVEMASK_LAB to use one from `tests.lab serve`."""

from __future__ import annotations

import importlib
import os
import signal
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import pytest

from tests.lab import Connection, HiveServer, wheel


def pytest_configure() -> None:
    # So that a run which is told to end still stops its servers.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)


def pytest_itemcollected(item: pytest.Item) -> None:
    folder = item.path.relative_to(Path(__file__).parent).parts[0]
    if folder in ("hosts", "long"):
        item.add_marker(folder)


@pytest.fixture(scope="session")
def hive(tmp_path_factory: pytest.TempPathFactory) -> Iterator[HiveServer]:
    """Shared by all tests: keep to databases and keys of your own, and never restart it."""
    if running := os.environ.get("HIVEMASK_LAB"):
        yield HiveServer.attach(Path(running))
    else:
        with HiveServer("4.0", tmp_path_factory.mktemp("hive")) as server:
            yield server


@pytest.fixture(scope="session")
def sql(hive: HiveServer) -> Iterator[Connection]:
    """A session with every function registered, in an empty database of its own."""
    with hive.connect() as connection:
        database = f"test_{uuid.uuid4().hex[:8]}"
        connection.execute(f"CREATE DATABASE {database}", f"USE {database}")
        connection.register()
        yield connection


@pytest.fixture(scope="session")
def hivemask(tmp_path_factory: pytest.TempPathFactory) -> ModuleType:
    """The Python package as its wheel installs it, outside the checkout."""
    sys.path.insert(0, str(wheel.install(tmp_path_factory.mktemp("wheel"))))
    return importlib.import_module("hivemask")
