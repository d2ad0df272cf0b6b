"""From a user's table and its groups to the `GroupedTable` that MFA and HMFA analyse."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.factorial.covariances import Covariances
from pyfactominer.core.moments import Moments
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.methods.engine.factorial import require_rows
from pyfactominer.methods.engine.study import Numbers
from pyfactominer.methods.famd import checked_factors
from pyfactominer.methods.mfa_frequencies import Frequencies
from pyfactominer.methods.mfa_table import GroupedTable, columns_by_group
from pyfactominer.tables import indicators
from pyfactominer.tables import levels as categories
from pyfactominer.tables.cloud import Cloud, weighing_rows
from pyfactominer.tables.indicators import Indicators, recoding, warn_of_identifiers, warn_of_unheld
from pyfactominer.tables.levels import Factors, collation_key, made_unique
from pyfactominer.tables.messages import quoted, report_constant
from pyfactominer.tables.variable_groups import Group, names_in
from pyfactominer.tables.weights import Weights


def _with_gap_levels(factors: Factors, frame: pd.DataFrame) -> Factors:
    """Gaps as the level `variable.NA`. As in R, a gap anywhere sorts every factor's levels."""
    if not (factors and frame.isna().to_numpy().any()):
        return factors
    filled = {n: categories.with_gap_level(f, categories.gap_label(n)) for n, f in factors.items()}
    return {
        name: values.reorder_categories(sorted(values.categories, key=collation_key))
        for name, values in filled.items()
    }


def _layout(groups: Sequence[Group], table: Indicators) -> dict[str, Any]:
    """The `spans`, `labels`, `variables` and `kinds` of a `GroupedTable`."""
    lines: list[tuple[Any, Any, str]] = []
    spans = {}
    for group in _active_first(groups):
        start, kind = len(lines), "f" if group.type == "f" else "quanti"
        lines += [(name, name, kind) for name in group.numbers.tolist()]
        factors = categories.with_yes_no_labels(table.only(group.factors).factors)
        lines += [(level, name, "quali") for name, f in factors.items() for level in f.categories]
        spans[group.name] = slice(start, len(lines))
    labels, variables, kinds = map(list, zip(*lines, strict=True))
    split = max(spans[group.name].stop for group in groups if group.active)
    return {
        "spans": [spans[group.name] for group in groups],
        "labels": pd.Index(made_unique(labels[:split]) + made_unique(labels[split:])),
        "variables": pd.Index(variables),
        "kinds": np.array(kinds),
    }


def _active_first(groups: Sequence[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: not group.active)


def _moments(numbers: Cloud, table: Indicators, is_level: Mask) -> tuple[Moments, Ints]:
    """The moments of the analysed columns, and the gaps of the numeric ones.

    They are taken as in FAMD, from the codes of the factors, and then put in the table's order.
    """
    _, stats, gaps = table.beside(numbers).measured()
    order = np.argsort(np.argsort(is_level, kind="stable"))
    cells = np.ix_(*[order] * stats.products.ndim)
    mean, products = stats.mean[order], stats.products[cells]
    lone = np.flatnonzero(is_level)[np.repeat(table.sizes == 1, table.sizes)]
    mean[lone], products[lone], products[..., lone] = 1, 0, 0  # constant, but for rounding
    return Moments(stats.weight, mean, products), gaps[: len(numbers.names)]


def _row_weights(
    given: Weights | None, repeats: Floats, masses: Floats | None
) -> tuple[Floats, Floats | None]:
    """R's `row.w.init`, and the same as numbers of individuals. Frequencies give `masses`."""
    if masses is None:
        return (repeats, None) if given is None else (given.values, repeats)
    weights = repeats * masses[: len(repeats)]
    counts = weights * repeats[weights > 0].sum()
    return weights if given is None else counts, counts


def _metric(
    groups: Sequence[Group], spans: Sequence[slice], stats: Moments, counts: Frequencies
) -> Metric:
    """How the analysis of each group alone sees its columns."""
    means, deviations = stats.mean, stats.deviation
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
    given: Weights | None = None,
    estimated: Any = None,
    argument: str = "base",
) -> GroupedTable:
    """Code and measure `groups`, whose columns `frame` has in order.

    split, given: the active and the supplementary rows, and the weights of the former.
    estimated: a disjunctive table to analyse in place of `frame`.
    argument: the user's name for `frame`.
    """
    (rows, sup_rows), names, ordered = split, frame.columns, _active_first(groups)
    numeric, named = names_in(ordered, "numbers"), names_in(groups, "factors")
    plain = checked_factors(frame, names.get_indexer(named), argument)
    clear = categories.with_clear_levels(plain, frame)
    parts = {}
    if estimated is not None:
        parts = indicators.by_variable(estimated, frame, plain, names, "tab_comp")
    frame = categories.with_columns(frame, clear if parts else _with_gap_levels(clear, frame))
    if len(sup_rows):
        order = np.append(rows, sup_rows)
        frame, parts = frame.iloc[order], {name: part[order] for name, part in parts.items()}

    repeats = (given.counts if plain else given.for_axes) if given else np.ones(len(rows))
    frequencies = Frequencies.of(frame.iloc[: len(rows)], groups, repeats)
    departures, masses = frequencies.departures(frame)
    if not departures.empty:
        frame = pd.concat([frame.drop(columns=departures.columns), departures], axis=1)[names]
    weights, counts = _row_weights(given, repeats, masses)
    estimates = {n: parts[n][:, 0] for n in numeric if n in parts and n not in departures}
    numbers = Cloud.of(categories.with_columns(frame, estimates), names.get_indexer(numeric))
    active = numbers.take(np.arange(len(rows)) if len(sup_rows) else None, counts)
    require_rows(active.rows)

    factors = {name: pd.Categorical(frame[name]) for name in named}
    table = Indicators(factors, parts).held(weighing_rows(active.rows))
    warn_of_identifiers(table.only(names_in([g for g in groups if g.active], "factors")).factors)
    warn_of_unheld(factors, table.factors)
    layout = _layout(groups, table)
    is_level = layout["kinds"] == "quali"
    stats, gaps = _moments(active, table.only(names_in(ordered, "factors")), is_level)

    coded = numbers.rows.numbers
    if factors:
        coded = columns_by_group(ordered, dict(zip(numeric, coded, strict=True)), table)
    fill = stats.mean if gaps.any() or active.rows.weighing < len(rows) else None
    spread = Covariances.of(replace(active.rows, numbers=coded, fill=fill), stats)
    gaps = gaps + numbers.take(np.arange(len(rows), len(frame))).gaps()
    completed = Numbers(numeric, stats.mean[~is_level], gaps)
    completed.warn(" Estimating them first, for tab_comp, is better.")
    metric = _metric(groups, layout["spans"], stats, frequencies)
    report_constant(numeric[stats.constant[~is_level]])
    return GroupedTable(
        frame=completed.filled(frame),
        estimates=estimates,
        groups=groups,
        **layout,
        everyone=Rows(len(frame), coded, fill=stats.mean),
        spread=spread,
        metric=metric,
        weights=weights,
        indicators=table,
        recoded=recoding(plain, clear),
        frequencies=frequencies,
    )
