import pickle
import tracemalloc

import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyfactominer import GPA
from tests.methods.multi_tables import imbalance, panel, with_absences

SIZES = [3, 3, 3, 2]
TABLE = panel(0, SIZES)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.booleans(), st.booleans())
def test_one_optimum_and_one_orientation_whatever_the_seed_and_row_order(seed, scale, gaps):
    table = with_absences(panel(seed, SIZES)) if gaps else panel(seed, SIZES)
    res = GPA(table, group=SIZES, scale=scale)
    other = GPA(table.iloc[::-1] * 1e-30, group=SIZES, scale=scale, seed=seed)
    assert imbalance(res.Xfin) < 1e-10
    assert_allclose(other.Xfin[::-1], res.Xfin, atol=1e-9)
    assert_allclose(np.nanmean(res.Xfin, axis=2), res.consensus, atol=1e-12)


def test_copies_of_one_shape_coincide_despite_gaps():
    res = GPA(with_absences(panel(1, [3, 3, 3], noise=0)), group=[3, 3, 3])
    assert res.PANOVA.config.loc["sum", "SSresidual"] < 1e-18


def test_two_configurations_agree_with_scipy():
    table = panel(2, [3, 3])
    disparity = scipy.spatial.procrustes(table.iloc[:, :3], table.iloc[:, 3:])[2]
    res = GPA(table, group=[3, 3])
    assert res.simi.iloc[0, 1] ** 2 == pytest.approx(1 - disparity)
    assert res.PANOVA.objet.loc["sum", "SSfit"] == pytest.approx(50 + 50 * res.simi.iloc[0, 1])


def test_groups_by_name():
    res = GPA(TABLE, group={"Ann": ["v4", "v5", "v6"], "Bo": ["v1", "v2", "v3"]})
    plain = GPA(TABLE.iloc[:, :6], group=[3, 3], name_group=["Bo", "Ann"])
    assert_allclose(res.partial["Ann"], plain.Xfin[:, :, 1], atol=1e-10)
    scope = {}
    exec(res.python_code(), scope)
    assert_allclose(scope["res"].partial["Ann"], res.partial["Ann"])


def test_flip_pickle_and_read_only_arrays():
    res = GPA(TABLE, group=SIZES)
    turned = pickle.loads(pickle.dumps(res.flip(2)))
    assert_allclose(turned.Xfin.mean(axis=2), res.consensus * [1, -1, 1], atol=1e-12)
    cor = TABLE.iloc[:, :3].corrwith(turned.consensus["Dim.2"])
    assert_allclose(turned.correlations["cor group.1"]["Dim.2"], cor)
    with pytest.raises(ValueError, match="read-only"):
        turned.Xfin[0] = 0
    assert "4: 'group.1'" in repr(res)


def test_a_tall_table_needs_no_square_matrix():
    table = with_absences(panel(0, [3] * 4, rows=12_000))
    tracemalloc.start()
    GPA(table, group=[3] * 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * table.to_numpy().nbytes


def test_too_few_sweeps_are_reported():
    noise = np.random.default_rng(0).normal(size=(40, 120))
    with pytest.warns(UserWarning, match="not converged"):
        GPA(noise, nbiteration=1, group=[10] * 12)


def without(*cells):
    table = TABLE.iloc[:, :6].copy()
    for rows, columns in cells:
        table.iloc[rows, columns] = np.nan
    return table


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {}, "sizes add up to 6"),
        (without(), {"group": [6]}, "at least two"),
        (without(), {"tolerance": 0}, "tolerance must be"),
        (without().assign(v5="a"), {}, "Configuration 'group.2': column 'v5' holds text"),
        (without().assign(v5=np.inf), {}, "infinite"),
        (without().assign(v1=0.1, v2=1, v3=2), {}, "'group.1' is a single point"),
        (without(np.s_[0, :]), {}, "No configuration has 'o1'"),
        (without(np.s_[1:, :3]), {}, "two whole rows: 'group.1'"),
        (without(np.s_[:6, :3], np.s_[6:, 3:]), {}, "No row links 'group.1' to 'group.2'"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(ValueError, match=message):
        GPA(table, **{"group": [3, 3]} | options)
