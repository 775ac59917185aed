"""A whole copy for every step that one can be killed at, and a lock that is held for long."""

import itertools
import subprocess

import pytest

from tests import lab
from tests.table_job import kills
from tests.table_job.cluster import STEADY, eventually, sites


@pytest.fixture(scope="module", params=["2.3", "3.1", "4.0"])
def new_site(request, tmp_path_factory):
    with (
        lab.HiveServer(
            request.param, tmp_path_factory.mktemp("hive"), settings=STEADY[request.param]
        ) as server,
        sites(server) as make,
    ):
        yield make


@pytest.mark.parametrize("kind", kills.KINDS)
def test_a_kill_at_every_step(new_site, kind):
    assert kills.kill_each_run_a_step_later(new_site(), kind, itertools.count()) >= 10


def test_a_long_run_renews_its_lock(new_site):
    site = new_site()
    site.endless_view()
    command = [lab.PROGRAM, *site.copy_command("endless", "t", "n_0")]
    with subprocess.Popen(command, env=site.env) as program:
        try:
            eventually(site.tables)
            lock = next(name for name in site.tables() if name.endswith("_lock"))
            time = f"SHOW TBLPROPERTIES {site.pub}.{lock} ('transient_lastDdlTime')"
            created = site.sql.query(time)
            eventually(lambda: site.sql.query(time) != created)
        finally:
            program.terminate()
    assert site.tables() == []
