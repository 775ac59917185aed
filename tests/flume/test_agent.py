"""A real Flume agent, run from the example file, writing to a real HDFS."""

import hashlib
from collections import Counter

import pytest

from tests import lab

EXAMPLE = lab.ROOT / "examples" / "flume" / "agent.conf"
PASSWORDS = [f"secret{number}" for number in range(1500)]
PHONE = "13601249301"

# The source cuts this after 2,048 characters, and its rest has six fields like a whole line.
CUT_LINE = "x" * 2050 + ",secret-a,secret-b,secret-c,1,2"
SPOOLED = {
    "logins/clean.csv": "admin,123456,26,男,170,70\n"
    + "".join(f"user{n},{password},,男,170,\n" for n, password in enumerate(PASSWORDS)),
    "logins/windows.csv": "\ufeffroot,123456,30,女,160,50\r\n",
    "logins/odd.csv": f"short,secret\nshifted,sec,secret,26,男,170,70\n{CUT_LINE}\n",
    "calls/calls.tsv": f"{PHONE}\t100\t200\t300\t400\t500\t600\t700",
}

# A third source, whose rules name a member in Chinese, and a fourth with a misspelt key.
MORE_SOURCES = """
agent.sources = logins calls events misspelt
agent.sources.events.type = spooldir
agent.sources.events.spoolDir = /var/lib/flume/spool/events
agent.sources.events.channels = masked
agent.sources.events.interceptors = mask time table
agent.sources.events.interceptors.mask.type = io.hivemask.flume.MaskInterceptor$Builder
agent.sources.events.interceptors.mask.format = json
agent.sources.events.interceptors.mask.rules = 姓名=mask_name, tel=pseudonym, ip=ip_city
agent.sources.events.interceptors.mask.home = /var/lib/flume/home
agent.sources.events.interceptors.time.type = timestamp
agent.sources.events.interceptors.table.type = static
agent.sources.events.interceptors.table.key = table
agent.sources.events.interceptors.table.value = events
agent.sources.misspelt.type = spooldir
agent.sources.misspelt.spoolDir = /var/lib/flume/spool/misspelt
agent.sources.misspelt.channels = masked
agent.sources.misspelt.interceptors = mask
agent.sources.misspelt.interceptors.mask.type = io.hivemask.flume.MaskInterceptor$Builder
agent.sources.misspelt.interceptors.mask.encrypted_index = 0
"""
# With one data node, a sink would start a new file at every batch.
ONE_REPLICA = "".join(
    f"agent.sinks.{sink}.hdfs.minBlockReplicas = 1\n" for sink in ("masked", "misfits")
)
MORE_SPOOLED = {
    "events/events.json": '{"姓名":"张三","tel":13428282152,"ip":"124.236.223.17"}\n',
    "misspelt/never-read": "secret\n",
}


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


EXPECTED = {
    "logins": [
        "admin,e10adc3949ba59abbe56e057f20f883e,26,170,70",
        "root,e10adc3949ba59abbe56e057f20f883e,30,160,50",
        *(f"user{n},{md5(password)},,170," for n, password in enumerate(PASSWORDS)),
    ],
    "calls": [f"{md5(PHONE)}\t100\t300\t500\t600"],
    "events": ['{"姓名":"张*","tel":"7c484454939af966569116132c661778","ip":"石家庄市"}'],
}
MISFITS = 4


def arrived(hdfs):
    """The lines under each folder of /data."""
    tables = {}
    for path in hdfs.files("/data"):
        lines = hdfs.read(path).decode().split("\n")[:-1]
        tables.setdefault(path.split("/")[2], []).extend(lines)
    return tables


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    """What reached HDFS, the agent's log, and its folder."""
    folder = tmp_path_factory.mktemp("flume")
    files = {f"spool/{name}": text for name, text in {**SPOOLED, **MORE_SPOOLED}.items()}
    for name, text in {**files, "home/keys/default": lab.TEST_KEY}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    jars = lab.classpath(
        [
            "org.apache.flume:flume-ng-node:1.11.0",
            "org.slf4j:slf4j-simple:1.7.36",
            "org.apache.flume.flume-ng-sinks:flume-hdfs-sink:1.11.0",
            "org.apache.flume.flume-ng-channels:flume-file-channel:1.11.0",
            f"org.apache.hadoop:hadoop-client:{lab.STACKS['4.0'].hadoop}",
        ],
        exclude=["org.slf4j:slf4j-log4j12", "org.slf4j:slf4j-reload4j"],
    )
    with lab.Hdfs(folder / "hdfs") as hdfs:
        hdfs.mkdir("/data")
        settings = EXAMPLE.read_text(encoding="utf-8") + MORE_SOURCES + ONE_REPLICA
        settings = settings.replace("hdfs://namenode:8020", hdfs.uri)
        settings = settings.replace("/var/lib/flume", str(folder))
        (folder / "agent.conf").write_text(settings, encoding="utf-8")
        command = lab.jdk().command(
            "org.apache.flume.node.Application",
            [lab.JAR, *jars],
            *("-n", "agent", "-f", folder / "agent.conf"),
            flags=["-Xmx512m"],
        )
        total = sum(map(len, EXPECTED.values())) + MISFITS
        with lab.Daemon(command, folder / "agent.log") as agent:
            agent.wait_until(lambda: sum(map(len, arrived(hdfs).values())) >= total, timeout=180)
            agent.stop(grace=60)
        return arrived(hdfs), agent.log.read_text(encoding="utf-8"), folder


def test_every_line_arrives_once(outcome):
    tables, _, _ = outcome
    for table, lines in EXPECTED.items():
        assert Counter(tables[table]) == Counter(lines)


def test_lines_that_do_not_fit_go_aside_starred(outcome):
    misfits = outcome[0]["misfits"]
    assert len(misfits) == MISFITS
    assert all("basename=odd.csv" in line and set(line.split("} ")[1]) == {"*"} for line in misfits)
    for line, reason in zip(misfits, ["too few", "too many", "longer line", "longer line"]):
        assert reason in line


def test_no_raw_value_or_key_reaches_hdfs_the_channels_or_the_log(outcome):
    tables, log, folder = outcome
    channels = b"".join(file.read_bytes() for file in folder.glob("m*/data/log-*"))
    assert md5(PHONE).encode() in channels
    for raw in ["secret", "123456,", PHONE, "13428282152", "张三", lab.TEST_KEY]:
        assert raw not in str(tables) and raw not in log and raw.encode() not in channels


def test_the_log_tells_what_is_done(outcome):
    _, log, folder = outcome
    assert "0=keep,1=md5_sensitive,2=keep,4=keep,5=keep" in log
    assert f"{MISFITS} since the start" in log
    assert 'no setting "encrypted_index"' in log
    assert (folder / "spool" / "misspelt" / "never-read").exists()
