import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pyfactominer as fm
from tests.samples import random_table, x_table


@given(st.integers(0, 999), st.integers(1, 7), st.integers(1, 7))
def test_transition_formulas_and_reconstruction(seed, rows, columns):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, size=(rows, columns))
    p, m = rng.dirichlet(np.full(rows, 5)), rng.uniform(0.5, 2, columns)
    res = fm.GFA(X, p, m, ncp=np.inf)
    F, G, eig = res.ind.coord.to_numpy(), res.var.coord.to_numpy(), res.eig.to_numpy()[:, 0]
    assert len(eig) == min(rows, columns)
    assert_allclose(F * np.sqrt(eig), X * m @ G, atol=1e-10)
    assert_allclose(G * np.sqrt(eig), X.T * p @ F, atol=1e-10)
    assert res.total_inertia == pytest.approx(p @ X**2 @ m)
    for kept in range(len(eig) + 1):
        lost = p @ (X - res.reconst(kept).to_numpy()) ** 2 @ m
        assert lost == pytest.approx(eig[kept:].sum(), abs=1e-12)
    for cloud in (res.ind, res.var):
        assert_allclose(cloud.cos2.sum(axis=1), 1)
        assert_allclose(cloud.contrib.sum(), 100)


@pytest.mark.parametrize("shape", [(9, 6), (5, 8), (4000, 6), (6, 4000)])
def test_reconstruction_is_exact_at_the_rank(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], 2)) @ rng.normal(size=(2, shape[1]))
    assert_allclose(fm.reconst(fm.GFA(X), 2), X, atol=1e-11)


def test_pca_is_the_gfa_of_its_standardised_table():
    weights = np.arange(1, 21)
    pca = fm.PCA(random_table(0, 20, 4), row_w=weights)
    gfa = fm.GFA(pca.standardised, weights)
    for block in ("ind", "var"):
        for name in ("coord", "cos2", "contrib"):
            pd.testing.assert_frame_equal(gfa[block][name], pca[block][name])
    assert str(gfa.summary()).split("\n")[3:] == str(pca.summary()).split("\n")[3:]


def test_pictures():
    res = fm.GFA(x_table())
    assert res.plot().get_title() == "GFA graph of individuals"
    assert res.plot(choix="biplot", habillage="cos2").get_title().startswith("GFA biplot")
    ax = fm.plot(res, (1, 3), "var", title="Not a PCA")
    assert (ax.get_title(), ax.get_ylabel()[:5]) == ("Not a PCA", "Dim 3")
    assert len(res.plot(choix="scree").patches) == 3
    with pytest.raises(ValueError, match="a GFA has none"):
        res.plot(choix="varcor")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.zeros((3, 2)), "0 throughout"),
        ([[1, np.nan], [2, 3]], "missing value in column 'V2', row 0"),
        ([[1, np.inf], [2, 3]], "infinite value"),
        ({"a": [1, 2], "b": ["u", "v"]}, "column 'b' holds text"),
    ],
)
def test_refusals(table, message):
    with pytest.raises(ValueError, match=message):
        fm.GFA(table)


def test_tables_of_a_pca_with_a_constant_column_and_a_gap():
    table = x_table().assign(year=2004.1)
    table.iloc[0, 0] = np.nan
    with pytest.warns(UserWarning, match="Constant|Filled"):
        res = fm.PCA(table)
    assert res.centred.iloc[0, 0] == pytest.approx(0)
    assert not res.standardised["year"].any()
    assert not res.covariance["year"].any()
    pd.testing.assert_frame_equal(res.correlation, table.fillna(table.mean()).corr())
    assert res.total_inertia == pytest.approx(3)
