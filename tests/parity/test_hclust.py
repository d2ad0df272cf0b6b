import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

from pyfactominer import cutree, dist, hclust, load_dataset
from pyfactominer.core.cluster.tree import METRICS, children
from pyfactominer.methods.cluster import hclust as module
from pyfactominer.r.live import session
from tests.parity.check import assert_same

METHODS = ["ward.D", "ward.D2", *module.LINKAGES]
TABLES = {
    "decathlon": load_dataset("decathlon").iloc[:, :10],
    "iris": load_dataset("iris").iloc[:, :4],  # with ties, and two equal rows
    "counts": np.random.default_rng(0).integers(0, 3, (60, 4)),  # little else than ties
    "pair": np.array([[1.0], [4.0]]),
}


def labelled(name):
    table = TABLES[name]
    return table.rename(index="r{}".format) if name == "iris" else table


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("name", TABLES)
def test_trees(name, metric, method):
    x = labelled(name)
    theirs = session.run("hclust(dist(x, metric), method)", x=x, metric=metric, method=method)
    assert_same(hclust(dist(x, metric), method), theirs)


def test_scipy_settles_the_ties_of_iris_otherwise():
    x = labelled("iris")
    theirs = session.run("hclust(dist(x))$merge", x=x)
    assert (np.sort(children(theirs)) != linkage(x, "complete")[:, :2]).any()


@pytest.mark.parametrize("method", METHODS)
def test_members_and_squared_distances(method):
    x, sizes = TABLES["decathlon"], np.arange(41) % 5 + 1
    theirs = session.run("hclust(dist(x)^2 / 82, method, w)", x=x, method=method, w=sizes)
    assert_same(hclust(dist(x) ** 2 / 82, method, sizes), theirs)


def test_wards_tree_without_the_distances(monkeypatch):
    x = np.random.default_rng(0).normal(size=(3001, 3))
    x = np.vstack([x, x[[7, 3, 7]]])
    monkeypatch.delattr(module, "agglomerate")
    assert_same(hclust(dist(x), "ward.D2"), session.run("hclust(dist(x), 'ward.D2')", x=x))


def test_a_square_table_and_a_condensed_vector():
    square = dist(TABLES["decathlon"]).to_frame()
    assert_same(hclust(square, "ave"), session.run("hclust(as.dist(d), 'ave')", d=square))
    theirs = session.run("hclust(as.dist(d))", d=square.to_numpy())
    assert_same(hclust(dist(TABLES["decathlon"]).to_numpy()), theirs)
    assert_same(hclust(np.tril(square)), theirs)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("metric", METRICS)
def test_distances(metric, gaps):
    rng = np.random.default_rng(1)
    x = np.where(rng.random((30, 4)) < gaps, np.nan, rng.integers(-1, 3, (30, 4)))
    theirs = session.run("c(dist(x, metric, p = 3))", x=x, metric=metric)
    assert_same(dist(x, metric, p=3).to_numpy(), theirs)


@pytest.mark.parametrize(
    "cut", [{"k": 3}, {"k": [1, 5, 41]}, {"h": 500}, {"h": [0, 20.5, 1e4]}], ids=str
)
@pytest.mark.parametrize("name", ["decathlon", "iris", "counts"])
def test_cutree(name, cut):
    x = labelled(name)
    theirs = session.call("cutree", session.evaluate("hclust(dist(x), 'ward.D')", x=x), **cut)
    assert_same(cutree(hclust(dist(x), "ward.D"), **cut), theirs)


def test_a_cut_at_the_height_of_a_join_keeps_it():
    x = TABLES["counts"]
    theirs = session.run("cutree(hclust(dist(x, 'manhattan')), h = 2)", x=x)
    assert_same(cutree(hclust(dist(x, "manhattan")), h=2), theirs)


@pytest.mark.parametrize("diag", [False, True])
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(
    "x", [TABLES["decathlon"][:12], TABLES["counts"][:4], pd.Series([1.0], ["a"])]
)
def test_printed_distances(x, diag, upper):
    theirs = session.printed("dist(x, diag = diag, upper = upper)", x=x, diag=diag, upper=upper)
    assert str(dist(x, diag=diag, upper=upper)) == theirs


def test_printed_tree():
    x = TABLES["decathlon"]
    for d, code in ((dist(x), "dist(x)"), (dist(x).to_frame(), "as.dist(as.matrix(dist(x)))")):
        ours, theirs = str(hclust(d)), session.printed(f"hclust({code})", x=x)
        assert ours.split("\n")[3:] == theirs.split("\n")[3:]
        assert ours.startswith("\nCall:\nhclust(d)") and theirs.startswith("\nCall:\nhclust(d")
