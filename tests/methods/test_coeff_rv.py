import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyfactominer import coeffRV
from tests.samples import random_table

TABLE = random_table(0, 20, 6)
X, Y = TABLE.iloc[:, :3], TABLE.iloc[:, 3:]


def figures(res):
    return [res[name] for name in res]


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(6, 7), st.integers(1, 9), st.integers(1, 9))
def test_the_moments_are_those_of_every_permutation(seed, rows, first, second):
    rng = np.random.default_rng(seed)
    x, y = rng.exponential(size=(rows, first)), rng.normal(size=(rows, second))
    a, b = ((one - one.mean(axis=0)) @ (one - one.mean(axis=0)).T for one in (x, y))
    orders = np.array(list(permutations(range(rows))))
    values = (a * b[orders[:, :, None], orders[:, None, :]]).sum(axis=(1, 2))
    values /= np.linalg.norm(a) * np.linalg.norm(b)
    skewness = np.mean((values - values.mean()) ** 3) / values.std() ** 3
    res = coeffRV(x, y)
    expected = values[0], values.mean(), values.var(), skewness
    assert_allclose([res.rv, res.mean, res.variance, res.skewness], expected, 1e-9, 1e-12)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_and_offsets_change_nothing(unit):
    assert_allclose(figures(coeffRV(Y + 1e4, X * unit)), figures(coeffRV(X, Y)), 1e-9)


def test_single_columns_give_the_squared_correlation():
    assert coeffRV(X.x1, Y.x4.tolist()).rv == pytest.approx(X.x1.corr(Y.x4) ** 2)


def test_rows_are_matched_by_label():
    assert figures(coeffRV(X, Y.iloc[::-1])) == pytest.approx(figures(coeffRV(X, Y)))


def test_a_tall_table_needs_no_square_matrix():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000, 4))
    tracemalloc.start()
    res = coeffRV(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * x.nbytes
    assert res.skewness == pytest.approx(np.sqrt(8 / 16), rel=0.01)  # chi-squared on 16 degrees


@pytest.mark.parametrize("rows", [2, 4, 8])
def test_rows_that_are_all_equally_far_apart(rows):
    res = coeffRV(np.eye(rows), X.iloc[:rows].to_numpy())
    assert (res.variance, res.p_value) == (0, 1)
    assert np.isnan(res.rvstd)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (Y.iloc[:5], "X has 20 rows and Y has 5"),
        (Y.assign(x5="a"), "column 'x5' holds text"),
        (Y.mask(Y.iloc[2, 1] == Y), "missing value in column 'x5', row 'r3'"),
        (Y * 0 + 0.1, "rows of Y are all alike"),
    ],
)
def test_bad_input(other, message):
    with pytest.raises(ValueError, match=message):
        coeffRV(X, other)
