"""`coeffRV` against live R."""

from dataclasses import replace
from itertools import permutations
from math import factorial

import numpy as np
import pytest

from pyfactominer import coeffRV, load_dataset
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table


def pair(seed, rows, first, second):
    table = random_table(seed, rows, first + second)
    return table.iloc[:, :first], table.iloc[:, first:]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [(6, 2, 3), (7, 1, 1), (9, 14, 2), (30, 12, 4), (120, 3, 6)])
def test_random_tables(seed, shape):
    x, y = pair(seed, *shape)
    assert_same(coeffRV(x, y), session.call("coeffRV", x, y))


def test_wine_and_its_printout():
    wine = load_dataset("wine")
    x, y = wine.iloc[:, 2:7], wine.iloc[:, 10:20]
    theirs = session.call("coeffRV", x, y)
    assert_same(coeffRV(x, y), theirs)
    assert str(coeffRV(x, y)) == session.printed("res", res=theirs)


def test_negative_skewness():
    rng = np.random.default_rng(0)
    pairs = (rng.normal(size=(2, 6, 30)) for _ in range(100))
    x, y = next(tables for tables in pairs if coeffRV(*tables).skewness < -0.05)
    assert_same(coeffRV(x, y), session.call("coeffRV", x, y))


@pytest.mark.parametrize("rows", [3, 4, 5])
@pytest.mark.parametrize("seed", range(3))
def test_few_rows_count_the_observed_order_which_r_may_leave_out(rows, seed):
    x, y = pair(seed, rows, 2, 3)
    ours, theirs = coeffRV(x, y), session.run("coeffRV(x, y)", x=x, y=y)
    # R counts the orders that beat the observed one, which may beat itself as rounding falls.
    others = list(permutations(range(rows)))[1:]
    beating = sum(coeffRV(x.to_numpy()[list(order)], y.to_numpy()).rv > ours.rv for order in others)
    assert ours.p_value == pytest.approx((beating + 1) / factorial(rows))
    counted = round(np.ravel(theirs["p.value"])[0] * factorial(rows))
    assert counted in (beating, beating + 1)
    assert_same(replace(ours, p_value=counted / factorial(rows)), theirs)


def test_a_p_value_is_never_0():
    x, _ = pair(0, 3, 2, 1)
    assert session.run("coeffRV(x, x)$p.value", x=x) == 0
    assert coeffRV(x, x).p_value == pytest.approx(1 / 6)
