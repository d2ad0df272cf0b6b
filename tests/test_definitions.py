"""Each method's figures from their definitions, in plain numpy and scipy: no R, and none of ours.

Signs are left to the tests against R, so the axes that a method found are taken as given once
their eigenvalues have been checked.
"""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from scipy.cluster import hierarchy

import pyfactominer as fm
from tests.samples import random_table

close = partial(np.testing.assert_allclose, rtol=1e-8, atol=1e-10)
ROWS = 40


@pytest.fixture(params=range(3))
def table(request):
    return random_table(request.param, ROWS, 5, 3)


@pytest.fixture
def numbers(table):
    return table.iloc[:, :5]


@pytest.fixture
def factors(table):
    return table.iloc[:, 5:]


def standard(x, w=None):
    centred = np.asarray(x, dtype=float) - np.average(x, axis=0, weights=w)
    return centred / np.sqrt(np.average(centred**2, axis=0, weights=w))


def correlation(x, y, w=None):
    w = np.ones(len(x)) if w is None else w
    return standard(x, w).T * (w / w.sum()) @ standard(y, w)


def indicators(factors):
    return pd.get_dummies(factors).to_numpy(dtype=float)


def means_by_level(factors, x):
    z = indicators(factors)
    return z.T @ np.asarray(x) / z.sum(axis=0)[:, None]


def eta2(factor, x):
    return indicators(factor).mean(axis=0) @ means_by_level(factor, standard(x)) ** 2


def v_tests(factors, x):
    """A level's mean, against the means of as many rows drawn without replacement."""
    size = indicators(factors).sum(axis=0)[:, None]
    return means_by_level(factors, standard(x)) * np.sqrt(size * (ROWS - 1) / (ROWS - size))


def check_cloud(res, block, points, w=None):
    """`block` is the projection of the centred `points` on their principal axes."""
    w = np.full(len(points), 1 / len(points)) if w is None else w / w.sum()
    left, values, _ = np.linalg.svd(np.sqrt(w)[:, None] * points, full_matrices=False)
    inertia, coord = values**2, block.coord.to_numpy()
    kept = coord.shape[1]
    close(res.eig.iloc[:, 0], inertia[: len(res.eig)])
    close(res.eig.iloc[:, 1], 100 * inertia[: len(res.eig)] / inertia.sum())
    close(res.eig.iloc[:, 2], res.eig.iloc[:, 1].cumsum())
    close(abs(coord), abs(left * values / np.sqrt(w)[:, None])[:, :kept])
    close(block.cos2, coord**2 / (points**2).sum(axis=1, keepdims=True))
    close(block.contrib, 100 * w[:, None] * coord**2 / inertia[:kept])


@pytest.mark.parametrize("scaled", [True, False])
def test_pca(numbers, scaled):
    w = np.arange(ROWS) % 3 + 1.0
    res = fm.PCA(numbers, scaled, ncp=3, row_w=w)
    points = standard(numbers, w) if scaled else numbers.to_numpy() - w @ numbers.values / w.sum()
    check_cloud(res, res.ind, points, w)
    close(res.ind.dist, np.linalg.norm(points, axis=1))
    r = correlation(numbers, res.ind.coord, w)
    coord = r * np.sqrt(w @ points**2 / w.sum())[:, None]
    close(res.var.cor, r)
    close(res.var.cos2, r**2)
    close(res.var.coord, coord)
    close(res.var.contrib, 100 * coord**2 / (coord**2).sum(axis=0))


def test_supplementary_columns_of_a_pca(table, factors):
    res = fm.PCA(table, quanti_sup="x5", quali_sup=list(factors))
    scores = res.ind.coord
    close(res.quanti_sup.cor, correlation(table[["x5"]], scores))
    close(res.quanti_sup.cos2, res.quanti_sup.cor**2)
    close(res.quali_sup.coord, means_by_level(factors, scores))
    close(res.quali_sup.v_test, v_tests(factors, scores))
    close(res.quali_sup.eta2, [eta2(factor, scores) for _, factor in factors.items()])
    centres = means_by_level(factors, standard(table.iloc[:, :4]))
    close(res.quali_sup.dist, np.linalg.norm(centres, axis=1))


