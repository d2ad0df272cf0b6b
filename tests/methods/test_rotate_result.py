"""Every number of a rotated result, recomputed from its scores and the table."""

import io
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.methods.rotate import Turn, _rotation_of
from tests.laws.harness import assert_close, assert_equal, figures
from tests.methods.test_rotate import links
from tests.samples import random_table

ROWS, ASIDE, DIM = 60, ["r1", "r2"], 3
WEIGHTS = np.random.default_rng(0).integers(1, 4, ROWS - 2)
APART = {"quanti_sup": "x1", "quali_sup": ["f1", "f2"]}
CASES = {
    "PCA": (fm.PCA, 7, 2, APART),
    "unscaled PCA": (fm.PCA, 7, 2, APART | {"scale_unit": False}),
    "column weights": (fm.PCA, 7, 2, APART | {"col_w": [1, 2, 0.5, 1, 3, 1]}),
    "MCA": (fm.MCA, 1, 8, APART),
    "Burt": (fm.MCA, 1, 8, APART | {"method": "Burt"}),
    "specific": (fm.MCA, 1, 8, APART | {"excl": ["a3", "c5"]}),
    "FAMD": (fm.FAMD, 4, 5, {"sup_var": ["x1", "f1", "f2"]}),
}


class Case:
    def __init__(self, name):
        function, numbers, factors, options = CASES[name]
        self.name, self.table = name, random_table(7, ROWS, numbers, factors)
        self.fit = function(self.table, ind_sup=ASIDE, row_w=WEIGHTS, **options)
        self.res, self.rows = fm.rotate(self.fit, DIM), self.table.iloc[2:]
        self.shares, self.scores = WEIGHTS / WEIGHTS.sum(), self.res.ind.coord
        self.variances = self.shares @ self.scores**2
        self.standard = self.scores / np.sqrt(self.variances)


@pytest.fixture(scope="module", params=CASES)
def case(request):
    return Case(request.param)


def test_the_standardised_scores_turn_and_stay_uncorrelated(case):
    standard, old = case.standard.to_numpy(), case.fit.svd.U.to_numpy()
    np.testing.assert_allclose((standard.T * case.shares) @ standard, np.eye(5), atol=1e-12)
    np.testing.assert_allclose(standard[:, :DIM], old[:, :DIM] @ case.res.rotation, atol=1e-12)
    assert_close(case.res.svd.U, case.standard)
    assert_close(case.res.ind.contrib, 100 * case.standard**2 * case.shares[:, None])


def test_eig_holds_the_variances_which_fall_and_keep_their_sum(case):
    eig, old = case.res.eig.to_numpy(), case.fit.eig.to_numpy()
    np.testing.assert_allclose(eig[:5, 0], case.variances ** (2 if case.name == "Burt" else 1))
    np.testing.assert_allclose(eig[:, 1] / eig[:, 0], old[0, 1] / old[0, 0])
    np.testing.assert_allclose(eig[:, 2], eig[:, 1].cumsum())
    assert (np.diff(eig[:, 0]) <= 0).all()
    assert case.variances.sum() == pytest.approx((case.fit.svd.vs[:5] ** 2).sum())


def test_later_axes_and_distances_do_not_move(case):
    found = figures(case.res)
    for path, table in figures(case.fit).items():
        if path.endswith(("dist", "eig", "vs")):
            assert path.endswith(("eig", "vs")) or found[path].equals(table)
        else:
            pd.testing.assert_frame_equal(found[path].iloc[:, DIM:], table.iloc[:, DIM:])


