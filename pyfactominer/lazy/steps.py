"""The steps that PCA, MCA and FAMD share on Dask."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.factorial import FactorialFit
from pyfactominer.lazy.joint import Joint, Scores
from pyfactominer.lazy.reading import dask_frame, read
from pyfactominer.lazy.results import UNFLIPPED
from pyfactominer.lazy.rows import Placer
from pyfactominer.lazy.source import (
    ASIDE,
    ROLE,
    WEIGHT,
    Source,
    columns_of,
    require_numbers,
)
from pyfactominer.methods.mca_levels import on_axes
from pyfactominer.methods.supplementary import categories_block
from pyfactominer.tables.blocks import (
    SVD,
    SupCategories,
    by_axis,
    named,
    numbered,
)
from pyfactominer.tables.calls import Call, Recipe
from pyfactominer.tables.categories import Factors
from pyfactominer.tables.cloud import warn_of_gaps
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.selectors import position_hint

ROWS: Any = None  # a field with a row per individual, which `Placer` fills in


def source_of(given: dict[str, Any], argument: str) -> Source:
    """The table `argument` of a call, with its `row_w` and `ind_sup`."""
    table = dask_frame(given[argument], argument)
    return read(table, given["row_w"], (given["ind_sup"], "ind_sup"), ASIDE)


def require_sup_numbers(source: Source, quanti: Ints, selector: Any) -> None:
    """Refuse text in `quanti_sup`."""
    mend = f"Correct it, or move it to quali_sup.{position_hint(selector)}"
    require_numbers(source, quanti, "quanti_sup", mend)


def row_names(joint: Joint) -> range:
    """R's default names of the rows, which a level may not have."""
    return range(1, int(joint.survey.counts.sum()) + 1)


def warn_of_filled(joint: Joint, names: pd.Index, mend: str = "") -> None:
    """Say how many gaps of the columns `names` take the mean."""
    warn_of_gaps(names, joint.survey.gaps[joint.coder.names.get_indexer(names)], mend)


def svd_of(scores: Scores, labels: pd.Index, vectors: Floats, prefix: str = "Dim.") -> SVD:
    """R's `svd`, but for `U`."""
    values = scores.axes.values
    return SVD(named(values, numbered(prefix, len(values))), ROWS, by_axis(vectors, labels, prefix))


def sup_categories(scores: Scores, factors: Factors) -> tuple[SupCategories, Floats, Floats]:
    """Their block, each level's weight, and its gaps to the centre in the active columns."""
    joint, table = scores.joint, Indicators(factors)
    weights, gaps = joint.gaps(joint.columns((), factors), scores.active)
    found, dist2 = scores.levels(factors), on_axes(gaps, scores.axes).dist2
    block = categories_block(table.names, table.levels, found, scores.ratios(factors), dist2)
    return block, weights, gaps


def recipe_of(call: Call, read: dict[str, Any], rows: pd.DataFrame) -> Recipe:
    """What repeats the analysis on all its `rows`. `read` has the other arguments, as resolved."""
    table, aside = columns_of(rows), rows[ROLE].to_numpy() == ASIDE
    weights = rows[WEIGHT].to_numpy()[~aside]
    return call.recipe(**read, X=table, base=table, ind_sup=np.flatnonzero(aside), row_w=weights)


def fit_of(
    scores: Scores,
    figures: Any,
    numbers: Ints,
    own: Factors,
    shown: Factors,
    kept: Ints,
    quanti: Ints,
    recipe: Callable[[pd.DataFrame], Recipe],
) -> FactorialFit:
    """The fit whose rows a `Placer` of these columns fills into `figures`."""
    joint, survey = scores.joint, scores.joint.survey
    deviations = joint.moments(joint.columns(joint.frame.columns[quanti])).deviation
    means = joint.stats.mean @ scores.active
    place = Placer(
        joint.coder,
        survey.gaps,
        numbers,
        own,
        shown,
        kept,
        quanti,
        deviations,
        means,
        survey.weight,
    )
    figures = place(replace(figures, _recipe=UNFLIPPED), survey.rows)
    return FactorialFit(
        joint.source, survey, figures, place, recipe, joint=joint, active=scores.active
    )
