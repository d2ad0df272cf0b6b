"""Groups of any type as one table of numbers, with the scale and weight of each column."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.axes import Metric
from pyfactominer.core.covariances import Covariances, columns_of
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.factorial import require_rows
from pyfactominer.methods.famd_table import checked_factors
from pyfactominer.methods.mfa_frequencies import Frequencies
from pyfactominer.tables import categories, imputed, roles
from pyfactominer.tables.categories import Factors
from pyfactominer.tables.cloud import (
    Cloud,
    new_rows,
    numeric_columns,
    warn_of_gaps,
    weighing_rows,
    with_gaps_filled,
)
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.indicators import Indicators, warn_of_identifiers, warn_of_unheld
from pyfactominer.tables.levels import collation_key
from pyfactominer.tables.messages import listed, quoted, warn
from pyfactominer.tables.new_levels import Recoded, new_indicators, recoding
from pyfactominer.tables.variable_groups import Group


@dataclass(frozen=True)
class GroupedTable:
    """The columns that an MFA analyses: the active groups first, each with its numbers first.

    frame: R's `call$X`, with the supplementary rows last. `estimates` replace its numbers.
    spans: where each group's columns are. `labels` and `variables` name them.
    kinds: for each column, "quanti", "quali" or "f".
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
        return slice(0, max(at.stop for at in self.active_spans.values()))

    @property
    def active_spans(self) -> dict[str, slice]:
        """The columns of each active group."""
        return {g.name: at for g, at in zip(self.groups, self.spans, strict=True) if g.active}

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

    def where(self, kind: str, active: bool | None = None) -> Ints:
        """The columns of one kind, active or not. With None, both, in the order of the table."""
        order = np.concatenate([np.arange(at.start, at.stop) for at in self.spans])
        found = order[self.kinds[order] == kind]
        return found if active is None else found[(found < self.active.stop) == active]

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

    def new_rows(self, newdata: Any) -> Cloud:
        """The active columns of rows to predict, matched by name."""
        groups = [group for group in self.groups if group.active]
        frame = matching_columns(newdata, names_in(groups, "columns"))
        means, numbers = self.metric.centre, np.flatnonzero(self.kinds[self.active] != "quali")
        names, columns = self.variables[numbers], {}
        if len(names):
            cloud = new_rows(frame, names, means[numbers])
            columns = dict(zip(names, cloud.rows.numbers, strict=True))
            columns |= self.frequencies.departures(frame)[0]
        owners = self.indicators.only(names_in(groups, "factors")).owners
        coded = _coded(groups, columns, new_indicators(frame, owners, self.recoded))
        rows = Rows(len(frame), coded, fill=means[self.active])
        return Cloud(rows, frame.index, self.labels[self.active])


def names_in(groups: Sequence[Group], part: str) -> pd.Index:
    """The `columns`, `numbers` or `factors` of these groups."""
    return pd.Index([name for group in groups for name in getattr(group, part).tolist()])


def with_groups_in_order(frame: pd.DataFrame, groups: Sequence[Group]) -> pd.DataFrame:
    """The columns of `groups`, one group after the other."""
    names = names_in(groups, "columns")
    return frame if names.equals(frame.columns) else frame[names]


def _coded(groups: Sequence[Group], numbers: Mapping[Hashable, Any], table: Indicators) -> Any:
    return [
        column
        for group in groups
        for part in (map(numbers.get, group.numbers.tolist()), table.only(group.factors).columns())
        for column in part
    ]


def _with_gap_levels(factors: Factors, frame: pd.DataFrame) -> Factors:
    """Gaps as the level `variable.NA`. As in R, a gap anywhere sorts every factor's levels."""
    if not (factors and frame.isna().to_numpy().any()):
        return factors
    filled = {n: categories.with_gap_level(f, categories.gap_label(n)) for n, f in factors.items()}
    return {
        name: values.reorder_categories(sorted(values.categories, key=collation_key))
        for name, values in filled.items()
    }


def _described(groups: Sequence[Group], table: Indicators) -> tuple[list[slice], pd.DataFrame]:
    """Where each group's columns are, and the label, variable and kind of each."""
    lines: list[tuple[Any, Any, str]] = []
    spans, taken = {}, set(names_in(groups, "numbers").tolist())
    for group in sorted(groups, key=lambda group: not group.active):
        start, kind = len(lines), "f" if group.type == "f" else "quanti"
        lines += [(name, name, kind) for name in group.numbers.tolist()]
        factors = categories.with_yes_no_labels(table.only(group.factors).factors)
        for name, values in factors.items():
            lines += [(each + ".1" * (each in taken), name, "quali") for each in values.categories]
        spans[group.name] = slice(start, len(lines))
    return [spans[group.name] for group in groups], pd.DataFrame(lines, dtype=object)


