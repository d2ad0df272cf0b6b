"""The floors of clustering and describing: plain numpy and scipy, with no check and no label.

As those of `floors`, they take shortcuts that cost precision. None gives R's very result.
"""

from typing import Any

import numpy as np
import pandas as pd
import scipy

_BLOCK = 4096


def _sums(X: Any, cluster: Any, count: int) -> Any:
    starts = np.arange(len(X) + 1)
    return scipy.sparse.csc_array((np.ones(len(X)), cluster, starts), (count, len(X))) @ X


def _lloyd(X: Any, centres: Any, most_sweeps: int) -> Any:
    cluster, blocks = np.empty(0), np.array_split(X, len(X) // _BLOCK + 1)
    for _ in range(most_sweeps):
        half, before = (centres**2).sum(axis=1) / 2, cluster
        cluster = np.concatenate([(block @ centres.T - half).argmax(axis=1) for block in blocks])
        if np.array_equal(cluster, before):
            break
        centres = _sums(X, cluster, len(centres)) / np.bincount(cluster)[:, None]
    return cluster, centres


def kmeans(table: pd.DataFrame, count: int = 10) -> Any:
    """Lloyd's sweeps from the first rows, by a product of matrices, until no row moves."""
    X = np.ascontiguousarray(table.to_numpy())
    cluster, centres = _lloyd(X, X[:count], 10_000)
    return cluster, np.bincount(cluster, ((X - centres[cluster]) ** 2).sum(axis=1))


def _neighbours(points: Any, count: int) -> Any:
    """Less than any exact Ward's tree must do: each of its 2n clusters seeks its neighbour, once.

    Rounds halve the clusters by joining those that lie side by side in a k-d tree. An exact tree
    also seeks again when a neighbour is taken, and proves that no lighter cluster costs less.
    """
    while len(points) >= 2 * count:
        tree = scipy.spatial.KDTree(points, 24, balanced_tree=False)
        points = points[tree.indices]
        tree.query(points, [2])
        points = (points[:-1:2] + points[1::2]) / 2
    return points[:count]


def _by_group(X: Any, group: Any, count: int) -> Any:
    sizes, sums, squares = np.bincount(group), _sums(X, group, count), _sums(X**2, group, count)
    mean = sums.sum(axis=0) / len(X)
    gaps, variance = sums / sizes[:, None] - mean, squares.sum(axis=0) / len(X) - mean**2
    v_test = gaps / np.sqrt(variance / sizes[:, None])
    return sizes @ gaps**2 / variance, squares, scipy.special.ndtr(-np.abs(v_test))


def hcpc(table: pd.DataFrame, count: int = 3) -> Any:
    """A PCA, a tree's searches, three sweeps of k-means, and the sums that describe clusters."""
    X = np.ascontiguousarray(table.to_numpy())
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    values, vectors = np.linalg.eigh(Z.T @ Z)
    coord = Z @ vectors[:, -5:]
    figures = coord**2 / np.einsum("ij,ij->i", Z, Z)[:, None], coord**2 / values[-5:]
    cluster, centres = _lloyd(coord, _neighbours(coord, count), 3)
    paragons = np.argpartition(scipy.spatial.distance.cdist(centres, coord), 5)
    return figures, paragons, _by_group(X, cluster, count), _by_group(coord, cluster, count)


def dimdesc(result: Any) -> Any:
    """The correlations of the columns with three axes, their p-values, and their order."""
    X, scores = result.call.X.to_numpy(), result.ind.coord.to_numpy()[:, :3]
    spread = np.sqrt(np.einsum("ij,ij->j", X, X) - len(X) * X.mean(axis=0) ** 2)
    r = X.T @ scores / np.outer(spread, np.sqrt(np.einsum("ij,ij->j", scores, scores)))
    return scipy.special.betaincc(0.5, len(X) / 2 - 1, r**2), r.argsort(axis=0)


def catdes(table: pd.DataFrame) -> Any:
    """By the levels of f0: sums and squares, and each other factor's counts and their tails."""
    group, *others = (column.array.codes for _, column in table.select_dtypes("category").items())
    group, count = group.astype(np.intp), int(group.max()) + 1
    cells = np.vstack(
        [np.bincount(codes * np.intp(count) + group).reshape(-1, count) for codes in others]
    )
    chance = np.bincount(group) / len(group)
    tails = scipy.special.bdtr(cells, cells.sum(axis=1, keepdims=True), chance)
    return tails, _by_group(table.select_dtypes("number").to_numpy(), group, count)
