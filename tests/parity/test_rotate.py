"""On numeric tables the rotation is Kaiser's varimax, which R has in `stats`."""

import numpy as np
import pytest

from pyfactominer import FAMD, PCA, load_dataset, rotate
from pyfactominer.r.live.session import run
from tests.samples import random_table

TABLES = {
    "decathlon": lambda: load_dataset("decathlon").iloc[:, :10],
    "wine": lambda: load_dataset("wine").iloc[:, 2:29],
    "random": lambda: random_table(3, 60, 9),
}
# varimax stops on a small gain, which leaves its angles good to the root of that. Each restart
# takes at least one more step.
VARIMAX = """
    pca <- FactoMineR::PCA(X, scale.unit = scaled, ncp = dim, row.w = w, graph = FALSE)
    turn <- diag(dim)
    for (again in 1:400)
        turn <- turn %*% stats::varimax(pca$var$cor %*% turn, normalize = FALSE)$rotmat
    list(cor = pca$var$cor %*% turn, scores = pca$svd$U %*% turn, turn = turn)
"""


def assert_varimax(found, cor, table, dim, scaled=True, weights=None):
    wanted = run(VARIMAX, X=table, dim=dim, scaled=scaled, w=weights)
    match = (np.asarray(wanted["turn"]).T @ found.rotation.to_numpy()).round()
    assert (match.T @ match == np.eye(dim)).all()  # varimax has no rule for order and signs
    for ours, name in [(found.rotation, "turn"), (cor, "cor"), (found.svd.U, "scores")]:
        np.testing.assert_allclose(ours.iloc[:, :dim], np.asarray(wanted[name]) @ match, atol=1e-8)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("dim", [2, 3, 4])
@pytest.mark.parametrize("scaled", [True, False])
def test_a_rotated_pca_is_varimax_of_its_correlations(name, dim, scaled):
    table = TABLES[name]()
    found = rotate(PCA(table, scale_unit=scaled), dim)
    assert_varimax(found, found.var.cor, table, dim, scaled)


def test_with_row_weights():
    table, weights = TABLES["decathlon"](), np.linspace(0.5, 4, 41)
    found = rotate(PCA(table, row_w=weights), 3)
    assert_varimax(found, found.var.cor, table, 3, weights=weights)


def test_a_factor_with_two_levels_turns_as_its_indicator_does():
    table = load_dataset("decathlon").drop(columns=["Rank", "Points"])
    found = rotate(FAMD(table), 3)
    coded = table.assign(Competition=table["Competition"].cat.codes.astype(float))
    wanted = np.asarray(run(VARIMAX, X=coded, dim=3, scaled=True, w=None)["cor"]) ** 2
    wanted = wanted[:, np.argsort(-wanted.sum(axis=0))]
    np.testing.assert_allclose(found.var.eta2.loc[table.columns].iloc[:, :3], wanted, atol=1e-8)
