"""Where R's dimdesc, condes, catdes and descfreq are wrong or stop."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.types import Ints
from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case, repeat
from pyfactominer.r.views import Tree, pairs
from pyfactominer.tables.levels import level_names

_SMALLEST_P = 37.5  # the v.test whose p-value is the smallest double with all its digits
_PERFECT = 1 - 1e-13
_RANKED_BY = ("v.test", "correlation", "p.value", "P-value", "coord")
_IDENTIFIER = "R's description stops on a factor with a level for each row."


def dimdesc(case: Case) -> None:
    inner = Case.of(case.arguments["res"])
    if inner.function in ("MCA", "CA") and inner.has("row_w"):
        words = "R's dimdesc ignores the weights of an MCA or a CA."
        if changes := inner.repeated():
            inner.rewrite(f"{words} It was given repeated rows.", changes)
        else:
            case.spoils(f"{words} Only whole weights can be checked, as repeated rows.")
    if inner.function == "CA":
        words = "R's dimdesc stops on a CA with supplementary {}. Those were not compared."
        if inner.has("row_sup"):
            inner.rewrite(words.format("rows"), inner.with_rows(inner.rows))
        if len(aside := inner.positions("col_sup")):
            inner.rewrite(words.format("columns"), inner.without_columns(aside))
        if len(inner.columns) == 2:
            case.stops("R's dimdesc stops on a CA of two columns.")
    if len(names := _identifiers(inner)):
        if np.isin(names, inner.columns).any():
            case.stops(_IDENTIFIER)
        else:
            inner.rewrite(f"{_IDENTIFIER} It was given the others.", inner.without_columns(names))
    if words := inner.causes("verified"):
        case.rewrite(words, {"res": repeat(inner.recipe)})
    rounding(case)


def _identifiers(case: Case) -> Ints:
    rows = case.table.iloc[case.rows]
    return np.flatnonzero(~case.numeric & (rows.nunique().to_numpy() == len(rows)))


def condes(case: Case) -> None:
    inputs.survey_weights(case, "weights")
    inputs.constant_columns(case)
    inputs.constant_factors(case)
    if len(names := _identifiers(case)):
        case.rewrite(f"{_IDENTIFIER} It was given the others.", case.without_columns(names))
    table, active = case.table, case.columns[case.numeric[case.columns]]
    links = table.iloc[:, active].corrwith(table.iloc[:, case.positions("num_var")[0]])
    perfect = links.index[links.abs() > _PERFECT]

    def without(mine: Tree, theirs: Tree) -> None:
        if (table := theirs.get("quanti")) is not None:  # a lost column can leave a row of NA
            theirs["quanti"] = table[table.index.notna()]
        for tree in (mine, theirs):
            _drop(tree, "quanti", level_names(perfect))

    if len(perfect):
        words = "R's condes can lose a perfect correlation. That column was not compared."
        case.mend(words, without)
    rounding(case)


def catdes(case: Case) -> None:
    inputs.constant_columns(case)
    inputs.constant_factors(case)
    inputs.survey_weights(case)
    if case.has("row_w"):
        words = "R's catdes doesn't count the weights in the degrees of freedom of its F test."
        if changes := case.repeated():
            case.rewrite(f"{words} It was given repeated rows.", changes)
        else:
            case.excuse(words, r"quanti\.var")
    gapped = level_names(case.table.columns[case.numeric & case.gaps])

    def without(mine: Tree, theirs: Tree) -> None:
        for tables in (tree.get("quanti") or {} for tree in (mine, theirs)):
            for level in tables:
                _drop(tables, level, [name.replace(" ", ".") for name in gapped])

    if gapped:
        words = "R's catdes counts a number's gaps as rows. Such columns were left out of quanti."
        case.mend(words, without)
    rounding(case)


def descfreq(case: Case) -> None:
    if len(empty := np.flatnonzero(case.numeric & (case.table == 0).all().to_numpy())):
        words = "R's descfreq stops on an empty column. It was given the others."
        case.rewrite(words, case.without_columns(empty))

    def without(mine: Tree, theirs: Tree) -> None:
        for name, cells in repeat(case.recipe, proba=1).items():
            if cells is not None:
                for tree in (mine, theirs):
                    _drop(tree, name, _capped(cells))

    case.mend(
        "Where twice a count's tail is above 1, R's descfreq takes 2 minus it for the p-value, "
        "which is 1. Those counts were not compared.",
        without,
    )
    rounding(case)


def _capped(cells: pd.DataFrame) -> list[str]:
    """Of all the columns of one row, those whose tail is over a half."""
    row, total = cells[["Intern freq", "Glob freq "]].sum().round()
    cells = cells[cells["p.value"] == 1]
    count, column = np.floor(cells["Intern freq"] + 1e-7), cells["Glob freq "].round()
    law = scipy.stats.hypergeom(total, column, row)
    tail = np.where(count * total > row * column, law.sf(count - 1), law.cdf(count))
    return level_names(cells.index[tail > 0.5])


def _drop(tree: Tree, name: str, labels: Iterable[str]) -> None:
    """Take these rows out of a table, which is absent once it is empty."""
    if (table := tree.get(name)) is not None:
        table = table[~pd.Index(level_names(table.index)).isin(labels)]
        tree[name] = table if len(table) else None


def rounding(case: Case) -> None:
    """What rounding does to the tables of any description."""
    case.mend(
        "R's v.test is infinite where its p-value is too small for a double.", _finite_v_tests
    )
    case.mend("The p-value of a perfect link is rounding noise.", _perfect_links)
    case.mend("R orders the equal figures of a description by rounding noise.", _in_our_order)


def _perfect_links(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        for link, p in [("Eta2", "P-value"), ("R2", "p.value"), ("correlation", "p.value")]:
            for tree in (ours, others):
                if isinstance(table := tree[name], pd.DataFrame) and {link, p} <= {*table}:
                    perfect = (table[link].abs() > _PERFECT) & (table[p] < 1e-6)
                    tree[name] = table.assign(**{p: table[p].mask(perfect, 0)})


def _keys(table: Any) -> Any:
    return table[[name for name in _RANKED_BY if name in table.columns][:1]].to_numpy()


def _in_our_order(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        one, other = ours[name], others[name]
        if isinstance(one, pd.DataFrame) and isinstance(other, pd.DataFrame):
            labels = pd.Index(level_names(one.index))
            same_rows = labels.is_unique and sorted(labels) == sorted(map(str, other.index))
            ranked = same_rows and one.columns.equals(other.columns) and _keys(one).size
            if ranked and np.allclose(_keys(one), _keys(other), rtol=1e-9, atol=0):
                others[name] = other.set_axis(other.index.map(str)).loc[labels]


def _finite_v_tests(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        one, other = ours[name], others[name]
        if isinstance(other, pd.DataFrame) and "v.test" in other and np.shape(one) == other.shape:
            own = one["v.test"].set_axis(level_names(one.index))
            if own.index.is_unique and sorted(own.index) == sorted(other.index):
                found = other["v.test"].loc[own.index]
                beyond = (found * own > 0) & (np.minimum(found.abs(), own.abs()) > _SMALLEST_P)
                in_order = list(other.index[~beyond[other.index]]) == list(own.index[~beyond])
                if beyond.any() and in_order:
                    finite = {"v.test": found.mask(beyond, own)}
                    others[name] = other.loc[own.index].assign(**finite)
