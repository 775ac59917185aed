"""The HTTP API."""

import contextlib
import json
import resource
import socket
from urllib.parse import urlencode

import pytest

from tests.table_job.cluster import (
    MASKED_PERSON,
    PERSON,
    PERSON_COLUMNS,
    PERSON_RULES,
    USAGE,
    eventually,
    hivemask,
    said,
)
from tests.table_job.service import Service, job, reply

pytestmark = pytest.mark.hosts

COPY, QUERY = "/hive_data_sensitive", "/query_table"


@pytest.fixture
def serve(site, tmp_path):
    def start(*options, **env):
        databases = ["--source-db", site.raw, "--target-db", site.pub]
        env = {**site.env, "HIVEMASK_ALLOW": "127.0.0.1", **env}
        return Service(env, tmp_path / "serve.log", *databases, *options)

    return start


def test_both_endpoints(site, serve):
    site.load("t", PERSON_COLUMNS, [(None, *PERSON[1:])] * 30)
    site.sql.load(f"{site.pub}.t", "earlier string", [("service",)])
    with serve("--replace", "--limit", 25) as service:
        assert service.call("/").status == 200
        assert (
            service.call(COPY, job(f"{site.raw}.t", f"{site.pub}.t", PERSON_RULES)).json() is True
        )
        assert len(site.rows("t")) == 25
        labels = ["t.name", "t.address", "t.sex", "t.birthday", "t.idcards"]
        flat = service.call(QUERY, {"tableName": f"{site.pub}.t"}).json()
        assert flat == labels + [None, *MASKED_PERSON[1:]] * 20
        missing = service.call(QUERY, {"tableName": "absent"})
        assert missing.json() == [] and "absent" in missing.reason
        assert len(service.audit()) == 4 and "rows=25" in service.audit()[1]


def test_what_a_caller_may_ask(site, serve):
    with serve() as service:
        for request, reason in [
            (job(f"{site.pub}.t", "u", "a_0"), "--source-db"),
            (job("t", f"{site.raw}.u", "a_0"), "--target-db"),
            (job("t", "u", "a=pseudonym(text,/tmp/key)"), "never paths"),
            (job("t", "u", "a=mask_json(b=idcards_sensitive(../key))"), "never paths"),
            (job("t", "u", "a=retoken(encrypt,/tmp/key)"), "never paths"),
            (job("t", "u", "a=retoken(encrypt,old,mine)"), "too many arguments"),
            (job("t", "u", "a=reveal(encrypt)"), "there is no function"),
            (job("t", "u", "a=ip2region(ip.xdb)"), "never paths"),
            (job("t", "u", "@/etc/hostname"), "column=function"),
            (job("t", "u", "姓名=keep\r\nX-Forged: 1"), "column=function"),
            (job("t", "u", f"{'长' * 500}=mask_fone"), 'the nearest is "mask_phone"'),
            (job("t\nforged request line", "u", "a_0"), "database.table"),
        ]:
            answer = service.call(COPY, request)
            assert answer.json() is False and reason in answer.reason, answer
        raw = service.call(QUERY, {"tableName": f"{site.raw}.t"})
        assert raw.json() == [] and "--target-db" in raw.reason
        assert len(service.log.read_text().splitlines()) == 1 + 13

        wrong = job("t", "u", "姓名=mask_fone")
        for kind, body in [
            ("x-www-form-urlencoded", urlencode(wrong)),
            ("json", json.dumps(wrong)),
        ]:
            headers = {"Content-Type": f"application/{kind}"}
            assert "姓名" in service.call(COPY, method="POST", headers=headers, body=body).reason
        assert service.call(COPY, wrong, method="POST").json() is False
        assert service.call(COPY, wrong, method="HEAD").status == 405
        for name in wrong:
            assert service.call(COPY, {**wrong, name: ""}).status == 400
        assert service.call(QUERY).status == 400
        assert service.call(COPY, method="POST", body="a" * (2**20 + 1)).status == 413

        for sign in [
            {"Sec-Fetch-Site": "none"},
            {"Origin": "null"},
            {"User-Agent": "Mozilla/5.0"},
            {"User-Agent": "curl/8", "Accept-Language": "*"},
        ]:
            assert service.call(COPY, wrong, headers=sign).status == 403
        assert service.call("/", headers={"X-Forwarded-For": "192.0.2.1"}).status == 200


