"""Hierarchical clustering on principal components."""

import builtins
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyfactominer.cluster import hcpc_tree
from pyfactominer.cluster.hclust import LINKAGES
from pyfactominer.cluster.hcpc_describe import by_axes, by_variables, telling_rows
from pyfactominer.cluster.hcpc_input import elements_of, merge_tied_rows
from pyfactominer.cluster.hcpc_result import HCPCCall, HCPCResult, TreeCall, as_clusters, assigned
from pyfactominer.cluster.kmeans import kmeans
from pyfactominer.core.cluster.kmeans import cluster_means
from pyfactominer.core.cluster.tree import cut
from pyfactominer.core.types import Floats, Ints
from pyfactominer.descriptions.condes import check_proba
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.pca import PCA
from pyfactominer.results.layout import labels_of
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.tables.messages import (
    check_abbreviated_option,
    check_flag,
    check_integer,
    check_option,
    counted,
    warn,
)
from pyfactominer.tables.weights import Weights

_METRICS = ("euclidean", "manhattan", "maximum")


class Leaves(NamedTuple):
    """What the tree is grown on. `inside` is the inertia that is already within the leaves."""

    analysis: Factorial
    coord: pd.DataFrame
    weights: Floats
    of_rows: Ints
    inside: float | None = None

    def sorted(self, order: Ints) -> "Leaves":
        """The same leaves, in this order."""
        coord, of_rows = self.coord.take(order), np.argsort(order)[self.of_rows]
        return Leaves(self.analysis, coord, self.weights[order], of_rows, self.inside)


@as_in_r("FactoMineR", random="kk")
def HCPC(
    res: Any,
    nb_clust: int = -1,
    consol: bool = True,
    iter_max: int = 10,
    min: int = 3,
    max: int | None = None,
    metric: str = "euclidean",
    method: str = "ward",
    order: bool = True,
    graph_scale: str = "inertia",
    nb_par: int = 5,
    graph: bool = False,
    proba: float = 0.05,
    cluster_CA: str = "rows",
    kk: int | float = np.inf,
    description: bool = True,
    seed: int = 1,
) -> HCPCResult:
    """Grow a tree on an analysis, cut it and describe the clusters, as FactoMineR's `HCPC`.

    Parameters
    ----------
    res
        The result of PCA, CA, MCA, FAMD or rotate, whose kept axes are used. Or a table, which
        is not scaled, and whose categorical columns only describe the clusters.
    nb_clust, min, max
        The number of clusters. With -1 or 0, it is the one from `min` to `max` that cuts the
        inertia within clusters by the largest share. `max` is 10 by default, or half the rows.
    consol, iter_max
        Whether k-means then improves the clusters, and in how many iterations at most.
    metric, method
        "euclidean", "manhattan" or "maximum", and "ward" or another linkage of `hclust`.
        Any but the defaults need all the distances, and so 20,000 rows at most.
    order
        Whether the rows are sorted along axis 1 before the tree is grown.
    graph, graph_scale
        Whether to draw the pictures, and the tree's heights as "inertia" or "sqrt-inertia".
    nb_par, proba, description
        How many paragons to list, the largest p-value in a description, and whether to describe
        the clusters by the variables and the axes at all.
    cluster_CA
        For a CA, "rows" or "columns".
    kk, seed
        Grow the tree on `kk` k-means centres, drawn as R does after `set.seed(seed)`.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> res = HCPC(PCA(load_dataset("iris"), quali_sup="Species"))
    >>> res.data_clust["clust"].value_counts(sort=False).to_dict()
    {1: 50, 2: 53, 3: 47}
    """
    call = Call(HCPC, locals())
    asked = None if nb_clust in (-1, 0) else check_integer("nb_clust, unless -1,", nb_clust, 2)
    consol, order, graph = (
        check_flag("consol", consol),
        check_flag("order", order),
        check_flag("graph", graph),
    )
    iter_max, nb_par, kk = (
        check_integer("iter_max", iter_max),
        check_integer("nb_par", nb_par),
        check_integer("kk", kk, 3),
    )
    description, proba = check_flag("description", description), check_proba(proba)
    least = check_integer("min", min, 2)
    most = None if max is None else check_integer(f"max, with min={least},", max, least)
    metric = check_abbreviated_option("metric", metric, _METRICS)
    method = check_abbreviated_option("method", method, ("ward", *LINKAGES))
    graph_scale = check_option("graph_scale", graph_scale, ("inertia", "sqrt-inertia"))
    cluster_CA = check_abbreviated_option("cluster_CA", cluster_CA, ("rows", "columns"))
    elements = elements_of(res, cluster_CA == "columns")

    everyone, weights = elements.coord(), elements.weights()
    active = weights.values > 0
    hcpc_tree.check_room(builtins.min(kk, int(active.sum())), method, metric)
    points, sorting, distinct = merge_tied_rows(everyone.to_numpy()[active])
    coord = pd.DataFrame(points, everyone.index[active], everyone.columns, copy=False)
    leaves = Leaves(elements.analysis, coord, weights.values[active], np.arange(len(coord)))
    # As in R, kk and the paragons take a plain table on its own columns, not on the axes.
    space = coord if elements.plain is None else elements.own_columns()
    if reduced := kk < distinct:
        leaves, distinct = _reduced(space, weights.take(active), kk, seed), kk
        sorting = merge_tied_rows(leaves.coord.to_numpy())[1]
        if consol:
            warn("With kk the clusters are not consolidated. Pass consol=False to say so.")
    if order:
        leaves = leaves.sorted(sorting)
    least, most = _range(len(leaves.coord), distinct, asked, least, most)

    tips, shares = leaves.coord.to_numpy(), leaves.weights / leaves.weights.sum()
    t = _tree_call(leaves, shares, method, metric, least, most)
    count, consol = asked or t.nb_clust, consol and not reduced
    of_leaves = cut(t.tree.merge, count)
    if consol:
        of_leaves = hcpc_tree.consolidated(tips, of_leaves, iter_max)
    of_leaves = hcpc_tree.along_first_axis(tips, of_leaves)
    cluster = np.empty(len(everyone), dtype=np.intp)
    cluster[active] = of_leaves[leaves.of_rows]
    cluster[~active] = assigned(
        everyone.to_numpy()[~active], points, cluster[active], consol, metric
    )

    rows = np.arange(len(everyone))
    if elements.of_counts and order and not (reduced or elements.columns):  # as R lists them
        rows = np.append(rows[active][sorting], rows[~active])
    data = _with_clusters(elements.table().take(rows), as_clusters(cluster[rows], count))
    X = leaves.coord.assign(clust=as_clusters(of_leaves, count))
    listed = sorting if order and not reduced else slice(None)
    told = space.to_numpy(dtype=float)[listed], space.index[listed], cluster[active][listed]
    result = HCPCResult(
        data_clust=data,
        desc_var=by_variables(elements, data, rows, proba) if description else None,
        desc_axes=by_axes(X, replace(weights, values=leaves.weights), proba)
        if description and not reduced
        else None,
        desc_ind=telling_rows(*told, nb_par, metric),
        call=HCPCCall(
            t=t,
            min=least,
            max=most,
            X=X,
            bw_before_consol=float(t.inert_gain.iloc[: count - 1].sum()),
            bw_after_consol=hcpc_tree.between(tips, shares, of_leaves) if consol else None,
            vec=not isinstance(res, Factorial | dict) and np.ndim(res) == 1,
            call=call.text,
            row_w=pd.Series(leaves.weights, X.index),
            analysis=elements.analysis,
            iter_max=iter_max,
            order=order,
            graph_scale=graph_scale,
            nb_par=nb_par,
            proba=proba,
            cluster_CA=cluster_CA,
            kk=kk if reduced else None,
            seed=seed,
        ),
        _cluster=cluster,
        _recipe=call.recipe(
            res=res if elements.plain is None else elements.plain,
            nb_clust=asked,
            metric=metric,
            method=method,
            graph_scale=graph_scale,
            cluster_CA=cluster_CA,
        ),
    )
    if graph:
        for choice in ("tree", "3D.map", "map") if tips.shape[1] > 1 else ("tree",):
            result.plot(choice=choice)
    return result


