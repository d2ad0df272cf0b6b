import itertools

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import PCA, R
from pyfactominer.r.live import session
from tests.parity.check import assert_same, freedom_of
from tests.samples import random_table, x_table, x_with_g

REAL = {
    "decathlon": dict(quanti_sup=R[11:12], quali_sup=R[13]),
    "iris": dict(quali_sup="Species"),
    "wine": dict(quali_sup=R[2, 1], quanti_sup=R[31, 30]),
    "geomorphology": dict(quali_sup=["Drift"]),
    "milk": {},
    "JO": dict(quanti_sup=["bar", "chn"]),
    "footsize": dict(quali_sup="sex"),
}
OPTIONS = [
    dict(zip(("scale_unit", "ncp", "ind_sup", "weighted"), values, strict=True))
    for values in itertools.product([True, False], [2, 5], [None, R[7, 2:3]], [False, True])
]


def both(table, **options):
    return PCA(table, **options), session.call("PCA", table, **options, graph=False)


def assert_same_pca(table, **options):
    ours, theirs = both(table, **options)
    assert_same(ours, theirs, freedom_of(theirs))
    return ours, theirs


def with_weights(table, options):
    options = dict(options)
    if options.pop("weighted"):
        plain, rng = PCA(table, **options), np.random.default_rng(1)
        options["row_w"] = rng.integers(1, 5, len(plain.ind.coord))
        options["col_w"] = rng.uniform(0.5, 2, len(plain.var.coord))
    return options


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("name", REAL)
def test_real_tables(name, options):
    table = fm.load_dataset(name)
    ours, theirs = assert_same_pca(table, **with_weights(table, options | REAL[name]))
    new = table.iloc[[4, 0, 1]]
    assert_same(ours.predict(new), session.call("predict", theirs, new), freedom_of(theirs))
    for ncp in (None, 1, 2):
        assert_same(fm.reconst(ours, ncp), session.call("FactoMineR::reconst", theirs, ncp))


@pytest.mark.parametrize("options", OPTIONS[4:8] + OPTIONS[12:], ids=str)
@pytest.mark.parametrize("shape", [(12, 5), (9, 30), (8, 9), (2600, 60), (40, 900)], ids=str)
def test_random_tables_of_every_shape(shape, options):
    table = random_table(sum(shape), *shape, factors=2, levels=2)
    options = options | dict(quanti_sup="x2", quali_sup=["f2", "f1"])
    assert_same_pca(table, **with_weights(table, options))


def test_the_wide_chicken_table():
    assert_same_pca(fm.load_dataset("poulet"), quali_sup=R[1])


@pytest.mark.parametrize("shape", [(30, 6), (4000, 6), (30, 700)], ids=str)
def test_weak_and_null_axes(shape):
    table = random_table(3, *shape)
    table["x1"] *= 1e5
    table["x6"] = table["x2"] + table["x3"]
    assert_same_pca(table, scale_unit=False, ncp=6)


def test_sign_ties_and_equal_eigenvalues():
    assert_same_pca(x_table()[["a", "c"]])
    design = pd.DataFrame(itertools.product([-1.0, 1], repeat=4), columns=list("abcd"))
    design["e"] = design["a"] * 2 + design["b"]
    for ncp in (2, 5):
        assert_same_pca(design, ncp=ncp)


def test_gaps_take_the_mean():
    table = fm.load_dataset("decathlon").astype({"Rank": float})
    table.iloc[[1, 5], 0] = table.iloc[3, 10] = np.nan
    with pytest.warns(UserWarning, match=r"3 missing values .* '100m', 'Rank'.* imputePCA"):
        assert_same_pca(table, **REAL["decathlon"])


@pytest.mark.parametrize(
    "factors",
    [
        dict(g=list("uuvvww"), h=list("uxuxxx"), k=list("pqpqqp")),
        dict(g=list("yynnny"), h=list("abaabb")),
        dict(g=list("yynnny"), h=list("nyyyyn")),
        dict(g=list("YAYYAA"), h=list("NOONNN"), k=[True, False, True, True, False, False]),
        dict(g=pd.Categorical(list("uuvvww"), list("wqvu")), h=list("éaBAbz")),
        dict(g=list("667777"), h=list("880000")),
        dict(g=pd.Categorical(list("uuvvww"), list("wvu"), ordered=True)),
    ],
    ids=str,
)
def test_level_names(factors):
    assert_same_pca(x_table().assign(**factors), quali_sup=list(factors))


def test_negative_positions_mean_all_the_others():
    table = x_with_g()
    assert_same(
        PCA(table, quali_sup=R[-1, -2, -3]), session.call("PCA", table, quali_sup=4, graph=False)
    )


@pytest.mark.parametrize("ncp", [2, np.inf])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(10, 4), (4, 10), (5, 5), (3000, 8), (25, 800)], ids=str)
def test_svd_triplet(shape, weighted, ncp):
    table, rng = random_table(5, *shape), np.random.default_rng(0)
    options = dict(ncp=ncp)
    if weighted:
        options |= dict(row_w=rng.uniform(1, 3, shape[0]), col_w=rng.uniform(1, 3, shape[1]))
    assert_same(fm.svd_triplet(table, **options), session.call("svd.triplet", table, **options))
