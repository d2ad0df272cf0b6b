"""What `MCA` returns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric, Projection, project
from pyfactominer.core.types import Floats
from pyfactominer.methods import mca_rates
from pyfactominer.methods.factorial import Factorial
from pyfactominer.plots.mca import plot_mca
from pyfactominer.results.blocks import SVD, by_axis
from pyfactominer.results.record import Record, computed, field
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.indicators import Indicators, Recoded, at_means, new_indicators
from pyfactominer.tables.levels import Factors, plain_factors, with_yes_no_labels
from pyfactominer.tables.roles import active_positions
from pyfactominer.tables.weights import Kind, Weights
from pyfactominer.text.mca import summary_mca

AXIS = "Dim "


class MCAPlaced(Record):
    """Rows placed on axes that they had no part in making."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()


class MCAIndividuals(Record):
    """The active rows: position, contribution in percent, quality."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    cos2: pd.DataFrame = field()


class MCACategories(Record):
    """The active categories. `eta2`, the correlation ratio, is by variable."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    cos2: pd.DataFrame = field()
    v_test: pd.DataFrame = field(signed=True)
    eta2: pd.DataFrame = field()


class MCAExcluded(Record):
    """The categories that `excl` left out, placed as supplementary ones."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    v_test: pd.DataFrame = field(signed=True)


class MCASupCategories(MCAExcluded):
    """The levels of supplementary factors. `eta2` is by factor."""

    eta2: pd.DataFrame = field()


class MCACorrelations(Record):
    """Supplementary numeric columns, whose coordinates are their correlations with the axes."""

    coord: pd.DataFrame = field(signed=True)


class MCACall(Record):
    """What went into an MCA. Positions count from 1, as in R.

    `X` has its levels renamed, and `marge_col` is 0 for an excluded category. Beyond R's fields,
    `variable` gives the variable of each active category, excluded or not, and `recoded` the
    label of each level that isn't shown as it is spelled in the table.
    """

    X: pd.DataFrame
    marge_col: "pd.Series[float]"
    marge_row: "pd.Series[float]"
    ncp: int
    row_w: "pd.Series[float]"
    excl: tuple[int, ...] | None
    call: str
    N: float
    row_sup: tuple[int, ...] | None
    col_sup: tuple[int, ...] | None
    ind_sup: tuple[int, ...] | None
    quali: tuple[int, ...]
    quali_sup: tuple[int, ...] | None
    quanti_sup: tuple[int, ...] | None
    method: str = field(in_r=False)
    na_method: str = field(in_r=False)
    level_ventil: float = field(in_r=False)
    seed: int = field(in_r=False)
    variable: "pd.Series[Any]" = field(in_r=False)
    recoded: Recoded = field(in_r=False)
    tab_disj: pd.DataFrame | None = field(in_r=False)
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)
    _estimated: pd.DataFrame | None = None  # `tab_disj`, as `Xtot` has it

    @computed()
    def Xtot(self) -> pd.DataFrame:
        """The disjunctive table that was analysed, supplementary levels last. Built when read."""
        frame, table = self.X, self._estimated
        rows = active_positions(len(frame), self.ind_sup)
        weights = np.asarray(self.row_w)
        if table is None:
            factors: Factors = {}
            for group in (self.quali, self.quali_sup or ()):
                factors |= with_yes_no_labels(plain_factors(frame, np.array(group) - 1))
            table = Indicators(factors).held(rows[weights > 0]).frame(frame.index)
        if not table.isna().to_numpy().any():
            return table
        cloud = Cloud.of(table)
        filled = cloud.filled(cloud.take(rows, weights).means()).rows.whole().numbers
        return pd.DataFrame(filled, table.index, table.columns, copy=False)


def metric_of(margin: Floats, variables: int) -> Metric:
    """The chi-square metric, from each level's share of the table. 0 leaves a level out."""
    shares = margin * variables
    return Metric(shares, np.where(shares > 0, shares, 1.0), margin)


def placed(points: Projection, index: pd.Index) -> MCAPlaced:
    """The block of supplementary or predicted rows."""
    return MCAPlaced(by_axis(points.coord, index, AXIS), by_axis(points.cos2(), index, AXIS))


class MCAResult(Factorial):
    """The result of `MCA`, with R's fields. A block that wasn't asked for is None."""

    title = "Multiple correspondence analysis"

    ind: MCAIndividuals
    var: MCACategories
    svd: SVD
    ind_sup: MCAPlaced | None = None
    quali_sup: MCASupCategories | None = None
    quanti_sup: MCACorrelations | None = None
    excl: MCAExcluded | None = None
    call: MCACall = field(kw_only=True)

    summary = summary_mca
    plot = plot_mca

    def _weights(self) -> Weights:
        return Weights.of_result(self.call.row_w, self.call.row_w_kind)

    def _metric(self) -> Metric:
        return metric_of(np.asarray(self.call.marge_col), len(self.call.quali))

    def predict(self, newdata: Any) -> MCAPlaced:
        """Place new rows on the axes. Columns and levels are matched by name; one row is enough."""
        frame = matching_columns(newdata, self.var.eta2.index, width=self.call.X.shape[1])
        metric = self._metric()
        table = new_indicators(frame, self.call.variable, self.call.recoded)
        cloud = table.beside(Cloud.of(frame, np.arange(0)))
        rows = at_means(cloud, metric.centre).rows
        return placed(project(rows, metric, self.svd.V.to_numpy()), frame.index)

    def corrected_rates(self) -> pd.DataFrame:
        """Benzécri's corrected eigenvalues, with his and Greenacre's percentages of inertia.

        Only the axes whose eigenvalue is above 1 / variables are listed. Greenacre's rates need
        each row to have one level of each variable: they are NaN if gaps were estimated.

        >>> from pyfactominer import MCA, load_dataset
        >>> MCA(load_dataset("tea").iloc[:, :18]).corrected_rates().round(3).head(2)
               eigenvalue  Benzecri  Greenacre
        dim 1       0.010    55.381     40.765
        dim 2       0.005    28.054     20.650
        """
        call, variables = self.call, len(self.call.quali)
        if variables < 2:
            raise ValueError("Corrected rates need at least two active variables.")
        eigenvalues = np.asarray(self.svd.vs)[: len(self.eig)] ** 2
        owners, margin = pd.factorize(call.variable)[0], np.asarray(call.marge_col)
        sizes, shares = np.bincount(owners, margin > 0), np.bincount(owners, margin * variables)
        weighing = self.active_table()[self.var.eta2.index][self._weights().values > 0]
        crisp = call.tab_disj is None and not weighing.isna().to_numpy().any()
        greenacre = mca_rates.greenacre_rates(eigenvalues, sizes, shares) if crisp else np.nan
        corrected = mca_rates.corrected_eigenvalues(eigenvalues, variables)
        benzecri = mca_rates.benzecri_rates(eigenvalues, variables)
        rates = {"eigenvalue": corrected, "Benzecri": benzecri, "Greenacre": greenacre}
        return pd.DataFrame(rates, self.eig.index)[corrected > 0]

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "variables", self.var.eta2.index
        yield "categories", self.var.coord.index
        yield from self._extras("excl", "ind_sup", "quanti_sup", "quali_sup")
