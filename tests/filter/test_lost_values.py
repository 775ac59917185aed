"""No format loses values in silence."""

import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

RULES = "born=round_date(year),pay=round_number(10)"


def write(file, days):
    """Each day is written day first, which `round_date` cannot read."""
    born = [f"{day:02}/07/1983" for day in days] + ["1983-07-15", " ", None]
    rows = [{"born": it, "pay": "5" if it else "n/a"} for it in born]
    if file.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), file, row_group_size=7)
    elif file.suffix == ".jsonl":
        file.write_text("\n".join(map(json.dumps, rows)))
    elif file.suffix == ".csv":
        file.write_text("born,pay\n" + "".join(f"{it['born'] or ''},{it['pay']}\n" for it in rows))
    else:
        book = openpyxl.Workbook()
        for row in [rows[0], *(it.values() for it in rows)]:
            book.active.append(list(row))
        book.save(file)
    return file


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_they_are_counted_and_many_hold_the_file_back(run, tmp_path, ending):
    file, output = tmp_path / f"in.{ending}", tmp_path / f"out.{ending}"
    options = ["--rules", RULES, "-o", output]
    done = run([write(file, range(1, 22)), *options])
    assert (done.returncode, output.exists()) == (6, False)
    assert '"born": 21 values became NULL, many of them different' in done.stderr
    assert run([file, *options, "--allow-lost-values"]).returncode == 0
    assert output.exists()

    done = run([write(file, [*range(1, 21)] * 60), *options])
    assert (done.returncode, done.stderr.splitlines()) == (
        0,
        ['hivemask: "born": 1200 values became NULL', 'hivemask: "pay": 1 value became NULL'],
    )


def test_a_pipe_is_only_told(run):
    done = run("--rules 0=round_date(year)", "".join(f"{day}/7/1983\n" for day in range(1, 32)))
    assert (done.returncode, done.stdout) == (0, "\\N\n" * 31)
    assert '"0": 31 values became NULL' in done.stderr