def test_who_may_call(site, serve, tmp_path):
    inside = {"X-Forwarded-For": "192.0.2.7"}
    with serve("--allow", "192.0.2.0/24") as service:
        assert service.call("/", headers=inside).status == 403

    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfs3cret\r\n")
    options = ["--trusted-proxy", "127.0.0.1", "--token-file", tmp_path / "token"]
    with serve("--allow", "192.0.2.0/24,::1", *options) as service:
        assert service.call("/", headers=inside).status == 200
        assert (
            service.call("/", headers={"X-Forwarded-For": "192.0.2.7, 198.51.100.1"}).status == 403
        )
        request = job("t", "u", "wrong")
        for token, status in [("", 401), ("Bearer s3cre", 401), ("Bearer s3cret", 200)]:
            headers = {**inside, "Authorization": token, "User-Agent": "Mozilla/5.0"}
            assert service.call(COPY, request, headers=headers).status == status
        assert service.call(QUERY, {"tableName": "t"}, headers=inside).status == 401
        assert "s3cre" not in service.log.read_text()


def test_unsafe_starts_are_refused():
    start = ["serve", "--source-db", "a", "--target-db"]
    assert "both" in said(hivemask({}, *start, "b,A"), USAGE)
    assert "--allow" in said(hivemask({}, *start, "b", "--listen", "0.0.0.0"), USAGE)
    assert "--token-file" in said(hivemask({}, *start, "b"), USAGE)


def test_idle_and_half_sent_connections_hold_no_place(site, tmp_path):
    databases = ["--source-db", site.raw, "--target-db", site.pub]
    service = Service({**site.env, "HIVEMASK_TOKEN": "t"}, tmp_path / "serve.log", *databases)
    beginnings = [b"", b"GET / HTTP/1.1\r\nHo", b"GET / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"]
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with service, contextlib.ExitStack() as stack:
        resource.prlimit(service.process.pid, resource.RLIMIT_NOFILE, (1024, 1024))
        token = {"Authorization": "Bearer t"}
        running = service.send(QUERY, {"tableName": "absent"}, headers=token)
        eventually(service.has_job)
        held = []
        for number in range(1100):
            held.append(stack.enter_context(socket.create_connection(("127.0.0.1", service.port))))
            held[-1].sendall(beginnings[number % 3])
        assert service.call("/").status == 200
        assert "Too many open files" not in service.log.read_text()
        assert "not found" in reply(running).reason
        for idle_or_half_sent in held[-2:]:
            idle_or_half_sent.settimeout(60)
            assert idle_or_half_sent.recv(1) == b""


def test_a_refusal_is_lifted_by_the_operator_or_with_their_leave(site, serve):
    site.load("t", "name string", [("张三",)])
    site.load("empty", "name string", [])
    site.copy("t", "t", "name_1")
    request = job("empty", "t", "name_1")
    with serve("--waivable", "allow-empty", HIVEMASK_ALLOW_EMPTY="no") as service:
        assert "--allow-empty" in service.call(COPY, request).reason
        assert "--waivable prune" in service.call(COPY, {**request, "waive": "prune"}).reason
        assert site.rows("t") == [("张*",)]
        assert service.call(COPY, {**request, "waive": "allow-empty"}).json() is True
        assert site.rows("t") == [] and 'waive="allow-empty"' in service.audit()[-1]


def test_jobs_outlive_their_callers_and_sigterm(site, serve):
    site.load("t", "name string", [("张三",)])
    with serve("--max-jobs", 1) as service:
        gone = service.send(COPY, job("t", "t", "name_1"))
        eventually(site.tables)
        gone.close()
        waiting = service.send(COPY, job("t", "u", "name_1"))
        assert service.call("/").status == 200
        service.process.terminate()
        assert "stopping" in reply(waiting).reason
        assert service.process.wait(300) == 0
        assert "rows=1" in service.audit()[-1]
    assert site.rows("t") == [("张*",)]
    site.assert_tidy("t")
