"""Sources that are kept in HBase, and ACID ones, on Hive 3.1."""

from pathlib import Path

import pytest

from tests import lab
from tests.table_job.cluster import (
    MASKED_PERSON,
    PERSON,
    PERSON_COLUMNS,
    PERSON_RULES,
    REFUSED,
    sites,
)

HBASE = "2.0.6"
UNWANTED = ["jdk.tools:*", "org.glassfish:javax.el", "org.glassfish.web:*"]


@pytest.fixture(scope="module")
def hbase(tmp_path_factory):
    """Runs HBase, and gives the settings of its clients."""
    folder = tmp_path_factory.mktemp("hbase")
    client = {
        "hbase.zookeeper.quorum": "127.0.0.1",
        "hbase.zookeeper.property.clientPort": lab.free_port(),
    }
    settings = {
        "hbase.rootdir": (folder / "root").as_uri(),
        "hbase.tmp.dir": folder / "tmp",
        "hbase.unsafe.stream.capability.enforce": False,
        "hbase.wal.provider": "filesystem",
        **{f"hbase.{role}.port": 0 for role in ("master", "regionserver")},
        **{f"hbase.{role}.info.port": -1 for role in ("master", "regionserver")},
    }
    lab.write_site(folder / "conf" / "hbase-site.xml", {**client, **settings})
    lab.write_logging(folder / "conf", "WARN")
    jars = lab.classpath([f"org.apache.hbase:hbase-server:{HBASE}"], exclude=UNWANTED)
    program = Path(__file__).with_name("HBase.java")
    command = lab.java_command(program, [folder / "conf", *jars], java=lab.jdk(8), flags=["-Xmx1g"])
    with lab.Daemon(command, folder / "hbase.log") as daemon:
        daemon.wait_until((folder / "ready").exists)
        yield client


@pytest.fixture(scope="module")
def site(hbase, tmp_path_factory):
    handler = lab.classpath(["org.apache.hive:hive-hbase-handler:3.1.3"], exclude=["*:*"])
    client = lab.classpath(
        [f"org.apache.hbase:hbase-mapreduce:{HBASE}"], exclude=[*UNWANTED, "org.apache.hadoop:*"]
    )
    settings = {
        **hbase,
        # Has the metastore create its tables for transactions.
        "hive.in.tez.test": True,
        "hive.support.concurrency": True,
        "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
    }
    folder = tmp_path_factory.mktemp("hive")
    with (
        lab.HiveServer("3.1", folder, settings=settings, classpath=[*handler, *client]) as server,
        sites(server) as make,
    ):
        yield make()


@pytest.mark.long
def test_a_source_in_hbase(site):
    site.load("plain", PERSON_COLUMNS, [PERSON])
    site.sql.execute(
        f"CREATE TABLE {site.raw}.t ({PERSON_COLUMNS}) "
        "STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler' WITH SERDEPROPERTIES "
        "('hbase.columns.mapping'=':key,f:address,f:sex,f:birthday,f:idcards')",
        f"INSERT INTO {site.raw}.t SELECT * FROM {site.raw}.plain",
    )
    site.run(*site.copy_command("t", "t", PERSON_RULES))
    assert site.rows("t") == [MASKED_PERSON]
    assert "Orc" in site.detail("t", "InputFormat")
    onto_hbase = ["copy", f"{site.pub}.t", f"{site.raw}.t", "--rules", "name_0", "--replace"]
    assert "outside Hive" in site.run(*onto_hbase, code=REFUSED)
    assert site.sql.query(f"SELECT * FROM {site.raw}.t") == [PERSON]


def test_an_acid_source(site):
    site.sql.execute(
        f"CREATE TABLE {site.raw}.acid (name string) STORED AS ORC "
        "TBLPROPERTIES ('transactional'='true')",
        f"INSERT INTO {site.raw}.acid VALUES ('张三'), ('gone')",
        f"DELETE FROM {site.raw}.acid WHERE name = 'gone'",
    )
    for _ in range(2):
        site.copy("acid", "acid", "name_1")
    assert site.rows("acid") == [("张*",)]
    assert site.detail("acid", "Table Type") == "EXTERNAL_TABLE"
