"""From a user's columns to the factors that MCA analyses."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.random import RRandom
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.mca_ventilation import ventilated
from pyfactominer.tables.cloud import weighing_rows
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.indicators import (
    Indicators,
    Recoded,
    by_variable,
    require_few_categories,
    warn_of_identifiers,
    warn_of_unheld,
)
from pyfactominer.tables.levels import (
    Factors,
    collation_key,
    factors_at,
    gap_label,
    has_gaps,
    plain_factors,
    with_clear_levels,
    with_columns,
    with_gap_level,
    with_yes_no_labels,
)
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import Selector, select

MOST_CODES = 20  # a numeric column with more different values is taken for a quantity


def require_categories(frame: pd.DataFrame, positions: Ints) -> None:
    """Refuse a column of quantities. A few whole numbers are the codes of levels."""
    for position in positions[numeric_mask(frame)[positions]]:
        column = frame.iloc[:, position]
        values = np.asarray(column.dropna().unique(), dtype=float)
        if len(values) > MOST_CODES or not (np.isfinite(values) & (values == values.round())).all():
            raise ValueError(
                f"Column {quoted(column.name)} holds quantities ({len(values):,} different "
                "numbers), and MCA takes categories. Put it in quanti_sup, cut it into classes, "
                "or use FAMD. If its numbers are codes, give it the type 'category'."
            )


def with_gap_levels(factors: Factors, rows: Ints | None) -> Factors:
    """Gaps as the level `variable.NA`. As in R, one gap in `rows` sorts the levels of all."""
    if not any(has_gaps(values) for values in factors.values()):
        return factors
    sort, found = any(has_gaps(values, rows) for values in factors.values()), {}
    for name, values in factors.items():
        found[name] = values = with_gap_level(values, gap_label(name))
        if sort:
            order = sorted(values.categories, key=collation_key)
            found[name] = values.reorder_categories(order, ordered=False)
    return found


def _recoded(
    plain: Factors, clear: Factors, became: Recoded, final: Factors
) -> dict[Hashable, dict[str, str | None]]:
    """Follow each level from its text in `plain`, through `clear` and `became`, to its label."""
    found = {}
    for name, labelled in with_yes_no_labels(final).items():
        texts, levels, last, labels = (
            each.categories.tolist() for each in (plain[name], clear[name], final[name], labelled)
        )
        label_of, moved = dict(zip(last, labels, strict=True)), became.get(name, {})
        ends = [label_of.get(moved.get(level, level)) for level in levels]
        if texts != ends:
            found[name] = dict(zip(texts, ends, strict=True))
    return found


@dataclass(frozen=True)
class MCATable:
    """A user's table, ready for MCA.

    frame: as `call.X` has it. own, others: the active and supplementary factors, with the labels
    of the map. recoded: the labels that the active levels have, where they aren't their text.
    estimated: the columns of `tab_disj`, by variable.
    """

    frame: pd.DataFrame
    own: Indicators
    others: Indicators
    recoded: Recoded
    estimated: dict[Hashable, Floats]

    def disjunctive(self) -> pd.DataFrame:
        """The whole disjunctive table, supplementary levels last."""
        return pd.concat([each.frame(self.frame.index) for each in (self.own, self.others)], axis=1)


def read_mca_table(
    frame: pd.DataFrame,
    groups: tuple[Ints, Ints],
    rows: Rows,
    average: bool,
    least: float,
    draws: RRandom,
    tab_disj: Any,
) -> MCATable:
    """The active and the supplementary columns, at the positions `groups`, as named factors."""
    plain = plain_factors(frame, np.concatenate(groups))
    require_few_categories(plain, len(frame))
    clear, weighing = with_clear_levels(plain, frame), weighing_rows(rows)
    factors, became = dict(clear), {}
    if least:
        positions = np.arange(rows.count) if weighing is None else weighing
        weights = None if rows.weights is None else rows.weights[rows.weights > 0]
        for name, values in clear.items():
            factors[name], became[name] = ventilated(values, positions, weights, least, draws)
    own, others = (factors_at(factors, frame, group) for group in groups)
    warn_of_identifiers(own)
    recoded = _recoded(plain, clear, became, own)
    parts = {} if tab_disj is None else by_variable(tab_disj, frame, plain, pd.Index(list(own)))
    listed = others if average else with_gap_levels(others, weighing)
    own = own if average or parts else with_gap_levels(own, weighing)
    others = others if others.keys() & parts else listed
    labelled = Indicators(with_yes_no_labels(own) | with_yes_no_labels(others), parts)
    held = labelled.held(weighing)
    warn_of_unheld(labelled.only(own).factors, held.factors)
    return MCATable(
        with_columns(frame, own | listed), held.only(own), held.only(others), recoded, parts
    )


def excluded(excl: Selector, table: Indicators, recoded: Recoded) -> Ints:
    """The positions of the categories that `excl` names, by their labels or as in the table."""
    levels = table.levels
    names = [excl] if isinstance(excl, str) else excl
    if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
        excl = []
        for name in names:
            labels = [found[name] for found in recoded.values() if found.get(name)]
            excl += [name] if name in levels or not labels else labels
    return select(excl, levels, "excl", "active level")
