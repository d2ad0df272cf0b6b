import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfactominer import R, iloc
from pyfactominer.tables.selectors import r_spelling, select

LETTERS = pd.Index(list("abcde"))


def chosen(selector, labels=LETTERS):
    return select(selector, labels, "sup", "column").tolist()


@pytest.mark.parametrize(
    ("selector", "wanted"),
    [
        (None, []),
        ([], []),
        ("c", [2]),
        (["d", "b"], [1, 3]),
        pytest.param({"d", "b"}, [1, 3], id="set"),
        (pd.Index(["d", "b"]), [1, 3]),
        (slice("b", "d"), [1, 2, 3]),
        ([True, False, False, True, False], [0, 3]),
        (pd.Series([True, False, False, False, False], list("edcba")), [4]),
        (iloc[3], [3]),
        (iloc[-1, :2, 3:1:-1], [4, 0, 1, 3, 2]),
        ([3, 0], [3, 0]),
        (-1, [4]),
        (np.array([3, 1]), [3, 1]),
        (range(1, 3), [1, 2]),
        (slice(3, None), [3, 4]),
        (R[5], [4]),
        (R[1, 3:5], [0, 2, 3, 4]),
        (R[3:2], [2, 1]),
        (R[[4, 2]], [3, 1]),
        (R[-1, -3:-4], [1, 4]),
        ([R[5], "a"], [4, 0]),
    ],
    ids=str,
)
def test_forms(selector, wanted):
    assert chosen(selector) == wanted


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (5, r"write R\[5\]. From 0, as in Python, it is out of range"),
        (iloc[5], "position 5 is out of range"),
        (6, "position 6 is out of range"),
        ([4, 5], r"write R\[4:5\]"),
        (slice(4, 6), r"write R\[4:6\]"),
        (range(10**12), "position 5 is out of range"),
        (R[0], r"R\[0\] is out of range.*R\[1:5\]"),
        (R[4 : 10**12], "out of range"),
        (R[-1, 2], "mixes positive and negative"),
        (R[1, 1:2], "'a' is chosen twice"),
        ("C", "no column 'C'. Did you mean 'c'"),
        ([True, False], "2 values for 5 columns"),
    ],
    ids=str,
)
def test_refusals(selector, message):
    with pytest.raises(ValueError, match=f"^sup: .*{message}"):
        chosen(selector)


def test_r_takes_only_whole_numbers_with_both_ends():
    for key in ("a", 1.5, slice(2, None), slice(1, 5, 2)):
        with pytest.raises(TypeError, match="whole numbers"):
            R[key]
    for key in ("a", 1.5, slice("a", "b")):
        with pytest.raises(TypeError, match="whole numbers"):
            iloc[key]


def test_labels_that_are_dates_or_tuples():
    assert chosen(["2024-01-02"], pd.date_range("2024-01-01", periods=3)) == [1]
    assert chosen([("b", 2)], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)])) == [1]
    with pytest.raises(ValueError, match="no column"):
        chosen(["a", ("b", 2)])


def test_ints_that_could_be_labels():
    assert chosen([0, 2], pd.RangeIndex(5)) == [0, 2]
    assert chosen([2004], pd.Index([2003, 2004])) == [1]
    assert chosen([0], pd.Index([2003, 2004])) == [0]
    shifted = pd.RangeIndex(1, 6)
    with pytest.raises(ValueError, match=r"pd.Index\(\[2\]\).*R\[2\].*iloc\[2\]"):
        chosen(2, shifted)
    with pytest.raises(ValueError, match=r"As labels.*From 0"):
        chosen(range(1, 3), shifted)
    assert chosen(pd.Index([2]), shifted) == chosen(R[2], shifted) == [1]


@given(st.lists(st.integers(1, 30), min_size=1, max_size=8, unique=True))
def test_the_spelling_in_a_message_can_be_pasted(numbers):
    assert eval(r_spelling(numbers)).numbers() == numbers
