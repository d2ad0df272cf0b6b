"""Simpler analyses of a result's columns, where the result itself can't be set against noise."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pyfactominer.methods.ca import CA
from pyfactominer.methods.choose_ncp import FEWEST_INDIVIDUALS
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.famd import FAMD
from pyfactominer.methods.pca import PCA
from pyfactominer.reports.elements import Elements
from pyfactominer.tables.frame import numeric_mask

_MOST_COLUMNS = 100  # counting one for each category


def stand_ins(elements: Elements, seed: int) -> Iterator[Factorial]:
    """A CA of each group of frequencies, and a PCA or FAMD of the other active columns."""
    names = pd.Index(
        [name for block in elements.columns for name in elements.variables(block)],
        tupleize_cols=False,
    )
    for block in elements.columns:
        if block.field == "freq":
            names = names.difference(block.position.index, sort=False)
            yield from _of_frequencies(elements, block.position.index)
    table, weights = elements.table, elements.res._weights()
    table = table.loc[:, table.columns.isin(names)]
    widths = np.array([len(elements.factors.get(name, [name])) for name in table.columns])
    order = np.random.default_rng(seed).permutation(len(widths))
    order = order[widths[order] <= _MOST_COLUMNS / 2]
    table = table.iloc[:, np.sort(order[widths[order].cumsum() <= _MOST_COLUMNS])]
    table = table.loc[:, table[weights.values > 0].nunique() > 1]
    if table.shape[1] > 1 and len(table) >= FEWEST_INDIVIDUALS:
        yield (PCA if numeric_mask(table).all() else FAMD)(table, row_w=weights)


def _of_frequencies(elements: Elements, names: pd.Index) -> Iterator[Factorial]:
    group_of = getattr(elements.res["call"], "group_of", None)
    if (given := elements.given) is None or group_of is None:
        return
    given = given.loc[given.index.isin(elements.rows.position.index)]
    weights = elements.res._recipe and elements.res._recipe.arguments.get("row_w")
    for _, group in group_of[names].groupby(group_of[names], observed=True):
        counts = given[group.index]
        filled = (counts.sum(axis=1) > 0).to_numpy() & (elements.repeats > 0)
        counts = counts.loc[filled, counts[filled].sum() > 0]
        if min(counts.shape) > 1:
            yield CA(counts, row_w=weights and weights.take(filled))
