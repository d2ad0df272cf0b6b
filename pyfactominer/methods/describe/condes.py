"""What goes with a numeric variable: correlations, analyses of variance, and levels."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import (
    Correlations,
    LevelScores,
    correlations,
    f_test,
    level_scores,
)
from pyfactominer.core.ranking import rising
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.results.layout import matrix_table
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record
from pyfactominer.results.result import Result
from pyfactominer.tables import roles
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.levels import (
    Factors,
    all_levels,
    named_factor,
    renamed,
    with_columns,
    with_gap_level,
)
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import Selector
from pyfactominer.tables.weights import WeightedTable

NO_LINK = Section("No variable has a significant link with this one. A larger proba lists more.")
_HEADINGS = {
    "quanti": ("Link between the variable and the continuous variables (R-square)", 81),
    "quali": ("Link between the variable and the categorical variable (1-way anova)", 45),
    "category": ("Link between variable and the categories of the categorical variables", 64),
}


class CondesCall(Record):
    """What was described. `num_var` counts from 1, and the levels of `X` read variable=level."""

    num_var: int
    proba: float
    weights: "pd.Series[float]"
    X: pd.DataFrame


class Condes(Printable, Result):
    """The description of a numeric variable. A table with no significant line is None."""

    quanti: pd.DataFrame | None = None
    quali: pd.DataFrame | None = None
    category: pd.DataFrame | None = None
    call: CondesCall | None = None

    def _sections(self) -> list[Section]:
        return [
            Section(f"\n{heading}\n{'=' * rule}", matrix_table(self[name]))
            for name, (heading, rule) in _HEADINGS.items()
            if self[name] is not None
        ]

    def _printout(self) -> Printout:
        return Printout(self._sections() or [NO_LINK])


@as_in_r("FactoMineR")
def condes(donnee: Any, num_var: Selector, weights: Any = None, proba: float = 0.05) -> Condes:
    """Describe the numeric column `num_var` by the others, as FactoMineR's `condes`.

    Parameters
    ----------
    donnee
        A table of numeric and categorical columns.
    num_var
        The column to describe: its name, or R's position as `R[3]`.
    weights
        The weight of each row, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    proba
        The largest p-value that is listed.

    Returns
    -------
    Condes
        The numeric columns, the factors and the levels that are linked with the column.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> condes(load_dataset("decathlon"), "Shot.put").quanti.index[:2].tolist()
    ['Points', 'Discus']
    """
    asked = Call.of(condes, donnee, num_var, weights, proba)
    weighted = WeightedTable.of(as_frame(donnee, "donnee"), weights, "weights")
    from_r = not roles.is_text_in_r(num_var, weighted.original)
    frame, position = weighted.frame, weighted.one_column(num_var, "num_var", from_r=from_r)
    mend = "To describe a categorical column, use catdes."
    require_numeric(frame, np.array([position]), "num_var", mend)
    name, given, proba = frame.columns[position], weighted.weights(), check_proba(proba)
    counts = given and given.counts
    target = Cloud.of(frame, np.array([position]))
    target.gaps()  # which refuses an infinite value
    scores = target.rows.one_block().numbers
    known = np.flatnonzero(~np.isnan(scores[:, 0]))
    kept = None if counts is None else counts[known]
    if len(np.unique(scores[known if kept is None else known[kept > 0]])) < 2:
        raise ValueError(f"num_var: column {quoted(name)} doesn't vary, so nothing goes with it.")
    factors = labelled_factors(frame)
    (found,) = describe_scores(
        scores[known], frame.drop(columns=[name]), factors, kept, proba, known
    )
    recipe = asked.recipe(donnee=frame, num_var=np.array([position]), weights=given)
    return replace(found, call=condes_call(frame, factors, position, counts, proba), _recipe=recipe)


def check_proba(proba: Any) -> float:
    """The `proba` argument, checked."""
    if not isinstance(proba, Real) or not 0 <= float(proba) <= 1:
        raise ValueError(f"proba must be between 0 and 1, such as 0.05, not {quoted(proba)}.")
    return float(proba)


def labelled_factors(frame: pd.DataFrame) -> Factors:
    """The categorical columns with levels named variable=level. Gaps are a level, NA."""
    factors = {}
    for name in frame.columns[~numeric_mask(frame)]:
        values = with_gap_level(named_factor(frame[name]), "NA")
        factors[name] = renamed(values, [f"{name}={level}" for level in values.categories])
    return factors


def condes_call(
    frame: pd.DataFrame, factors: Factors, position: int, weights: Floats | None, proba: float
) -> CondesCall:
    """R's `call` for the description of the column of `frame` at `position`."""
    each = pd.Series(1.0 if weights is None else weights, frame.index)
    return CondesCall(position + 1, proba, each, with_columns(frame, factors))


