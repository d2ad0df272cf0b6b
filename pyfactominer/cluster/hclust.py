"""Hierarchical clustering, as R's `hclust` and `cutree`."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.cluster.dist import Dist, as_dist, dist, finite_distances
from pyfactominer.core.cluster.tree import Joins, agglomerate, cut, leaf_order, merge_table
from pyfactominer.core.cluster.ward import ward
from pyfactominer.core.types import Floats, Ints
from pyfactominer.plots.tree import plot_tree
from pyfactominer.results.printout import Printable, Printout
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables import roles
from pyfactominer.tables.messages import check_abbreviated_option, check_integer, progress, quoted
from pyfactominer.tables.selectors import Positions
from pyfactominer.tables.weights import Weights
from pyfactominer.text.tree import tree_printout

__all__ = ["Tree", "cutree", "dist", "hclust"]

LINKAGES = ("single", "complete", "average", "mcquitty", "median", "centroid")
_MOST_KEPT = 1000  # rows whose given distances stay in the recipe
_MOST_WITH_MATRIX = 3000  # rows, past which Ward's tree is grown without the distances


class Tree(Printable, Result):
    """The result of `hclust`. As in R, `merge` and `order` count from 1.

    Row s of `merge` is what step s joins: -i is row i, and +j the cluster that step j made.
    `height` has a value per step, and `order` lists the rows as the dendrogram has them.
    """

    merge: Ints
    height: Floats
    order: Ints
    labels: "pd.Index[Any] | None"
    method: str
    call: str
    dist_method: str | None

    plot = plot_tree

    def __post_init__(self) -> None:
        for array in (self.merge, self.height, self.order):
            array.flags.writeable = False

    @classmethod
    def of(cls, joins: Joins, labels: Any, method: str, call: str, metric: str | None) -> "Tree":
        """R's form of a list of joins."""
        merge = merge_table(joins.pairs)
        return cls(merge, joins.heights, leaf_order(merge) + 1, labels, method, call, metric)

    def _printout(self) -> Printout:
        return tree_printout(self)

    def _clusters_at(self, h: Any) -> int:
        """How many clusters a cut at height `h` leaves."""
        if not isinstance(h, Real) or np.isnan(float(h)):
            raise ValueError(f"h must be a height, not {quoted(h)}.")
        if (np.diff(self.height) < -1e-12 * self.height.max()).any():
            raise ValueError("This tree's heights don't always rise, so cut it with k, not h.")
        return len(self.order) - int(np.argmax(np.append(self.height > h, True)))

    def _clusters(self, k: Any) -> Ints:
        """The cluster of each row among `k`, from 0."""
        if check_integer("k", k) > len(self.order):
            raise ValueError(f"k={quoted(k)} is more than the tree's {len(self.order):,} rows.")
        return cut(self.merge, int(k))


@as_in_r("stats")
def hclust(d: Any, method: str = "complete", members: Any = None) -> Tree:
    """Join the closest clusters, two at a time, as R's `hclust`.

    Parameters
    ----------
    d
        The result of `dist`, a condensed vector of distances, or a square table of them.
    method
        "ward.D2" (Ward's criterion), "ward.D" (the same, if `d` is squared), "single",
        "complete", "average", "mcquitty", "median" or "centroid".
    members
        The size of each cluster, when `d` holds distances between clusters.

    Examples
    --------
    >>> tree = hclust(dist([1, 2, 6, 8]), "average")
    >>> tree.merge.tolist(), tree.height.tolist()
    ([[-1, -2], [-3, -4], [1, 2]], [1.0, 2.0, 5.5])
    """
    call = Call(hclust, locals())
    if method == "ward":
        raise ValueError(
            "method='ward' means 'ward.D' in R and 'ward.D2' in scipy. Give one of those two: "
            "'ward.D2' is Ward's criterion."
        )
    d, method = (
        as_dist(d),
        check_abbreviated_option("method", method, ("ward.D", "ward.D2", *LINKAGES)),
    )
    if d.size < 2:
        raise ValueError("A tree needs at least two rows, and d has one.")
    labels = pd.RangeIndex(d.size) if d.labels is None else d.labels
    given = members.values if isinstance(members, Weights) else members  # a tree has no test
    if given is not None:
        given = roles.weights(given, labels, np.arange(d.size), "members", "row")
    if given is not None and not given.all():
        raise ValueError(f"members is 0 for {quoted(labels[int(given.argmin())])}. Drop that row.")
    weights = np.ones(d.size) if given is None else given
    points, squares = d._points, method == "ward.D2"
    geometric = squares and d.method == "euclidean" and given is None and d.size > _MOST_WITH_MATRIX
    with progress(d.size - 1, "Tree", "join") as advance:
        if geometric and points is not None and not np.isnan(points).any():
            pairs, heights = ward(points, weights, advance)
            heights *= 2
        else:
            values = finite_distances(d)
            values **= 2 if squares else 1
            pairs, heights = agglomerate(values, weights, method.partition(".")[0], advance)
    joins = Joins(pairs, np.sqrt(heights) if squares else heights)
    source = _source(d)
    recipe = None if source is None else call.recipe(d=source, method=method, members=given)
    return replace(Tree.of(joins, d.labels, method, call.text, d.method), _recipe=recipe)


def _source(d: Dist) -> Any:
    """What gives these distances again. A large matrix of them isn't kept with the tree."""
    if d._points is None:
        if d.size > _MOST_KEPT:
            return None
        return d.to_frame().to_numpy() if d.labels is None else d.to_frame()
    x = d._points if d.labels is None else pd.DataFrame(d._points, d.labels, copy=False)
    return Call(dist, {**vars(d), "x": x, "diag": False, "upper": False}).recipe(x=x)


def cutree(tree: Tree, k: Any = None, h: Any = None) -> "pd.Series[int] | pd.DataFrame":
    """The cluster of each row, numbered from 1 as they first appear, as R's `cutree`.

    Give the number of clusters `k`, or else a height `h`. Several give a column each.

    >>> cutree(hclust(dist([1, 2, 6, 8])), k=2).tolist()
    [1, 1, 2, 2]
    """
    if not isinstance(tree, Tree):
        raise TypeError(
            "tree must be the result of hclust, or an HCPC's call.t.tree, "
            f"not a {type(tree).__name__}."
        )
    asked = k.numbers() if isinstance(k, Positions) else list(np.ravel(h if k is None else k))
    if not asked or asked[0] is None:
        raise ValueError("Give k, a number of clusters, or h, a height.")
    columns = [tree._clusters(tree._clusters_at(one) if k is None else one) + 1 for one in asked]
    if len(columns) == 1:
        return pd.Series(columns[0], tree.labels)
    return pd.DataFrame(np.column_stack(columns), tree.labels, asked)
