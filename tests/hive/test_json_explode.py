"""json_explode wherever SQL allows a table function."""

import json
from collections import Counter

import pytest

from tests.lab.modes import as_planned, by_fetch, by_row

MARKS = '{"101":{"useranswer":"A","score":5},"102":{"useranswer":["B","C"]}}'
ANSWERS = [("101", "A", "5"), ("102", '["B","C"]', None)]
CALL = "json_explode(marks, 'useranswer', 'score')"


@pytest.fixture(scope="module", autouse=True)
def table(sql):
    sql.load("exam", "id INT, marks STRING", enumerate([MARKS, None, MARKS[:40], "{}", MARKS]))


def test_in_select(sql):
    assert sql.query(f"SELECT {CALL} FROM exam") == ANSWERS * 2
    assert sql.query("""SELECT json_explode('["a",null]')""") == [("0", "a"), ("1", None)]


def test_columns_are_named_after_the_fields(sql):
    assert sql.labels(f"SELECT {CALL} FROM exam") == ["key", "useranswer", "score"]
    assert sql.labels("SELECT json_explode(marks) FROM exam") == ["key", "value"]
    mixed_case = "SELECT t.userAnswer FROM exam LATERAL VIEW json_explode(marks, 'userAnswer') t"
    assert sql.column(mixed_case) == [None] * 4


@pytest.mark.parametrize("runner", [by_fetch, by_row, as_planned])
@pytest.mark.parametrize("outer", ["", "OUTER"])
def test_lateral_view(sql, runner, outer):
    query = f"SELECT id, t.* FROM exam LATERAL VIEW {outer} {CALL} t AS question, answer, score"
    expected = [(id, *answer) for id in "04" for answer in ANSWERS]
    expected += [(id, None, None, None) for id in "123" if outer]
    assert Counter(runner(sql, query)) == Counter(expected)


def test_nested_views_feed_masks_and_aggregates(sql):
    users = {f"u{n}": {"phones": [f"1342828{n:04}"] * (n % 3)} for n in range(3000)}
    sql.load("contacts", "doc STRING", [[json.dumps(users)]])
    query = """
        SELECT count(*), count(DISTINCT u.key), max(replace_sensitive(p.value)) FROM contacts
        LATERAL VIEW json_explode(doc, 'phones') u LATERAL VIEW json_explode(u.phones) p"""
    assert as_planned(sql, query) == [("3000", "2000", "134****2999")]
