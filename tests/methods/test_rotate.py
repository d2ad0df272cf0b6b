"""The rotation itself: published figures, a grid of angles, weights and the awkward cases."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import rotate
from pyfactominer.core.factorial import rotation
from tests.core.test_rotation import plane
from tests.laws.harness import assert_close, assert_equal
from tests.samples import random_table, x_table

seeds = st.integers(0, 2**32 - 1)
KINDS = {"PCA": (7, 0), "MCA": (0, 7), "FAMD": (4, 4)}


def links(table, scores, weights=None):
    """The R² of each score's weighted regression on each column, straight from the table."""
    root = np.sqrt(np.ones(len(table)) if weights is None else weights)[:, None]
    centred = np.asarray(scores) - np.average(scores, axis=0, weights=weights)
    found = []
    for _, column in table.items():
        design = np.column_stack([np.ones(len(table)), pd.get_dummies(column.to_frame())]) * root
        fitted = design @ np.linalg.lstsq(design, centred * root, rcond=1e-10)[0]
        found.append((fitted**2).sum(axis=0) / ((centred * root) ** 2).sum(axis=0))
    return pd.DataFrame(found, table.columns, getattr(scores, "columns", None))


@pytest.fixture(scope="module")
def tea():
    return fm.MCA(fm.load_dataset("tea").iloc[:, :18])


def test_the_published_plane_of_tea(tea):
    res = rotate(tea)
    assert res.theta == pytest.approx(-0.3431393, abs=5e-8)
    assert res.theta - np.pi / 4 == pytest.approx(-1.128537, abs=5e-7)
    assert res.slope.tolist() == pytest.approx([-0.01243507, -0.002497926], abs=5e-9)
    assert res.criterion.tolist() == pytest.approx([0.05591597, 0.061008742], abs=5e-9)
    eta2 = res.var.eta2.iloc[:, :2]
    assert eta2.sum().tolist() == pytest.approx([2.61448141, 2.24229913], abs=5e-9)
    assert eta2.loc["breakfast"].tolist() == pytest.approx([0.04155258, 0.00938789], abs=5e-9)
    assert eta2.loc["tea.time"].tolist() == pytest.approx([0.19392407, 0.00488929], abs=5e-9)


@pytest.mark.parametrize(
    ("sums", "criterion"),
    [
        ([2.60911841, 2.23043269, 1.63740113], 0.070918073),
        ([2.32563815, 2.16243841, 1.72989567, 1.66395928], 0.093849761),
    ],
)
def test_more_axes_of_tea_do_at_least_as_well_as_pcamixdata(tea, sums, criterion):
    res = rotate(tea, len(sums))  # PCArot stops at angles under 0.001
    assert res.var.eta2.sum().tolist()[: len(sums)] == pytest.approx(sums, abs=1e-2)
    assert criterion <= res.criterion["after"] < criterion + 1e-5
    assert res.theta is None


def test_the_published_plane_of_wine():
    eta2 = rotate(fm.FAMD(fm.load_dataset("wine").iloc[:, :29])).var.eta2.iloc[:, :2]
    assert eta2.sum().tolist() == pytest.approx([12.83822698, 7.40184978], abs=5e-9)
    assert eta2.loc["Soil"].tolist() == pytest.approx([0.48978423, 0.73585040], abs=5e-9)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=6)
@given(seed=seeds, weighted=st.booleans())
def test_no_angle_of_a_fine_grid_does_better(kind, seed, weighted):
    table = random_table(seed, 50, *KINDS[kind])
    weights = np.random.default_rng(seed).uniform(0.2, 3, 50) if weighted else None
    fit = getattr(fm, kind)(table, row_w=weights)
    scores = fit.ind.coord.to_numpy()[:, :2] / np.sqrt(fit.eig.to_numpy()[:2, 0])
    angles = np.arange(-1000, 1001) * np.pi / 4000
    turned = np.hstack([scores @ plane(angle) for angle in angles])
    grid = links(table, turned, weights).var(ddof=0).to_numpy().reshape(-1, 2).sum(axis=1)
    res = rotate(fit)
    assert res.criterion["before"] == pytest.approx(grid[1000], rel=1e-10)
    assert -1e-14 < res.criterion["after"] - grid.max() < 1e-6
    assert abs(res.theta - angles[grid.argmax()]) <= np.pi / 8000
    signs = plane(res.theta).T @ res.rotation.to_numpy()
    np.testing.assert_allclose(np.abs(signs), np.eye(2), atol=1e-14)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dim", [2, 4])
def test_the_signs_of_the_analysis_change_nothing(kind, dim):
    fit = getattr(fm, kind)(random_table(5, 50, *KINDS[kind]))
    res, other = rotate(fit, dim), rotate(fit.flip(2), dim)
    assert_close(other.ind.coord, res.ind.coord)
    assert other.theta == (pytest.approx(-res.theta) if dim == 2 else None)


