"""Where the R objects of HCPC and k-means need more than their fields."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.r_format import RObject, call, named_list, strings, vector
from pyfactominer.methods.cluster.hcpc import as_clusters, telling_rows
from pyfactominer.r.form import Absent, Fields
from pyfactominer.results.blocks import numbered


def kmeans_shown(res: Any, value: RObject) -> RObject:
    """As in R, rows and columns that are merely numbered have no names."""
    names, count = value.at("cluster").attributes, len(res.cluster)
    numbers = (pd.RangeIndex(count), pd.RangeIndex(1, count + 1), numbered("", count))
    if any(map(res.cluster.index.equals, numbers)):
        del names["names"]
    if not res._named:
        value.at("centers").attributes["dimnames"].data[1] = None
    return value


def kmeans(fields: Fields, value: RObject) -> Fields:
    """Centres under their numbers."""
    centers = fields["centers"].set_axis(fields["size"].index)
    return {"centers": centers, "_named": value.at("centers").side(1) is not None}


def kmeans_table(fields: Fields, _: RObject) -> Fields:
    """R doesn't keep the table."""
    return {"_table": fields.get("_table", Absent("kmeans", "Draw it from your own table."))}


def by(res: Any, value: RObject) -> RObject:
    """The one-way array that R's `by` makes."""
    sides = named_list({"Cluster": strings(res)})
    return RObject("list", value.data).having(
        dim=vector(len(res)), dimnames=sides, call=call("by"), class_=strings(["by"])
    )


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the clusters in its last column as numbers, where R has their text."""
    clusters: Any = table.iloc[:, -1].cat
    table.isetitem(table.shape[1] - 1, as_clusters(clusters.codes, len(clusters.categories)))
    return table


def _unsorted(res: Any) -> Any:
    """R's HCPC sorts the rows in some of the analysis's tables, and drops supplementary ones."""
    rows, own = res.ind.cos2.index, vars(res.call)
    moved = {name: own[name].loc[rows] for name in ("X", "row_w", "row_w_init") if name in own}
    ind = replace(res.ind, coord=res.ind.coord.loc[rows])
    return replace(res, ind=ind, call=replace(res.call, ind_sup=None, **moved))


def hcpc(fields: Fields, value: RObject) -> Fields:
    """The options, which R keeps only in its call, and each row's cluster."""
    own, data = fields["call"], _numbered(fields["data_clust"])
    analysis, leaves, t = _unsorted(own["t"]["res"]), _numbered(own["X"]), own["t"]
    rows = analysis._scores().index
    reduced = len(leaves) < len(data)
    cluster = (leaves if reduced else data).iloc[:, -1].cat.codes.loc[rows].to_numpy(np.intp)
    given = {
        name: item.data[0]
        for name, item in value.at("call$call").items().items()
        if item is not None and item.kind in ("character", "double", "integer", "logical")
    }
    options = {
        "t": t | {"res": analysis, "quot": t["quot"].set_axis(t["quot"].index + (own["min"] - 1))},
        "row_w": pd.Series(analysis._weights().values, rows).loc[leaves.index],
        "analysis": analysis,
        "iter_max": int(given.get("iter.max", 10)),
        "order": bool(given.get("order", True)),
        "graph_scale": given.get("graph.scale", "inertia"),
        "nb_par": int(given.get("nb.par", 5)),
        "proba": float(given.get("proba", 0.05)),
        "cluster_CA": "rows",  # R's analysis is then a PCA, whose rows are what was clustered
        "kk": len(leaves) if reduced else None,
        "seed": 1,
    }
    found = {"call": own | options, "_cluster": cluster}
    if "desc_ind" not in fields:  # R leaves it out with description=FALSE
        points, metric = analysis._scores().to_numpy(), t["tree"].dist_method
        found["desc_ind"] = telling_rows(points, rows, cluster, options["nb_par"], metric)
    return found
