"""`install` on HDFS, where files have owners, with doAs on; and passwords."""

from pathlib import Path

import pytest

from tests import lab
from tests.table_job.cluster import CONNECTION, REFUSED, SETUP, environment, hivemask, said

HOME = "/apps/hivemask"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hdfs")
    with lab.Hdfs(folder / "hdfs") as hdfs:
        settings = {
            **hdfs.hive_settings(),
            "hive.server2.enable.doAs": True,
            "hive.server2.authentication": "CUSTOM",
            "hive.server2.custom.authentication.class": "Passwords",
        }
        passwords = lab.compile_java(
            [Path(__file__).with_name("Passwords.java")], lab.STACKS["4.0"].classpath()
        )
        with lab.HiveServer(
            "4.0", folder / "hive", settings=settings, key=None, classpath=[passwords]
        ) as server:
            yield hdfs, server


def test_install_keeps_the_key_private_until_a_reader_is_named(cluster):
    hdfs, server = cluster
    admin = environment(server)
    etl = {**admin, "HIVEMASK_USER": "etl"}
    database = lab.DIST / "share" / "ip2region.xdb"
    output = said(hivemask(admin, "install", "--keyed", "--ip-db", database))
    assert "(new" in output and "IPv4" in output
    (jar,) = hdfs.files(f"{HOME}/lib")
    assert hdfs.files(HOME) == [f"{HOME}/ip/ipv4.xdb", f"{HOME}/keys/default", jar]
    assert hdfs.read(jar) == lab.JAR.read_bytes()
    assert hdfs.read(f"{HOME}/ip/ipv4.xdb") == database.read_bytes()
    key = hdfs.read(f"{HOME}/keys/default")

    with server.connect("etl") as sql:
        sql.execute("CREATE VIEW t AS SELECT '13428282152' AS phone")
    copy = ["copy", "default.t", "default.masked", "--rules", "phone=pseudonym"]
    assert "Permission denied" in said(hivemask(etl, *copy), SETUP)
    assert "(kept)" in said(hivemask(admin, "install", "--reader", "etl", "--ip-db", database))
    assert hdfs.read(f"{HOME}/keys/default") == key
    said(hivemask(etl, *copy))
    said(hivemask(etl, *copy))
    assert len(hdfs.files("/warehouse")) == 1

    hdfs.write(f"{HOME}/ip/theirs.db", b"")
    assert "theirs.db" in said(hivemask(admin, "install", "--ip-db", database), REFUSED)


def test_a_password(cluster, tmp_path):
    _, server = cluster
    env = {**environment(server), "HIVEMASK_USER": "guarded", "HIVEMASK_PASSWORD": "wrong"}
    refusal = said(hivemask(env, "install", "--dry-run"), CONNECTION)
    assert "refused the login" in refusal and refusal.count("\n") == 1
    (tmp_path / "password").write_bytes("a b+%20\r\n".encode("utf-8-sig"))
    said(hivemask(env, "install", "--dry-run", "--password-file", tmp_path / "password"))
