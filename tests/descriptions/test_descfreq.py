import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm


def counts(seed):
    values = np.random.default_rng(seed).poisson([0.5, 3, 20, 9], (6, 4))
    return pd.DataFrame(values, list("abcdef"), list("wxyz"))


@given(st.integers(0, 10**6))
def test_p_values_are_doubled_one_sided_fisher_tests(seed):
    table = counts(seed)
    total = table.sum().sum()
    for name, line in fm.descfreq(table, proba=1)["a"].iterrows():
        cell, row, column = table.loc["a", name], table.loc["a"].sum(), table[name].sum()
        square = [[cell, row - cell], [column - cell, total - row - column + cell]]
        side = "greater" if cell * total > row * column else "less"
        tail = scipy.stats.fisher_exact(square, side).pvalue
        assert line["p.value"] == pytest.approx(min(2 * tail, 1))


def test_groups_are_given_as_values_by_label_or_by_column():
    table, groups = counts(0), list("vuvuuv")
    expected = str(fm.descfreq(table.groupby(groups).sum(), proba=1))
    assert str(fm.descfreq(table, groups, 1)) == expected
    assert str(fm.descfreq(table, pd.Series(groups, table.index)[::-1], 1)) == expected
    assert str(fm.descfreq(table.assign(g=groups), "g", 1)) == expected
    assert str(fm.descfreq(table.set_axis(groups), pd.Index(groups), 1)) == expected


def test_an_array_with_an_empty_row():
    found = fm.descfreq(np.array([[40, 1], [1, 40], [0, 0]]), proba=1)
    assert found[0].index.tolist() == ["V1", "V2"]
    assert found[2] is None


@pytest.mark.parametrize(
    ("table", "by_quali", "message"),
    [
        (counts(0).assign(x=-1), None, "negative count in row 'a', column 'x'"),
        (counts(0).assign(x=np.nan), None, "missing value in column 'x'"),
        (counts(0).assign(g="u"), None, "name it as by_quali"),
        (counts(0) * 0, None, "adds up to 0"),
        (counts(0) * 1e13, None, "at most 1e"),
        (counts(0).set_axis(list("aabcde")), None, "Several rows are named 'a'"),
        (counts(0), ["u", "v"], "each of the 6 rows"),
        (counts(0), [*"uuvvv", None], "by_quali has a missing value"),
    ],
)
def test_bad_input_names_its_cause(table, by_quali, message):
    with pytest.raises(ValueError, match=message):
        fm.descfreq(table, by_quali)