def _metric(
    groups: Sequence[Group], spans: Sequence[slice], spread: Covariances, counts: Frequencies
) -> Metric:
    means, deviations = spread.stats.mean, spread.stats.deviation
    scale, weights = deviations.copy(), np.ones(len(means))
    for group, at in zip(groups, spans, strict=True):
        if not deviations[at].any():
            raise ValueError(
                f"Group {quoted(group.name)} is the same in every active row, so it can't be "
                "weighed against the others. Drop it."
            )
        if group.type in "cf":
            scale[at] = 1
        if group.type == "f":
            weights[at] = counts.column_weights(group)
        elif group.type == "n":  # the metric of MCA, on standardised indicators
            others = np.where(deviations[at] > 0, 1 - means[at], 0)
            scale[at], weights[at] = np.sqrt(means[at] * others), others / len(group.factors)
        elif group.type == "m":  # that of FAMD
            levels = slice(at.start + len(group.numbers), at.stop)
            scale[levels] = np.sqrt(means[levels])
    return Metric(means, np.where(scale > 0, scale, 1.0), weights)


def grouped_table(
    frame: pd.DataFrame,
    groups: Sequence[Group],
    split: tuple[Ints, Ints],
    given: Floats | None = None,
    estimated: Any = None,
    argument: str = "base",
) -> GroupedTable:
    """Code and measure `groups`, whose columns `frame` has in order.

    split, given: the active and the supplementary rows, and the weights of the former.
    estimated: a disjunctive table to analyse in place of `frame`.
    argument: the user's name for `frame`.
    """
    (rows, sup_rows), names = split, frame.columns
    numeric, named = names_in(groups, "numbers"), names_in(groups, "factors")
    plain = checked_factors(frame, names.get_indexer(named), argument)
    clear, parts = categories.with_clear_levels(plain, frame), {}
    if estimated is not None:
        parts = imputed.by_variable(estimated, frame, plain, names)
    frame = categories.with_columns(frame, clear if parts else _with_gap_levels(clear, frame))
    order = np.append(rows, sup_rows) if len(sup_rows) else slice(None)
    frame, count = frame.iloc[order], len(rows)

    counts = roles.as_counts(given)
    repeats = np.ones(count) if counts is None else counts
    frequencies = Frequencies.of(frame.iloc[:count], groups, repeats)
    departures, masses = frequencies.departures(frame)
    frame, weights = categories.with_columns(frame, departures), np.ones(count)
    if masses is not None:
        weights = repeats * masses[:count]
        counts = weights * repeats[weights > 0].sum()
        weights = weights if given is None else counts
    elif given is not None:
        weights = given
    active = Rows(count, subset=np.arange(count) if len(sup_rows) else None, weights=counts)
    require_rows(active)

    factors = {name: pd.Categorical(frame[name]) for name in named}
    memberships = {name: parts[name][order] for name in named if name in parts}
    table = Indicators(factors, memberships).held(weighing_rows(active))
    warn_of_identifiers(table.only(names_in([g for g in groups if g.active], "factors")).factors)
    warn_of_unheld(factors, table.factors)
    spans, described = _described(groups, table)
    labels, variables, kinds = (pd.Index(described[at].tolist()) for at in range(3))
    numbers = dict(zip(numeric, numeric_columns(frame, names.get_indexer(numeric)), strict=True))
    estimates = {n: parts[n][order, 0] for n in numeric if n in parts and n not in departures}
    coded = _coded(sorted(groups, key=lambda group: not group.active), numbers | estimates, table)

    cloud, stats, gaps = Cloud(replace(active, numbers=coded), frame.index, variables).measured()
    everyone = Cloud(Rows(len(frame), coded, fill=stats.mean), frame.index, variables)
    if len(sup_rows):
        gaps = gaps + everyone.take(np.arange(count, len(frame))).gaps()
    if (gaps := gaps * (kinds == "quanti")).any():
        warn_of_gaps(variables, gaps, " Estimating them first, for tab_comp, is better.")
        frame = with_gaps_filled(frame, variables[gaps > 0], stats.mean[gaps > 0])
    spread = Covariances.of(cloud.rows, stats)
    metric = _metric(groups, spans, spread, frequencies)
    if (constant := stats.constant & (kinds != "quali")).any():
        warn(f"Constant over the active rows, so not in the axes: {listed(labels[constant])}.")
    return GroupedTable(
        frame=frame,
        estimates=estimates,
        groups=groups,
        spans=spans,
        labels=labels,
        variables=variables,
        kinds=kinds.to_numpy(dtype=str),
        everyone=everyone.rows,
        spread=spread,
        metric=metric,
        weights=weights,
        indicators=table,
        recoded=recoding(plain, clear),
        frequencies=frequencies,
    )
