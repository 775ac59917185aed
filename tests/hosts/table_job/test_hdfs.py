"""Keys on HDFS, where files have owners, with doAs on; passwords; and a lack of space."""

import getpass
import json
import subprocess
from pathlib import Path

import pytest

from tests import lab
from tests.table_job.cluster import (
    CONNECTION,
    FAILED,
    REFUSED,
    SETUP,
    environment,
    hivemask,
    said,
)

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
            "fs.full.impl": "FullDisk",
        }
        sources = [Path(__file__).with_name(f"{name}.java") for name in ("Passwords", "FullDisk")]
        classes = lab.compile_java(sources, lab.STACKS["4.0"].classpath())
        with lab.HiveServer(
            "4.0", folder / "hive", settings=settings, key=None, classpath=[classes]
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


def test_a_reader_opens_a_key_to_nobody_that_a_default_acl_names(cluster):
    hdfs, server = cluster
    hdfs.mkdir("/shared")
    hdfs.add_acl("/shared", "default:user:analyst:r-x,default:group:staff:r-x")
    keygen = ["keygen", "--reader", "etl", "--hiveconf", "hivemask.home=/shared/home"]
    output = said(hivemask(environment(server), *keygen))
    assert hdfs.files("/shared") == ["/shared/home/keys/default"]
    assert hdfs.is_readable("/shared/home/keys/default", "etl")
    assert not hdfs.is_readable("/shared/home/keys/default", "analyst")
    assert f"Readers: {getpass.getuser()}, etl\n" in output


def test_a_reader_wakes_no_entry_that_an_existing_key_inherited(cluster):
    hdfs, server = cluster
    admin, key = environment(server), f"{HOME}/keys/default"
    hdfs.delete(HOME)
    hdfs.mkdir(f"{HOME}/keys", mode="711")
    hdfs.add_acl(f"{HOME}/keys", "default:user:analyst:r-x,default:group::r-x")
    hdfs.write(key, lab.TEST_KEY.encode(), mode="600")
    said(hivemask(admin, "install", "--reader", "etl"))
    assert not hdfs.is_readable(key, "analyst")
    output = said(hivemask(admin, "install", "--reader", "hive"))
    assert f"Readers: {getpass.getuser()}, etl, hive\n" in output
    assert [hdfs.is_readable(key, user) for user in ("etl", "hive", "analyst")] == [1, 1, 0]


def test_a_key_is_replaced_by_the_manuals_steps_and_only_its_readers_reveal(cluster):
    hdfs, server = cluster
    admin = environment(server)
    hdfs.delete(HOME)
    said(hivemask(admin, "keygen", "--reader", "etl"))
    functions = {"id": "pseudonym_id", "card": "idcards_sensitive", "name": "encrypt_sm4"}
    person = {"id": "13428282152L", "card": "'530502197207131215'", "name": "'张三'"}
    masking = "SELECT " + ", ".join(f"{functions[c]}({v}) AS {c}" for c, v in person.items())

    def reveal(user, token, fingerprint):
        command = [lab.PROGRAM, "reveal", "idcards_sensitive", "--fingerprint", fingerprint]
        env = {**admin, "HIVEMASK_USER": user, "HADOOP_USER_NAME": user}
        command += ["--reason", "case 17"]
        return subprocess.run(command, env=env, input=token, capture_output=True, encoding="utf-8")

    with server.connect() as sql:
        sql.register()
        sql.execute(f"CREATE TABLE history AS {masking}")
        old = sql.value("SELECT key_fingerprint()")
        output = said(hivemask(admin, "keygen", "default", "--succeeds", "default"))
        new = sql.value("SELECT key_fingerprint()")
        assert f"{new}\nSucceeds: {old}\nReaders: {getpass.getuser()}, etl\n" in output

        rules = ",".join(f"{column}=retoken({name},{old})" for column, name in functions.items())
        said(hivemask(admin, "copy", "default.history", "default.moved", "--rules", rules))
        recorded = dict(sql.query("SHOW TBLPROPERTIES moved"))["hivemask.keys"]
        assert recorded == f"card={new},id={new},name={new}"
        assert sql.query("DESCRIBE moved") == sql.query("DESCRIBE history")
        (history,), (moved,) = (sql.query(f"SELECT * FROM {t}") for t in ("history", "moved"))
        assert sql.query(masking) == [moved] and not {*moved} & {None, *history}
        assert "never a path" in sql.error(f"SELECT retoken('', 'encrypt', '{HOME}/keys/{old}')")

    refused = reveal("analyst", moved[1], new)
    assert "Permission denied" in said(refused, SETUP) and refused.stdout == ""
    assert hdfs.files(f"{HOME}/reveals") == []
    for token, fingerprint in [(history[1], old), (moved[1], new)]:
        assert '"value":"530502197207131215"' in said(reveal("etl", token, fingerprint))
    records = [json.loads(hdfs.read(file)) for file in hdfs.files(f"{HOME}/reveals")]
    assert {(it["user"], it["fingerprint"]) for it in records} == {("etl", old), ("etl", new)}


def test_a_lack_of_space_is_named(cluster, tmp_path):
    hdfs, server = cluster
    hdfs.mkdir("/tight")
    hdfs.set_space_quota("/tight", 1)
    with server.connect() as sql:
        sql.execute(
            "CREATE VIEW phones AS SELECT '13428282152' AS phone",
            f"CREATE DATABASE full_disk LOCATION 'full://{tmp_path}'",
            "CREATE DATABASE tight LOCATION '/tight'",
        )
    for database, cause in [("full_disk", "a disk is full"), ("tight", "quota of /tight")]:
        copy = ["copy", "default.phones", f"{database}.t", "--rules", "phone_0"]
        message = said(hivemask(environment(server), *copy), FAILED)
        assert cause in message and "13428282152" not in message


def test_a_password(cluster, tmp_path):
    _, server = cluster
    env = {**environment(server), "HIVEMASK_USER": "guarded", "HIVEMASK_PASSWORD": "wrong"}
    refusal = said(hivemask(env, "install", "--dry-run"), CONNECTION)
    assert "refused the login" in refusal and refusal.count("\n") == 1
    (tmp_path / "password").write_bytes("a b+%20\r\n".encode("utf-8-sig"))
    said(hivemask(env, "install", "--dry-run", "--password-file", tmp_path / "password"))
