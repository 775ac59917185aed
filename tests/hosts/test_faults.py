"""Whatever goes wrong in the native library fails one query, and leaves the server whole."""

import hashlib
import re
import zipfile

import pytest

from tests import lab
from tests.lab.modes import as_planned, by_batch, by_fetch, by_row
from tests.lab.probes import mapped_libraries

PHONE, MASKED = "13977665544", "139****5544"


@pytest.fixture(scope="module")
def faulty_jar(tmp_path_factory):
    """The jar, around a build of the library that panics when asked to."""
    target = lab.CACHE / "faults"
    features = ["--package", "hivemask-core", "--features", "fault-injection"]
    lab.run(
        ["cargo", "build", "--locked", "--lib", *features, "--target-dir", target], cwd=lab.ROOT
    )
    library = (target / "debug" / "libhivemask.so").read_bytes()
    replaced = {"libhivemask.so": library, "build": hashlib.sha256(library).hexdigest()}
    jar = tmp_path_factory.mktemp("faults") / "hivemask-faulty.jar"
    with zipfile.ZipFile(lab.JAR) as built, zipfile.ZipFile(jar, "w") as copy:
        for name in built.namelist():
            copy.writestr(name, replaced.get(name.rpartition("/")[2]) or built.read(name))
    return jar


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with lab.HiveServer("4.0", tmp_path_factory.mktemp("hive"), log_level="INFO") as server:
        yield server


@pytest.fixture(scope="module")
def faulty(server, faulty_jar):
    with server.connect() as sql:
        sql.register(faulty_jar)
        sql.load("phones", "v STRING", [[PHONE]])
        sql.load("poison", "v STRING", [[f"panic-in-evaluate {PHONE}"]])
        yield sql


def assert_fails_alone(server, sql, runner, query, message):
    earlier = server.log.stat().st_size
    with pytest.raises(lab.SqlError) as raised:
        runner(sql, query)
    logged = server.log.read_bytes()[earlier:].decode(errors="replace")
    assert re.search(f"hivemask: .*{message}", str(raised.value))
    assert PHONE not in str(raised.value) + logged
    assert runner(sql, "SELECT replace_sensitive(v) FROM phones") == [(MASKED,)]


@pytest.mark.parametrize(
    ("runner", "query"),
    [
        (by_fetch, "SELECT pseudonym(v, 'panic-in-check') FROM phones"),
        (by_fetch, "SELECT pseudonym(v, 'text', 'panic-in-bind') FROM phones"),
        (by_fetch, "SELECT replace_sensitive(v) FROM poison"),
        (by_fetch, "SELECT json_explode(v) FROM poison"),
        (by_row, "SELECT replace_sensitive(v) FROM poison"),
        (by_batch, "SELECT replace_sensitive(v) FROM poison"),
    ],
)
def test_a_panic(server, faulty, runner, query):
    assert_fails_alone(server, faulty, runner, query, "internal error")


def test_an_adaptor_that_suppresses_failures_does_not_turn_ours_into_null(server, faulty):
    query = "SELECT replace_sensitive(v) FROM poison"
    settings = {
        "hive.fetch.task.conversion": "none",
        "hive.test.vectorized.adaptor.override": "true",
        "hive.vectorized.adaptor.suppress.evaluate.exceptions": "true",
    }
    with faulty.settings(settings):
        assert "VectorUDFAdaptor(replace_sensitive(" in faulty.plan(query)
        assert_fails_alone(server, faulty, as_planned, query, "internal error")


@pytest.mark.parametrize("runner", [by_fetch, as_planned])
def test_a_value_past_the_limit(server, faulty, runner):
    query = f"SELECT md5_sensitive(concat(v, space(length(v) + {128 << 20}))) FROM phones"
    assert_fails_alone(server, faulty, runner, query, "over the limit of 128 MiB")


def test_two_builds_side_by_side(server, faulty):
    query = "SELECT cut_sensitive(v) FROM poison"
    for _ in range(2):
        with server.connect() as sound:
            sound.register()
            assert sound.value(query) == "panic-in-evaluate 139****"
        assert_fails_alone(server, faulty, by_fetch, query, "internal error")
    assert len(mapped_libraries(server.pid)) == 2
    assert not list(server.temp.glob("libhivemask*"))
