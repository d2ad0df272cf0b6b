"""What `PCA` returns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.moments import Moments, moments, ratio
from pyfactominer.core.types import Floats
from pyfactominer.methods.linear import Linear
from pyfactominer.results.blocks import (
    SVD,
    Individuals,
    Placed,
    SupCategories,
    SupVariables,
    Variables,
)
from pyfactominer.results.record import Record, field
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.weights import Kind


class QualiSupCall(Record):
    """The supplementary factors over the active rows.

    `modalite` counts their levels, `nombre` and `barycentre` are each level's weight and mean,
    and `numero` holds their positions in the table, from 1.
    """

    quali_sup: pd.DataFrame
    modalite: "pd.Series[int]"
    nombre: "pd.Series[float]"
    barycentre: pd.DataFrame
    numero: tuple[int, ...]


class PCACall(Record):
    """What went into a PCA. `X` has its gaps filled, and `ind_sup` counts from 1, as in R."""

    row_w: "pd.Series[float]"
    col_w: "pd.Series[float]"
    scale_unit: bool
    ncp: int
    centre: "pd.Series[float]"
    ecart_type: "pd.Series[float]"
    X: pd.DataFrame
    row_w_init: "pd.Series[float]"
    call: str
    ind_sup: tuple[int, ...] | None = None
    quanti_sup: pd.DataFrame | None = None
    quali_sup: QualiSupCall | None = None
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)


class PCAResult(Linear):
    """The result of `PCA`, with R's fields. A block that wasn't asked for is None."""

    title = "Principal component analysis"
    acronym = "PCA"

    var: Variables
    ind: Individuals
    svd: SVD
    ind_sup: Placed | None = None
    quanti_sup: SupVariables | None = None
    quali_sup: SupCategories | None = None
    call: PCACall = field(kw_only=True)

    def _metric(self) -> Metric:
        call = self.call
        return Metric(np.asarray(call.centre), np.asarray(call.ecart_type), np.asarray(call.col_w))

    def _means(self) -> Floats:
        return np.asarray(self.call.centre)

    def _moments(self, full: bool) -> Moments:
        """Those of the active rows on the active columns."""
        table = self.active_table()
        columns = table.columns.get_indexer(self.var.coord.index)
        return moments(Cloud.of(table, columns).take(None, self._weights().for_axes).rows, full)

    @property
    def centred(self) -> pd.DataFrame:
        """The active table, less the weighted mean of each column."""
        return self.active_table()[self.var.coord.index].astype(float) - self.call.centre

    @property
    def standardised(self) -> pd.DataFrame:
        """The centred table, divided by the standard deviations (divisor n), scaled PCA or not.

        A constant column is 0 throughout.
        """
        return self.centred * ratio(np.ones(1), self._moments(full=False).deviation, 0.0)

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariances of the active columns, with divisor n, or with the row weights."""
        stats, names = self._moments(full=True), self.var.coord.index
        varies = ~stats.constant
        return pd.DataFrame(stats.about(stats.mean) * np.outer(varies, varies), names, names)

    @property
    def correlation(self) -> pd.DataFrame:
        """The correlations of the active columns. Those of a constant column are NaN."""
        covariance = self.covariance
        deviation = np.sqrt(np.diag(covariance))
        return (covariance / np.outer(deviation, deviation)).clip(-1, 1)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield from super()._elements()
        yield from self._extras("ind_sup", "quanti_sup", "quali_sup")
