"""The HDFS tests again, with every task in a JVM of its own under a real YARN."""

import pytest

from tests import lab
from tests.hosts import test_hdfs
from tests.hosts.test_hdfs import TestWithDoAs  # noqa: F401
from tests.lab.modes import as_planned


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    with lab.Hdfs(tmp_path_factory.mktemp("yarn"), yarn=True, log_level="INFO") as cluster:
        test_hdfs.furnish(cluster)
        yield cluster


class TestWithoutDoAs(test_hdfs.TestWithoutDoAs):
    def test_tasks_run_in_containers(self, sql, hdfs):
        query = (
            "SELECT reflect('java.lang.System', 'getenv', substr('CONTAINER_ID', length(ip) - 13))"
        )
        ((container,),) = as_planned(sql, f"{query} FROM person")
        assert list(hdfs.folder.rglob(f"{container}/syslog*"))
