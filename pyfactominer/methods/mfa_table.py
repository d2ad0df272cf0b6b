"""Groups of any type as one table of numbers, with the scale and weight of each column."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes, Metric
from pyfactominer.core.factorial.covariances import Covariances, columns_of
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.mfa_frequencies import Frequencies
from pyfactominer.tables import levels as categories
from pyfactominer.tables.cloud import Cloud, new_rows
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.indicators import Indicators, Recoded, new_indicators
from pyfactominer.tables.variable_groups import Group, names_in


@dataclass(frozen=True)
class GroupedTable:
    """The columns that an MFA analyses: the active groups first, each with its numbers first.

    frame: R's `call$X`, with the supplementary rows last. `estimates` replace its numbers.
    spans: where each group's columns are. `labels` and `variables` name them.
    kinds: for each column, "quanti", "quali" or "f".
    everyone, spread: every row, and the active rows with their covariances.
    metric: how the analysis of each group alone sees its columns.
    weights: of the active rows, as R's `row.w.init`.
    """

    frame: pd.DataFrame
    estimates: Mapping[Hashable, Floats]
    groups: Sequence[Group]
    spans: Sequence[slice]
    labels: pd.Index
    variables: pd.Index
    kinds: Any
    everyone: Rows
    spread: Covariances
    metric: Metric
    weights: Floats
    indicators: Indicators
    recoded: Recoded
    frequencies: Frequencies

    @property
    def active(self) -> slice:
        """The columns of the active groups."""
        return slice(0, max(at.stop for at in self.active_spans))

    @property
    def active_spans(self) -> list[slice]:
        """The columns of each active group."""
        return [at for group, at in zip(self.groups, self.spans, strict=True) if group.active]

    @property
    def rank(self) -> int:
        """How many axes R lists at most: it takes one off for each factor of an "n" group."""
        ties = (len(group.factors) for group in self.groups if group.active and group.type == "n")
        return self.active.stop - sum(ties)

    @property
    def index(self) -> pd.Index:
        """The labels of the active rows."""
        return self.frame.index[: len(self.weights)]

    @property
    def aside(self) -> Ints:
        """The positions of the supplementary rows."""
        return np.arange(len(self.weights), len(self.frame))

    def by_column(self, values: Any) -> Any:
        """For each column, the value that its group has in `values`."""
        order = np.argsort([at.start for at in self.spans])
        sizes = np.array([at.stop - at.start for at in self.spans])
        return np.asarray(values)[order].repeat(sizes[order])

    def where(self, *kinds: str) -> Ints:
        """The columns of these kinds, active or not, in the order of the user's table."""
        order = np.concatenate([np.arange(at.start, at.stop) for at in self.spans])
        return order[np.isin(self.kinds[order], kinds)]

    @property
    def origin(self) -> Floats:
        """What R takes from each column before scaling it: 0 if it isn't scaled."""
        scaled = self.by_column([group.type in "snm" for group in self.groups])
        return np.where(scaled, self.metric.centre, 0.0)

    def completed(self) -> pd.DataFrame:
        """`frame`, with its numbers as they are analysed."""
        return categories.with_columns(self.frame, self.estimates)

    def scaled(self, at: slice, origin: Floats | None = None) -> pd.DataFrame:
        """The columns `at` in every row, as R's global PCA gets them."""
        values = columns_of(self.everyone, at).whole().numbers
        values -= (self.origin if origin is None else origin)[at]
        values /= self.metric.scale[at]
        return pd.DataFrame(values, self.frame.index, self.labels[at], copy=False)

    def axes(self, at: slice, weights: Floats, ncp: int) -> Axes:
        """The first `ncp` axes of the columns `at` alone. `weights` covers all the columns."""
        return self.spread.axes(at, replace(self.metric, weights=weights), ncp)

    def own_axes(self, group: Group, at: slice, weights: Floats, ncp: int) -> Axes:
        """The same for one group, as its own PCA, MCA or FAMD has them."""
        count = at.stop - at.start - len(group.factors)
        found = self.axes(at, weights, min(ncp, count))
        if len(group.factors) and count == 1:
            return found.signed_by_first_row(columns_of(self.spread.rows, at))
        return found

    def level_gaps(self, levels: Ints) -> Floats:
        """Each category's mean on the active columns, less the general mean."""
        return self.spread.between(levels, self.active) / self.metric.centre[levels, None]

    def level_owners(self) -> "pd.Series[Any]":
        """The variable of each category, by the category's name on the map."""
        reserved = range(1, len(self.frame) + 1)
        clear = categories.with_clear_levels(self.indicators.factors, self.frame, reserved)
        levels = categories.all_levels(categories.with_yes_no_named(clear))
        return pd.Series(self.variables[self.where("quali")], levels)

    def group_names(self) -> "pd.Series[Any]":
        """The group of each variable, and of each label that a column of numbers has instead."""
        owners = {name: group.name for group in self.groups for name in group.columns.tolist()}
        at = self.where("quanti", "f")
        pairs = zip(self.labels[at].tolist(), self.variables[at].tolist(), strict=True)
        owners |= {label: owners[name] for label, name in pairs if label not in owners}
        return pd.Series(list(owners.values()), pd.Index(list(owners)))

    def packed(self, rows: Rows, at: slice) -> tuple[Rows, Any]:
        """The columns `at` of some of `everyone`, with the factors last, as codes, and that order.

        A pass over them then costs the same however many levels the factors have.
        """
        columns, is_level = np.arange(at.start, at.stop), self.kinds[at] == "quali"
        if not is_level.any():
            return columns_of(rows, at), at
        numbers, levels = columns[~is_level], columns[is_level]
        own = replace(rows, numbers=[rows.numbers[column] for column in numbers])
        factors, order = self.indicators.only(self.variables[levels].unique()), [*numbers, *levels]
        packed = factors.beside(Cloud(own, self.frame.index, self.labels[numbers])).rows
        fill = None if rows.fill is None else rows.fill[order[: len(packed.numbers)]]
        return replace(packed, fill=fill), order

    def sup_rows(self) -> Cloud:
        """The supplementary rows, on the active columns."""
        return self.cloud(self.everyone.take(self.aside), self.frame.index[self.aside])

    def new_rows(self, newdata: Any) -> Cloud:
        """The active columns of rows to predict, matched by name."""
        groups = [group for group in self.groups if group.active]
        frame = matching_columns(newdata, names_in(groups, "columns"))
        means, numbers = self.metric.centre, np.flatnonzero(self.kinds[self.active] != "quali")
        names, columns = self.variables[numbers], {}
        if len(names):
            cloud = new_rows(frame, names, means[numbers])
            columns = dict(zip(names, cloud.rows.numbers, strict=True))
            departures = self.frequencies.departures(frame)[0]
            columns.update(zip(departures.columns, departures.to_numpy().T, strict=True))
        owners = self.indicators.only(names_in(groups, "factors")).owners
        coded = columns_by_group(groups, columns, new_indicators(frame, owners, self.recoded))
        return self.cloud(Rows(len(frame), coded, fill=means), frame.index)

    def cloud(self, rows: Rows, index: pd.Index) -> Cloud:
        """`rows` on the active columns, with their labels."""
        return Cloud(columns_of(rows, self.active), index, self.labels[self.active])


def columns_by_group(
    groups: Sequence[Group], numbers: Mapping[Hashable, Any], table: Indicators
) -> Any:
    """Each group's numeric columns, then its indicator columns."""
    columns = []
    for group in groups:
        columns += [numbers[name] for name in group.numbers.tolist()]
        columns += table.only(group.factors).columns()
    return columns