def test_ca():
    counts = fm.load_dataset("children").iloc[:14, :5]
    res, shares = fm.CA(counts, ncp=3), counts.to_numpy() / counts.to_numpy().sum()
    for block, p in ((res.row, shares), (res.col, shares.T)):
        mass, centre = p.sum(axis=1), p.sum(axis=0)
        points = (p / mass[:, None] - centre) / np.sqrt(centre)
        check_cloud(res, block, points, mass)
        close(block.inertia, mass * (points**2).sum(axis=1))
    profiles = shares / shares.sum(axis=1, keepdims=True)
    close(res.row.coord, profiles @ res.col.coord / np.sqrt(res.eig.iloc[:3, 0].to_numpy()))
    close(res.eig.iloc[:, 0].sum() * counts.to_numpy().sum(), stats.chi2_contingency(counts)[0])


def coded_levels(factors):
    z = indicators(factors)
    return (z - z.mean(axis=0)) / np.sqrt(z.mean(axis=0))


def test_mca(factors):
    res = fm.MCA(factors, ncp=3)
    check_cloud(res, res.ind, coded_levels(factors) / np.sqrt(3))
    scores, share = res.ind.coord, indicators(factors).mean(axis=0)[:, None]
    coord = means_by_level(factors, standard(scores))
    close(res.var.coord, coord)
    close(res.var.cos2, correlation(indicators(factors), scores) ** 2)
    close(res.var.contrib, 100 * share * coord**2 / (share * coord**2).sum(axis=0))
    close(res.var.v_test, v_tests(factors, scores))
    close(res.var.eta2, [eta2(factor, scores) for _, factor in factors.items()])
    close(fm.MCA(factors, method="Burt").eig.iloc[:, 0], res.eig.iloc[:, 0] ** 2)


def test_famd(table, numbers, factors):
    res = fm.FAMD(table)
    check_cloud(res, res.ind, np.hstack([standard(numbers), coded_levels(factors)]))
    scores = res.ind.coord
    r = correlation(numbers, scores)
    links = np.vstack([r**2, *(eta2(factor, scores) for _, factor in factors.items())])
    close(res.var.coord, links)
    close(res.var.contrib, 100 * links / links.sum(axis=0))
    close(res.quanti_var.coord, r)
    close(res.quanti_var.cos2, r**2)
    close(res.quali_var.coord, means_by_level(factors, scores))
    close(res.quali_var.v_test, v_tests(factors, scores))


def test_mfa(table, numbers, factors):
    res = fm.MFA(table, [2, 3, 3], ["s", "c", "n"])
    centred = numbers.iloc[:, 2:] - numbers.iloc[:, 2:].mean()
    groups = [standard(numbers.iloc[:, :2]), centred.to_numpy(), coded_levels(factors)]
    groups = [group / np.linalg.norm(group, 2) * np.sqrt(ROWS) for group in groups]
    check_cloud(res, res.ind, np.hstack(groups))
    scores = res.ind.coord
    links = np.array([((group.T @ standard(scores) / ROWS) ** 2).sum(axis=0) for group in groups])
    close(res.group.coord, links)
    close(res.group.contrib, 100 * links / links.sum(axis=0))
    lg = np.array([[((a.T @ b / ROWS) ** 2).sum() for a in groups] for b in groups])
    close(res.group.Lg.iloc[:3, :3], lg)
    close(res.group.RV.iloc[:3, :3], lg / np.sqrt(np.outer(lg.diagonal(), lg.diagonal())))
    close(res.group.cos2, links**2 / lg.diagonal()[:, None])
    close(res.ind.coord_partiel.to_numpy().reshape(ROWS, 3, -1).mean(axis=1), scores)
    close(res.quanti_var.cor, correlation(numbers, scores))


