"""A tree as a list of joins, and its passage to and from R's `merge` and `order`.

A cluster goes by its first row. Join i unites the clusters `pairs[i, 0] < pairs[i, 1]`.
"""

from typing import NamedTuple

import numpy as np
import scipy

from pyfactominer.core.types import Floats, Ints


class Joins(NamedTuple):
    """The two clusters that each step unites, and what it costs."""

    pairs: Ints
    heights: Floats


def merge_table(pairs: Ints) -> Ints:
    """R's `merge`: -i is row i, and +s the cluster of step s. Rows come first, then older steps.

    >>> merge_table(np.array([[1, 2], [0, 1]])).tolist()
    [[-2, -3], [-1, 1]]
    """
    rows = pairs.ravel()
    visits = np.argsort(rows, kind="stable")
    again = rows[visits[1:]] == rows[visits[:-1]]
    nodes = -rows - 1
    nodes[visits[1:][again]] = visits[:-1][again] // 2 + 1
    merge = nodes.reshape(-1, 2)
    return np.where((merge < 0).all(axis=1, keepdims=True), merge, np.sort(merge, axis=1))


def children(merge: Ints) -> Ints:
    """`merge` with nodes numbered from 0: the n rows, then the steps."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))


def leaf_order(merge: Ints) -> Ints:
    """The rows, from 0, as they lie from left to right under the tree."""
    linkage = np.column_stack([children(merge), np.zeros(merge.shape)]).astype(float)
    return scipy.cluster.hierarchy.leaves_list(linkage).astype(np.intp)


def tops(merge: Ints, k: int) -> Ints:
    """The node that each row lies under when k clusters are left."""
    count = len(merge) + 1
    above = np.arange(2 * count - k)
    above[children(merge)[: count - k]] = np.arange(count, 2 * count - k)[:, None]
    while not np.array_equal(higher := above[above], above):
        above = higher
    return above[:count]


def cut(merge: Ints, k: int) -> Ints:
    """The cluster of each row among k, numbered from 0 as they first appear.

    >>> cut(np.array([[-2, -3], [-1, 1]]), 2).tolist()
    [0, 1, 1]
    """
    _, first, cluster = np.unique(tops(merge, k), return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[cluster]
