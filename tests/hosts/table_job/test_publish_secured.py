"""`publish` as a Kerberos user on HDFS, with doAs on."""

import json

from tests import lab
from tests.table_job.cluster import environment, hivemask, said


def test_as_a_kerberos_user_with_do_as_on(tmp_path):
    fallback = {"ipc.client.fallback-to-simple-auth-allowed": True}
    with lab.Kdc(tmp_path / "kdc", ["etl"]) as kdc, lab.Hdfs(tmp_path / "hdfs") as hdfs:
        settings = {**hdfs.hive_settings(), **kdc.hive_settings(), **fallback}
        settings["hive.server2.enable.doAs"] = True
        hdfs.write("/apps/hivemask/keys/default", lab.TEST_KEY.encode(), mode="600", owner="etl")
        for file in ("people/rows", "visits/dt=1/rows", "visits/dt=2/rows"):
            hdfs.write(f"/raw/{file}", b"7\n8\n", mode="600", owner="etl")
        server = lab.HiveServer(
            "4.0", tmp_path / "hive", settings=settings, flags=kdc.flags, key=None
        )
        lab.write_site(server.folder / "client" / "core-site.xml", fallback)
        url, login = kdc.url(server.url), (kdc.principal("etl"), kdc.keytab("etl"))
        policy = tmp_path / "policy.toml"
        policy.write_text(
            'source = "raw"\ntarget = "pub"\n[columns]\nid = "pseudonym_id"\ndt = "keep"\n'
            "[tables.people]\n[tables.visits]\n"
        )

        def publish():
            env = {**environment(server), "HIVEMASK_URL": url, "KRB5_CONFIG": str(kdc.krb5_conf)}
            options = ["--principal", login[0], "--keytab", login[1], "--json"]
            done = hivemask(env, "publish", policy, *options)
            said(done)
            return [(it["state"], it["rows"]) for it in json.loads(done.stdout)["tables"]]

        with (
            server,
            lab.Connection(url, server.client_classpath(), "", login=login, flags=kdc.flags) as sql,
        ):
            sql.execute(
                "CREATE DATABASE raw",
                "CREATE EXTERNAL TABLE raw.people (id int) LOCATION '/raw/people'",
                "CREATE EXTERNAL TABLE raw.visits (id int) PARTITIONED BY (dt int)"
                " LOCATION '/raw/visits'",
                "MSCK REPAIR TABLE raw.visits",
            )
            assert publish() == [("written", 2), ("written", 4)]
            hdfs.write("/raw/visits/dt=2/late", b"7\n", mode="600", owner="etl")
            assert publish() == [("unchanged", 0), ("written", 3)]
            joined = (
                "SELECT count(*) FROM pub.people p JOIN pub.visits v ON p.id = v.id AND p.id > 8"
            )
            assert sql.value(joined) == "5"
            rows = sql.query("DESCRIBE FORMATTED pub.visits")
            assert next(row[1].strip() for row in rows if row[0].startswith("Owner:")) == "etl"
