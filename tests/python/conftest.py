"""The package as its wheel installs it, outside the checkout."""

import importlib
import sys

import pytest

from tests import lab
from tests.lab import wheel


@pytest.fixture(scope="session")
def hivemask(tmp_path_factory):
    sys.path.insert(0, str(wheel.install(tmp_path_factory.mktemp("wheel"))))
    return importlib.import_module("hivemask")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    lab.write_key(folder)
    return folder
