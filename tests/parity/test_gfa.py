import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(30, 4), (8, 20), (3000, 8)])
def test_svd_is_that_of_svd_triplet(shape, weighted):
    table, rng = random_table(0, *shape), np.random.default_rng(0)
    options = dict(ncp=4)
    if weighted:
        options.update(row_w=rng.uniform(1, 3, shape[0]), col_w=rng.uniform(1, 3, shape[1]))
    ours, theirs = fm.GFA(table, **options), session.call("svd.triplet", table, **options)
    theirs = session.to_python(theirs)
    assert len(ours.svd.vs) == min(shape)
    np.testing.assert_allclose(ours.svd.vs[: len(theirs["vs"])], theirs["vs"], rtol=1e-9)
    np.testing.assert_allclose(ours.svd.U, theirs["U"], atol=1e-9)
    np.testing.assert_allclose(ours.svd.V, theirs["V"], atol=1e-9)


def test_both_clouds_are_those_of_an_uncentred_dudi():
    table, rng = random_table(1, 6, 9), np.random.default_rng(1)
    row_w, col_w = rng.dirichlet(np.ones(6)), rng.uniform(1, 3, 9)
    ours = fm.GFA(table, row_w, col_w, ncp=6)
    theirs = session.run(
        """fit <- ade4::dudi.pca(X, r, c, center = FALSE, scale = FALSE, scannf = FALSE, nf = 6)
        c(unclass(fit)[c("eig", "li", "co")], ade4::inertia.dudi(fit, TRUE, TRUE)[
            c("row.abs", "row.rel", "col.abs", "col.rel")])""",
        X=table,
        r=row_w,
        c=col_w,
    )
    np.testing.assert_allclose(ours.eig["eigenvalue"], theirs["eig"])
    turn = np.sign(ours.var.coord.to_numpy()[0] * theirs["co"].to_numpy()[0])
    for block, coord, side in [(ours.ind, "li", "row"), (ours.var, "co", "col")]:
        np.testing.assert_allclose(block.coord * turn, theirs[coord])
        np.testing.assert_allclose(block.contrib, theirs[f"{side}.abs"])
        np.testing.assert_allclose(100 * block.cos2, theirs[f"{side}.rel"].abs().iloc[:, :6])


@pytest.mark.parametrize("scale_unit", [True, False])
def test_tables_of_a_pca(scale_unit):
    table, weights = fm.load_dataset("decathlon"), np.arange(1.0, 40)
    roles = dict(ind_sup=[0, 1], quanti_sup=["Rank", "Points"], quali_sup="Competition")
    res = fm.PCA(table, scale_unit, row_w=fm.count_weights(weights), **roles)
    theirs = session.run(
        """found <- cov.wt(X, w, cor = TRUE, method = "ML")
        list(found$cov, found$cor, scale(X, found$center, FALSE),
             scale(X, found$center, sqrt(diag(found$cov))))""",
        X=table.iloc[2:, :10],
        w=weights,
    )
    assert_same([res.covariance, res.correlation, res.centred, res.standardised], theirs)
    assert res.total_inertia == pytest.approx(np.trace(theirs[scale_unit]))
