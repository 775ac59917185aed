"""The interceptor on each Flume's own classes, with no Hive or Hadoop beside them."""

import subprocess
from pathlib import Path

import pytest

from tests import lab

MASKED = "𠮷*,e10adc3949ba59abbe56e057f20f883e{h=v}"


def misfit(stars, reason, headers="h=v, "):
    return "*" * stars + f"{{{headers}hivemask.error=true, hivemask.reason=the line {reason}}}"


@pytest.mark.parametrize("version", ["1.8.0", "1.9.0", "1.10.1", "1.11.0"])
def test_the_interceptor_as_sources_use_it(version):
    jars = lab.classpath(
        [f"org.apache.flume:flume-ng-core:{version}", "org.slf4j:slf4j-simple:1.7.36"],
        exclude=["org.apache.hadoop:*", "org.slf4j:slf4j-log4j12", "org.apache.logging.log4j:*"],
    )
    assert not [jar for jar in jars if jar.name.startswith(("hadoop", "hive"))]
    threads = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=8"
    command = lab.java_command(
        Path(__file__).with_name("Drive.java"), [lab.JAR, *jars], flags=[threads, "-Xmx1g"]
    )
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    seen = {label: rest for label, *rest in (x.split("\t") for x in done.stdout.splitlines())}

    assert seen["first"] == [MASKED, misfit(6, "has too few fields: 1 of 2"), misfit(0, "is blank")]
    assert seen["again"] == seen["first"]
    assert seen["originals"] == ["𠮷田,123456,x{h=v}", "secret{h=v}", "{h=v}"]
    assert seen["single"] == [MASKED]
    assert seen["none"] == []
    assert seen["huge"] == [MASKED, misfit(4096, "is over the limit of 16 MiB", ""), MASKED]
    assert seen["dropped"] == ["b{h=v}"]
    assert seen["dropped single"] == ["null"]
    assert seen["threads"] == ["2000"]
    assert '"encrypted_index"; the nearest is' in seen["misspelt"][0]

    log = done.stderr
    assert "the output is 0=mask_name,1=md5_sensitive" in log
    assert "starred 2 more lines that did not fit, 2 since the start" in log
    assert "5 since the start. The last: the line is over the limit" in log
    assert log.count("hivemask: starred") < 4
    assert "dropped 1 more lines that did not fit, 2 since the start" in log
    assert "secret" not in log and "123456" not in log
