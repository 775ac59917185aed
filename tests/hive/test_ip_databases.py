"""IP databases that a running server reads from files."""

import os

import pytest

from tests import lab
from tests.lab.modes import by_batch, by_fetch


@pytest.fixture(scope="module", autouse=True)
def table(sql):
    sql.load("visits", "ip STRING", [["124.236.223.17"]])


def test_a_replaced_database_is_picked_up(sql, tmp_path):
    built_in = (lab.DIST / "share" / "ip2region.xdb").read_bytes()
    file = tmp_path / "regions.xdb"
    query = f"SELECT ip_city(ip, '{file}'), ip_city(ip, '{tmp_path}'), ip_city(ip) FROM visits"
    # Both have one length, so only the time of the change tells them apart.
    for changed, city in enumerate(["石家庄市", "新石家庄"]):
        file.write_bytes(built_in.replace("石家庄市".encode(), city.encode()))
        os.utime(file, (changed, changed))
        assert by_batch(sql, query) == by_fetch(sql, query) == [(city, city, "石家庄市")]


def test_a_missing_or_damaged_database_fails_the_query(sql, tmp_path):
    file = tmp_path / "regions.xdb"
    query = f"SELECT ip2region(ip, '{file}') FROM visits"
    assert str(file) in sql.error(query)
    file.write_bytes((lab.DIST / "share" / "ip2region.xdb").read_bytes()[:700_000])
    assert str(file) in sql.error(query)


def test_the_version_names_the_build_and_its_database(sql):
    version = sql.value("SELECT hivemask_version()")
    assert lab.run([lab.PROGRAM, "--version"]).split()[1] in version and "IPv4" in version
