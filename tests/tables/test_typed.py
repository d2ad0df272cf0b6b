import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfactominer.tables.typed import as_typed, read_typed

NUMBERED = pd.Index(["3", "1", "2", "9"])


def rows(text, labels=NUMBERED):
    return read_typed([text], labels, "rows", "row")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("=1:=2", [1, 2]),
        ("#1:#2", [0, 1]),
        ("=3", [0]),
        ("#3", [2]),
        ("3:3", [2]),
        ("9", [3]),
        ("4", [3]),
        ("1:9", [1, 2, 3]),
        ("1:4", [0, 1, 2, 3]),
        ("3-4", [2, 3]),
        ("#2:#1, 9,", [1, 0, 3]),
    ],
)
def test_what_has_one_reading(text, wanted):
    assert rows(text) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1:2", "rows '1', '2' by name, or the rows '3', '1' by position.*=1:=2.*#1:#2"),
        ("3", "row '3' by name, or the row '2' by position"),
        ("5", "5 is out of range. The rows are 1 to 4"),
        ("#0", "out of range"),
        ("=4", "no row '4'"),
    ],
)
def test_what_has_two_or_none(text, message):
    with pytest.raises(ValueError, match=f"^rows: .*{message}"):
        rows(text)


def test_labels_that_are_numbers_or_hold_a_separator():
    assert rows("2002:2003", pd.Index([2001, 2002, 2003])) == [1, 2]
    assert rows("a, b", pd.Index(["a", "b", "a, b"])) == [2]
    assert rows("15-24, 10:30", pd.Index(["10:30", "15-24"])) == [1, 0]


@given(st.lists(st.text("a1 2,:#=-", max_size=3), min_size=1, max_size=8), st.data())
def test_rows_are_read_as_they_are_written(names, data):
    chosen = sorted(data.draw(st.sets(st.integers(0, len(names) - 1))))
    assert rows(as_typed(chosen, pd.Index(names)), pd.Index(names)) == chosen
