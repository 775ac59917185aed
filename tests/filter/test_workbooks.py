"""A workbook to a workbook, or to CSV."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.comments import Comment

from tests import lab


@pytest.fixture
def book():
    return openpyxl.Workbook()


@pytest.fixture
def filtered(run, book, tmp_path):
    """Adds rows to the first sheet, saves the workbook and filters it."""
    lab.write_key(tmp_path)

    def filtered(rows, rules, *more):
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "in.xlsx")
        output = [] if "--excel" in more or "--csv" in more else ["-o", tmp_path / "out.xlsx"]
        return run([tmp_path / "in.xlsx", "--rules", rules, "--home", tmp_path, *output, *more])

    return filtered


def result(done, folder):
    assert (done.returncode, done.stderr) == (0, "")
    (sheet,) = openpyxl.load_workbook(folder / "out.xlsx")
    return sheet


@pytest.mark.parametrize("epoch", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
def test_each_kept_cell_has_its_type(filtered, book, tmp_path, epoch):
    book.epoch = epoch
    cells = [
        "007",
        "530502197207131215",
        " spaced \n_x0041 ",
        13428282152,
        -0.125,
        True,
        datetime.datetime(1983, 7, 15),
        datetime.datetime(1983, 7, 15, 8, 30, 1, 250_000),
        datetime.timedelta(hours=30),
    ]
    sheet = result(filtered([["v"], *([cell] for cell in cells)], "v=keep"), tmp_path)
    assert [cell for (cell,) in sheet.values] == ["v", *cells]
    assert sheet["A5"].number_format == "0"


def test_results_are_text_unless_their_function_keeps_types(filtered, tmp_path):
    rows = [
        [" 手机 ", "uid", "born", "pay", "ID"],
        [13428282152, 123, datetime.date(1983, 7, 15), 195925.5, "11010519491231002X"],
        [],
        [None, "530502197207131215", "1983/7/15", None, 1],
    ]
    rules = "手机=mask_phone,uid=pseudonym_id,born=round_date(year),pay=round_number(1000)"
    rules += ",id=idcard_valid"
    assert list(result(filtered(rows, rules), tmp_path).values) == [
        ("手机", "uid", "born", "pay", "ID"),
        ("134****2152", 1179571426, datetime.datetime(1983, 1, 1), 196000, True),
        (None, "8859053658544257977", "1983/1/1", None, False),
    ]


def test_nothing_of_the_source_rides_along(filtered, book, tmp_path):
    book.properties.creator = book.active.title = "SECRET"
    hidden = book.create_sheet("SECRET too")
    hidden.append(["SECRET"])
    hidden.sheet_state = "hidden"
    book.active.append(["name", "note", "SECRET"])
    book.active.append(["SECRET name", "=not a formula", "SECRET"])
    book.active["B2"].data_type = "s"
    book.active["A2"].comment = Comment("SECRET", "SECRET")
    book.active["A2"].hyperlink = "https://example.com/SECRET"
    sheet = result(filtered([], "name=mask_name,note=keep"), tmp_path)
    assert (sheet["B2"].value, sheet["B2"].data_type) == ("=not a formula", "s")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as parts:
        assert not [name for name in parts.namelist() if b"ECRET" in parts.read(name)]


def test_a_formula_gives_its_last_value(run, filtered, tmp_path):
    done = filtered([["a", "b"], [1, "=A2+1"]], "b=keep")
    assert (done.returncode, "row 2" in done.stderr, "never worked out" in done.stderr) == (
        4,
        True,
        True,
    )
    rewrite(
        tmp_path / "in.xlsx",
        lambda part: part.replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"),
    )
    sheet = result(
        run([tmp_path / "in.xlsx", "--rules", "b=keep", "-o", tmp_path / "out.xlsx"]), tmp_path
    )
    assert (sheet["A2"].value, sheet["A2"].data_type) == (2, "n")


def test_several_sheets_need_a_choice(filtered, book, tmp_path):
    other = book.create_sheet("客户")
    other.append(["13428282152"])
    assert "pass --sheet with one of" in filtered([], "0=mask_phone").stderr
    assert "the nearest is" in filtered([], "0=mask_phone", "--sheet=客").stderr
    assert (
        result(filtered([], "0=mask_phone", "--sheet=客户"), tmp_path)["A1"].value == "134****2152"
    )


def test_a_title_is_named_as_the_cause(filtered, tmp_path):
    done = filtered([["客户名单"], [], ["tel"], ["13428282152"]], "tel=mask_phone")
    assert (done.returncode, "pass --skip-lines 2" in done.stderr) == (4, True)
    assert (
        result(filtered([], "tel=mask_phone", "--skip-lines=2"), tmp_path)["A2"].value
        == "134****2152"
    )


def test_a_number_that_has_lost_digits_makes_no_token(filtered, tmp_path):
    done = filtered([["id"], [530502197207131215]], "id=pseudonym")
    assert (done.returncode, "over 15 digits" in done.stderr, "5305" in done.stderr) == (
        4,
        True,
        False,
    )
    assert set(result(filtered([], "id=mask_idcard"), tmp_path)["A2"].value) == {"*"}


def test_as_csv(filtered, book):
    rows = [["a", "b"], [13428282152, datetime.date(1983, 7, 15)], ["@x,y", None], [-1, "+1"]]
    assert (
        filtered(rows, "a=keep,b=keep", "--csv").stdout
        == 'a,b\n13428282152,1983-07-15\n"@x,y",\\N\n-1,+1\n'
    )
    assert (
        filtered([], "a=keep,b=keep", "--excel").stdout
        == "\ufeffa,b\n13428282152,1983-07-15\n\"'@x,y\",\n-1,'+1\n"
    )


def test_damage_and_files_that_unpack_to_gigabytes(capped, filtered, tmp_path):
    file = tmp_path / "in.xlsx"
    result(filtered([["v"], *[["TEXT"]] * 20_000], "v=keep"), tmp_path)
    whole, before = file.read_bytes(), (tmp_path / "out.xlsx").read_bytes()

    def refusal():
        done = capped([file, "--rules", "v=keep", "--csv", "-o", tmp_path / "out"])
        assert done.returncode == 4 and not (tmp_path / "out").exists()
        file.write_bytes(whole)
        return done.stderr

    for damaged in (whole[:-30], whole[:3000] + b"x" * 9 + whole[3009:], b"v\n1\n"):
        file.write_bytes(damaged)
        assert "damaged" in refusal()
    file.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "has a password" in refusal()
    for length in (30_000, 100 << 20):
        share_text(file, b"a" * length)
        assert "which is the limit" in refusal()
    assert (tmp_path / "out.xlsx").read_bytes() == before
    share_text(file, b"shared")
    assert capped([file, "--rules", "v=keep", "--csv"]).stdout == "v\n" + "shared\n" * 20_000


def share_text(file, text):
    """As Excel stores text: once, for every cell that holds TEXT."""
    rewrite(file, lambda part: part.replace(b'"inlineStr"><is><t>TEXT</t></is>', b'"s"><v>0</v>'))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b"<sst><si><t>%s</t></si></sst>" % text)


def rewrite(file, change):
    with zipfile.ZipFile(file) as old:
        parts = {name: change(old.read(name)) for name in old.namelist()}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, part in parts.items():
            new.writestr(name, part)
