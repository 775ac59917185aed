"""What filter writes for input that fits."""

import csv
import io
import random

import pytest

from tests import lab

RULES = "--header --rules Phone=mask_phone,姓名=mask_name,city=keep"
CLEAN = "姓名\tphone\tsecret\tcity\n张三丰\t13428282152\tx\t上海\n李四\t\\N\ty\t\n"
MASKED = "phone\t姓名\tcity\n134****2152\t张**\t上海\n\\N\t李*\t\n"


@pytest.mark.parametrize(
    "flags, data",
    [
        ("", CLEAN),
        ("", CLEAN.replace("\n", "\r\n")),
        ("", CLEAN.replace("\n", "\r")),
        ("", "\ufeff" + CLEAN),
        ("", CLEAN[:-1]),
        ("", "\n \n" + CLEAN.replace("\n", "\n\n\t\t\t\n")),
        ("", CLEAN.replace("\tphone\t", "\t phone \t")),
        ("", CLEAN.encode("utf-16")),
        ("--encoding gbk", CLEAN.encode("gbk")),
        ("--encoding utf-16be", CLEAN.encode("utf-16-be")),
        ("--csv", "\ufeffsep=\t\r\n" + CLEAN),
        ("--skip-lines 2", "Customers\r\n\r\n" + CLEAN),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(masked, flags, data):
    assert masked(f"{RULES} {flags}", data) == MASKED


def test_files_for_the_input_and_the_rules(masked, tmp_path):
    (tmp_path / "in").write_text(CLEAN, encoding="utf-8")
    rules = "\ufeff# Who\r\nphone = mask_phone\r\n姓名 = mask_name\r\n\r\ncity_0\r\n"
    (tmp_path / "rules").write_bytes(rules.encode())
    assert masked(["--header", "--rules-file", tmp_path / "rules", tmp_path / "in"]) == MASKED
    (tmp_path / "rules").write_bytes(rules[1:].encode("utf-16"))
    assert masked(["--header", "--rules", f"@{tmp_path / 'rules'}", tmp_path / "in"]) == MASKED


@pytest.mark.parametrize("first", ["sep=;", '"sep=;"', "SEP=;;;"])
@pytest.mark.parametrize("flags", ["", "--separator ;", "--separator ; --skip-lines 1"])
def test_excels_sep_line_names_the_separator(masked, first, flags):
    rules = "--csv --header --rules b=keep,a=mask_name"
    assert masked(f"{rules} {flags}", f"{first}\r\na;b\r\n张三;1,5\r\n") == "b;a\n1,5;张*\n"


def test_empty_input_gives_nothing(masked):
    assert masked(RULES) == masked("--rules 0=keep", "\n") == ""


@pytest.mark.parametrize("typed, meant", [(r"\001", "\x01"), ("|@|", "|@|"), ("，", "，")])
def test_other_separators(masked, typed, meant):
    line = meant.join(["a", "张三", "", "d"])
    expected = meant.join(["d", "张*", ""]) + "\n"
    assert masked(f"--separator {typed} --rules 3_0,1_1,2_0", line) == expected


def test_lines_may_differ_in_length_when_told(masked):
    assert masked("--fields any --rules 1=keep", "a\tb\nc\td\te\n") == "b\nd\n"


def test_transform_loses_no_row(masked):
    flags = "--fields 1 --keep-blank-lines --rules 0=mask_name"
    assert masked(flags, "张三\n\n\\N\n") == "张*\n\n\\N\n"
    assert masked("--rules 0=keep,1=mask_name", "\t\n") == "\t\n"


def test_nulls_and_booleans(masked):
    rules = "--rules 0=idcard_valid,1=idcard_gender"
    assert masked(rules, "11010519491231002x\t无\n1\t\\N\n", ["1"]) == "true\t\\N\nfalse\t\\N\n"
    assert masked(["--csv", "--null=", *rules.split()], ",无\n1,\n", ["1"]) == ",\nfalse,\n"


def test_a_result_never_adds_a_field(masked):
    rules, line = "--rules 0=ip2region,1=keep", "124.236.223.17,x"
    assert masked(f"{rules} --csv", line) == '"中国,河北省,石家庄市,电信",x\n'
    assert masked(f"{rules} --separator ,", line) == "中国 河北省 石家庄市 电信,x\n"


def test_chains_new_columns_drops_and_reasons(masked):
    rules = "city=keep('public'),id=idcard_to18|mask_keep(8,0),sex=@id|idcard_gender,pw=drop"
    data = "pw,id,city\nx,530502720713121,上海\ny,\\N,\nz,无,北京\n"
    expected = "city,id,sex\n上海,53050219**********,男\n,\\N,\\N\n北京,\\N,\\N\n"
    assert masked(f"--csv --header --rules {rules}", data, ["id", "sex"]) == expected


def test_a_function_of_two_columns_reads_the_source(masked, tmp_path):
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys" / "default").write_text(lab.TEST_KEY)
    flags = ["--rules", "1=mask_keep(0,0),0=shift_date(@1),again=@0|shift_date(@1,365)"]
    data = "1983-07-15\t1001\n19830715\t1002\n1983-07-15\t\\N\n\\N\t1001\n"
    lines = masked([*flags, "--home", tmp_path], data, ["0", "again"]).splitlines()
    rows = [line.split("\t") for line in lines]
    assert (rows[0][:2], rows[1][2]) == (["****", "1983-07-02"], "19821210")
    assert rows[2:] == [["\\N"] * 3, ["****", "\\N", "\\N"]]


def test_json_and_text(masked):
    document = '{"u":{"tel":13428282152},"n":1}\r\n\\N\n'
    expected = '{"u":{"tel":"134****2152"},"n":1}\n\\N\n'
    assert masked("--format json --rules tel=mask_phone", document) == expected
    assert masked("--format text", "a\t请联系13428282152\n") == "a\t请联系134****2152\n"


def test_free_text_is_masked_for_the_kinds_that_are_named(masked, run):
    line = "客户张伟 pwd=abc 10.0.0.1\n"
    assert masked("--format text", line) == "客户张* pwd=*** 10.0.0.1\n"
    assert masked("--format text --kinds ip,phone", line) == "客户张伟 pwd=abc 10.0.*.*\n"
    assert masked("--rules 0=redact_text", line) == "客户[NAME_1] pwd=[SECRET_1] [IP_1]\n"
    for flags, problem in [
        (["--format", "text", "--kinds", "mobile"], 'there is no kind "mobile"'),
        (["--rules", "0=mask_text", "--kinds", "all"], "--kinds is for --format text"),
    ]:
        refused = run(flags, line)
        assert (refused.returncode, refused.stdout) == (2, "")
        assert problem in refused.stderr


def test_keys_come_from_the_home(masked, run, tmp_path):
    flags = ["--rules", "0=pseudonym(phone)", "--home", tmp_path]
    missing = run(flags, "13428282152")
    assert (missing.returncode, missing.stdout) == (3, "")
    assert "hivemask keygen" in missing.stderr
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys" / "default").write_text(lab.TEST_KEY)
    assert masked(flags, "+86 134-2828-2152") == "7c484454939af966569116132c661778\n"


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_agrees_with_pythons_over_many_chunks(masked, quoting):
    choose = random.Random(1).choices
    rows = [
        [f"r{n}", *("".join(choose('ab,"\n\r中', k=n % 9)) for _ in "123")] for n in range(40000)
    ]
    data = io.StringIO(newline="")
    csv.writer(data, quoting=quoting).writerows(rows)
    output = masked("--csv --threads 4 --rules 3=keep,0=keep,1=keep", data.getvalue())
    assert list(csv.reader(io.StringIO(output, newline=""))) == [[d, a, b] for a, b, _, d in rows]


def test_functions_see_csv_values_without_their_quotes(masked):
    assert masked("--csv --rules 0=mask_keep(3,1)", '"a,""bcd"\n""\n') == '"a,""**d"\n""\n'
