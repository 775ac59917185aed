"""A policy's samples and views, and the service under a policy."""

import json
from collections import Counter

import pytest

from tests import lab
from tests.table_job.cluster import REFUSED, SETUP, USAGE, said
from tests.table_job.service import Service, job
from tests.table_job.views import install, is_chosen

pytestmark = pytest.mark.hosts

ODD = "a'b\"; -- ${x}"
KEY = "k'); DROP TABLE people; -- ${x}"


def write(site, folder, text, target=None):
    file = folder / "policy.toml"
    file.write_text(f'source = "{site.raw}"\ntarget = "{target or site.pub}"\n{text}')
    return file


def publish(site, file, *more, code=0):
    return said(site.relayed("publish", file, *more), code)


def keyed(site):
    return f"{site.env['HIVEMASK_FUNCTION_DB']}_keyed"


def test_a_sample_as_views_and_as_tables(site, tmp_path):
    key = tmp_path / KEY
    key.write_text(lab.TEST_KEY)
    people = [(f"{n}.0", f"1342828210{n}") for n in range(9)]
    site.load("people", f"id string, `{ODD}` string", people)
    site.load("orders", "id int, buyer bigint", [(100 + n, n % 9) for n in range(18)])
    site.load("items", "order_id int, n int", [(100 + n % 18, n) for n in range(36)])
    rules = f"""
        key = {json.dumps(str(key))}
        sample = {{ by = "id", percent = 50 }}
        [tables.people.columns]
        id = "pseudonym_id"
        {json.dumps(ODD)} = {json.dumps("keep('it''s; ${x}')")}
        [tables.orders]
        follows = "people.id"
        sample = {{ by = "buyer" }}
        where = "id <> 100 + buyer OR 'a;' = 'b'"
        columns = {{ buyer = "pseudonym_id" }}
        [tables.items]
        follows = "orders.id"
        sample = {{ by = "order_id" }}
        columns = {{ n = "keep" }}
    """
    assert "authorization is off" in publish(
        site, write(site, tmp_path, f'as = "views"{rules}'), code=REFUSED
    )
    views = write(site, tmp_path, f'as = "views"\ntrust_readers = true{rules}')
    assert "hivemask install" in publish(site, views, code=SETUP)
    install(site.sql, keyed(site), "pseudonym_id", "in_sample", "require_key")
    publish(site, views)
    assert "3 unchanged" in publish(site, views)

    chosen = [n for n in range(9) if is_chosen(n, 50)]
    viewed = {name: site.rows(name) for name in site.tables()}
    assert sorted(phone for _, phone in viewed["people"]) == [f"1342828210{n}" for n in chosen]
    assert Counter(row[0] for row in viewed["people"]) == Counter(b for (b,) in viewed["orders"])
    assert {int(n) for (n,) in viewed["items"]} == {n + more for n in chosen for more in (9, 27)}

    key.write_text("ab" * 32)
    assert "the key has changed" in site.sql.error(f"SELECT * FROM {site.pub}.items")
    assert "--rekey" in publish(site, views, code=REFUSED)
    key.write_text(lab.TEST_KEY)

    publish(site, write(site, tmp_path, rules, target=f"{site.pub}_tables"))
    for name, rows in viewed.items():
        assert Counter(site.sql.query(f"SELECT * FROM {site.pub}_tables.{name}")) == Counter(rows)


def test_a_view_shows_no_new_field_and_follows_a_new_key(site, tmp_path):
    key = tmp_path / "key"
    key.write_text(lab.TEST_KEY)
    rows = site.server.folder / site.raw / "rows"
    rows.parent.mkdir()
    rows.write_text("1\x01a\x02secret\n")
    site.sql.execute(
        f"CREATE EXTERNAL TABLE {site.raw}.t (id int, s struct<a:string>) LOCATION '{rows.parent}'"
    )
    install(site.sql, keyed(site), "pseudonym_id", "mask_nested", "require_key")
    settings = f'as = "views"\ntrust_readers = true\nkey = "{key}"'
    file = write(site, tmp_path, f'{settings}\n[tables.t.columns]\nid = "pseudonym_id"\ns = "keep"')
    publish(site, file)
    site.sql.execute(f"ALTER TABLE {site.raw}.t CHANGE s s struct<a:string,b:string>")
    ((token, struct),) = site.rows("t")
    assert struct == '{"a":"a"}'

    key.write_text("ab" * 32)
    assert '"s.b"' in publish(site, file, "--rekey")
    ((other, struct),) = site.rows("t")
    assert other != token and struct == '{"a":"a"}'


def test_a_caller_cannot_read_the_source(site, tmp_path):
    for name in ("t", "unlisted"):
        site.load(name, "phone string, salary int", [("13428282152", 7)])
    said(site.relayed(*site.copy_command("t", "t", "phone=keep")))
    file = write(site, tmp_path, '[tables.t.columns]\nphone = "mask_phone"')
    env = {**site.env, "HIVEMASK_ALLOW": "127.0.0.1"}
    assert "--source-db" in site.run("serve", "--policy", file, "--source-db", "a", code=USAGE)
    with Service(env, tmp_path / "serve.log", "--policy", file) as service:

        def preview(table):
            return service.call("/query_table", {"tableName": table})

        for request in [
            job("t", "t", "phone=keep"),
            {"tableName": "t", "sourceDataTable": "unlisted"},
            {"tableName": "unlisted"},
            {"tableName": f"{site.raw}.t"},
        ]:
            refused = service.call("/hive_data_sensitive", request)
            assert refused.json() is False and "policy" in refused.reason
        assert preview(f"{site.raw}.t").json() == preview("t").json() == []

        assert service.call("/publish").json() is True, service.log.read_text()
        assert preview("t").json() == ["t.phone", "134****2152"] and site.tables() == ["t"]

        file.write_text(file.read_text() + '\nsalry = "keep"')
        failed = service.call("/hive_data_sensitive", {"tableName": "t"})
        assert failed.json() is False and "salary" not in failed.reason
        assert "salary" in service.log.read_text()
