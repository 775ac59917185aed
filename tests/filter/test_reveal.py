"""`reveal` and `keygen --succeeds` on a local home. tests/hosts has HDFS and its permissions."""

import getpass
import json
import stat
import subprocess

import pytest

from tests import lab
from tests.table_job.cluster import FINGERPRINT, REFUSED, SETUP, USAGE, said

ID, TOKEN = "530502197207131215", "530502197207ivj5ok"


@pytest.fixture
def home(tmp_path):
    lab.write_key(tmp_path)
    return tmp_path


def hivemask(home, *arguments, stdin=""):
    command = [lab.PROGRAM, *arguments, "--home", home]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120)


def reveal(home, function, tokens, fingerprint=FINGERPRINT, *more):
    why = ["--fingerprint", fingerprint, "--reason", '案件 "17"\n', *more]
    return hivemask(home, "reveal", function, *why, stdin=tokens)


def values(done):
    said(done)
    return [json.loads(line)["value"] for line in done.stdout.splitlines()]


def succeed(home, new, old):
    lines = said(hivemask(home, "keygen", new, "--succeeds", old)).splitlines()
    return dict(line.split(": ") for line in lines)["Fingerprint"]


def test_reveal_gives_values_and_records_none(home):
    done = reveal(home, "IDCARDS_SENSITIVE", f"id\r\n\r\n{TOKEN}\r\n", FINGERPRINT.upper())
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"token": "id", "value": None},
        {"token": TOKEN, "value": ID},
    ]
    assert "2 tokens, of which 1 could not" in said(done)
    (file,) = (home / "reveals").iterdir()
    record = json.loads(file.read_bytes())
    assert record.pop("time").endswith("Z") and str(file) in done.stderr
    assert record == {
        "user": getpass.getuser(),
        "reason": '案件 "17"',
        "function": "idcards_sensitive",
        "fingerprint": FINGERPRINT,
        "tokens": 2,
    }


def test_bytes_that_are_no_text_come_back_in_hex(home):
    case = next(c for c in lab.cases() if c.call == "encrypt" and c.value == b"\xff\xfe")
    assert json.loads(reveal(home, "encrypt", case.result).stdout)["value_hex"] == "fffe"


def test_nothing_is_revealed_without_the_right_key_a_reason_and_a_record(home):
    for done, code, cause in [
        (reveal(home, "idcards_sensitive", TOKEN, "0" * 16, "--key", "old"), SETUP, "no key that"),
        (reveal(home, "pseudonym", TOKEN), USAGE, "only these functions"),
        (hivemask(home, "reveal", "encrypt", "--fingerprint", FINGERPRINT), USAGE, "--reason"),
    ]:
        assert cause in said(done, code) and done.stdout == ""
    assert not (home / "reveals").exists()
    (home / "reveals").touch()
    done = reveal(home, "idcards_sensitive", TOKEN)
    assert "nothing was revealed" in said(done, SETUP) and done.stdout == ""


def test_a_key_is_replaced_three_times(home, masked):
    def call(rule, value):
        return masked(["--rules", f"0={rule}", "--home", home], value).strip()

    (home / "keys" / "default").chmod(0o640)
    second = succeed(home, "default", "default")
    assert (home / "keys" / FINGERPRINT).read_text().strip() == lab.TEST_KEY
    assert stat.S_IMODE((home / "keys" / "default").stat().st_mode) == 0o640
    third = succeed(home, "default", "default")
    fourth = succeed(home, "next", "default")
    steps = (f"retoken(idcards_sensitive,{old})" for old in (FINGERPRINT, second, third))
    moved = call("|".join(steps), TOKEN)
    assert moved == call("idcards_sensitive(next)", ID) != TOKEN
    assert values(reveal(home, "idcards_sensitive", moved, fourth)) == [ID]
    assert values(reveal(home, "idcards_sensitive", TOKEN)) == [ID]


def test_no_key_is_overwritten_or_gets_two_successors(home):
    before = {file: file.read_bytes() for file in (home / "keys").iterdir()}
    for new, old, code, cause in [
        ("old", "default", REFUSED, "never overwritten"),
        ("other", "old", REFUSED, "has a successor already"),
        ("other", "absent", SETUP, "there is no key"),
        ("other", home / "keys" / "default", USAGE, "never a path"),
    ]:
        assert cause in said(hivemask(home, "keygen", new, "--succeeds", old), code)
    assert {file: file.read_bytes() for file in (home / "keys").iterdir()} == before


@pytest.mark.parametrize("renames_done", [0, 1])
def test_a_replacement_that_was_cut_short_is_finished(home, renames_done):
    new, keys = succeed(home, "default", "default"), home / "keys"
    finished = {file: file.read_bytes() for file in keys.iterdir()}
    (keys / "default").rename(keys / new)
    if not renames_done:
        (keys / FINGERPRINT).rename(keys / "default")
    assert succeed(home, "default", FINGERPRINT) == new
    assert {file: file.read_bytes() for file in keys.iterdir()} == finished
