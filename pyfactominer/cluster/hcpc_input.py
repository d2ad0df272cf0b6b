"""What HCPC clusters: the rows of an analysis, the columns of a CA, or a plain table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.cluster.dist import Dist
from pyfactominer.core.cluster.equal_rows import equal_rows
from pyfactominer.core.factorial.profiles import chi_square_metric
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.ca import CAResult, CountTable, sparse_frame, sup_points
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.pca import PCA
from pyfactominer.results.blocks import numbered
from pyfactominer.results.record import Record
from pyfactominer.tables.frame import as_columns, matching_columns, numeric_mask
from pyfactominer.tables.measurements import refuse_spoilt
from pyfactominer.tables.weights import Weights

GRID = 2**40  # steps up to the largest coordinate: a smaller difference is rounding noise


def elements_of(res: Any, columns: bool) -> "Clustered":
    """The elements of an analysis, or of a table's unscaled PCA, which keeps its distances."""
    if columns and not isinstance(res, CAResult):
        raise ValueError("cluster_CA='columns' is for the result of a CA.")
    if isinstance(res, Factorial):
        return Clustered(res, columns)
    if isinstance(res, Record | Dist):
        raise TypeError(
            "res must be a table, or the result of PCA, CA, MCA, FAMD, MFA, HMFA or rotate, "
            f"not a {type(res).__name__}."
        )
    frame = as_columns(res, "res")
    numeric = numeric_mask(frame)
    for position in np.flatnonzero(~numeric):
        refuse_spoilt(frame.iloc[:, int(position)], argument="res")
    if not numeric.any():
        raise ValueError("res has no numeric column. For categories, use HCPC(MCA(table)).")
    return Clustered(PCA(frame, scale_unit=False, ncp=np.inf, quali_sup=~numeric), False, frame)


@dataclass(frozen=True)
class Clustered:
    """The active rows of an analysis, or with `columns` the active columns of a CA.

    plain: the table, where that is what the user gave.
    """

    analysis: Any
    columns: bool
    plain: pd.DataFrame | None = None

    @property
    def of_counts(self) -> bool:
        return isinstance(self.analysis, CAResult)

    def coord(self) -> pd.DataFrame:
        """Their coordinates, in the table's order."""
        coord = self.analysis.col.coord if self.columns else self.analysis._scores()
        return coord.set_axis(numbered("Dim.", coord.shape[1]), axis=1) if self.of_counts else coord

    def own_columns(self) -> pd.DataFrame:
        """The numeric columns of a plain table, with their gaps filled."""
        return self.analysis.call.X[self.analysis.var.coord.index]

    def weights(self) -> Weights:
        """Their weights, with their kind."""
        res = self.analysis
        return res._counted(res.call.marge_col) if self.columns else res._weights()

    def table(self) -> pd.DataFrame:
        """Their data, with one row each."""
        if self.plain is not None:
            return self.plain
        if not self.columns:
            return self.analysis.active_table()
        table = CountTable.of(self.analysis.call.Xtot)
        active = table.columns.get_indexer(self.analysis.col.coord.index)
        if isinstance(table.whole, pd.DataFrame):
            return table.whole.take(active, axis=1).T
        return sparse_frame(table.whole[:, active].T, table.columns[active], table.index)

    def place(self, newdata: Any) -> pd.DataFrame:
        """The coordinates of new elements, one in each row of `newdata`."""
        if not hasattr(self.analysis, "predict"):
            raise ValueError(
                f"New rows can't be placed on the axes of a {type(self.analysis).__name__}, "
                "so they can't be given a cluster."
            )
        if not self.columns:
            return self.analysis.predict(newdata).coord
        call = self.analysis.call
        table = CountTable.of(matching_columns(newdata, call.marge_row.index), "newdata")
        rows, columns = np.arange(len(table.index)), np.arange(len(table.columns))
        counts = table.checked(table.counts(columns, "Correct it."), rows, columns)
        metric, vectors = chi_square_metric(call.marge_row.to_numpy()), self.analysis.svd.U
        counts = counts * call.row_w.to_numpy()
        return sup_points(counts, metric, vectors.to_numpy(), table.index, "new columns").coord


def merge_tied_rows(coord: Floats) -> tuple[Floats, Ints, int]:
    """The rows made equal where only rounding parts them, their order, and how many differ.

    The order is by axis 1, then by the next axes, and that of the table among equal rows.
    """
    order, first = equal_rows(np.rint(coord / (np.abs(coord).max() or 1) * GRID))
    return coord.take(first, axis=0), order, int((first == np.arange(len(first))).sum())
