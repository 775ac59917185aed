"""The C ABI, from C programs linked to the library. tests/python covers its Arrow part."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path

from tests import lab

HERE = Path(__file__).parent
EXAMPLES = lab.ROOT / "examples" / "abi"


def build(source, folder):
    program, library = folder / source.stem, lab.DIST / "lib"
    warnings = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    linking = [f"-L{library}", "-lhivemask", f"-Wl,-rpath,{library}"]
    lab.run(["cc", *warnings, f"-I{lab.DIST / 'include'}", source, "-o", program, *linking])
    return program


def spelt(cell):
    if isinstance(cell, bool):
        return f"{cell:02}"
    return "-" if cell is None else (cell.encode() if isinstance(cell, str) else cell).hex()


def test_the_corpus(tmp_path):
    evaluate = build(HERE / "evaluate.c", tmp_path)
    lab.write_key(tmp_path)
    calls = defaultdict(list)
    for case in lab.cases():
        calls[case.call, case.options].append(case)
    assert {name for name, _ in calls} == set(lab.registry()) - {"hivemask_version"}
    for (name, options), cases in calls.items():
        command = [evaluate, tmp_path, lab.DIST / "share" / "ip2region.xdb", name, *options]
        columns = zip(*((case.value, *case.others) for case in cases))
        texts = ("".join(f"{spelt(value)}\n" for value in column) for column in columns)
        lines = lab.run(command, stdin="+\n".join(texts))
        rows = [case.result if isinstance(case.result, list) else [[case.result]] for case in cases]
        expected = ["".join(f"{spelt(cell)}," for row in table for cell in row) for table in rows]
        assert lines.splitlines() == expected, (name, options)


def test_misuse_limits_types_and_callbacks(tmp_path):
    assert lab.run([build(HERE / "contract.c", tmp_path)]) == ""


def test_exploding_refuses_rows_past_the_limit_and_goes_on(tmp_path):
    program, fields = build(HERE / "explode.c", tmp_path), [f"f{n}" for n in range(20)]
    assert lab.run([program, str(3 << 20), *fields]).split() == [str((1 << 20) - 1), "1"]
    refusal, later = lab.run([program, str(128 << 20), *fields]).splitlines()
    assert "a result is over the limit" in refusal
    assert later == "1"


def test_the_c_example(tmp_path):
    output = lab.run([build(EXAMPLES / "mask.c", tmp_path)])
    assert output == "134****2152\nNULL\n+86 199-****-5678\n"


def test_the_jars_library_links_nothing_that_only_files_and_frames_need():
    with zipfile.ZipFile(lab.JAR) as jar:
        library = jar.read(next(name for name in jar.namelist() if name.endswith(".so")))
    # A crate's path is in its panics' messages.
    crates = set(re.findall(rb"/([a-z0-9_-]+?)-\d+\.\d+\.\d+/src/", library))
    assert b"jni" in crates
    assert not {it for it in crates if re.match(rb"arrow|parquet|calamine|flate2|rust_xlsx", it)}
