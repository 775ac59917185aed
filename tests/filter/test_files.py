"""Files by their names, gzip, `-o` and `--excel`."""

import gzip
import os
import signal
import subprocess
import time

import pytest

from tests import lab

CSV = 'name,tel\n"张,三",13428282152\n'


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.CSV", CSV, "tel\n134****2152\n"),
        ("a.tsv", "name\ttel\n张\t13428282152\n", "tel\n134****2152\n"),
        ("a.jsonl", '{"tel":"13428282152"}\n', '{"tel":"134****2152"}\n'),
        ("a.csv", "", ""),
    ],
)
def test_a_name_says_the_format(masked, tmp_path, name, text, expected):
    (tmp_path / name).write_text(text, "utf-8")
    assert masked([tmp_path / name, "--rules", "tel=mask_phone"]) == expected
    packed, output = tmp_path / f"{name}.gz", tmp_path / "out.gz"
    packed.write_bytes(gzip.compress(text[:9].encode()) + gzip.compress(text[9:].encode()))
    assert masked([packed, "--rules", "tel=mask_phone", "-o", output]) == ""
    assert lab.run(["gzip", "-dc", output]) == expected


def test_indexes_are_never_taken_for_a_documents_members(masked, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"tel":"13428282152"}\n')
    rules = "0=mask_json(tel=mask_phone)"
    assert masked([tmp_path / "a.jsonl", "--rules", rules]) == '{"tel":"134****2152"}\n'


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"PAR1\x15\x00", "--format parquet"),
        (b"PK\x03\x04", "--format xlsx"),
        (gzip.compress(b"a"), "zcat"),
    ],
    ids=["parquet", "xlsx", "gzip"],
)
def test_a_file_of_another_format_is_named(run, start, cause):
    assert cause in run("--rules 0=keep", start).stderr


@pytest.mark.parametrize(
    "names",
    ["a.csv -o b.parquet", "a.parquet -o b.csv", "a.xlsx --csv -o b.xlsx", "a.csv --sheet x"],
)
def test_what_cannot_be_done_is_refused(run, names):
    done = run(f"{names} --rules 0=keep")
    assert (done.returncode, "format" in done.stderr) == (2, True)


def test_gzip_that_is_damaged_or_unpacks_to_gigabytes(capped, tmp_path):
    file, lines = tmp_path / "a.gz", gzip.compress(b"a" * 4095 + b"\n")
    for packed, cause in [
        (lines[:-5], "cut short"),
        (b"plain", "no gzip"),
        (gzip.compress((b"a" * 4095 + b"\n") * 2500) * 200, "the limit"),
    ]:
        file.write_bytes(packed)
        done = capped([file, "--rules", "0=keep", "-o", "/dev/null"])
        assert (done.returncode, cause in done.stderr) == (4, True), done.stderr


def test_the_output_is_never_the_input(run, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text(CSV, "utf-8")
    (tmp_path / "soft").symlink_to(file)
    os.link(file, tmp_path / "hard")
    for name in ("a.csv", "soft", "hard"):
        assert (
            "the output is the input"
            in run([file, "--rules=tel=keep", "-o", tmp_path / name]).stderr
        )
    with file.open() as source:
        assert (
            subprocess.run(
                [lab.PROGRAM, "filter", "--rules=0=keep", "-o", file], stdin=source
            ).returncode
            == 2
        )
    assert file.read_text("utf-8") == CSV


def test_the_output_appears_whole_or_not_at_all(run, tmp_path):
    output = tmp_path / "out"
    output.write_text("earlier")
    output.chmod(0o600)
    assert run(["--rules=1=keep", "--fields=2", "-o", output], "a\tb\n" * 9 + "c\n").returncode == 4
    command = [lab.PROGRAM, "filter", "--rules=0=keep", "--fields=1", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as waiting:
        waiting.stdin.write(b"line\n")
        deadline = time.monotonic() + 60
        while not any(it.stat().st_size for it in tmp_path.glob(".hivemask-*")):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        waiting.send_signal(signal.SIGTERM)
        assert waiting.wait() == 130
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "earlier")
    assert run(["--rules=0=keep", "-o", output], "a\n").returncode == 0
    assert (output.read_text(), output.stat().st_mode & 0o777) == ("a\n", 0o600)


def test_csv_for_a_spreadsheet(masked):
    lines = "=h\tb\n=1+1\t\\N\n -x\t-1.5\n+86 134\t@a,b\n"
    assert masked("--excel --header --rules 0=keep,b=keep", lines) == (
        "\ufeff'=h,b\n'=1+1,\n' -x,-1.5\n'+86 134,\"'@a,b\"\n"
    )
    assert masked("--excel --csv --separator ; --rules 1=keep", "a;\\N\nb;c\n") == '\ufeff""\nc\n'