def _reduced(rows: pd.DataFrame, given: Weights, kk: int, seed: int) -> Leaves:
    """The centres of `kk` k-means clusters, on their own principal axes."""
    points, row_w = rows.to_numpy(dtype=float), given.values
    group = np.asarray(kmeans(points, kk, iter_max=100, nstart=4, seed=seed).cluster) - 1
    centres, weights = cluster_means(points, group, kk, row_w), np.bincount(group, row_w)
    table = pd.DataFrame(centres, pd.RangeIndex(1, kk + 1), rows.columns)
    moving = np.ptp(centres, axis=0) > 0
    analysis = PCA(table.loc[:, moving], False, np.inf, row_w=replace(given, values=weights))
    inside = float(row_w / row_w.sum() @ ((points - centres[group]) ** 2).sum(axis=1))
    return Leaves(analysis, analysis.ind.coord, weights, group, inside)


def _range(
    leaves: int, distinct: int, asked: int | None, least: int, most: int | None
) -> tuple[int, int]:
    """`min` and `max`, brought down to what so many leaves allow."""
    if leaves < 3:
        raise ValueError(f"HCPC needs at least three rows, and has {leaves}.")
    if asked is not None and asked > min(distinct, leaves - 1):
        raise ValueError(
            f"nb_clust={asked:,} is too many for a tree of {counted(leaves, 'leaf', 'leaves')}, "
            f"{distinct:,} of them distinct. Ask for {min(distinct, leaves - 1):,} at most."
        )
    most = min(most or max(min(10, round(leaves / 2)), least), leaves - 1)
    return min(least, most), most


def _tree_call(
    leaves: Leaves, shares: Floats, method: str, metric: str, least: int, most: int
) -> TreeCall:
    tree = hcpc_tree.grow(leaves.coord.to_numpy(), shares, leaves.coord.index, method, metric)
    gains = np.append(tree.height[::-1], [] if leaves.inside is None else leaves.inside)
    tree = replace(tree, height=np.sort(tree.height))  # as in R, so that no branch hangs down
    within, by_k = gains[::-1].cumsum()[::-1], pd.RangeIndex(1, len(gains) + 1)
    suggested, ratios = hcpc_tree.suggestion(within, least, most)
    quot = pd.Series(ratios, pd.RangeIndex(least, most + 1))
    return TreeCall(
        leaves.analysis, tree, suggested, pd.Series(within, by_k), pd.Series(gains, by_k), quot
    )


def _with_clusters(table: pd.DataFrame, clusters: Any) -> pd.DataFrame:
    """The table with a last column, `clust`. One that had that name gets a number."""
    if isinstance(table.columns, pd.MultiIndex):
        table = table.set_axis(labels_of(table.columns), axis=1)
    if "clust" in table.columns:
        names = (f"clust.{number}" for number in range(1, table.shape[1] + 1))
        free = next(name for name in names if name not in table.columns)
        warn(f"The table's own column 'clust' is named {free!r} in data_clust.")
        table = table.rename(columns={"clust": free})
    return pd.concat([table, pd.Series(clusters, table.index, name="clust")], axis=1)
