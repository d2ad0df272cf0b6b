"""From a user's columns to the factors that MCA analyses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.random import RRandom
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Ints
from pyfactominer.methods.mca_ventilation import ventilated
from pyfactominer.tables.categories import (
    Factors,
    gap_label,
    has_gaps,
    with_gap_level,
    with_yes_no_labels,
    yes_no_label,
)
from pyfactominer.tables.cloud import weighing_rows
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import collation_key
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.new_levels import Recoded, recoding
from pyfactominer.tables.selectors import Selector, select

MOST_CODES = 20  # a numeric column with more different values is taken for a quantity


def require_categories(frame: pd.DataFrame, positions: Ints, hint: str) -> None:
    """Refuse a column of quantities or dates. A few whole numbers are the codes of levels."""
    for position in positions[numeric_mask(frame)[positions]]:
        column = frame.iloc[:, position]
        values = np.asarray(column.dropna().unique(), dtype=float)
        if len(values) > MOST_CODES or not (np.isfinite(values) & (values == values.round())).all():
            raise ValueError(
                f"Column {quoted(column.name)} holds quantities ({len(values):,} different "
                "numbers), and MCA takes categories. Put it in quanti_sup, cut it into classes, "
                f"or use FAMD. If its numbers are codes, give it the type 'category'.{hint}"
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


@dataclass(frozen=True)
class Prepared:
    """The factors as `call.X` has them, and the labels that the user's levels have on the map."""

    factors: Factors
    recoded: Recoded


def prepared(
    plain: Factors, clear: Factors, rows: Rows, *, gap_levels: bool, least: float, seed: Any
) -> Prepared:
    """The factors `clear`, with their gaps as levels and their rare levels ventilated."""
    weighing, draws = weighing_rows(rows), RRandom(seed)
    factors = dict(with_gap_levels(clear, weighing) if gap_levels else clear)
    recoded = recoding(plain, with_yes_no_labels(clear))
    positions = np.arange(rows.count) if weighing is None else weighing
    weights = None if rows.weights is None else rows.weights[rows.weights > 0]
    for name, values in factors.items() if least else ():
        if clear[name].ordered and not has_gaps(clear[name]):
            values = clear[name]  # whose order a gap in another variable would have lost
        factors[name], became = ventilated(values, positions, weights, least, draws)
        for text, level in zip(plain[name].categories, clear[name].categories, strict=True):
            if level in became:
                label = became[level]
                recoded.setdefault(name, {})[text] = label and yes_no_label(name, label)
    return Prepared(factors, recoded)


def excluded(excl: Selector, table: Indicators, recoded: Recoded) -> Ints:
    """The positions of the categories that `excl` names, by their labels or as in the table."""
    levels = table.levels
    names = [excl] if isinstance(excl, str) else excl
    if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
        excl = []
        for name in names:
            labels = [found[name] for found in recoded.values() if found.get(name)]
            excl += [name] if name in levels or not labels else labels
    return select(excl, levels, "excl", "active category")
