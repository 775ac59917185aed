"""What `copy` and `preview` make of a table."""

import getpass
import re
from datetime import datetime, timezone

from tests import lab
from tests.table_job.cluster import (
    FINGERPRINT,
    MASKED_PERSON,
    PERSON,
    PERSON_COLUMNS,
    PERSON_RULES,
)


def test_copy_preview_and_refresh(site):
    site.load("t_person1", f"{PERSON_COLUMNS}, secret string", [(*PERSON, "x"), (None,) * 6])
    output = site.run(*site.copy_command("t_person1", "t_person_sen", PERSON_RULES))
    assert re.fullmatch(rf"Copied 2 rows to {site.pub}.t_person_sen in [\d.]+ s\n", output)
    assert site.rows("t_person_sen") == [MASKED_PERSON, (None,) * 5]
    assert site.detail("t_person_sen", "Table Type") == "EXTERNAL_TABLE"
    assert "Orc" in site.detail("t_person_sen", "InputFormat")

    record = site.record("t_person_sen")
    made = datetime.fromisoformat(record.pop("time").replace("Z", "+00:00"))
    assert abs(datetime.now(timezone.utc) - made).total_seconds() < 600
    assert record.pop("version") in site.run("--version")
    assert record.pop("run") in site.detail("t_person_sen", "Location")
    assert record == {
        "format": "1",
        "source": f"{site.raw}.t_person1",
        "target": f"{site.pub}.t_person_sen",
        "rules": "name=keep,address=cut_sensitive,sex=replace_sensitive,"
        "birthday=md5_sensitive,idcards=idcards_sensitive",
        "keys": f"idcards={FINGERPRINT}",
        "user": getpass.getuser(),
        "rows": "2",
        "partition": "none",
        "limit": "none",
        "where": "none",
        "sample": "none",
        "left_out": '["secret"]',
        "lost": "{}",
        "published": "none",
    }

    preview = site.relayed("preview", f"{site.pub}.t_person_sen").stdout
    assert re.search(r"name +\| address", preview) and "NULL" in preview
    assert all(value in preview for value in MASKED_PERSON)

    created = site.detail("t_person_sen", "CreateTime")
    site.sql.execute(f"ANALYZE TABLE {site.pub}.t_person_sen COMPUTE STATISTICS")
    site.load(
        "t_person1", PERSON_COLUMNS.replace("string", "string COMMENT '姓名'", 1), [PERSON] * 9
    )
    site.copy("t_person1", "t_person_sen", PERSON_RULES, "--limit", 3)
    assert site.rows("t_person_sen") == [MASKED_PERSON] * 3
    # A subscriber's count may be answered from statistics, which must not be the old data's.
    assert site.sql.value(f"SELECT count(*) FROM {site.pub}.t_person_sen") == "3"
    assert site.detail("t_person_sen", "CreateTime") == created
    assert site.sql.query(f"DESCRIBE {site.pub}.t_person_sen")[0][2] == "姓名"
    assert site.record("t_person_sen")["limit"] == "3"
    site.assert_tidy("t_person_sen")


def test_types_comments_and_format_are_kept(site):
    comment = "it's \"一\\\n\t${x}; --"
    site.sql.execute(
        f"CREATE TABLE {site.raw}.t (n DECIMAL(9,2) COMMENT {lab.literal(comment)}, v VARCHAR(5),"
        " s STRUCT<`date`:DATE, tags:MAP<STRING,ARRAY<INT>>>, phone BIGINT,"
        " id VARCHAR(18), line STRING)"
        " COMMENT '表' STORED AS PARQUET",
        f"INSERT INTO {site.raw}.t SELECT 1.5, 'abc', named_struct('date', DATE '2027-01-01',"
        r" 'tags', map('a', array(1))), 13428282152, '11010519491231002x', 'a\nb'",
    )
    site.copy("t", "t", "N=keep,v_3,s_0,phone_1,id=idcard_valid,line_0")
    source, target = (site.sql.query(f"DESCRIBE {db}.t") for db in (site.raw, site.pub))
    assert [target[0], target[2]] == [source[0], source[2]]
    assert [row[1] for row in target[3:]] == ["string", "boolean", "string"]
    assert "Parquet" in site.detail("t", "InputFormat")
    assert ("comment", "表") in site.sql.query(f"SHOW TBLPROPERTIES {site.pub}.t")
    struct = '{"date":"2027-01-01","tags":{"a":[1]}}'
    md5 = "900150983cd24fb0d6963f7d28e17f72"
    assert site.rows("t") == [("1.50", md5, struct, "134****2152", "true", "a\nb")]


def test_nothing_in_a_name_or_a_rule_becomes_sql(site, tmp_path):
    names = [
        "select",
        "姓 名",
        "_a_1",
        "a`; drop table t; --",
        'it\'s "x"\\',
        "${hiveconf}",
        "(a|b)+",
    ]
    columns = ", ".join(f"`{name.replace('`', '``')}` string" for name in names)
    site.load(
        "`table`", f"{columns}, j string", [(*["13428282152"] * 7, '{"a\');--":"13428282152"}')]
    )
    rules = [f"""'{name.replace("'", "''")}'=replace_sensitive""" for name in names]
    rules.append("""j=mask_json("a');--"=mask_phone)""")
    file = tmp_path / "rules.txt"
    file.write_bytes("\r\n\r\n".join(["# 规则", *rules]).encode("utf-8-sig"))
    site.copy("table", "_From", f"@{file}")
    assert site.rows("_from") == [(*["134****2152"] * 7, '{"a\');--":"134****2152"}')]
    source, target = (
        site.sql.column(f"SHOW COLUMNS IN {t}")
        for t in (f"{site.raw}.`table`", f"{site.pub}.`_from`")
    )
    assert source == target

    # Read back, the names must be the same again, or the table would be replaced whole.
    assert "new table" not in site.copy("table", "_from", f"@{file}")
    assert "cannot read" in site.copy("table; drop table t", "t", "a_0", code=1)
    site.assert_tidy("_from")


def test_a_view_is_a_source_and_changed_rules_replace_the_table(site):
    site.load("t", "a string, b string", [("13428282152", "x"), ("13428282153", "y")])
    site.sql.execute(
        f"CREATE VIEW {site.raw}.v AS SELECT a, b, NULL AS c FROM {site.raw}.t WHERE b = 'x'"
    )
    site.copy("v", "t", "a_1")
    assert "new table" in site.copy("v", "t", "b_0,a=mask_keep(2,1),c_0")
    assert site.rows("t") == [("x", "13********2", None)]
    site.assert_tidy("t")


def test_dry_run_shows_all_and_changes_nothing(site):
    site.load("t", f"{PERSON_COLUMNS}, secret string", [(*PERSON, "x")] * 9)
    statements = []
    output = site.copy("t", "t", PERSON_RULES, "--dry-run", before=statements.append)
    assert "CREATE EXTERNAL TABLE" in output and "INSERT OVERWRITE TABLE" in output
    assert "Left out: secret" in output
    assert re.search(rf"rename {site.pub}.t__hivemask_\w+ to {site.pub}.t\n", output)
    assert output.count(MASKED_PERSON[4]) == 5 and PERSON[4] not in output
    harmless = ("SET", "SHOW", "DESCRIBE", "SELECT", "ADD JAR", "CREATE TEMPORARY FUNCTION")
    assert all(statement.startswith(harmless) for statement in statements)
    assert site.tables() == []
