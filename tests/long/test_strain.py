"""A server under strain gives right answers and does not grow. `pytest -s` prints the figures."""

import random
import re
import zlib
from hashlib import md5
from pathlib import Path

import pytest

from tests import lab
from tests.lab.modes import by_batch
from tests.lab.probes import mapped_libraries, resident_bytes

MIB = 1 << 20
FIRST_PHONE = 13_400_000_000


@pytest.fixture
def server(tmp_path):
    # The whole heap is resident from the start, so whatever grows is native memory.
    flags = ["-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:NativeMemoryTracking=summary"]
    with lab.HiveServer("4.0", tmp_path, flags=flags) as server:
        yield server


def set_up(*names):
    functions = lab.registry()
    creations = [f"CREATE TEMPORARY FUNCTION {n} AS '{functions[n]['class']}'" for n in names]
    return [f"ADD JAR {lab.JAR}", *creations]


def run_clients(server, sessions, threads):
    source = Path(__file__).with_name("Clients.java")
    script = "".join("\t".join(statements) + "\n" for statements in sessions)
    output = lab.run_java(source, server.client_classpath(), server.url, str(threads), stdin=script)
    answers = [line.split("\t") for line in output.splitlines()]
    assert list(map(len, answers)) == list(map(len, sessions))
    return answers


def make_phones(sql, thousands):
    """An ORC table of consecutive numbers, each with an ID and an IP address."""
    sql.execute(f"""
        CREATE TABLE phones STORED AS ORC AS
        SELECT CAST({FIRST_PHONE} + n AS STRING) phone,
               concat('530502197207', 100000 + n % 900000) id,
               concat('124.236.', n % 256, '.17') ip
        FROM (SELECT a.pos * 1000 + b.pos n FROM (SELECT 1) one
              LATERAL VIEW posexplode(split(space({thousands - 1}), ' ')) a
              LATERAL VIEW posexplode(split(space(999), ' ')) b) numbers""")


def settled_memory(server):
    """Resident bytes after a collection, and after the JVM has handed back its spare memory."""
    for command in ("GC.run", "System.trim_native_heap"):
        lab.run([server.java.home / "bin" / "jcmd", str(server.pid), command])
    return resident_bytes(server.pid)


def jvm_memory(server):
    """The bytes that the JVM counts as its own, the classes of ended sessions among them."""
    report = lab.run([server.java.home / "bin" / "jcmd", str(server.pid), "VM.native_memory"])
    return int(re.search(r"Total: reserved=\d+KB, committed=(\d+)KB", report)[1]) << 10


def test_500_connections_share_one_library(server):
    query = "SELECT crc32(concat(idcards_sensitive(id), ip_city(ip))) FROM visits"
    expected = str(zlib.crc32("530502197207ivj5ok石家庄市".encode()))
    with server.connect() as sql:
        sql.load("visits", "id STRING, ip STRING", [["530502197207131215", "124.236.223.17"]])
    session = [*set_up("idcards_sensitive", "ip_city"), query]
    memory, not_the_jvms = [], []
    for _ in range(5):
        answers = run_clients(server, [session] * 100, threads=2)
        assert {answer[-1] for answer in answers} == {expected}
        memory.append(settled_memory(server))
        not_the_jvms.append(memory[-1] - jvm_memory(server))
    print("MiB after each 100 connections:", [round(size / MIB) for size in memory])
    print("Less the JVM's own:", [round(size / MIB) for size in not_the_jvms])
    assert len(mapped_libraries(server.pid)) == 1
    assert not list(server.folder.rglob("libhivemask*"))
    assert not_the_jvms[-1] - not_the_jvms[0] < 16 * MIB


def test_32_threads_of_queries_some_cancelled(server):
    thousands = 50
    with server.connect() as sql:
        make_phones(sql, thousands)
    phones = [str(FIRST_PHONE + n) for n in range(thousands * 1000)]
    results = {
        "replace_sensitive(phone)": [f"{phone[:3]}****{phone[7:]}" for phone in phones],
        "md5_sensitive(phone)": [md5(phone.encode()).hexdigest() for phone in phones],
        "ip_country(ip)": ["中国"] * len(phones),
        "substr(idcards_sensitive(id), 1, 12)": ["530502197207"] * len(phones),
    }
    expected = {}
    for call, values in results.items():
        checksum = str(sum(zlib.crc32(value.encode()) for value in values))
        expected[f"SELECT crc32({call}) FROM phones"] = checksum
        expected[f"SELECT sum(crc32({call})) FROM phones"] = checksum

    chance = random.Random(1)
    opening = set_up("replace_sensitive", "md5_sensitive", "ip_country", "idcards_sensitive")
    # In one process, two Tez jobs at once fail each other. MapReduce's are vectorized too.
    opening.append("SET hive.execution.engine=mr")
    with server.connect() as sql:
        sql.execute(*opening)
        for query in (query for query in expected if "sum(" in query):
            plan = sql.plan(query)
            assert "Execution mode: vectorized" in plan and "BatchFunction0(" in plan
    sessions = [
        [
            f"{chance.randrange(100, 8000)}!{query}" if chance.random() < 0.3 else query
            for query in chance.choices(list(expected), k=6)
        ]
        for _ in range(32)
    ]
    answers = run_clients(server, [opening + queries for queries in sessions], threads=32)
    outcomes = [
        (re.sub(r"^\d+!", "", query), answer)
        for queries, session in zip(sessions, answers)
        for query, answer in zip(queries, session[len(opening) :])
    ]
    finished = [(query, answer) for query, answer in outcomes if answer != "cancelled"]
    by_batches = sum("sum(" in query for query, _ in finished)
    print(f"Of {len(outcomes)} queries {len(finished)} finished, {by_batches} of them by batch")
    assert [outcome for outcome in finished if outcome[1] != expected[outcome[0]]] == []
    assert 0 < by_batches < len(finished) < len(outcomes)
    assert len(mapped_libraries(server.pid)) == 1


def test_a_billion_values_leave_memory_flat(server):
    calls = ["replace_sensitive(phone)", "md5_sensitive(phone)", "cut_sensitive(id)"]
    calls += ["idcards_sensitive(id)", "ip2region(ip)"]
    query = f"SELECT {', '.join(f'count({call})' for call in calls)} FROM phones"
    memory = []
    with server.connect() as sql:
        sql.register()
        make_phones(sql, 5000)
        for _ in range(10):
            for _ in range(4):
                assert by_batch(sql, query) == [("5000000",) * len(calls)]
            memory.append(settled_memory(server))
    print("MiB after each 100 million values:", [round(size / MIB) for size in memory])
    assert memory[-1] - memory[1] < 32 * MIB


def test_calls_that_hive_never_closes_are_freed(server):
    """Each query leaves a vector expression behind, whose buffers have held a large value."""
    memory = []
    with server.connect() as sql:
        sql.register()
        sql.load("large", "v STRING", [["a" * 8 * MIB]])
        for _ in range(6):
            for _ in range(10):
                assert by_batch(sql, "SELECT length(cut_sensitive(v)) FROM large") == [
                    (str(8 * MIB - 4),)
                ]
            # Handles are swept by the first bind that follows a collection.
            settled_memory(server)
            sql.query("SELECT cut_sensitive('a')")
            memory.append(settled_memory(server))
    print("MiB after each 10 queries:", [round(size / MIB) for size in memory])
    assert memory[-1] - memory[0] < 64 * MIB
