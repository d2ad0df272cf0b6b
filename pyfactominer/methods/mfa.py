"""Multiple factor analysis."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import rising
from pyfactominer.core.types import Floats
from pyfactominer.methods import mfa_blocks
from pyfactominer.methods.engine.study import Analysis
from pyfactominer.methods.mfa_coding import grouped_table
from pyfactominer.methods.mfa_fit import BalancedPCA, balance_groups
from pyfactominer.methods.mfa_global_pca import pca_call
from pyfactominer.methods.mfa_result import MFACall, MFAResult
from pyfactominer.methods.mfa_separate import partial_axes
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.results.blocks import eig_table
from pyfactominer.results.recipe import Call, Recipe, as_in_r
from pyfactominer.results.record import Record
from pyfactominer.tables import not_data, roles
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.indicators import own_copy
from pyfactominer.tables.messages import check_flag, check_integer, listed, quoted, warn
from pyfactominer.tables.selectors import (
    Selector,
    as_r_positions,
    axis_positions,
    could_be_r,
    select,
)
from pyfactominer.tables.variable_groups import (
    Group,
    by_group,
    groups_of,
    names_in,
    titled_groups,
    top_titles,
    with_groups_in_order,
)
from pyfactominer.tables.weights import Kind, WeightedTable

_NATURES = {"s": "quanti", "c": "quanti", "n": "quali", "m": "mixed", "f": "contingency"}


@as_in_r("FactoMineR")
def MFA(
    base: Any,
    group: Sequence[int] | Mapping[Any, Selector] | None = None,
    type: str | Sequence[str] | Mapping[Any, str] | None = None,
    excl: Sequence[Selector] | Mapping[Any, Selector] | None = None,
    ind_sup: Selector = None,
    ncp: int | float = 5,
    name_group: Sequence[str] | None = None,
    num_group_sup: Selector = None,
    graph: bool = False,
    weight_col_mfa: Any = None,
    row_w: Any = None,
    axes: Sequence[int] = (1, 2),
    tab_comp: Any = None,
) -> MFAResult:
    """Multiple factor analysis, as FactoMineR's `MFA`.

    Each group of columns is divided by its own first eigenvalue, so that none makes the first
    axis alone.

    Parameters
    ----------
    base
        A table. A gap takes the mean of a numeric column, and is the level `variable.NA` of a
        categorical one.
    group, name_group
        The number of columns in each group, in order, and the groups' names. Or a dict from
        name to columns, which leaves out the columns that it doesn't list. By default, the top
        level of a table with two levels of column names.
    type
        "s" for numbers to scale (the default), "c" for numbers to centre, "n" for categories,
        "m" for a mix, "f" for frequencies. One for all, a list, or a dict by group.
    excl
        Categories of "n" groups to leave out of the distances: a dict by group, or a list with
        None for the other groups. Each entry has labels, or positions among the group's levels.
    ind_sup, num_group_sup
        Rows and groups that are placed on the axes without shaping them: names, a mask,
        R's positions as `R[1, 6]`, or Python's as `iloc[...]`.
    ncp
        How many axes to keep, at most. `eig` lists them all.
    graph, axes
        Whether to draw R's default pictures, and on which two axes.
    weight_col_mfa
        A weight for each column in the separate analysis of its "s", "c" or "f" group. As in R,
        it reaches the MFA only through that analysis's first eigenvalue.
    row_w
        Weights of the active rows, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    tab_comp
        The disjunctive table of `base` with its gaps estimated, to analyse in its place, or a
        result that holds it as `tab.disj`.

    Examples
    --------
    >>> from pyfactominer import R, load_dataset
    >>> res = MFA(load_dataset("wine"), [2, 5, 3, 10, 9, 2], ["n"] + ["s"] * 5,
    ...           num_group_sup=R[1, 6])
    >>> res.group.coord["Dim.1"].round(3).tolist()
    [0.782, 0.855, 0.925, 0.9]
    """
    call = Call(MFA, given := dict(locals()), brief="group")
    weighted, ncp = WeightedTable.of(as_frame(base, "base"), row_w), check_integer("ncp", ncp)
    frame = weighted.frame  # sizes leave out a column of weights, and a dict's positions count it
    titles = top_titles(base, but=weighted.column)
    given["group"] = group = titled_groups(titles, frame.columns, group, "group")
    grouped = weighted.whole if isinstance(group, Mapping) else frame
    groups = groups_of(grouped, group, type, name_group, num_group_sup)
    if isinstance(tab_comp, Record | Mapping) and "tab.disj" in list(tab_comp):
        tab_comp = tab_comp["tab.disj"]
    columns = frame.columns.get_indexer(names_in(groups, "columns"))
    if (columns < 0).any():
        raise ValueError("row_w: the column of weights is in a group too. Take it out of `group`.")
    rows, sup_rows = chosen, _ = roles.split(frame.index, "row", ind_sup=ind_sup)
    if not isinstance(ind_sup, not_data.AsStored):
        active = frame.columns.get_indexer(names_in([g for g in groups if g.active], "columns"))
        rows, sup_rows = not_data.data_rows(frame, rows, sup_rows, active, tab_comp is None)
    row_w = weighted.weights(rows, chosen)
    if (own := weight_col_mfa) is not None:
        own = roles.weights(own, frame.columns, columns, "weight_col_mfa", "column")
    frame = with_groups_in_order(grouped, groups)
    table = grouped_table(frame, groups, (rows, sup_rows), row_w, tab_comp)

    weights = table.metric.weights * (included := _included(table, excl))
    alone = weights * _own_weights(table, own)
    separate = [table.own_axes(*each, alone, ncp) for each in zip(groups, table.spans, strict=True)]
    fit = BalancedPCA.of(
        table, balance_groups(weights, table.spans, separate), min(ncp, table.rank)
    )

    found, (coord, cor) = fit.analysis(), fit.columns()
    inputs = _call(fit, found, call.text, row_w and row_w.kind)
    ind, blocks = found.individuals(), mfa_blocks.column_blocks(fit, coord, cor)
    if len(sup_rows):
        placed = found.place(table.sup_rows())
        blocks["ind_sup"] = mfa_blocks.MFASupIndividuals(placed.coord, placed.cos2, fit)
    read = dict(base=frame, ind_sup=sup_rows, row_w=row_w, weight_col_mfa=own)
    result = MFAResult(
        eig=eig_table(fit.values[: table.rank] ** 2),
        ind=mfa_blocks.MFAIndividuals(ind.coord, ind.contrib, ind.cos2, fit),
        **blocks,
        **mfa_blocks.category_blocks(fit, inputs.variable.index),
        **mfa_blocks.group_blocks(fit, coord),
        partial_axes=partial_axes(table, separate, coord),
        call=inputs,
        _recipe=_recipe(given, table, included, **read, tab_comp=own_copy(tab_comp, frame.index)),
        _alone=(alone, ncp),
    )
    if check_flag("graph", graph):
        _draw(result, axes)
    return result


def _included(table: GroupedTable, excl: Any) -> Floats:
    """For each column, 0 if `excl` leaves it out, and otherwise 1."""
    included, names = np.ones(len(table.labels)), [group.name for group in table.groups]
    entries = by_group(excl, names, "excl", None)
    from_r = could_be_r(*entries)
    for group, at, entry in zip(table.groups, table.spans, entries, strict=True):
        argument = f"excl, in group {quoted(group.name)}"
        if not len(chosen := select(entry, table.labels[at], argument, "category", from_r=from_r)):
            continue
        if group.type != "n":
            raise ValueError(f"{argument}: only a group of type 'n' has categories to leave out.")
        included[at.start + chosen] = 0
        if not (included * table.metric.weights)[at].any():
            raise ValueError(f"{argument}: every category is left out. Drop the group instead.")
    return included


def _own_weights(table: GroupedTable, weights: Floats | None) -> Floats:
    """`weight_col_mfa`, for each column of `table`."""
    names = table.frame.columns
    if weights is None:
        return np.ones(len(table.labels))
    if not weights.all():
        raise ValueError(f"weight_col_mfa is 0 for {listed(names[weights == 0])}. Drop them.")
    weights = weights[names.get_indexer(table.variables)]
    fixed = table.by_column([group.type in "nm" for group in table.groups])
    if len(ignored := table.variables[fixed & (weights != 1)].unique()):
        warn(f"weight_col_mfa doesn't apply in groups of type 'n' or 'm': {listed(ignored)}.")
    return np.where(fixed, 1.0, weights)


def _natures(group: Group) -> "pd.Series[Any]":
    """What R calls each variable of a group."""
    if group.type == "f":
        return pd.Series("f" if group.active else "f_sup", group.columns)
    factors, suffix = set(group.factors.tolist()), "" if group.active else ".sup"
    kinds = ["quali" if name in factors else "quanti" for name in group.columns.tolist()]
    return pd.Series([kind + suffix for kind in kinds], group.columns)


def _call(fit: BalancedPCA, found: Analysis, text: str, kind: Kind | None) -> MFACall:
    table, groups = fit.table, fit.table.groups
    natures = tuple(map(_natures, groups))
    return MFACall(
        **pca_call(table, found, kind),
        X=table.frame,
        call=text,
        group=tuple(len(group.columns) for group in groups),
        type=tuple(group.type.replace("s", "c") for group in groups),
        group_mod=tuple(at.stop - at.start for at in table.spans),
        num_group_sup=roles.r_positions(np.flatnonzero([not group.active for group in groups])),
        name_group=tuple(group.name for group in groups),
        nature_group=tuple(_NATURES[g.type] + ".sup" * (not g.active) for g in groups),
        nature_var=tuple(nature for each in natures for nature in each.tolist()),
        list_type_var=natures,
        variable=table.level_owners(),
        group_of=table.group_names(),
        _fit=fit,
    )


def _recipe(given: dict[str, Any], table: GroupedTable, included: Floats, **read: Any) -> Recipe:
    """The call with its groups as R takes them: sizes in order, and an entry for each."""
    groups = table.groups
    left_out = [np.flatnonzero(included[at] == 0) + 1 for at in table.spans]
    excl = tuple((as_r_positions(at),) if len(at) else None for at in left_out)
    if isinstance(given["group"], Mapping):
        given = given | {"name_group": [group.name for group in groups]}
    return Call(MFA, given).recipe(
        **read,
        group=tuple(len(group.columns) for group in groups),
        type=tuple(group.type for group in groups),
        excl=None if included.all() else excl,
        name_group=tuple(group.name for group in groups),
        num_group_sup=np.flatnonzero([not group.active for group in groups]),
    )


def _draw(result: MFAResult, axes: Sequence[int]) -> None:
    """R's default pictures."""
    if result.call.ncp < 2:
        result.plot(choix="scree")
        return
    for block, invisible, count in ((result.quali_var, "ind", 5), (result.ind, "quali", 2)):
        if block:  # with the partial points of those on which the groups agree most, and least
            within = block.within_inertia.iloc[:, axis_positions(axes, result.call.ncp)]
            order = within.index[rising(within.sum(axis=1).to_numpy())]
            partial = order[:count].append(order[-count:]).unique()
            result.plot(axes=axes, invisible=invisible, habillage="group", partial=partial)
    result.plot(axes=axes, invisible="quali")
    for choix in ("var",) * bool(result.quanti_var) + ("freq",) * bool(result.freq):
        result.plot(axes=axes, choix=choix, habillage="group")
    result.plot(axes=axes, choix="axes", habillage="group")
    result.plot(axes=axes, choix="group")
