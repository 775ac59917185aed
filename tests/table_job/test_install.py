"""`install` and `keygen` on the shared server. tests/hosts has HDFS and authorization."""

import shutil
import stat
import uuid
import zipfile

import pytest

from tests import lab
from tests.table_job.cluster import FINGERPRINT, REFUSED, said

pytestmark = pytest.mark.hosts


def test_install_upgrade_and_use(site, tmp_path):
    database = site.env["HIVEMASK_FUNCTION_DB"]

    def installed():
        return site.sql.column(f"SHOW FUNCTIONS LIKE '{database}%'")

    def jar_of(function):
        return site.sql.column(f"DESCRIBE FUNCTION EXTENDED {function}")[-1]

    script = site.relayed("install", "--dry-run").stdout
    assert f"CREATE FUNCTION `{database}`.`mask_phone` AS 'io.hivemask.udf.MaskPhone'" in script
    assert "pseudonym" not in script and installed() == []

    output = site.run("install")
    assert FINGERPRINT in output and "(kept)" in output
    assert f"{database}.mask_phone" in installed()
    assert not any("pseudonym" in name or "mask_json" in name for name in installed())
    first = jar_of(f"{database}.mask_phone")

    newer = shutil.copy(lab.JAR, tmp_path / "hivemask.jar")
    with zipfile.ZipFile(newer, "a") as jar:
        jar.writestr("newer", "")
    site.run("install", "--keyed", "--jar", newer)
    assert jar_of(f"{database}.mask_phone") == jar_of(f"{database}_keyed.pseudonym") != first

    statements = []
    site.load("t", "a string", [("13428282152",)])
    site.copy("t", "t", "a=pseudonym", before=statements.append)
    assert site.rows("t") == [("7c484454939af966569116132c661778",)]
    assert not any(s.startswith(("ADD JAR", "CREATE TEMPORARY")) for s in statements)


def install_keyed_functions_with_do_as_off(site):
    """tests/hosts runs this on the older releases."""
    if site.server.version != "2.3":
        assert "Checked in a task" in site.run("install", "--keyed")
        return
    for more in ([], ["--dry-run"]):
        assert "Ranger" in said(site.relayed("install", "--keyed", *more), REFUSED)
    assert not any("_keyed" in name for name in site.sql.column("SHOW DATABASES"))
    assert "Checked in a task" in site.run("install", "--keyed", "--allow-unguarded")
    assert "drop the database" in said(site.relayed("install"), REFUSED)


def test_another_projects_function_is_neither_replaced_nor_used(site):
    database = site.env["HIVEMASK_FUNCTION_DB"]
    site.sql.execute(
        f"CREATE DATABASE {database}",
        f"CREATE FUNCTION {database}.mask_phone AS 'org.apache.hadoop.hive.ql.udf.UDFReverse'",
    )
    assert "another project" in said(site.relayed("install"), REFUSED)
    site.load("t", "a string", [("13428282152",)])
    assert "134****2152" in site.copy("t", "t", "a=mask_phone", "--dry-run")


def test_keygen(site):
    name = f"k{uuid.uuid4().hex}"
    output = said(site.relayed("keygen", name))
    file = site.server.home / "keys" / name
    key = file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and key.strip() not in output
    site.sql.register()
    assert site.sql.value(f"SELECT key_fingerprint('{name}')") in output
    assert "never overwritten" in said(site.relayed("keygen", name), REFUSED)
    assert file.read_text() == key


def test_a_damaged_ip_database_stops_install_before_it_connects(site, tmp_path):
    file = tmp_path / "cut.xdb"
    file.write_bytes((lab.DIST / "share" / "ip2region.xdb").read_bytes()[:-100])
    done = site.relayed("install", "--ip-db", file)
    assert done.returncode and "cut.xdb" in done.stderr and done.stdout == ""
    assert not (site.server.home / "ip").exists()
