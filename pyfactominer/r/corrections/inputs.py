"""Weights, numbers and factors that mislead several of R's functions in the same way."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pyfactominer.r.corrections.case import Case
from pyfactominer.tables.levels import level_names, renamed
from pyfactominer.tables.selectors import as_r_positions


def survey_weights(case: Case, name: str = "row_w") -> None:
    if case.has(name) and (given := case.arguments[name]).kind == "survey":
        words = "R's tests take survey weights for counts. R was given them with a mean of 1."
        case.rewrite(words, {name: replace(given, values=given.counts, kind="count")})


def weights_of_zero(case: Case) -> None:
    if not (weights := case.weights).all():
        name = "row_sup" if case.function == "CA" else "ind_sup"
        aside = np.append(case.positions(name), case.rows[weights == 0])
        case.rewrite(
            "R can't place a row of weight 0. It was given such rows as supplementary ones, and "
            "their own figures were not compared.",
            {name: as_r_positions(aside + 1)} | case.with_weights(weights[weights > 0]),
        )


def numeric_gaps(case: Case) -> None:
    misled = case.function == "FAMD" or case.has("ind_sup", "row_w")
    if not misled or case.has("tab_disj", "tab_comp"):
        return
    filled, table, rows, weights = {}, case.table, case.rows, case.weights
    for place in np.flatnonzero(case.numeric & case.gaps).tolist():
        values = table.iloc[:, place].to_numpy(float, na_value=np.nan)
        known = ~np.isnan(values[rows])
        mean = np.average(values[rows][known], weights=weights[known])
        filled[place] = np.where(np.isnan(values), mean, values)
    if filled:
        case.rewrite(
            "R fills a gap without regard to weights and supplementary rows, and its FAMD stops on "
            "one. It was given the gaps filled with the weighted means of the active rows.",
            case.with_columns(filled),
        )


def constant_columns(case: Case) -> None:
    active = case.columns[case.numeric[case.columns]]
    values = case.table.iloc[case.rows, active]
    if len(constant := active[(values.min() == values.max()).to_numpy(bool)]):
        case.rewrite(
            "R can make an axis or a test out of a constant column. It was given the table "
            "without it.",
            case.without_columns(constant),
        )


def constant_factors(case: Case) -> None:
    # An imputation fills a gap, and a description makes it a level.
    levels = case.table.nunique(dropna=case.function.startswith("impute")).to_numpy()
    if len(constant := np.flatnonzero(~case.numeric & (levels == 1))):
        words = "R tests a constant factor, or stops on it. It was given the table without it."
        case.rewrite(words, case.without_columns(constant))


def tiny_units(case: Case) -> None:
    active = case.columns[case.numeric[case.columns]]
    deviations = case.table.iloc[case.rows, active].std().to_numpy(float)
    tiny = {int(p): d for p, d in zip(active, deviations, strict=True) if 0 < d < 1e-8}
    if tiny and case.arguments.get("scale_unit", True):
        words = "R takes a column in a tiny unit for a constant. It was given it in a larger one."
        case.rewrite(words, case.with_columns({p: case.table.iloc[:, p] / tiny[p] for p in tiny}))
        case.excuse(words, r"call\$(centre|ecart\.type)")


def one_axis(case: Case) -> None:
    if case.arguments.get("ncp") == 1:
        words = "With ncp=1, R may reverse the axis, mislabel it or stop. It was asked for two."
        case.rewrite(words, {"ncp": 2})


def unused_levels(case: Case, fields: str = "") -> None:
    """`fields` are those that list the levels, used or not."""
    table, found = case.table, {}
    for place, dtype in enumerate(table.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            values = table.iloc[:, place].array.remove_unused_categories()
            if len(values.categories) < len(dtype.categories):
                found[place] = values
    if found:
        words = "A level that no row has can mislead or stop R. It was given the table without it."
        case.rewrite(words, case.with_columns(found))
        case.excuse(words, fields)


def factors(case: Case) -> None:
    """Factors that are coded by numbers, or have levels that no active row has."""
    _coded(case)
    _levels_of_supplementary_rows(case)
    unused_levels(case)


def _coded(case: Case) -> None:
    table, found = case.table, {}
    for place, values in case.factors.items():
        if table.dtypes.iloc[place].kind in "iuf":
            prefix = "" if case.function == "CA" else f"{table.columns[place]}."
            found[place] = renamed(values, [prefix + v for v in level_names(values.categories)])
    if found:
        words = "R doesn't read numbers as the codes of categories. It was given them as factors."
        case.rewrite(words, case.with_columns(found))


def _levels_of_supplementary_rows(case: Case) -> None:
    found, rows, lost = {}, case.rows, np.zeros(len(case.table), dtype=bool)
    for place, values in case.factors.items():
        if (foreign := ~np.isin(values.codes, values.codes[rows])).any():
            lost |= foreign & (place in case.columns)
            codes = np.where(foreign, values.codes[rows[0]], values.codes)
            found[place] = pd.Categorical.from_codes(codes, dtype=values.dtype)
    if lost.any():
        case.rewrite(
            "R stops on an active variable's level that only supplementary rows have. It was given "
            "the table without those rows, which were not compared.",
            case.with_rows(np.flatnonzero(~lost)),
        )
    elif found:
        case.rewrite(
            "R invents a point for a level that only supplementary rows have. It was given the "
            "table without that level.",
            case.with_columns(found),
        )


def gaps_in_supplementary_factors(case: Case, fields: str = r"quali\.sup\$eta2") -> None:
    aside = case.positions("quali_sup", "sup_var")
    if case.table.iloc[case.rows, aside[~case.numeric[aside]]].isna().any(axis=None):
        case.excuse("R has no correlation ratio for a supplementary factor with a gap.", fields)
