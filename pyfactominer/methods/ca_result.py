"""What `CA` returns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.factorial.profiles import Counts, chi_square_metric, place_profiles
from pyfactominer.core.types import Floats
from pyfactominer.methods.ca_table import CountTable, is_scipy_sparse, sparse_frame
from pyfactominer.methods.factorial import Factorial
from pyfactominer.plots.ca import plot_ca
from pyfactominer.results.blocks import SVD, by_axis
from pyfactominer.results.record import Record, field
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.messages import listed, warn
from pyfactominer.tables.selectors import leading_axes
from pyfactominer.tables.weights import Kind, Weights
from pyfactominer.text.ca import summary_ca

AXIS = "Dim "
_MOST_REBUILT_CELLS = 10**8


class Margin(Record):
    """The active rows or columns: position, contribution in percent, quality, and inertia."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    cos2: pd.DataFrame = field()
    inertia: "pd.Series[float]" = field()


class SupPoints(Record):
    """Elements placed on axes that they had no part in making."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()


class SupLevels(Record):
    """The levels of supplementary factors, each as the sum of its rows. `eta2` is by factor."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    v_test: pd.DataFrame = field(signed=True)
    eta2: pd.DataFrame = field()


class CACall(Record):
    """What went into a CA.

    `X` is the active table and `Xtot` the whole one. For sparse input `X` is a scipy array.
    `N` is the weighted total. Positions count from 1: `excl` in `X`, the others in `Xtot`.
    `active_rows` are the rows that are neither supplementary nor empty.
    """

    X: Any
    marge_col: "pd.Series[float]"
    marge_row: "pd.Series[float]"
    ncp: int
    row_w: "pd.Series[float]"
    excl: tuple[int, ...] | None
    call: str
    Xtot: Any
    N: float
    row_sup: tuple[int, ...] | None = None
    col_sup: tuple[int, ...] | None = None
    quanti_sup: tuple[int, ...] | None = None
    quali_sup: tuple[int, ...] | None = None
    active_rows: tuple[int, ...] = field(kw_only=True, in_r=False)
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)

    def _weights(self) -> Weights:
        """`row_w`, with its kind."""
        return Weights.of_result(self.row_w, self.row_w_kind)


class ChiSquare(NamedTuple):
    """The test of independence between the rows and the columns."""

    statistic: float
    df: float
    p_value: float


def sup_points(
    counts: Counts, metric: Metric, vectors: Floats, labels: pd.Index, noun: str
) -> SupPoints:
    """The block of the rows of `counts`, which are called `noun` in a warning."""
    points = place_profiles(counts, metric, vectors)
    if (empty := np.isnan(points.dist2)).any():
        warn(f"No position for the {noun} that sum to 0: {listed(labels[empty])}.")
    return SupPoints(by_axis(points.coord, labels, AXIS), by_axis(points.cos2(), labels, AXIS))


class CAResult(Factorial):
    """The result of `CA`, with R's fields. A block that wasn't asked for is None."""

    title = "Correspondence analysis"

    call: CACall
    row: Margin
    col: Margin
    svd: SVD
    row_sup: SupPoints | None = None
    col_sup: SupPoints | None = None
    quanti_sup: SupPoints | None = None
    quali_sup: SupLevels | None = None

    summary = summary_ca
    plot = plot_ca

    def _scores(self) -> pd.DataFrame:
        return self.row.coord

    def _weights(self) -> Weights:
        """What each active row weighs in the analysis: its total, times its `row_w`."""
        return self._counted(self.call.marge_row)

    def _counted(self, margin: "pd.Series[float]") -> Weights:
        """A margin as numbers of individuals. Cells are counts, whatever the kind of `row_w`."""
        given, sums = self.call._weights(), np.asarray(margin) * self.call.N
        if given.kind == "unknown":
            return replace(given, values=sums)
        return Weights.of_result(sums * given.unit)

    def active_table(self) -> pd.DataFrame:
        """The active rows of the table, `call.Xtot`, with all its columns."""
        table, rows = CountTable.of(self.call.Xtot), np.array(self.call.active_rows) - 1
        if isinstance(table.whole, pd.DataFrame):
            return table.whole.take(rows)
        return sparse_frame(table.whole[rows], table.index[rows], table.columns)

    def _counts(self) -> Counts:
        table = self.call.X
        return table.to_numpy(dtype=float) if isinstance(table, pd.DataFrame) else table

    def _metric(self) -> Metric:
        call = self.call
        if not call.excl:
            return chi_square_metric(np.asarray(call.marge_col))
        margin = np.asarray(call.row_w) @ self._counts() / call.N
        return chi_square_metric(margin, np.array(call.excl) - 1)

    def chi_square(self) -> ChiSquare:
        """The test of independence that `summary` shows. Counts in `row_w` act as repeated rows."""
        rows = self.call._weights().counts.sum()
        statistic = self.row.inertia.sum() * self.call.N * rows / self.call.row_w.sum()
        df = (rows - 1) * (len(self.col.inertia) - 1)
        return ChiSquare(float(statistic), float(df), float(scipy.special.chdtrc(df, statistic)))

    def predict(self, newdata: Any) -> SupPoints:
        """Place new rows of counts on the axes. Columns are matched by name, and one row is enough.

        A scipy table has the active columns, or all the columns of the fitted table, in order.
        """
        names = self.call.marge_col.index
        if not is_scipy_sparse(newdata):
            newdata = matching_columns(newdata, names, width=self.call.Xtot.shape[1])
        table = CountTable.of(newdata, "newdata")
        columns = np.arange(len(names))
        if len(table.columns) != len(names):
            whole = CountTable.of(self.call.Xtot).columns
            if len(table.columns) != len(whole):
                raise ValueError(
                    f"newdata has {len(table.columns):,} unnamed columns, and the fit needs "
                    f"{len(names):,}: {listed(names)}."
                )
            columns = whole.get_indexer(names)
        rows = np.arange(len(table.index))
        counts = table.checked(table.counts(columns, "Correct it."), rows, columns)
        return sup_points(counts, self._metric(), self.svd.V.to_numpy(), table.index, "new rows")

    def reconst(self, ncp: int | None = None) -> pd.DataFrame:
        """The active table rebuilt from the first `ncp` axes, by default all those kept.

        With `ncp=0` it is the table that independence would give.
        """
        first, counts = leading_axes(ncp, self.call.ncp), self._counts()
        coord, vectors = self.row.coord.iloc[:, first], self.svd.V.iloc[:, first]
        if not isinstance(counts, np.ndarray) and len(coord) * len(vectors) > _MOST_REBUILT_CELLS:
            raise ValueError(
                f"The rebuilt table is dense, and would have {len(coord):,} x {len(vectors):,} "
                f"cells: the limit for a sparse table is {_MOST_REBUILT_CELLS:,}. Work out the "
                "cells that you need from row.coord and svd.V."
            )
        values = coord.to_numpy() @ vectors.to_numpy().T
        values += 1
        values *= self._metric().centre
        values *= counts.sum(axis=1)[:, None]
        return pd.DataFrame(values, coord.index, vectors.index, copy=False)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "rows", self.row.coord.index
        yield "columns", self.col.coord.index
        yield from self._extras("row_sup", "col_sup", "quanti_sup", "quali_sup")
