"""The result of `kmeans`: R's fields and printout, fitted values, new rows, and a picture."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.cluster.kmeans import OUT_OF_ITERATIONS, nearest
from pyfactominer.methods.pca import PCA
from pyfactominer.plots.kmeans import plot_clusters
from pyfactominer.results.layout import format_vector, matrix_table
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.messages import check_option
from pyfactominer.tables.selectors import Selector, select

_MOST_PRINTED = 99_999  # R's max.print
_UNFINISHED = "\nWarning: did *not* converge in specified number of iterations"
_COMPONENTS = """\
[1] "cluster"      "centers"      "totss"        "withinss"     "tot.withinss"
[6] "betweenss"    "size"         "iter"         "ifault"      """


def _vector_text(cluster: "pd.Series[int]") -> str:
    """Rows that are merely numbered print without names, as R's do."""
    count = len(cluster)
    numbered = cluster.index.equals(pd.RangeIndex(count))
    numbered = numbered or list(map(str, cluster.index)) == list(map(str, range(1, count + 1)))
    shown = cluster if count <= _MOST_PRINTED + 1 else cluster.iloc[:_MOST_PRINTED]
    text = format_vector(shown.to_numpy() if numbered else shown)
    if len(shown) == count:
        return text
    omitted = count - len(shown)
    return f"{text}\n [ reached 'max' / getOption(\"max.print\") -- omitted {omitted} entries ]"


class KMeans(Printable, Result):
    """A partition. Clusters are numbered from 1, and label `centers`, `withinss` and `size`.

    ifault: 0 if Hartigan-Wong converged, and None if another algorithm did. 2 if `iter_max` was
    reached, and 4 if Hartigan-Wong's quick stage ran out of steps.
    """

    cluster: "pd.Series[int]"
    centers: pd.DataFrame
    totss: float
    withinss: "pd.Series[float]"
    tot_withinss: float
    betweenss: float
    size: "pd.Series[int]"
    iter: int
    ifault: int | None
    _table: pd.DataFrame
    _named: bool

    def fitted(self, method: str = "centers") -> Any:
        """Each row's centre, or with `method="classes"` its cluster."""
        if check_option("method", method, ["centers", "classes"]) == "classes":
            return self.cluster
        return self.centers.iloc[self.cluster.to_numpy() - 1].set_axis(self.cluster.index)

    def predict(self, newdata: Any = None) -> "pd.Series[int]":
        """The cluster of the nearest centre, for each new row. With none, `cluster`."""
        if newdata is None:
            return self.cluster
        names = self.centers.columns
        if len(names) == 1 and np.ndim(newdata) == 1:
            newdata = pd.Series(newdata).to_frame(names[0])
        frame = matching_columns(newdata, names)
        require_numeric(frame, np.arange(len(names)), "newdata", "Correct it.")
        Cloud.of(frame).require_complete("newdata")
        (found,) = nearest(frame.to_numpy(dtype=float), self.centers.to_numpy())
        return pd.Series(found + 1, frame.index)

    def plot(self, columns: Selector = None, **options: Any) -> Any:
        """Draw the rows by cluster on one or two `columns`, and return the Axes.

        By default a table of more than two columns is shown on its first principal plane.
        The options are `palette`, `title`, `cex` and `ax`.
        """
        xy, cluster = self._table, self.cluster.to_numpy()
        if columns is not None:
            xy = xy.iloc[:, select(columns, xy.columns, "columns", "column", from_r=False)]
            if xy.shape[1] not in (1, 2):
                raise ValueError(f"columns must choose one or two columns, not {xy.shape[1]}.")
        elif xy.shape[1] > 2:
            xy = xy.loc[:, xy.max() > xy.min()] if self.totss else xy.iloc[:, :2]
        if xy.shape[1] > 2:
            res = PCA(xy, scale_unit=False, ncp=2)
            shares = enumerate(res.eig.iloc[:2, 1], 1)
            xy = res.ind.coord.set_axis([f"Dim {k} ({share:.2f}%)" for k, share in shares], axis=1)
        if xy.shape[1] == 1:
            xy = pd.concat([xy, pd.Series(np.arange(len(xy)) + 1, xy.index, name="Row")], axis=1)
        return plot_clusters(xy, cluster, len(self.size), **options)

    def _printout(self) -> Printout:
        centers, sizes = self.centers, ", ".join(map(str, self.size))
        if not self._named:
            centers.columns = pd.Index([f"[,{k + 1}]" for k in range(centers.shape[1])])
        share = f"{100 * self.betweenss / self.totss:5.1f}" if self.totss else "  NaN"
        within = f"{format_vector(self.withinss.to_numpy())}\n (between_SS / total_SS = {share} %)"
        ending = _UNFINISHED * (self.ifault == OUT_OF_ITERATIONS)
        return Printout(
            [
                Section(f"K-means clustering with {len(centers)} clusters of sizes {sizes}"),
                Section("\nCluster means:", matrix_table(centers, missing="NaN")),
                Section("\nClustering vector:", _vector_text(self.cluster)),
                Section("\nWithin cluster sum of squares by cluster:", within),
                Section("\nAvailable components:\n", _COMPONENTS + ending),
            ]
        )
