import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from pyfactominer import DMFA
from tests.samples import random_table

TABLE = random_table(0, 36, 4, 1)


def test_a_group_may_be_moved_and_rescaled():
    moved, first = TABLE.copy(), TABLE.f1 == "a1"
    moved.loc[first, "x1"] = moved.x1[first] * 1e-18
    moved.loc[~first, "x2"] += 1e4
    assert_frame_equal(DMFA(moved).ind.coord, DMFA(TABLE).ind.coord, atol=1e-9)


def test_the_groups_make_up_the_eigenvalues():
    res = DMFA(TABLE, "f1")
    degrees = np.array([len(part) - 1 for part in res.Xc.values()])
    assert_allclose(degrees @ res.group.coord / degrees.sum(), res.eig.eigenvalue)


def test_one_axis_and_supplementary_columns():
    table = random_table(0, 36, 4, 2)
    res = DMFA(table, "f1", ncp=1, quanti_sup="x4", quali_sup="f2")
    plain = DMFA(table[["x1", "x2", "x3", "f1"]])
    assert_frame_equal(res.group.cos2, plain.group.cos2.iloc[:, :1])
    assert list(res.quali_sup.eta2.index) == ["f1", "f2", "f2:f1"]


def test_flip_reaches_the_tables_of_each_group():
    res = pickle.loads(pickle.dumps(DMFA(TABLE).flip(2)))
    part = res.Xc["b1"]
    scores = res.ind.coord.loc[part.index]
    assert_allclose(res.ind.coord["Dim.2"], -DMFA(TABLE).ind.coord["Dim.2"])
    assert_allclose(res.var_partiel["b1"]["Dim.2"], part.corrwith(scores["Dim.2"]))
    assert_allclose(res.cor_dim_gr["b1"], scores.corr())


def test_a_gap_takes_the_mean_of_its_group():
    table = TABLE.copy()
    table.iloc[0, 0] = np.nan
    with pytest.warns(UserWarning, match="1 missing value with the mean of the group, in 'x1'"):
        res = DMFA(table)
    assert res.call.X.x1.iloc[0] == pytest.approx(0, abs=1e-12)
    assert np.isnan(table.iloc[0, 0])


def test_a_column_that_is_constant_in_a_group():
    with pytest.warns(UserWarning, match="x2 in a1"):
        res = DMFA(TABLE.assign(x2=TABLE.x2.mask(TABLE.f1 == "a1", 0.1)))
    assert not res.Xc["a1"].x2.any()
    assert np.isfinite(res.group.cos2).all().all()


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {"num_fact": "F1"}, "Did you mean 'f1'"),
        (TABLE, {"num_fact": 5}, r"R\[5\]"),
        (TABLE, {"quali_sup": "f1"}, "two roles"),
        (TABLE.iloc[:, ::-1], {}, "Name it in num_fact"),
        (TABLE.iloc[:, :4], {}, "at least two rows"),
        (TABLE.assign(f1=TABLE.f1.mask(TABLE.index == "r2")), {}, "row 'r2' has no group"),
        (TABLE.assign(x1=TABLE.x1.mask(TABLE.f1 == "a1")), {}, "no value in group 'a1'"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(ValueError, match=message):
        DMFA(table, **options)
