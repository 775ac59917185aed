"""Jars, keys and IP databases on a real HDFS, with doAs on and off."""

import pytest

from tests import lab
from tests.geo import databases
from tests.lab.modes import as_planned, by_batch, by_fetch, by_row
from tests.lab.replay import Replay

ID, TOKEN, IP = "530502197207131215", "530502197207ivj5ok", "124.236.223.17"
# Only ever in a table's files, so no log has a reason to hold it.
PLANTED = "13977665544"
SERVICE_KEY, ALICES_KEY = "c3" * 32, "a1" * 32
RENAMED_CITY = "新石家庄"


def furnish(hdfs):
    built_in = (lab.DIST / "share" / "ip2region.xdb").read_bytes()
    renamed = built_in.replace("石家庄市".encode(), RENAMED_CITY.encode())
    hdfs.write("/geo/renamed.xdb", renamed)
    hdfs.write("/jars/hivemask.jar", lab.JAR.read_bytes())
    hdfs.write("/apps/hivemask/keys/default", lab.TEST_KEY.encode())
    for file in (lab.ROOT / "tests" / "keys").iterdir():
        hdfs.write(f"/apps/hivemask/keys/{file.name}", file.read_bytes())
    hdfs.write("/apps/hivemask/keys/service", SERVICE_KEY.encode(), mode="600", owner="hive")
    hdfs.write("/apps/hivemask/keys/alices", ALICES_KEY.encode(), mode="600", owner="alice")
    hdfs.write("/elsewhere/keys/default", ALICES_KEY.encode())


def hivemask(server, *arguments):
    classpath = ":".join(map(str, server.client_classpath()))
    lab.run([lab.PROGRAM, *arguments, "--url", server.url, "--classpath", classpath])


