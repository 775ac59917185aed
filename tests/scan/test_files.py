"""`scan` on a file, with no cluster."""

import csv
import json
import subprocess

import openpyxl
import pytest

from tests import lab
from tests.lab.warehouse import Json, bank

TABLE = bank().tables["customers"]
NAMES = [it.name for it in TABLE.columns if "<" not in it.type]


def hivemask(*arguments):
    return subprocess.run([lab.PROGRAM, *arguments], capture_output=True, encoding="utf-8")


def text(value):
    return (
        json.dumps(value, ensure_ascii=False) if isinstance(value, Json) else value and str(value)
    )


def write(file, rows):
    if file.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file)
    else:
        with file.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows(rows)
    return file


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_its_rules_publish_nothing_planted_and_pass_the_check(tmp_path, ending):
    lab.write_key(tmp_path)
    file = write(
        tmp_path / f"customers.{ending}",
        [NAMES, *([text(row[it]) for it in NAMES] for row in TABLE.rows)],
    )
    assert hivemask("scan", file, "--check").returncode == 4
    rules, masked = hivemask("scan", file, "--rules").stdout, tmp_path / "masked.csv"
    done = hivemask("filter", file, "--rules", rules, "--home", tmp_path, "-o", masked)
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader(masked.open(encoding="utf-8")))
    assert len(rows) == len(TABLE.rows) and len(rows[0]) > len(NAMES) / 2
    for name, planted in TABLE.planted().items():
        assert not planted & {row.get(name) for row in rows}, name
    done = hivemask("scan", masked, "--check", "--made-with", rules)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_no_value_is_taken_for_a_name_and_no_column_is_missed(tmp_path, ending):
    rows = [["a", f"1342828{n:04}"] for n in range(50)]
    for header, names in [
        ([], ["0", "1"]),
        ([["x", "x"]], ["0", "1"]),
        ([["x", "y"], ["a", "b"]], ["x", "y"]),
    ]:
        done = hivemask(
            "scan", write(tmp_path / f"a.{ending}", header + rows), "--json", "--sample=30"
        )
        (table,) = json.loads(done.stdout)["tables"]
        assert [it["name"] for it in table["columns"]] == names and "1342828" not in done.stdout
        assert (table["rows"], table["columns"][1]["kind"]) == (30, "phone")
    for above in [[["A title"]], [["Exported by", "Li"], ["Source", "CRM"]]]:
        done = hivemask("scan", write(tmp_path / f"a.{ending}", [*above, ["x", "y", "z"], *rows]))
        assert (done.returncode, f"--skip-lines {len(above)}" in done.stderr) == (4, True)


@pytest.mark.parametrize("header", [None, ["宗教", "2024", "手机"], ["宗\n教", "x", "手\n机"]])
def test_columns_that_go_by_index_keep_their_labels_and_their_rules(tmp_path, header):
    lab.write_key(tmp_path)
    rows = [[n % 2 if header else f"q{n:06}", f"q{n:06}", f"1342828{n:04}"] for n in range(1100)]
    file, masked = write(tmp_path / "a.csv", [header] * bool(header) + rows), tmp_path / "b.csv"
    rules = hivemask("scan", file, "--rules").stdout
    assert "2=mask_phone" in rules.split("\n") and "0=keep" not in rules.split("\n")
    rules = rules.replace("mask_phone", "fake_phone")
    done = hivemask("filter", file, "--rules", rules, "--home", tmp_path, "-o", masked)
    assert done.returncode == 0, done.stderr
    done = hivemask("scan", masked, "--check", "--made-with", rules)
    assert done.returncode == 0, done.stderr


def test_a_first_row_of_names_is_no_header(tmp_path):
    file = write(tmp_path / "a.csv", [["张三丰", "杭州"], ["王小明", "上海"]] * 9)
    rules = hivemask("scan", file, "--rules").stdout
    assert "0=mask_name" in rules and "张" not in rules
    done = hivemask("filter", file, "--header", "--rules=0=mask_name")
    assert (done.returncode, done.stdout, "looks like data" in done.stderr) == (4, "", True)


def test_lines_of_json(tmp_path):
    file = tmp_path / "events.jsonl"
    file.write_text(
        "".join(f'{{"u":{{"tel":"1342828{n:04}"}},"status":"ok"}}\n' for n in range(50))
    )
    rules = hivemask("scan", file, "--rules").stdout
    lab.write_key(tmp_path)
    masked = hivemask("filter", file, "--rules", rules, "--home", tmp_path).stdout
    assert masked.count('"status":"ok"') == 50 and "13428280007" not in masked


def test_a_table_and_its_parquet_file_are_judged_alike(site, tmp_path):
    bank().load_table(site.sql, site.raw, site.server.folder, "customers")
    site.sql.execute(
        f"CREATE TABLE {site.pub}.customers STORED AS PARQUET LOCATION '{tmp_path}/files' "
        f"AS SELECT * FROM {site.raw}.customers"
    )
    (file,) = (tmp_path / "files").glob("0*")
    runs = [site.relayed("scan", f"{site.pub}.customers", "--json")]
    runs.append(hivemask("scan", file.rename(tmp_path / "customers.parquet"), "--json"))
    of_table, of_file = (json.loads(done.stdout)["tables"][0] for done in runs)
    assert of_file["rules"] == of_table["rules"] and len(of_table["columns"]) > len(NAMES)
    for ours, hives in zip(of_file["columns"], of_table["columns"]):
        assert {**ours, "type": ""} == {**hives, "type": ""}
