"""The blocks of an MFA: its rows, columns, categories, groups and partial axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.axes import Axes
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.factorial import shares_of
from pyfactominer.methods.mfa_fit import Fit, loadings_of
from pyfactominer.tables.blocks import by_axis, named, numbered
from pyfactominer.tables.record import Record, computed, field
from pyfactominer.tables.variable_groups import Group


def _by_group(parts: Floats, index: pd.Index, fit: Fit) -> pd.DataFrame:
    """A row-group-axis array as a table whose rows read `row.group`."""
    suffixes = pd.Index([f".{name}" for name in fit.table.active_spans])
    places = np.tile(np.arange(len(suffixes)), len(index))
    rows = pd.Index(index.to_flat_index().astype(str)).fillna("NA")
    labels = rows.repeat(len(suffixes)) + suffixes[places]
    return by_axis(parts.reshape(len(labels), -1), labels)


def _partial_rows(fit: Fit, rows: Rows, index: pd.Index) -> pd.DataFrame:
    parts = fit.partial_rows(rows, fit.table.active_spans.values())
    parts *= parts.shape[1]
    return _by_group(parts, index, fit)


def _within(fit: Fit, partial: pd.DataFrame, shares: Floats) -> Floats:
    """The inertia of partial points around their means, by point, group and axis.

    It is a percentage of that of all the individuals, for categories too.
    """
    variances = fit.partial_moments(fit.table.active_spans.values())[0]
    total = len(variances) * variances.sum(axis=0)
    inside = total - fit.axes.kept**2
    inside = len(variances) * np.where(inside > 1e-12 * total, inside, 0)
    points = partial.to_numpy().reshape(len(shares), -1, partial.shape[1])
    squares = points - points.mean(axis=1, keepdims=True)
    np.square(squares, out=squares)
    squares *= shares[:, None, None]
    squares *= ratio(np.full(1, 100.0), inside, 0.0)
    return squares


class MFAIndividuals(Record):
    """The active rows. A row's partial points are where each active group alone would put it."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    cos2: pd.DataFrame = field()
    _fit: Fit = field()

    def _within(self) -> Floats:
        return _within(self._fit, self.coord_partiel, shares_of(self._fit.table.spread.rows))

    @computed()
    def within_inertia(self) -> pd.DataFrame:
        """Each row's percentage of the inertia of the partial points around their rows."""
        return by_axis(self._within().sum(axis=1), self.coord.index)

    @computed()
    def coord_partiel(self) -> pd.DataFrame:
        """The partial points, labelled `row.group`, with the groups of each row together."""
        return _partial_rows(self._fit, self._fit.table.spread.rows, self.coord.index)

    @computed()
    def within_partial_inertia(self) -> pd.DataFrame:
        """`within_inertia`, by partial point."""
        index = self.coord_partiel.index
        return by_axis(self._within().reshape(len(index), -1), index)


class MFASupIndividuals(Record):
    """Rows placed on axes that they had no part in making."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    _fit: Fit = field()

    @computed()
    def coord_partiel(self) -> pd.DataFrame:
        """The partial points, labelled `row.group`."""
        table = self._fit.table
        return _partial_rows(self._fit, table.everyone.take(table.aside), self.coord.index)


class MFAColumns(Record):
    """Numeric columns or frequencies. Only active ones have `contrib`, and only numbers `cor`."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame | None = field()
    cos2: pd.DataFrame = field()
    cor: pd.DataFrame | None = field(signed=True)