@pytest.mark.parametrize("seed", range(4))
def test_signs_follow_the_rule_of_the_analysis(seed):
    res = rotate(fm.PCA(random_table(seed, 40, 8)), 4)
    assert (res.var.coord.sum() > 0).all()


def test_a_column_of_weight_two_counts_as_two_columns():
    table = random_table(0, 40, 6)
    weighted = rotate(fm.PCA(table, col_w=[2, 1, 1, 1, 1, 3]), 3)
    repeated = rotate(fm.PCA(table.assign(a=table.x1, b=table.x6, c=table.x6)), 3)
    assert_close(repeated.var.eta2, weighted.var.eta2)
    assert_close(repeated.ind.coord.abs(), weighted.ind.coord.abs())
    assert weighted.criterion.tolist() == pytest.approx(repeated.criterion.tolist())


@pytest.mark.filterwarnings("ignore:Constant")
@pytest.mark.parametrize(("kind", "value"), [("PCA", 1.0), ("FAMD", 1.0), ("FAMD", "same")])
def test_a_constant_column_changes_nothing(kind, value):
    table = random_table(0, 40, *KINDS[kind])
    res, wanted = (rotate(getattr(fm, kind)(X)) for X in (table.assign(k=value), table))
    assert_close(res.ind.coord, wanted.ind.coord)
    assert res.criterion.tolist() == pytest.approx(wanted.criterion.tolist())


def exact(loadings):
    """A table whose columns are these mixes of uncorrelated scores."""
    scores = np.array(list(itertools.product([-1.0, 1], repeat=len(loadings[0]))))
    return pd.DataFrame(scores @ np.transpose(loadings))


def test_a_flat_criterion_leaves_the_axes_and_says_so():
    fit = fm.PCA(exact([plane(k * np.pi / 3)[:, 0] for k in range(3)]))
    with pytest.warns(UserWarning, match="same at every angle"):
        res = rotate(fit)
    assert res.theta == 0
    assert res.slope.tolist() == [0, 0]
    assert_close(res.ind.coord, fit.ind.coord)


def test_equal_eigenvalues_are_fine_among_the_rotated_axes_and_a_warning_across_them():
    pairs = np.kron(np.eye(3), [[1, 0.4], [1, -0.4]])
    with pytest.warns(UserWarning, match="Axes 2 and 3 have the same eigenvalue"):
        rotate(fm.PCA(exact(pairs)), 2)
    eta2 = rotate(fm.PCA(exact(pairs)), 3).var.eta2.iloc[:, :3]
    np.testing.assert_allclose(eta2, np.repeat(np.eye(3), 2, axis=0) / 1.16, atol=1e-12)


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [3, 5, 0, 2, 4, 1]])
@pytest.mark.parametrize("flipped", [(), (1,), (2,)])
def test_axes_that_end_equal_come_in_the_order_of_the_columns(order, flipped):
    res = rotate(fm.PCA(x_table().iloc[order, :2]).flip(*flipped))
    assert res.theta == pytest.approx(np.pi / 4)
    assert res.eig["eigenvalue"].tolist() == pytest.approx([1, 1])
    assert res.var.cor.idxmax().tolist() == ["a", "b"]


def test_rotating_again_starts_from_the_unrotated_axes(tea):
    assert_equal(rotate(rotate(tea, 4).flip(1), 2), rotate(tea, 2))
    assert rotate(rotate(tea)).call.call == "rotate(MCA(X), dim=2)"


def test_sweeps_that_run_out_are_reported(tea, monkeypatch):
    monkeypatch.setattr(rotation, "MOST_SWEEPS", 2)
    with pytest.warns(UserWarning, match="still moved after 2 sweeps"):
        rotate(tea, 4)


@pytest.mark.parametrize("dim", [1, 0, 2.5, "2", True, None, (1, 2)])
def test_dim_is_a_count_from_two(tea, dim):
    with pytest.raises(ValueError, match="dim must be a whole number from 2"):
        rotate(tea, dim)


def test_axes_that_are_not_there_are_refused(tea):
    with pytest.raises(ValueError, match=r"kept 5 axes\. Run the analysis with ncp=6"):
        rotate(tea, 6)
    table = x_table()
    with pytest.raises(ValueError, match=r"only 3 axes with any variance\. Use dim=3"):
        rotate(fm.PCA(table.assign(d=table.a + table.b)), 4)
    with pytest.raises(ValueError, match=r"only 1 axis with any variance\. A rotation needs two"):
        rotate(fm.PCA(table[["a"]]))


def test_other_things_are_refused():
    with pytest.raises(TypeError, match="rotate the MCA of those columns"):
        rotate(fm.CA(x_table()))
    with pytest.raises(TypeError, match="Analyse the table first"):
        rotate(x_table())
