"""The Python package as people install it, and with a real PySpark."""

import sys

from tests import lab
from tests.lab import wheel
from tests.lab.process import loopback_only
from tests.lab.spark import EXTENSION, KEYED

IN_PYSPARK = f"""
import os, hivemask, pyspark.sql
settings = { {name: str(value) for name, value in {**EXTENSION, **KEYED}.items()} }
settings |= {{"spark.hadoop.hivemask.home": os.path.abspath("home"), "spark.ui.enabled": "false"}}
spark = pyspark.sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
frame = spark.sql("SELECT 123 uid, array('13428282152') phones, 'Wuhu' city, 'left out' note")
print(hivemask.apply(frame, "uid=pseudonym_id,phones[*]=mask_phone,city=keep").first())
"""


def test_pip_builds_it_from_a_git_url(tmp_path):
    python = tmp_path / "venv" / "bin" / "python"
    lab.run([sys.executable, "-m", "venv", tmp_path / "venv"])
    url = f"git+file://{wheel.repository(tmp_path / 'repository')}"
    lab.run([python, "-m", "pip", "install", "--quiet", url, "pandas"])
    assert lab.run([python, "-c", wheel.EXAMPLE], cwd=tmp_path) == wheel.EXAMPLE_PRINTS


def test_pyspark(tmp_path):
    site = wheel.install(tmp_path / "site")
    lab.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", site, "pyspark==4.3.0"])
    lab.write_key(tmp_path / "home")
    env = {"PYTHONPATH": str(site), "SPARK_LOCAL_IP": "127.0.0.1", **loopback_only()}
    printed = lab.run([sys.executable, "-c", IN_PYSPARK], cwd=tmp_path, env=env)
    assert printed.endswith("Row(uid=1179571426, phones=['134****2152'], city='Wuhu')\n")
