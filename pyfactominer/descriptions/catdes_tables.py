"""The tables that describe groups of rows, by factors and by numeric columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import (
    LevelScores,
    cell_tests,
    chi2_test,
    cross_table,
    f_test,
    level_spreads,
    normal_p,
)
from pyfactominer.core.moments import ratio
from pyfactominer.core.ranking import rising
from pyfactominer.core.types import Floats, Ints
from pyfactominer.descriptions.condes import significant_lines
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.levels import Factors
from pyfactominer.tables.messages import too_large

Tables = list[pd.DataFrame | None]
_CATEGORY = ["Cla/Mod", "Mod/Cla", "Global", "p.value", "v.test"]
_QUANTI = ["v.test", "Mean in category", "Overall mean", "sd in category", "Overall sd", "p.value"]


def dotted(names: pd.Index) -> pd.Index:
    """Column names with dots for spaces, as R lists them here, unless two would become one."""
    changed = names.map(lambda name: name.replace(" ", ".") if isinstance(name, str) else name)
    return changed if changed.is_unique else names


def group_tables(
    values: Sequence[Floats], columns: list[str], names: pd.Index, proba: float
) -> Tables:
    """Each group's significant lines, by falling v.test. Each of `values` is groups by `names`."""
    stacked, labels = np.stack(np.broadcast_arrays(*values), axis=-1), pd.Index(columns)
    p, v = columns.index("p.value"), columns.index("v.test")
    tables: Tables = []
    for lines in stacked:
        order = significant_lines(lines[:, p], lines[:, v], proba)
        tables.append(
            pd.DataFrame(lines[order], names[order], labels.view()) if len(order) else None
        )
    return tables


def _by_rising_p(
    values: Floats, p: Floats, columns: list[str], names: pd.Index, proba: float
) -> pd.DataFrame:
    """The significant lines. Those whose p-values differ only by rounding keep their order."""
    kept = np.flatnonzero(p <= proba)
    with np.errstate(divide="ignore"):
        order = kept[rising(np.log(p[kept] / 2))]  # halved, so that noise near 1 stays small
    return pd.DataFrame(values[order], names[order], columns)


def by_factors(
    groups: "pd.Categorical[Any]", factors: Factors, weights: Floats | None, proba: float
) -> tuple[pd.DataFrame, Tables]:
    """The chi-square tests, and each group's levels. A gap leaves its row out for that factor."""
    count = len(groups.categories)
    tables = [
        cross_table(groups.codes, values.codes, (count, len(values.categories)), weights)
        for values in factors.values()
    ]
    tests = np.array([chi2_test(table) for table in tables])
    links = _by_rising_p(tests, tests[:, 0], ["p.value", "df"], pd.Index(list(factors)), proba)
    sizes, cells = [table.shape[1] for table in tables], np.hstack(tables)
    group = np.repeat(np.column_stack([table.sum(axis=1) for table in tables]), sizes, axis=1)
    level, total = cells.sum(axis=0), group.sum(axis=0)
    p, v = cell_tests(cells, group, level, total, mid=True)
    p[(group == 0) | (level == 0) | np.repeat(tests[:, 1] == 0, sizes)] = np.nan
    shares = [100 * ratio(*pair) for pair in ((cells, level), (cells, group), (level, total))]
    names = [f"{name}={each}" for name, values in factors.items() for each in values.categories]
    return links, group_tables([*shares, p, v], _CATEGORY, pd.Index(names), proba)


def _spreads(cloud: Cloud) -> Iterator[tuple[Ints, tuple[LevelScores, Floats, Floats]]]:
    """Of the complete columns together, then of each other one over the rows where it's known."""
    rows, found = cloud.rows, level_spreads(cloud.rows)
    if np.isfinite(found[0].deviation).all():
        yield np.arange(len(cloud.names)), found
        return
    gaps = cloud.gaps()
    if len(complete := np.flatnonzero(gaps == 0)):
        numbers = [rows.numbers[j] for j in complete.tolist()]
        yield complete, level_spreads(replace(rows, numbers=numbers))
    for column in np.flatnonzero(gaps).tolist():
        values = rows.numbers[column]
        alone = replace(rows, numbers=[values]).take(np.flatnonzero(~np.isnan(values)))
        if alone.weighing:
            yield np.array([column]), level_spreads(alone)


def by_numbers(cloud: Cloud, labels: pd.Index, proba: float) -> tuple[pd.DataFrame, Tables]:
    """The analyses of variance by the one factor of `cloud`, and each group's numeric columns."""
    tests = np.full((len(cloud.names), 2), np.nan)
    values = np.full((5, cloud.rows.levels, len(cloud.names)), np.nan)
    for columns, (found, means, deviations) in _spreads(cloud):
        for column in columns[~np.isfinite(found.deviation)][:1]:
            raise too_large(cloud.names[column])
        (eta2,) = found.eta2()
        varies, held = found.deviation > 0, found.weights[:, None] > 0
        p = f_test(eta2, int(held.sum()), found.total)
        tests[columns] = np.column_stack([eta2, np.where(varies, p, np.nan)])
        v = np.where(varies & held, found.v_test(), np.nan)
        values[:, :, columns] = np.broadcast_arrays(
            v, means, found.mean, deviations, found.deviation
        )
    links = _by_rising_p(tests, tests[:, 1], ["Eta2", "P-value"], labels, proba)
    return links, group_tables([*values, normal_p(values[0])], _QUANTI, labels, proba)
