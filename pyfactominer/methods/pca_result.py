"""What `PCA` returns."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from pyfactominer.core.axes import Metric
from pyfactominer.core.projection import project
from pyfactominer.methods.factorial import Factorial, placed
from pyfactominer.plots.pca import plot_pca
from pyfactominer.tables.blocks import (
    SVD,
    Individuals,
    Placed,
    SupCategories,
    SupVariables,
    Variables,
)
from pyfactominer.tables.cloud import new_rows
from pyfactominer.tables.record import Record, field
from pyfactominer.tables.selectors import leading_axes
from pyfactominer.text.pca import summary_pca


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


class PCAResult(Factorial):
    """The result of `PCA`, with R's fields. A block that wasn't asked for is None."""

    title = "Principal component analysis"

    var: Variables
    ind: Individuals
    svd: SVD
    ind_sup: Placed | None = None
    quanti_sup: SupVariables | None = None
    quali_sup: SupCategories | None = None
    call: PCACall = field(kw_only=True)

    summary = summary_pca
    plot = plot_pca

    def _metric(self) -> Metric:
        call = self.call
        return Metric(call.centre.to_numpy(), call.ecart_type.to_numpy(), call.col_w.to_numpy())

    def predict(self, newdata: Any) -> Placed:
        """Place new rows on the axes. Columns are matched by name, and one row is enough."""
        metric = self._metric()
        cloud = new_rows(newdata, self.call.centre.index, metric.centre)
        return placed(project(cloud.rows, metric, self.svd.V.to_numpy()), cloud.index)

    def reconst(self, ncp: int | None = None) -> pd.DataFrame:
        """The active table rebuilt from the first `ncp` axes, by default all those kept."""
        first, metric = leading_axes(ncp, self.call.ncp), self._metric()
        coord, vectors = self.ind.coord.iloc[:, first], self.svd.V.iloc[:, first]
        values = coord.to_numpy() @ (vectors.to_numpy().T * metric.scale)
        values += metric.centre
        return pd.DataFrame(values, coord.index, vectors.index, copy=False)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "variables", self.var.coord.index
        if self.ind_sup:
            yield "ind_sup", self.ind_sup.coord.index
        if self.quanti_sup:
            yield "quanti_sup", self.quanti_sup.coord.index
        if self.quali_sup:
            yield "quali_sup", self.quali_sup.eta2.index