class MFACategories(Record):
    """Categories, each at the mean of its rows. Only active ones have `contrib`."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame | None = field()
    cos2: pd.DataFrame = field()
    v_test: pd.DataFrame = field(signed=True)
    coord_partiel: pd.DataFrame = field(signed=True)
    within_inertia: pd.DataFrame = field()
    within_partial_inertia: pd.DataFrame = field()


class MFAGroups(Record):
    """The groups as points. A coordinate is the group's inertia on the axis, at most 1.

    `Lg` and `RV` measure what two groups have in common. `correlation` is between an axis and
    the group's partial points on it.
    """

    Lg: pd.DataFrame
    RV: pd.DataFrame
    coord: pd.DataFrame
    contrib: pd.DataFrame
    cos2: pd.DataFrame
    dist2: "pd.Series[float]"
    correlation: pd.DataFrame
    coord_sup: pd.DataFrame | None = None
    cos2_sup: pd.DataFrame | None = None
    dist2_sup: "pd.Series[float] | None" = None


class PartialAxes(Record):
    """The axes of each group's own analysis, as variables on those of the MFA.

    As in R, `contrib` is a percentage among the axes listed, so it depends on `ncp`.
    """

    coord: pd.DataFrame = field(signed=True)
    cor: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    cor_between: pd.DataFrame = field()


def column_blocks(fit: Fit, coord: Floats) -> dict[str, Any]:
    """The blocks of numbers, frequencies and categories, active and supplementary."""
    table, cor, contrib = fit.table, fit.correlations(coord), fit.axes.column_contrib
    blocks: dict[str, Any] = {}
    for active, suffix in ((True, ""), (False, "_sup")):
        for kind, name in (("quanti", "quanti_var"), ("f", "freq")):
            if len(at := table.where(kind, active)):
                labels = table.labels[at]
                blocks[name + suffix] = MFAColumns(
                    coord=by_axis(coord[at], labels),
                    contrib=by_axis(contrib[at], labels) if active else None,
                    cos2=by_axis(cor[at] ** 2, labels),
                    cor=by_axis(cor[at], labels) if kind == "quanti" else None,
                )
        at = table.where("quali", active)
        if len(at := at[~(fit.excluded[at] & active)]):
            blocks["quali_var" + suffix] = _categories(fit, at, contrib[at] if active else None)
    return blocks


def _categories(fit: Fit, at: Ints, contrib: Floats | None) -> MFACategories:
    points, scores = fit.level_scores(at)
    labels = pd.Index(fit.level_labels()[at].tolist())
    parts = fit.partial_levels(at, fit.table.active_spans.values())
    partial = _by_group(parts * parts.shape[1], labels, fit)
    within = _within(fit, partial, scores.weights / scores.total)
    return MFACategories(
        coord=by_axis(points.coord, labels),
        contrib=None if contrib is None else by_axis(contrib, labels),
        cos2=by_axis(points.cos2(), labels),
        v_test=by_axis(scores.v_test(), labels),
        coord_partiel=partial,
        within_inertia=by_axis(within.sum(axis=1), labels),
        within_partial_inertia=by_axis(within.reshape(len(partial), -1), partial.index),
    )


def group_blocks(fit: Fit, coord: Floats) -> dict[str, Any]:
    """`group` and `inertia_ratio`."""
    table, values = fit.table, fit.axes.kept**2
    names, active = pd.Index([g.name for g in table.groups]), [g.active for g in table.groups]
    inertia = fit.weights[:, None] * coord**2
    places = np.array([inertia[at].sum(axis=0) for at in table.spans])
    links = table.spread.links(table.spans, fit.metric.stretch)
    dist2, aside = links.diagonal(), np.logical_not(active)
    cos2 = places**2 / dist2[:, None]
    # The whole analysis is one more group: the sum of the active ones, over its first eigenvalue.
    sums = np.vstack([np.eye(len(names)), np.divide(active, values[0])])
    links, labels = sums @ links @ sums.T, names.append(pd.Index(["MFA"]))
    lengths = np.sqrt(links.diagonal())
    variances, correlation = fit.partial_moments(table.active_spans.values())
    others: dict[str, Any] = {}
    if aside.any():
        others["coord_sup"] = by_axis(places[aside], names[aside])
        others["cos2_sup"] = by_axis(cos2[aside], names[aside])
        others["dist2_sup"] = named(dist2[aside], names[aside])
    group = MFAGroups(
        Lg=pd.DataFrame(links, labels, labels),
        RV=pd.DataFrame(links / np.outer(lengths, lengths), labels, labels),
        coord=by_axis(places[active], names[active]),
        contrib=by_axis(ratio(100 * places[active], values, 0.0), names[active]),
        cos2=by_axis(cos2[active], names[active]),
        dist2=named(dist2[active], names[active]),
        correlation=by_axis(correlation, names[active]),
        **others,
    )
    between = ratio(values, len(variances) * variances.sum(axis=0))
    return {"group": group, "inertia_ratio": named(between, numbered("Dim.", len(values)))}


def _own_labels(group: Group, at: slice, axes: Axes) -> list[str]:
    """As the group's own analysis spells its axes. R leaves that of a lone binary factor bare."""
    if group.type == "n" and at.stop - at.start == 2:
        return [f".{group.name}"]
    prefix = "Dim " if group.type == "n" else "Dim."
    return [f"{axis}.{group.name}" for axis in numbered(prefix, len(axes.kept))]


def partial_axes(fit: Fit, coord: Floats, separate: Sequence[Axes]) -> PartialAxes:
    """From the axes of each group alone."""
    table = fit.table
    parts = list(zip(table.groups, table.spans, separate, strict=True))
    units = [loadings_of(axes) * ratio(np.ones(1), axes.kept, 0.0) for axes in separate]
    pairs = list(zip(units, table.spans, strict=True))
    with_columns = np.hstack([table.spread.times(unit, at) for unit, at in pairs])
    between = np.vstack([unit.T @ with_columns[at] for unit, at in pairs])
    cor = np.vstack([(unit.T * table.metric.scale[at]) @ coord[at] for unit, at in pairs])
    shares = np.concatenate([(a.kept / a.kept[0]) ** 2 * group.active for group, _, a in parts])
    inertia = shares[:, None] * cor**2
    names = [(group, at + 1) for group, _, axes in parts for at in range(len(axes.kept))]
    labels = pd.Index([f"Dim{number}.{group.name}" for group, number in names])
    own = pd.Index([label for part in parts for label in _own_labels(*part)])
    return PartialAxes(
        coord=by_axis(cor, labels),
        cor=by_axis(cor.copy(), labels),
        contrib=by_axis(ratio(100 * inertia, inertia.sum(axis=0), 0.0), labels),
        cor_between=pd.DataFrame((between + between.T) / 2, own, own),
    )
