"""What `FAMD` returns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric, project
from pyfactominer.core.types import Floats
from pyfactominer.methods.factorial import Factorial, placed
from pyfactominer.plots.famd import plot_famd
from pyfactominer.results.blocks import SVD, Individuals, Placed, SupCategories, SupVariables
from pyfactominer.results.record import Record, field
from pyfactominer.tables.cloud import Cloud, new_rows
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.indicators import Recoded, at_means, new_indicators
from pyfactominer.tables.weights import Kind
from pyfactominer.text.famd import summary_famd


class FAMDVariables(Record):
    """Variables of both kinds. A coordinate is a squared correlation or a correlation ratio."""

    coord: pd.DataFrame
    contrib: pd.DataFrame
    cos2: pd.DataFrame
    coord_sup: pd.DataFrame | None = None
    cos2_sup: pd.DataFrame | None = None


class FAMDNumbers(Record):
    """The active numeric columns, whose coordinates are their correlations with the axes."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    contrib: pd.DataFrame = field()


class FAMDCategories(Record):
    """The active categories, each at the mean of its rows."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    contrib: pd.DataFrame = field()
    v_test: pd.DataFrame = field(signed=True)


class FAMDPrediction(Record):
    """New rows on the axes. As in R, `dist2` is the distance to the centre, not its square."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    dist2: "pd.Series[float]" = field()


class FAMDFactors(Record):
    """`quali_sup` has every factor, the active ones first. The rest is of the supplementary ones.

    `modalite` counts their levels, and `nombre` and `barycentre` are each level's weight and mean
    in the scaled table. `numero` places them after its columns, counting from 1.
    """

    quali_sup: pd.DataFrame
    modalite: "pd.Series[int] | None" = None
    nombre: "pd.Series[float] | None" = None
    barycentre: pd.DataFrame | None = None
    numero: tuple[int, ...] | None = None


class FAMDCall(Record):
    """What went into a FAMD. Positions count from 1, as in R.

    `centre` and `ecart_type` cover the numeric columns, then the levels, whose shares are `prop`.
    Beyond R's fields, `variable` gives the variable of each active category, and `recoded` the
    label of each level that isn't shown as it is spelled in the table.
    """

    row_w: "pd.Series[float]"
    col_w: "pd.Series[float]"
    scale_unit: bool
    ncp: int
    centre: "pd.Series[float]"
    ecart_type: "pd.Series[float]"
    X: pd.DataFrame
    row_w_init: "pd.Series[float]"
    call: str
    ind_sup: tuple[int, ...] | None
    quanti_sup: pd.DataFrame | None
    quali_sup: FAMDFactors | None
    type: tuple[str, ...]
    nature_var: tuple[str, ...]
    prop: "pd.Series[float]"
    sup_var: tuple[int, ...] | None
    variable: "pd.Series[Any]" = field(in_r=False)
    recoded: Recoded = field(in_r=False)
    tab_disj: pd.DataFrame | None = field(in_r=False)
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)


def metric_of(centre: Floats, deviations: Floats) -> Metric:
    """Numeric columns over their `deviations`, then indicators over the root of their share."""
    scale = np.append(deviations, np.sqrt(centre[len(deviations) :]))
    return Metric(centre, np.where(scale > 0, scale, 1.0), np.ones(len(centre)))


class FAMDResult(Factorial):
    """The result of `FAMD`, with R's fields. A block with nothing to hold is None."""

    title = "Factor analysis of mixed data"

    ind: Individuals
    ind_sup: Placed | None = None
    var: FAMDVariables = field(kw_only=True)
    quali_var: FAMDCategories | None = None
    quanti_var: FAMDNumbers | None = None
    quanti_sup: SupVariables | None = None
    quali_sup: SupCategories | None = None
    svd: SVD = field(kw_only=True)
    call: FAMDCall = field(kw_only=True)

    summary = summary_famd
    plot = plot_famd

    def _metric(self) -> Metric:
        centre = np.asarray(self.call.centre)
        numbers = len(centre) - len(self.call.prop)
        return metric_of(centre, np.asarray(self.call.ecart_type)[:numbers])

    def predict(self, newdata: Any) -> FAMDPrediction:
        """Place new rows on the axes. Columns and levels are matched by name; one row is enough."""
        call, metric = self.call, self._metric()
        active = call.X.columns[np.isin(call.nature_var, ["quanti", "quali"])]
        frame, names = matching_columns(newdata, active, width=call.X.shape[1]), call.centre.index
        names = names[: len(names) - len(call.prop)]
        numbers = Cloud.of(frame, np.arange(0))
        if len(names):
            numbers = new_rows(frame, names, metric.centre[: len(names)])
        cloud = new_indicators(frame, call.variable, call.recoded).beside(numbers)
        points = project(at_means(cloud, metric.centre).rows, metric, self.svd.V.to_numpy())
        found = placed(points, frame.index, "Dim ")
        return FAMDPrediction(found.coord, found.cos2, found.dist)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        if self.quanti_var:
            yield "numbers", self.quanti_var.coord.index
        if self.quali_var:
            yield "factors", pd.Index(self.call.variable.unique())
        yield from self._extras("ind_sup", "quanti_sup", "quali_sup")
