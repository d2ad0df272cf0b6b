"""What `discrimin` analyses: a table or an earlier result, seen as ade4 sees a dudi."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.moments import Moments
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.mca import MCAResult
from pyfactominer.methods.pca import PCAResult
from pyfactominer.results.record import Record
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.grouped import FRENCH, Grouped, grouped_by, split_groups
from pyfactominer.tables.indicators import require_few_categories
from pyfactominer.tables.levels import factor, level_names, with_yes_no_labels
from pyfactominer.tables.measurements import refuse_spoilt, why_not_numeric
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.roles import active_positions


@dataclass(frozen=True)
class Predictors:
    """The columns that may tell the groups apart: numeric ones, then one for each category.

    labels: those of these columns.
    order: their positions, in the order of the table.
    scale, weights: of the numeric columns, if they aren't standardised and of weight 1.
    axes: those of the earlier result, as columns by axes, each to within a positive factor.
    """

    grouped: Grouped
    cloud: Cloud
    labels: pd.Index
    order: Ints
    scale: Floats | None = None
    weights: Floats | None = None
    axes: Floats | None = None

    def metric(self, stats: Moments) -> tuple[Floats, Floats]:
        """What each centred column is divided by, and its weight.

        An indicator is divided by its mean, which is also its weight.
        """
        split = len(self.cloud.names)
        scale = stats.deviation[:split] if self.scale is None else self.scale
        weights = np.ones(split) if self.weights is None else self.weights
        scale, weights = (np.append(part, stats.mean[split:]) for part in (scale, weights))
        return np.where(stats.constant, 1, scale), np.where(stats.constant, 1, weights)


def read_predictors(X: Any, groups: Any) -> Predictors:
    """From a table, or from the active rows and columns of a PCA or an MCA."""
    if not isinstance(X, Record):
        return _of_table(grouped_by(*split_groups(X, groups, FRENCH), None, FRENCH))
    if isinstance(X, PCAResult):
        return _of_pca(X, groups)
    if isinstance(X, MCAResult):
        return _of_mca(X, groups)
    raise TypeError(f"X must be a table, or the result of PCA or MCA, not a {type(X).__name__}.")


def _of_table(grouped: Grouped) -> Predictors:
    frame = grouped.table
    numeric = numeric_mask(frame)
    columns = [frame.iloc[:, position] for position in np.flatnonzero(~numeric).tolist()]
    factors = [_checked(column) for column in columns]
    require_few_categories(dict(zip(frame.columns[~numeric], factors, strict=True)), len(frame))
    cloud = Cloud.of(frame, np.flatnonzero(numeric), factors)
    levels = [
        f"{column.name}.{level}"
        for column, values in zip(columns, factors, strict=True)
        for level in level_names(values.categories)
    ]
    places = np.append(
        np.flatnonzero(numeric), np.repeat(np.flatnonzero(~numeric), cloud.rows.sizes or 0)
    )
    labels = cloud.names.append(pd.Index(levels)) if levels else cloud.names
    return Predictors(grouped, cloud, labels, np.argsort(places, kind="stable"))


def _checked(column: "pd.Series[Any]") -> "pd.Categorical[Any]":
    """A column of categories, unless it has a gap, or is a measurement that was read as text."""
    values = factor(column)
    if (gaps := values.codes < 0).any():
        raise ValueError(
            f"X has a missing value in column {quoted(column.name)}, row "
            f"{quoted(column.index[gaps][0])}. Fill it, or drop the row."
        )
    refuse_spoilt(column, values.categories, "X")
    if column.dtype.kind in "Mmc":
        raise ValueError(
            f"X: {why_not_numeric(column)}. Make it numeric, drop it, or give it the type "
            "'category' if its values are categories."
        )
    if len(values.categories) == len(column):
        raise ValueError(
            f"Column {quoted(column.name)} looks like an identifier: each row has a value of its "
            "own, which would part any groups. Make it the index, or drop it."
        )
    return values


def _groups_of(res: Factorial, groups: Any, active: pd.Index) -> Grouped:
    """`groups` names a column of the result's table, or covers its active rows or all its rows."""
    table, whole = res.active_table(), res["call"].X
    if len(whole) > len(table) and np.ndim(groups) and len(groups) == len(whole):
        given = split_groups(whole, groups, FRENCH)[1]
        groups = given.array[active_positions(len(whole), res["call"].ind_sup)]
    rest, response = split_groups(table, groups, FRENCH)
    if not active.isin(rest.columns).all():
        raise ValueError(
            f"groups: {quoted(response.name)} is an active column of the analysis, so it would "
            "predict itself. Make it supplementary."
        )
    return grouped_by(table[active], response, None, FRENCH)


def _weighed(res: Factorial, grouped: Grouped, cloud: Cloud) -> Cloud:
    weights = res._weights().for_axes
    grouped.require_weighed(weights)
    return cloud.take(None, None if np.ptp(weights) == 0 else weights)


def _of_pca(res: PCAResult, groups: Any) -> Predictors:
    call = res.call
    grouped = _groups_of(res, groups, call.centre.index)
    cloud, weights = _weighed(res, grouped, Cloud.of(grouped.table)), call.col_w.to_numpy()
    return Predictors(
        grouped,
        cloud,
        cloud.names,
        np.arange(len(weights)),
        np.asarray(call.ecart_type, dtype=np.float64),
        np.asarray(weights, dtype=np.float64),
        res.svd.V.to_numpy() * np.sqrt(weights)[:, None],
    )


def _of_mca(res: MCAResult, groups: Any) -> Predictors:
    call, labels = res.call, res.var.coord.index
    grouped = _groups_of(res, groups, res.var.eta2.index)
    table, margin = grouped.table, np.asarray(call.marge_col, dtype=np.float64)
    axes = (res.svd.V.to_numpy() * np.sqrt(margin)[:, None])[margin > 0]
    order, shares = np.arange(len(labels)), None
    if call.tab_disj is None and not table.isna().to_numpy().any():
        factors = with_yes_no_labels({name: pd.Categorical(table[name]) for name in table})
        held = (
            values.set_categories(labels[call.variable[margin > 0] == name])
            for name, values in factors.items()
        )
        cloud = Cloud.of(table, order[:0], [values for values in held if len(values.categories)])
    else:  # gaps were estimated, so rows hold shares of several levels
        rows = active_positions(len(call.X), call.ind_sup)
        cloud = Cloud.of(call.Xtot.iloc[rows, np.flatnonzero(margin)])
        shares = margin[margin > 0] * len(call.quali)
    return Predictors(grouped, _weighed(res, grouped, cloud), labels, order, shares, shares, axes)