def test_correlation_ratios_are_those_of_the_rotated_scores(case):
    res, wanted = case.res, links(case.rows, case.scores, WEIGHTS)
    whole = res.var.eta2.drop(["f3", "f5"] if case.name == "specific" else [])
    assert_close(wanted, whole)
    assert_close(wanted, res.quali_sup.eta2)
    weights = res.call.col_w if case.name == "column weights" else None
    for when, eta2 in [("before", res.eta2_before), ("after", res.var.eta2.iloc[:, :DIM])]:
        spread = np.trace(np.cov(eta2.T, aweights=weights, ddof=0))
        assert res.criterion[when] == pytest.approx(spread)
    if case.name == "FAMD":
        freedom = np.where(wanted.index.str.startswith("f"), 2, 1)[:, None]
        for table in (res.var.coord, res.var.coord_sup):
            assert_close(wanted, table)
        for table in (res.var.cos2, res.var.cos2_sup):
            assert_close(wanted**2 / freedom, table)
        assert_close(100 * wanted / case.variances, res.var.contrib)


def test_categories_are_at_the_means_of_their_rows(case):
    members = pd.get_dummies(case.rows.select_dtypes("category"), prefix="", prefix_sep="") * 1.0
    shares = case.shares @ members
    means = ((members.T * case.shares) @ case.standard).div(shares, axis=0)
    v_test = means.mul(np.sqrt(shares / (1 - shares) * (WEIGHTS.sum() - 1)), axis=0)
    scale = 1 if case.name in ("MCA", "specific") else np.sqrt(case.variances)
    for name in ("var", "excl", "quali_var", "quali_sup"):
        if hasattr(block := getattr(case.res, name, None), "v_test"):
            assert_close(means * scale, block.coord)
            assert_close(v_test * (scale if case.name == "Burt" else 1), block.v_test)
            if hasattr(block, "contrib"):
                inertia = (means**2).mul(shares, axis=0) / (1 if case.name == "FAMD" else 6)
                assert_close(100 * inertia / case.variances, block.contrib)
            if case.name in ("MCA", "specific"):
                assert_close((means**2).mul(shares / (1 - shares), axis=0), block.cos2)


def test_numbers_are_at_their_correlations_or_covariances(case):
    numbers = case.rows.select_dtypes("number")
    numbers = numbers - case.shares @ numbers
    covariances = (numbers.T * case.shares) @ case.standard
    cor = covariances.div(np.sqrt(case.shares @ numbers**2), axis=0)
    coord = covariances if case.name == "unscaled PCA" else cor
    for name in ("var", "quanti_var", "quanti_sup"):
        block = getattr(case.res, name, None)
        if block and (name != "var" or "cor" in block):
            wanted = {"coord": coord, "cor": cor, "cos2": cor**2}
            if "contrib" in block:
                inertia = (coord**2).mul(case.res.call.col_w, axis=0)
                wanted["contrib"] = 100 * inertia / case.variances
            for part in wanted.keys() & block.keys():
                assert_close(wanted[part], block[part])


def test_a_points_quality_is_kept_and_shared_out_as_on_the_map(case):
    for name in ("ind", "ind_sup", "quali_sup"):
        cos2, squares = case.res[name].cos2.iloc[:, :DIM], case.res[name].coord.iloc[:, :DIM] ** 2
        quality = case.fit[name].cos2.iloc[:, :DIM].sum(axis=1)
        assert_close(squares.mul(quality / squares.sum(axis=1), axis=0), cos2)


def test_the_table_is_rebuilt_as_before(case):
    def product(svd):
        return (svd.U * svd.vs[:5]) @ svd.V.T

    assert_close(product(case.res.svd), product(case.fit.svd))
    if hasattr(case.fit, "reconst"):
        assert_close(fm.reconst(case.res, DIM), fm.reconst(case.fit, DIM))


@pytest.mark.parametrize("flipped", [(), (2,), (1, 4)])
def test_predict_places_rows_where_they_were_fitted(case, flipped):
    res = pickle.loads(pickle.dumps(case.res)).flip(*flipped)
    signs = [-1 if axis in flipped else 1 for axis in range(1, 6)]
    assert_close(res.ind.coord, case.scores * signs)
    assert_close(res.rotation, case.res.rotation * signs[:DIM])
    found = fm.predict(res, case.table)
    for block in (res.ind, res.ind_sup):
        for part in ("coord", "cos2"):
            assert_close(found[part].set_axis(block.coord.columns, axis=1), block[part])


