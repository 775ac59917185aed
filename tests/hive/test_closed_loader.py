"""A function's class may outlive the session whose class loader it came from."""

import re
import zipfile
from pathlib import Path

import pytest

from tests import lab


@pytest.mark.parametrize("function", ["MaskPhone", "MaskPhone$BatchFunction0", "JsonExplode"])
def test_every_helper_is_loaded_with_the_function(function):
    with zipfile.ZipFile(lab.JAR) as jar:
        names = [name.replace("/", ".").removesuffix(".class") for name in jar.namelist()]
    # A function's own base class is loaded with it, and it needs no other.
    helpers = [n for n in names if re.fullmatch(r"io\.hivemask\.(bridge|hive)\.[\w$]+", n)]
    helpers = [name for name in helpers if not name.endswith(("Function", "BatchFilter"))]
    assert "io.hivemask.hive.LiveRows" in helpers
    source, classpath = Path(__file__).with_name("ClosedLoader.java"), lab.STACKS["4.0"].classpath()
    assert lab.run_java(source, classpath, lab.JAR, f"io.hivemask.udf.{function}", *helpers) == ""