def assert_logs_are_clean(*folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    logs = [f for f in files if f.suffix == ".log" or f.name.startswith(("syslog", "std"))]
    assert logs
    for log in logs:
        text = log.read_text(errors="replace")
        for secret in (lab.TEST_KEY[:20], SERVICE_KEY[:20], ALICES_KEY[:20], PLANTED):
            assert secret not in text, log


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    with lab.Hdfs(tmp_path_factory.mktemp("hdfs")) as cluster:
        furnish(cluster)
        yield cluster


class TestWithoutDoAs:
    """Every query reads files as `hive`, as at sites with Ranger. The jar comes from HDFS."""

    @pytest.fixture(scope="class")
    def server(self, hdfs, tmp_path_factory):
        folder = tmp_path_factory.mktemp("hive")
        options = {"flags": ["-DHADOOP_USER_NAME=hive"], "log_level": "INFO", "key": None}
        with lab.HiveServer("4.0", folder, settings=hdfs.hive_settings(), **options) as server:
            yield server
        assert_logs_are_clean(server.folder, hdfs.folder)

    @pytest.fixture(scope="class")
    def sql(self, server):
        with server.connect("alice") as sql:
            sql.register("hdfs:///jars/hivemask.jar")
            sql.load("person", "id STRING, ip STRING, phone STRING", [[ID, IP, PLANTED]])
            yield sql

    def test_the_corpus(self, sql):
        replay = Replay(sql)
        assert replay.scalars(by_row) == replay.scalars(by_batch)
        replay.tables()

    @pytest.mark.parametrize("runner", [by_fetch, by_row, by_batch])
    def test_files_by_name_path_and_uri(self, sql, hdfs, runner):
        keys = ["service", "/apps/hivemask/keys/service", "hdfs:///apps/hivemask/keys/service"]
        databases = ["/geo", "hdfs:///geo/renamed.xdb", f"{hdfs.uri}/geo/renamed.xdb"]
        calls = [f"pseudonym(phone, 'phone', '{key}')" for key in keys]
        calls += [f"ip_city(ip, '{database}')" for database in databases]
        calls += [f"idcards_sensitive('{ID}')", f"ip_city('{IP}', '/geo')"]
        (row,) = runner(sql, f"SELECT {', '.join(calls)} FROM person")
        assert row[0] and row == (row[0],) * 3 + (RENAMED_CITY,) * 3 + (TOKEN, RENAMED_CITY)

    def test_the_homes_own_ip_database(self, sql, hdfs):
        query = "SELECT ip_city(ip) FROM person"
        hdfs.write("/apps/hivemask/ip/site.xdb", hdfs.read("/geo/renamed.xdb"))
        try:
            assert by_batch(sql, query) == [(RENAMED_CITY,)]
        finally:
            hdfs.delete("/apps/hivemask/ip")
        assert by_batch(sql, query) == [("石家庄市",)]

    def test_a_map_join_and_a_table_function_in_a_task(self, sql):
        query = """
            SELECT idcards_sensitive(a.id), ip_city(b.ip, '/geo') FROM person a JOIN person b
            ON pseudonym(a.phone) = pseudonym(concat('86', b.phone), 'phone')"""
        assert "Map Join Operator" in sql.plan(query)
        assert as_planned(sql, query) == [(TOKEN, RENAMED_CITY)]
        exploded = """SELECT json_explode(concat('["', id, '"]')) FROM person"""
        assert as_planned(sql, exploded) == [("0", ID)]

    def test_the_key_must_be_readable_by_the_server(self, sql):
        message = sql.error("SELECT pseudonym(phone, 'phone', 'alices') FROM person")
        assert "Permission denied: user=hive" in message

    def test_no_setting_changes_a_views_key(self, sql, tmp_path):
        sql.execute("CREATE VIEW tokens AS SELECT idcards_sensitive(id) token FROM person")
        with sql.settings({"fs.defaultFS": "file:///"}):
            assert by_fetch(sql, "SELECT * FROM tokens") == [(TOKEN,)]
        sql.execute("SET hivemask.home=/elsewhere")
        assert "cannot SET" in sql.error("SELECT * FROM tokens")
        sql.execute("SET hivemask.home=/apps/hivemask")
        assert sql.value("SELECT * FROM tokens") == TOKEN

    def test_installed_functions_and_the_table_job(self, sql, server, hdfs):
        sql.execute("CREATE DATABASE masked")
        hivemask(server, "install")
        hivemask(server, "copy", "default.person", "masked.person", "--rules", "id_4,phone_1")
        assert sql.query("SELECT * FROM masked.person") == [(TOKEN, "139****5544")]
        with server.connect("bob") as bob:
            query = "SELECT hivemask.replace_sensitive(phone) FROM person"
            assert by_batch(bob, query) == [("139****5544",)]


class TestWithDoAs:
    """Queries read files as their user. The jar is in auxlib, so all sessions share its classes."""

    @pytest.fixture(scope="class")
    def server(self, hdfs, tmp_path_factory):
        settings = {**hdfs.hive_settings(), "hive.server2.enable.doAs": True}
        options = {"auxlib": [lab.JAR], "log_level": "INFO", "key": None}
        folder = tmp_path_factory.mktemp("hive")
        with lab.HiveServer("4.0", folder, settings=settings, **options) as server:
            yield server
        assert_logs_are_clean(server.folder, hdfs.folder)

    def test_a_key_serves_only_those_who_can_read_it(self, server):
        call = "pseudonym({}, 'phone', 'alices')"
        queries = [f"SELECT {call.format(v)} FROM phones" for v in ("phone", "'13428282152'")]
        with server.connect("alice") as alice, server.connect("bob") as bob:
            alice.execute("CREATE FUNCTION pseudonym AS 'io.hivemask.udf.Pseudonym'")
            alice.load("phones", "phone STRING", [[PLANTED]])
            for query in queries:
                answer = by_fetch(alice, query)
                assert answer != [(None,)] and by_batch(alice, query) == answer
                for runner in (by_fetch, by_row, as_planned):
                    with pytest.raises(lab.SqlError, match="Permission denied: user=bob"):
                        runner(bob, query)
            shared = "SELECT pseudonym(phone) FROM phones"
            assert by_batch(bob, shared) == by_fetch(alice, shared)

    def test_install_for_auxlib_with_only_an_ipv6_database(self, server, hdfs, tmp_path):
        ipv6 = tmp_path / "six.xdb"
        ranges = [databases.Range(0, 255, "中国|浙江省|杭州市|电信|CN")]
        ipv6.write_bytes(databases.xdb(ranges, ip_version=6))
        try:
            hivemask(server, "install", "--auxlib", "--function-db", "aux", "--ip-db", ipv6)
            with server.connect("bob") as bob:
                assert ".jar" not in str(bob.query("DESCRIBE FUNCTION EXTENDED aux.ip_city"))
                bob.load("visits", "ip STRING", [[IP], ["::1"]])
                cities = by_batch(bob, "SELECT aux.ip_city(ip) FROM visits")
                assert cities == [("石家庄市",), ("杭州市",)]
        finally:
            hdfs.delete("/apps/hivemask/ip")
