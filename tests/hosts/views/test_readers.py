"""Views on a server with authorization on, for a reader who has no right to the source."""

from pathlib import Path

from tests import lab
from tests.table_job.cluster import REFUSED, environment, hivemask, said
from tests.table_job.views import install, is_chosen

AUTHORIZER = Path(__file__).with_name("StandInRangerHiveAuthorizerFactory.java")
IN_VIEW = "hive.security.authorization.functions.in.view"
SETTINGS = {
    "hive.security.authorization.enabled": True,
    "hive.security.authorization.manager": AUTHORIZER.stem,
    "hive.security.authenticator.manager": (
        "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator"
    ),
    "hive.security.authorization.createtable.owner.grants": "ALL",
    "hive.security.authorization.sqlstd.confwhitelist.append": IN_VIEW,
    "hive.users.in.admin.role": "admin",
    IN_VIEW: False,
}
POLICY = """
source = "raw"
target = "pub"
as = "views"
sample = {{ by = "id", percent = 50 }}
[tables.people.columns]
id = "pseudonym_id"
phone = "{rule}"
[tables.calls]
follows = "people.phone"
columns = {{ minutes = "keep" }}
"""


def test_a_reader_gets_the_views_and_nothing_else(tmp_path):
    classes = lab.compile_java([AUTHORIZER], lab.STACKS["4.0"].classpath())
    policy = tmp_path / "policy.toml"
    with lab.HiveServer("4.0", tmp_path, settings=SETTINGS, classpath=[classes]) as server:

        def run(*arguments, code=0):
            return said(hivemask(environment(server), *arguments, "--user", "admin"), code)

        with server.connect("admin") as admin, server.connect("reader") as reader:
            admin.execute("SET ROLE ADMIN", "CREATE DATABASE raw", "CREATE DATABASE pub")
            admin.execute(
                "CREATE TABLE raw.people AS SELECT pos AS id, concat('1342828210', pos) AS phone "
                "FROM (SELECT posexplode(split(space(8), ' '))) made",
                "CREATE TABLE raw.calls AS SELECT phone, id AS minutes FROM raw.people",
            )
            install(admin, "hivemask", "hivemask_version", "mask_name", "mask_phone")
            keyed = ["in_sample", "key_fingerprint", "pseudonym_id", "require_key"]
            install(admin, "hivemask_keyed", *keyed)
            policy.write_text(POLICY.format(rule="mask_name"))
            assert "guesses" in run(
                "publish", policy, "--hiveconf", f"{IN_VIEW}=true", code=REFUSED
            )
            run("publish", policy)
            admin.execute(
                *(f"GRANT SELECT ON pub.{it} TO USER reader" for it in ("people", "calls"))
            )
            policy.write_text(POLICY.format(rule="mask_phone"))
            run("publish", policy)

            chosen = [n for n in range(9) if is_chosen(n, 50)]
            assert 0 < len(chosen) < 9
            assert reader.column("SELECT phone FROM pub.people") == [
                f"134****210{n}" for n in chosen
            ]
            assert sorted(reader.column("SELECT minutes FROM pub.calls")) == list(map(str, chosen))
            for forbidden in [
                "SELECT * FROM raw.people",
                "SELECT hivemask_keyed.pseudonym_id(1)",
                "SELECT id, hivemask_keyed.pseudonym_id(1) FROM pub.people",
            ]:
                assert "Permission denied" in reader.error(forbidden)
