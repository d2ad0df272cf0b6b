"""What `HCPC` returns."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.cluster.hclust import Tree
from pyfactominer.cluster.hcpc_describe import TellingRows
from pyfactominer.cluster.hcpc_input import Clustered
from pyfactominer.core.cluster.kmeans import cluster_means, nearest
from pyfactominer.core.types import Floats, Ints
from pyfactominer.descriptions.catdes import Catdes
from pyfactominer.descriptions.descfreq import Descfreq
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.plots.hcpc import plot_hcpc
from pyfactominer.results.printout import Printable, Printout
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.text.hcpc import hcpc_printout


class TreeCall(Record):
    """The tree, and what the choice of a cut rests on.

    res: the analysis that was clustered. With `kk`, the PCA of the k-means centres.
    nb_clust: the number of clusters that is suggested, whichever was asked for.
    within: the inertia within k clusters, under the label k.
    inert_gain: what going from k clusters to k + 1 takes from it, under the label k.
    quot: within(k) / within(k - 1), for k from `min` to `max`.
    """

    res: Factorial
    tree: Tree
    nb_clust: int
    within: "pd.Series[float]"
    inert_gain: "pd.Series[float]"
    quot: "pd.Series[float]"


class HCPCCall(Record):
    """What went into an HCPC.

    X, row_w: the leaves of the tree, with their coordinates and cluster, and their weights.
    bw_before_consol, bw_after_consol: the inertia between the clusters.
    analysis: the analysis that was given, or the unscaled PCA of a table.
    """

    t: TreeCall
    min: int
    max: int
    X: pd.DataFrame
    bw_before_consol: float
    bw_after_consol: float | None
    vec: bool
    call: str
    row_w: "pd.Series[float]" = field(in_r=False)
    analysis: Factorial = field(in_r=False)
    iter_max: int = field(in_r=False)
    order: bool = field(in_r=False)
    graph_scale: str = field(in_r=False)
    nb_par: int = field(in_r=False)
    proba: float = field(in_r=False)
    cluster_CA: str = field(in_r=False)
    kk: int | None = field(in_r=False)
    seed: int = field(in_r=False)


def as_clusters(cluster: Ints, count: int) -> "pd.Categorical[Any]":
    """R's factor of the clusters, whose levels are the numbers from 1."""
    return pd.Categorical.from_codes(cluster, pd.Index(np.arange(1, count + 1)))


def assigned(new: Floats, points: Floats, cluster: Ints, by_centre: bool, metric: str) -> Ints:
    """The cluster of the nearest centre, or else of the nearest point. A row with a gap gets -1."""
    found, known = np.full(len(new), -1), np.isfinite(new).all(axis=1)
    if by_centre:
        found[known] = nearest(new[known], cluster_means(points, cluster))[0]
    elif known.any():
        power = {"manhattan": 1, "maximum": np.inf}.get(metric, 2)
        found[known] = cluster[scipy.spatial.KDTree(points).query(new[known], p=power)[1]]
    return found


class HCPCResult(Printable, Result):
    """The result of `HCPC`, with R's fields.

    data_clust: the table, with each row's cluster in a last column, `clust`.
    desc_var, desc_axes, desc_ind: the clusters by the variables, by the axes and by their rows.
    """

    data_clust: pd.DataFrame
    desc_var: Catdes | Descfreq | None
    desc_axes: Catdes | None
    desc_ind: TellingRows
    call: HCPCCall
    _cluster: Ints  # from 0, in the order of the table

    plot = plot_hcpc

    def _printout(self) -> Printout:
        return hcpc_printout(self)

    def _elements(self) -> Clustered:
        return Clustered(self.call.analysis, self.call.cluster_CA == "columns")

    def predict(self, newdata: Any) -> "pd.Series[Any]":
        """The cluster of new rows, once they are placed on the axes. R has no such method.

        After a consolidation it is that of the nearest centre, and otherwise that of the nearest
        clustered row. Either way, a row of the table gets its own cluster back, unless the
        consolidation did not converge.
        """
        elements, call = self._elements(), self.call
        if call.vec and np.ndim(newdata) == 1:
            newdata = pd.Series(newdata).to_frame(self.data_clust.columns[0])
        new, active = elements.place(newdata), elements.weights().values > 0
        points, cluster = elements.coord().to_numpy()[active], self._cluster[active]
        by_centre, metric = call.bw_after_consol is not None, str(call.t.tree.dist_method)
        found = assigned(new.to_numpy(), points, cluster, by_centre, metric)
        return pd.Series(as_clusters(found, int(cluster.max()) + 1), new.index, name="clust")