def describe_scores(
    scores: Floats,
    frame: pd.DataFrame,
    factors: Factors,
    weights: Floats | None,
    proba: float,
    rows: Ints | None = None,
) -> list[Condes]:
    """Each column of `scores` described by `frame`, over `rows` (or all) with these weights."""
    cloud = Cloud.of(frame, np.flatnonzero(numeric_mask(frame)), list(factors.values()))
    cloud = cloud.take(rows, weights)
    numbers, levels = correlations(scores, cloud.rows) if len(cloud.names) else None, None
    if numbers and not numbers.complete:
        cloud.gaps()  # which refuses an infinite value
    if factors:
        codes = [each if rows is None else each[rows] for each in cloud.rows.codes]
        levels = level_scores(
            replace(Rows.of(scores, weights), codes=codes, sizes=cloud.rows.sizes)
        )
    return describe_links(scores.shape[1], numbers, cloud.names, levels, factors, proba)


def describe_links(
    count: int,
    numbers: Correlations | None,
    names: pd.Index,
    levels: LevelScores | None,
    factors: Factors,
    proba: float,
) -> list[Condes]:
    """`count` scores, from their links with the numeric columns `names` and with `factors`."""
    quanti = _describe_by_numbers(numbers, names, proba) if numbers else [None] * count
    quali = _describe_by_factors(levels, factors, proba) if levels else [{}] * count
    return [Condes(table, **rest) for table, rest in zip(quanti, quali, strict=True)]


def significant_lines(p: Floats, rank: Floats, proba: float) -> Ints:
    """The lines with p at most `proba`, by falling `rank`, ties in reverse order as in R."""
    kept = np.flatnonzero(p <= proba)
    return kept[rising(rank[kept])[::-1]]


def _describe_by_numbers(
    found: Correlations, names: pd.Index, proba: float
) -> list[pd.DataFrame | None]:
    p = f_test(found.r**2, 2, found.weight[:, None])
    return [
        _significant_table(names, "correlation", r, chance, r, proba)
        for r, chance in zip(found.r.T, p.T, strict=True)
    ]


def _describe_by_factors(
    found: LevelScores, factors: Factors, proba: float
) -> list[dict[str, Any]]:
    groups = found.by_factor((found.weights > 0).astype(float))[:, None]
    eta2, r = found.eta2(), found.r()
    p = np.where(found.deviation > 0, f_test(eta2, groups, found.total), np.nan)
    estimate = found.gaps - np.repeat(found.by_factor(found.gaps) / groups, found.sizes, axis=0)
    tested = np.repeat(np.isfinite(p), found.sizes, axis=0) & (found.weights > 0)[:, None]
    level_p = np.where(tested, f_test(r**2, 2, found.total), np.nan)
    # Both are ranked by their p-values, so those too small for a float are tied.
    strength = -np.log(p, where=p > 0, out=np.full_like(p, -np.inf))
    pull = np.sign(estimate) * np.where(level_p < 1 / np.finfo(float).max, 2, abs(r))
    names, levels = pd.Index(list(factors)), all_levels(factors)
    # Factors go in backward, so that their ties come out in table order.
    return [
        {
            "quali": _significant_table(
                names[::-1], "R2", eta2[::-1, k], p[::-1, k], strength[::-1, k], proba
            ),
            "category": _significant_table(
                levels, "Estimate", estimate[:, k], level_p[:, k], pull[:, k], proba
            ),
        }
        for k in range(len(found.deviation))
    ]


def _significant_table(
    names: pd.Index, column: str, values: Floats, p: Floats, rank: Floats, proba: float
) -> pd.DataFrame | None:
    order = significant_lines(p, rank, proba)
    if not len(order):
        return None
    return pd.DataFrame(np.column_stack([values, p])[order], names[order], [column, "p.value"])
