"""Supplementary columns, seen from the coordinates of the active rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pyfactominer.core.association import (
    LevelScores,
    correlation_ratios,
    correlations,
    level_scores,
)
from pyfactominer.core.projection import Projection
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.factorial import placed
from pyfactominer.tables.blocks import SupCategories, by_axis
from pyfactominer.tables.categories import Factors, all_levels, held_by
from pyfactominer.tables.cloud import Cloud, require_numeric, weighing_rows
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import Selector, position_hint


@dataclass(frozen=True)
class SupNumbers:
    """Supplementary numeric columns, whose gaps take the mean of the active rows."""

    names: pd.Index
    cor: Floats
    deviation: Floats
    means: Floats
    gaps: Ints


def sup_numbers(
    frame: pd.DataFrame, positions: Ints, selector: Selector, active: Rows, scores: Floats
) -> SupNumbers:
    """The columns of `frame` that `quanti_sup=selector` chose, against `scores`."""
    mend = f"Correct it, or move it to quali_sup.{position_hint(selector)}"
    require_numeric(frame, positions, "quanti_sup", mend)
    whole = Cloud.of(frame, positions)
    cloud, gaps = whole.take(active.subset, active.weights), whole.gaps()
    means = cloud.means() if gaps.any() else np.zeros(len(gaps))
    found = correlations(scores, cloud.filled(means if gaps.any() else None).rows)
    cor = np.where(scores.any(axis=0), found.r, 0.0)
    return SupNumbers(cloud.names, cor, found.deviation, means, gaps)


@dataclass(frozen=True)
class SupLevels:
    """The levels of supplementary factors that some weighing active row has."""

    names: pd.Index
    levels: pd.Index
    members: Rows  # the active rows, with these factors in place of their own
    scores: LevelScores
    eta2: Floats


def held_factors(factors: Factors, rows: Ints | None) -> Factors:
    """`factors` with only the levels that `rows` have, of which each needs one."""
    factors = {name: held_by(values, rows) for name, values in factors.items()}
    for name, values in factors.items():
        if values.categories.empty:
            raise ValueError(f"Column {quoted(name)} has only missing values in the active rows.")
    return factors


def categories_block(
    names: pd.Index, levels: pd.Index, scores: LevelScores, eta2: Floats, dist2: Floats
) -> SupCategories:
    """Levels at the means of their rows, which are `dist2` from the centre in the whole space."""
    return SupCategories(
        v_test=by_axis(scores.v_test(), levels),
        eta2=by_axis(eta2, names),
        **vars(placed(Projection(scores.gaps, dist2), levels)),
    )


def sup_levels(factors: Factors, active: Rows, scores: Floats) -> SupLevels:
    """`factors`, which cover all the rows of the table, against `scores`."""
    factors = held_factors(factors, weighing_rows(active))
    members = replace(
        active,
        codes=[values.codes for values in factors.values()],
        sizes=[len(values.categories) for values in factors.values()],
    )
    codes = [each if active.subset is None else each[active.subset] for each in members.codes]
    on_axes = replace(Rows.of(scores, active.weights), codes=codes, sizes=members.sizes)
    found = level_scores(on_axes)
    eta2 = correlation_ratios(on_axes, found)
    return SupLevels(pd.Index(list(factors)), all_levels(factors), members, found, eta2)