def test_rotation_is_varimax(numbers):
    res = fm.PCA(numbers)
    before, after = res.var.coord.to_numpy()[:, :2], fm.rotate(res, 2).var.coord.to_numpy()[:, :2]
    close(after @ after.T, before @ before.T)
    turns = ([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in np.linspace(0, 1.6, 400))
    best = max(((before @ turn) ** 2).var(axis=0).sum() for turn in turns)
    assert best <= (after**2).var(axis=0).sum() < best * 1.001


def bayes(prior, densities):
    joint = np.transpose(densities) * prior
    return joint / joint.sum(axis=1, keepdims=True)


def test_discriminant_analyses(numbers, factors):
    group, prior = factors["f1"], [0.5, 0.3, 0.2]
    parts = [part for _, part in numbers.groupby(group, observed=True)]
    pooled = sum((len(part) - 1) * part.cov() for part in parts) / (ROWS - 3)
    linear = [stats.multivariate_normal(part.mean(), pooled).pdf(numbers) for part in parts]
    own = [stats.multivariate_normal(part.mean(), part.cov()).pdf(numbers) for part in parts]
    close(fm.lda(numbers, group, prior).predict().posterior, bayes(prior, linear))
    close(fm.qda(numbers, group, prior).predict().posterior, bayes(prior, own))

    fit, total = fm.lda(numbers, group), numbers.cov(ddof=0)
    between = total - pooled * (ROWS - 3) / ROWS
    close(fit.scaling.T @ pooled @ fit.scaling, np.eye(2))
    close(np.square(fit.svd), linalg.eigvalsh(between * ROWS / 2, pooled)[:-3:-1])
    power = linalg.eigvalsh(between, total)[:-3:-1]
    close(fm.AFD(numbers, group).power, power)
    close(fm.discrimin(numbers, group).eig, power)


def test_descriptions(table, numbers, factors):
    group, found = factors["f1"], fm.catdes(table, "f1", proba=1)
    for name, column in numbers.items():
        samples = [part for _, part in column.groupby(group, observed=True)]
        wanted = [eta2(group, numbers[[name]])[0], stats.f_oneway(*samples).pvalue]
        close(found.quanti_var.loc[name], wanted)
    close(found.quanti["a1"].loc[numbers.columns, "v.test"], v_tests(group, numbers)[0])
    crossed = pd.crosstab(group, factors["f2"])
    close(found.test_chi2.loc["f2", "p.value"], stats.chi2_contingency(crossed).pvalue)
    both, inside, having = crossed.iloc[0, 0], crossed.iloc[0].sum(), crossed.iloc[:, 0].sum()
    shares = 100 * np.array([both / having, both / inside, having / ROWS])
    close(found.category["a1"].loc["f2=a2"].iloc[:3], shares)
    res = fm.PCA(numbers)
    lines = fm.dimdesc(res, proba=1)["Dim.2"].quanti.loc[numbers.columns]
    close(lines, [tuple(stats.pearsonr(numbers[x], res.ind.coord["Dim.2"])) for x in numbers])


def test_clusters(numbers):
    joins = hierarchy.linkage(standard(numbers), "ward")
    found = fm.HCPC(fm.PCA(numbers), 3, consol=False)
    close(found.call.t.inert_gain, joins[::-1, 2] ** 2 / 2 / ROWS)
    crossed = pd.crosstab(found.data_clust["clust"], hierarchy.fcluster(joins, 3, "maxclust"))
    assert np.count_nonzero(crossed) == 3
    close(fm.hclust(fm.dist(numbers), "average").height, hierarchy.average(numbers)[:, 2])
    fit = fm.kmeans(numbers, 3)
    close(fit.centers, numbers.groupby(fit.cluster).mean())
    close(fit.withinss, numbers.groupby(fit.cluster).var(ddof=0).sum(axis=1) * fit.size)
