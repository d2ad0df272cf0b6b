"""AFD and discrimin without R: the course's figures, the three routes, awkward tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyfactominer import AFD, MCA, PCA, R, discrimin, lda, load_dataset, randtest
from pyfactominer.core.discriminant.canonical import urn_orders
from tests.methods.lda_tables import BANK, random_groups

POINTS = pd.DataFrame({"x": [1, 3, 2, 3, 6], "y": [5, 6, 4, 3, 2], "g": list("MMMFF")})
IRIS = load_dataset("iris")
seeds = st.integers(0, 2**32 - 1)


def powers(res):
    return res.power if hasattr(res, "power") else res.eig


def test_the_five_points():
    res = AFD(POINTS, "g")
    assert_allclose(res.V, [[2.8, -1.6], [-1.6, 2]])
    assert_allclose(res.B, [[1.5, -1.5], [-1.5, 1.5]])
    assert_allclose(res.W, [[1.3, -0.1], [-0.1, 0.5]])
    assert_allclose(res.centres, [[4.5, 2.5], [2, 5]])
    assert_allclose([*res.power, *res.ratio], [15 / 19, 3.75])
    assert_allclose(res.u.D1, [0.3162278, -0.9486833], atol=1e-7)
    assert_allclose(res.scores.D1, [-1.5811, -1.8974, -0.3162, 0.9487, 2.8460], atol=1e-4)
    assert list(res.predict().class_) == list(POINTS.g)


def test_the_bank():
    fit = lda("groupe ~ .", BANK)
    assert fit.power.round(2).tolist() == [0.93, 0.72]
    course = [
        [-0.03673802, -0.13640214, -0.96159782, 0.23596443],
        [-0.9991592, -0.5627526, -0.1540505, -0.4321157],
    ]
    assert_allclose(fit.flip(2).cor.T, course, atol=1e-7)


@settings(max_examples=20)
@given(seeds, st.sampled_from([30, 4000]), st.integers(1, 7), st.integers(2, 6))
def test_the_three_routes_agree(seed, rows, columns, groups):
    x, grouping = random_groups(seed, rows, columns, groups)
    afd, ade4 = AFD(x, grouping), discrimin(x, grouping, 9)
    assert_allclose(afd.power, ade4.eig, atol=1e-10)
    routes = [(ade4.fa.div(x.std(ddof=0), axis=0), ade4.va, ade4.li)]
    for method in ("moment", "mle"):
        fit = lda(x, grouping, method=method)
        assert_allclose(fit.power, afd.power, atol=1e-10)
        routes.append((fit.scaling, fit.cor, fit.predict().x))
    for axes, cor, scores in routes:
        factor = (axes.to_numpy() * afd.u.to_numpy()).sum(axis=0)
        assert_allclose(axes / factor, afd.u, atol=1e-7)
        assert_allclose(cor * np.sign(factor), afd.cor, atol=1e-7)
        assert_allclose(scores / factor, afd.scores, atol=1e-6)
    equal = lda(x, grouping, prior=np.full(groups, 1 / groups))
    assert afd.predict().class_.equals(equal.predict().class_)


@settings(max_examples=10)
@given(seeds, st.sampled_from([30, 5000]))
def test_weighted_definitions(seed, rows):
    x, grouping = random_groups(seed, rows, 4, 3)
    weights = np.random.default_rng(seed).uniform(0, 2, rows)
    res = AFD(x, grouping, weights)
    V, B, W, u = (res[name].to_numpy() for name in ("V", "B", "W", "u"))
    assert_allclose(V, np.cov(x.T, aweights=weights, ddof=0), atol=1e-9)
    assert_allclose(B, np.cov(res.centres.T, aweights=res.weights, ddof=0), atol=1e-9)
    assert_allclose(B + W, V, atol=1e-9)
    assert_allclose(np.linalg.solve(V, B) @ u, u * res.power.to_numpy(), atol=1e-9)
    assert_allclose(np.linalg.solve(W, B) @ u, u * res.ratio.to_numpy(), atol=1e-8)
    assert_allclose((x - np.average(x, axis=0, weights=weights)) @ u, res.scores, atol=1e-9)
    assert_allclose(discrimin(PCA(x, row_w=weights), grouping).eig, res.power)


def test_a_formula_with_gaps_and_weights():
    data, weights = IRIS.copy(), np.arange(150) % 3 + 1
    data.iloc[0, 0] = np.nan
    with pytest.warns(UserWarning, match="Dropped 1 of 150"):
        res = AFD("Species ~ .", data, weights)
    assert_allclose(res.scores, AFD(IRIS[1:], "Species", weights[1:]).scores)


@pytest.mark.parametrize("function", [AFD, discrimin])
def test_flip_reverses_every_signed_table(function):
    res = function(IRIS, "Species")
    names = ["u", "scores", "centre_scores", "cor"] if function is AFD else list(res)[2:7]
    for name in names:
        assert_allclose(res.flip(2)[name], res[name] * [1, -1])


def test_singular_v():
    wanted, data = AFD(IRIS, "Species"), IRIS.assign(total=IRIS.iloc[:, :2].sum(axis=1))
    with pytest.warns(UserWarning, match="V is singular.*'Sepal.Length', 'Sepal.Width', 'total'"):
        res = AFD(data, "Species")
    assert_allclose(res.power, wanted.power)
    assert_allclose(res.cor[:4], wanted.cor)


@pytest.mark.parametrize("function", [AFD, discrimin])
def test_a_constant_column(function):
    with pytest.warns(UserWarning, match="Constant.*'year'"):
        res = function(IRIS.assign(year=2004.1), "Species")
    assert_allclose(powers(res), powers(function(IRIS, "Species")))
    axes, cor = (res.u, res.cor) if function is AFD else (res.fa, res.va)
    assert_allclose(axes.loc["year"], 0, atol=1e-12)
    assert cor.loc["year"].isna().all()


@pytest.mark.parametrize("function", [AFD, discrimin])
def test_singular_w(function):
    with pytest.warns(UserWarning, match="power is 1 on 1 axis: a column"):
        res = function(
            IRIS.assign(code=IRIS.Species == "setosa").astype({"code": float}), "Species"
        )
    assert powers(res).iloc[0] == pytest.approx(1)
    assert 0 < powers(res).iloc[1] < 1
    if function is AFD:
        assert np.inf == res.ratio.D1
        assert_allclose(res.u.D1, [0, 0, 0, 0, 1], atol=1e-10)
        assert (res.predict().class_ == IRIS.Species).mean() > 0.95


def test_a_ratio_keeps_its_digits_when_the_power_is_nearly_1():
    data = POINTS[["x"]].add([0, 0, 0, 1e7, 1e7], axis=0)
    assert_allclose(AFD(data, POINTS.g).ratio, 0.24 * (1e7 + 2.5) ** 2 / 1.3, rtol=1e-8)


@pytest.mark.parametrize("function", [AFD, discrimin])
@pytest.mark.parametrize("columns", [11, 30, 1500])
def test_more_columns_than_rows(function, columns):
    x, grouping = random_groups(0, 12, columns, 3)
    with pytest.warns(UserWarning, match="1 on 2 axes: 12 rows in 3 groups are too few"):
        res = function(x, grouping)
    assert_allclose(powers(res), 1)
    if function is AFD:
        assert list(res.predict().class_) == list(grouping)
    else:
        with pytest.raises(ValueError, match="nothing to test"):
            randtest(res)


@pytest.mark.parametrize("function", [AFD, discrimin])
def test_a_group_of_one_row_and_an_empty_level(function):
    assert_allclose(powers(function(IRIS[:101], "Species")), lda(IRIS[:101], "Species").power)
    with pytest.warns(UserWarning, match="no row: 'virginica'"):
        assert len(powers(function(IRIS[:100], "Species"))) == 1


@pytest.mark.parametrize("function", [AFD, discrimin])
@pytest.mark.parametrize(
    ("x", "groups", "message"),
    [
        (POINTS.assign(x=[1, np.nan, 2, 3, 4]), "g", "X has a missing value in column 'x', row 1"),
        (POINTS.assign(x=[1, np.inf, 2, 3, 4]), "g", "'x' has an infinite value in row 1"),
        (POINTS.assign(g=["M", None, "M", "F", "F"]), "g", "groups has a missing value in row 1"),
        (POINTS.assign(g="M"), "g", "single group"),
        (POINTS, "G", "Did you mean 'g'"),
        (POINTS[["x", "y"]], list("MF"), "groups has 2 values, and X has 5 rows"),
        (pd.DataFrame({"x": [0.1, 0.7, 0.3, 0.5]}), list("aabb"), "same means"),
        (IRIS.astype({"Petal.Width": str}), "Species", "'Petal.Width' holds numbers as text"),
    ],
)
def test_bad_tables(function, x, groups, message):
    with pytest.raises(ValueError, match=message):
        function(x, groups)


def test_other_refusals():
    with pytest.raises(ValueError, match="weight of 0 in group 'F'"):
        AFD(POINTS, "g", [1, 1, 1, 0, 0])
    with pytest.raises(ValueError, match="up to 5,000 columns"):
        AFD(np.ones((4, 5001)), list("aabb"))
    with pytest.raises(ValueError, match="'name' looks like an identifier"):
        discrimin(POINTS.assign(name=list("abcde")), "g")
    with pytest.raises(ValueError, match="'Tea' is an active column"):
        discrimin(MCA(load_dataset("tea").iloc[:, :18]), "Tea")
    with pytest.raises(TypeError, match="result of PCA or MCA"):
        discrimin(AFD(POINTS, "g"), POINTS.g)
    with pytest.raises(TypeError, match="result of discrimin"):
        randtest(AFD(POINTS, "g"))
    with pytest.raises(ValueError, match="at most"):
        randtest(discrimin(POINTS, "g"), 10**8)


def test_groups_of_a_result_and_its_components():
    res = PCA(IRIS, quali_sup="Species", ind_sup=R[1:5]).flip(2)
    wanted = discrimin(IRIS[5:], "Species")
    for groups in ("Species", R[5], IRIS.Species, IRIS.Species[::-1], list(IRIS.Species[5:])):
        found = discrimin(res, groups)
        assert_allclose(found.li, wanted.li, atol=1e-10)
    assert_allclose(found.cp, np.corrcoef(res.ind.coord.T, found.li.T)[:4, 4:], atol=1e-10)


@pytest.mark.parametrize("options", [{}, {"excl": ["Tea.NA", "lemon"]}, {"na_method": "Average"}])
def test_an_mca_gives_the_analysis_of_all_its_components(options):
    tea = load_dataset("tea")
    table = tea.iloc[:, 10:18].copy()
    table.iloc[:7, 2] = np.nan
    res = MCA(table, ncp=99, **options)
    found, scores = discrimin(res, tea.SPC), res.ind.coord.loc[:, res.ind.coord.std() > 1e-6]
    assert_allclose(found.eig, AFD(scores, tea.SPC).power)
    assert_allclose(found.cp, np.corrcoef(scores.T, found.li.T)[:-2, -2:], atol=1e-9)
    assert found.fa.index.equals(res.var.coord.index)


@given(seeds, st.integers(1, 300))
@settings(max_examples=20)
def test_urn_orders_are_draws_one_by_one(seed, size):
    uniforms = np.random.default_rng(seed).random((3, size))
    for line, found in zip(uniforms, urn_orders(uniforms), strict=True):
        urn, drawn = list(range(size)), []
        for uniform in line:
            drawn.append(urn[place := int(uniform * len(urn))])
            urn[place] = urn[-1]
            urn.pop()
        assert found.tolist() == drawn