def test_dimdesc_describes_the_rotated_axes(case):
    axis = case.scores.columns[1]
    found = fm.dimdesc(case.res, proba=1)[axis]["quali"]["R2"]
    np.testing.assert_allclose(found, links(case.rows, case.scores, WEIGHTS)[axis][found.index])


def test_the_summary_tells_of_the_rotation(case):
    file = io.StringIO()
    text = str(fm.summary(case.res, nb_dec=4, file=file))
    assert file.getvalue() == text + "\n"
    assert "Turned axes 1 to 3." in text
    assert "Eigenvalues" not in text
    for table in (case.res.eig, case.res.rotation, case.res.var.eta2, case.scores):
        assert f"{table.iloc[0, 0]:.4f}" in text
    assert "rotated" in repr(case.res).splitlines()[0]
    assert isinstance(case.res, type(case.fit))


def gappy(function, **options):
    """A fit with gaps in every kind of column, and a level that only a row set aside has."""
    table = random_table(3, ROWS, *{fm.PCA: (6, 2), fm.MCA: (1, 7), fm.FAMD: (4, 5)}[function])
    table["f2"] = table["f2"].cat.add_categories("alone")
    table.loc["r1", "f2"] = "alone"
    whole = table.copy()
    table.loc[["r5", "r9"], ["x1", "f1", table.columns[-1]]] = np.nan
    if options.pop("imputed", False):
        options["tab_disj"] = pd.get_dummies(whole, prefix="", prefix_sep="", dtype=float)
        options["tab_disj"].loc[["r5", "r9"], ["a1", "b1", "c1"]] = [0.2, 0.5, 0.3]
    apart = CASES["FAMD"][3] if function is fm.FAMD else APART
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Filled|No active row")
        return function(table, ind_sup=ASIDE, row_w=WEIGHTS / WEIGHTS.sum(), **apart, **options)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (fm.PCA, {}),
        (fm.MCA, {}),
        (fm.MCA, {"na_method": "Average"}),
        (fm.MCA, {"imputed": True}),
        (fm.MCA, {"method": "Burt", "level_ventil": 0.05}),
        (fm.MCA, {"excl": ["a3", "b3", "c3"]}),
        (fm.FAMD, {}),
        (fm.FAMD, {"imputed": True}),
    ],
)
def test_with_gaps_a_turn_of_zero_gives_back_the_analysis(function, options):
    fit = gappy(function, **options)
    recipe = _rotation_of(fit, DIM)
    np.testing.assert_allclose(recipe.loadings().links(), recipe.links().iloc[:, :DIM], atol=1e-12)
    blocks = recipe.blocks(Turn(np.eye(DIM), fit.svd.vs.to_numpy()[:DIM]), recipe.links())
    found = figures({name.replace("_", "."): block for name, block in blocks.items()})
    for path, table in figures(fit).items():
        assert_close(found[path], table.iloc[:, :3] if path == "$eig" else table, path)


def test_a_supplementary_factor_with_gaps_counts_its_known_rows():
    res = fm.rotate(gappy(fm.PCA))
    known = res.active_table()["f1"].notna().to_numpy()
    wanted = links(res.active_table()[["f1"]][known], res.ind.coord[known], WEIGHTS[known])
    assert_close(res.quali_sup.eta2, wanted)


def test_the_burt_table_turns_as_the_indicator_table_does():
    burt, indicator = Case("Burt").res, Case("MCA").res
    assert_equal(burt.ind, indicator.ind)
    assert_close(burt.var.contrib, indicator.var.contrib)
    with pytest.raises(ValueError, match=r"unrotated\.corrected_rates"):
        burt.corrected_rates()
