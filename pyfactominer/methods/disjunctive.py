"""The disjunctive table itself, for those who want to see it or to estimate its gaps."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.random import RRandom
from pyfactominer.tables.frame import as_frame, is_labelled, numeric_mask
from pyfactominer.tables.indicators import Indicators, refuse_identifiers, require_few_categories
from pyfactominer.tables.levels import (
    Factors,
    factor,
    level_names,
    made_unique,
    renamed,
    with_yes_no_labels,
    with_yes_no_named,
)
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.weights import WeightedTable


def tab_disjonctif(tab: Any) -> pd.DataFrame:
    """A column of 0 and 1 for each level, as FactoMineR's `tab.disjonctif`.

    A gap is NaN in all the columns of its variable. Numeric columns are kept as they are.

    Parameters
    ----------
    tab
        A table, or a single column.

    Returns
    -------
    DataFrame
        The rows of `tab`, with the columns of each variable in its place.

    Examples
    --------
    >>> tab_disjonctif({"size": ["big", "small", "big"], "age": [3, 1, 8]})
       big  small  age
    0  1.0    0.0  3.0
    1  0.0    1.0  1.0
    2  1.0    0.0  8.0
    """
    frame = _frame(tab)
    numeric = numeric_mask(frame)
    factors = _factors(frame, ~numeric)
    table = Indicators(with_yes_no_labels(factors, among=frame.shape[1]))
    parts = [
        table.only([name]).frame(frame.index) if name in table.factors else frame[[name]]
        for name in frame.columns
    ]
    coded = pd.concat(parts, axis=1).astype(float)
    return coded.set_axis(made_unique(coded.columns), axis=1) if numeric.any() else coded


def tab_disjonctif_prop(tab: Any, seed: int | None = None, row_w: Any = None) -> pd.DataFrame:
    """The disjunctive table with each gap at the shares of the levels, as `tab.disjonctif.prop`.

    Parameters
    ----------
    tab
        A table, or a single column. Every column is read as categories.
    seed
        With one, a gap takes random shares instead, those that R draws.
    row_w
        The weights of the rows in the shares, or the column that holds them.

    Returns
    -------
    DataFrame
        The rows of `tab`, with a column for each level.

    Examples
    --------
    >>> tab_disjonctif_prop({"size": ["big", None, "big", "small", "big"]}).loc[1].tolist()
    [0.75, 0.25]
    """
    weighted = WeightedTable.of(_frame(tab), row_w)
    frame, given = weighted.frame, weighted.weights()
    weights = given and given.values
    factors = _factors(frame, np.ones(frame.shape[1], dtype=bool))
    table = Indicators(with_yes_no_named(factors) if len(factors) > 1 else factors)
    draws, parts = None if seed is None else RRandom(seed), []
    for name, values in table.factors.items():
        part, gaps = table.only([name]).frame(frame.index), values.codes < 0
        count, size = int(gaps.sum()), part.shape[1]
        shares: Any = np.bincount(values.codes.astype(np.intp) + 1, weights, size + 1)[None, 1:]
        if not shares.any():
            raise ValueError(f"Column {quoted(name)} has only missing values. Drop it.")
        if draws is not None:
            shares = draws.runif(count * size).reshape(count, size)
        part.loc[gaps] = np.broadcast_to(shares / shares.sum(1, keepdims=True), (count, size))
        parts.append(part)
    return pd.concat(parts, axis=1)


def _frame(tab: Any) -> pd.DataFrame:
    single = isinstance(tab, pd.Categorical) or (not is_labelled(tab) and np.ndim(tab) == 1)
    return as_frame(pd.Series(tab) if single else tab, "tab", keep=False)


def _factors(frame: pd.DataFrame, chosen: Any) -> Factors:
    """The `chosen` columns with all their levels, used or not. Codes read `variable.code`."""
    refuse_identifiers(frame, np.flatnonzero(chosen))
    factors = {}
    for name, numeric in zip(frame.columns[chosen], numeric_mask(frame)[chosen], strict=True):
        values, prefix = factor(frame[name], keep_unused=True), f"{name}." * bool(numeric)
        factors[name] = renamed(values, [prefix + each for each in level_names(values.categories)])
    require_few_categories(factors, len(frame))
    return factors
