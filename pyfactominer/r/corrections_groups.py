"""Where R's descriptions, clusters and discriminant analyses are wrong, or stop."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.r.correction import Correction, Input, repeat
from pyfactominer.r.views import Tree, at, pairs, tree_of
from pyfactominer.tables.levels import level_names
from pyfactominer.text.script import is_step, recipe_of

_SMALLEST_P = 37.5  # the v.test whose p-value is the smallest double with all its digits
_TOP = 7
_RANKED_BY = ("v.test", "correlation", "p.value", "coord")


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


def tied_rows(_: Input) -> Correction:
    words = "R orders the equal figures of a description by rounding noise."
    return Correction(words, mend=_in_our_order)


def dimdesc_input(given: Input) -> Correction | None:
    recipe = recipe_of(res := given.arguments["res"])
    inner, words = Input(res, recipe.function, recipe.arguments), []
    if recipe.function in ("MCA", "CA") and "row_w" in recipe.arguments and inner.repeated():
        inner = inner.changed(inner.repeated())
        words.append(
            "R's dimdesc ignores the weights of an MCA or a CA. It was given repeated rows."
        )
    if recipe.function == "CA" and inner.arguments.keys() & {"row_sup", "col_sup"}:
        kept = np.delete(np.arange(inner.table.shape[1]), inner.positions("col_sup"))
        inner = inner.changed(inner.taking(inner.rows, kept))
        words.append(
            "R's dimdesc stops on a CA with supplementary rows or columns. It was given the active "
            "ones, and the others were not compared."
        )
    if not words:
        return None
    return Correction("\n".join(words), {"res": repeat(replace(recipe, arguments=inner.arguments))})


def catdes_weights(given: Input) -> Correction | None:
    if "row_w" not in given.arguments:
        return None
    words = "R's catdes doesn't count the weights in the degrees of freedom of its F test."
    if changes := given.repeated():
        return Correction(f"{words} It was given repeated rows.", changes)
    return Correction(words, fields=r"quanti\.var")


def catdes_gaps(given: Input) -> Correction | None:
    table = given.table
    gaps = given.numeric & table.isna().any().to_numpy()
    names = {name.replace(" ", ".") for name in level_names(table.columns[gaps])}

    def without(mine: Tree, theirs: Tree) -> None:
        for tables in (tree.get("quanti") or {} for tree in (mine, theirs)):
            for level, found in tables.items():
                if found is not None:
                    found = found[[name not in names for name in level_names(found.index)]]
                    tables[level] = found if len(found) else None

    words = "R's catdes counts a number's gaps as rows. Such columns were left out of quanti."
    return Correction(words, mend=without) if names else None


def constant_factors(given: Input) -> Correction | None:
    table = given.table
    if not (constant := ~given.numeric & (table.nunique(dropna=False) == 1).to_numpy()).any():
        return None
    words = "R tests a constant factor, or stops on it. It was given the table without it."
    return Correction(words, given.taking(columns=np.flatnonzero(~constant)))


def _finite_v_tests(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        one, other = ours[name], others[name]
        if isinstance(other, pd.DataFrame) and "v.test" in other and np.shape(one) == other.shape:
            own = one["v.test"].set_axis(level_names(one.index))
            if own.index.is_unique and sorted(own.index) == sorted(other.index):
                found = other["v.test"].loc[own.index]
                beyond = (found * own > 0) & (np.minimum(found.abs(), own.abs()) > _SMALLEST_P)
                if beyond.any() and list(other.index[~beyond[other.index]]) == [
                    *own.index[~beyond]
                ]:
                    others[name] = other.loc[own.index].assign(
                        **{"v.test": found.mask(beyond, own)}
                    )


def infinite_v_tests(_: Input) -> Correction:
    words = "R's v.test is infinite where its p-value is too small for a double."
    return Correction(words, mend=_finite_v_tests)


def hcpc_weights(given: Input) -> Correction | None:
    if np.ptp(given.result._elements().weights()) == 0:
        return None
    more = r"|desc\.var\$quanti\.var" * (not given.result._elements().of_counts)
    return Correction(
        "R's HCPC puts unequal weights out of line with the rows once it has sorted them.",
        fields=rf"desc\.axes|call\$bw\.after\.consol{more}",
    )


def _top_of_tree(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        if name in ("X", "data.clust") and others[name].index.is_unique:
            labels = pd.Index(level_names(ours[name].index))
            if sorted(labels) == sorted(others[name].index):
                others[name] = others[name].loc[labels]
    for t in (mine["call"]["t"], theirs["call"]["t"]):
        t["tree"]["height"] = t["tree"]["height"][-_TOP:]
        t.update({name: np.asarray(t[name])[:_TOP] for name in ("within", "inert.gain")})


def hcpc_tied_joins(given: Input) -> Correction | None:
    heights = np.append(0, given.result.call.t.tree.height)
    if not (np.diff(heights) <= 1e-12 * heights[-1]).any():
        return None
    return Correction(
        "Some joins cost the same, and R orders them by rounding noise. Of the tree, only the last "
        f"{_TOP} heights were compared.",
        fields=r"call\$t\$tree\$(merge|order|labels)",
        mend=_top_of_tree,
    )


def hcpc_tied_paragons(given: Input) -> Correction:
    def by_distance(mine: Tree, theirs: Tree) -> None:
        recipe = recipe_of(given.result)
        arguments = recipe.arguments | {"nb_par": np.inf, "description": False}
        everyone = tree_of(repeat(replace(recipe, arguments=arguments)).desc_ind)
        for kind, clusters in (theirs.get("desc.ind") or {}).items():
            for name, rows in clusters.items():
                if (known := at(everyone, kind, name)) is not None:
                    distance = dict(zip(level_names(known.index), known, strict=True))
                    own = [distance.get(label, np.nan) for label in rows.index]
                    if np.allclose(own, rows, rtol=1e-9, atol=1e-12 * known.max()):
                        clusters[name] = rows.to_numpy()

    words = "R chooses among rows at the same distance by rounding noise."
    return Correction(words, mend=by_distance)


def hcpc_centres(given: Input) -> Correction | None:
    if "kk" in given.arguments and given.result.call.kk is None:
        return Correction("R's HCPC stops on a kk above the rows. It was given none.", {"kk": None})
    if "kk" in given.arguments:
        words = "With kk, R's HCPC lists its centres with other clusters than their rows'."
        return Correction(words, fields=r"call\$X\$clust")
    return None


def hcpc_no_description(given: Input) -> Correction | None:
    if given.arguments.get("description", True):
        return None
    return Correction("Without description, R's HCPC has no desc.ind.", fields=r"desc\.ind")


def hcpc_table(given: Input) -> Correction | None:
    if is_step(given.arguments["res"]):
        return None
    if not given.numeric.all() or given.table.shape[1] == 1 or len(given.table) < 5:
        words = "R's HCPC stops on a vector, a table with a factor, or under five rows."
        return Correction(words, stops=True)
    if not given.table.isna().any(axis=None):
        return None
    return Correction(
        "R's HCPC doesn't take its paragons from the filled table that it clusters.",
        fields=r"desc\.ind",
    )


def one_cluster(given: Input) -> Correction | None:
    if len(given.result.size) > 1:
        return None
    return Correction("For one cluster, R's betweenss is rounding noise.", fields="betweenss")


def lda_small_unit(given: Input) -> Correction | None:
    grouped = getattr(given.result, "_grouped", None)
    if grouped is None:
        return None
    stats, tol = grouped.measured()[1], given.arguments.get("tol", 1e-4)
    least = float(stats.spread.min())
    if least >= tol:
        return None
    words = "R's lda refuses a column in a small unit as constant. It was given a smaller tol."
    return Correction(words, {"tol": least / 2})


def _rows_without_class(mine: Tree, theirs: Tree) -> None:
    if np.shape(found := np.asarray(theirs["posterior"])) == np.shape(mine["posterior"]):
        top = np.sort(found, axis=1)
        lost, tied = np.isnan(found).any(axis=1), top[:, -1] - top[:, -2] <= 1e-5 * top[:, -1]
        for tree in (mine, theirs):
            tree["posterior"], tree["class"] = (
                tree["posterior"][~lost],
                tree["class"][~lost & ~tied],
            )


def left_out_rows(given: Input) -> Correction | None:
    if not given.arguments.get("CV"):
        return None
    return Correction(
        "R's leave-one-out gives NaN for an outlying or lone row, and a random class for a near "
        "tie. Those rows were not compared.",
        mend=_rows_without_class,
    )


def empty_groups(given: Input) -> Correction | None:
    groups = given.arguments.get(name := "groups" if "groups" in given.arguments else "grouping")
    if not isinstance(groups, pd.Series) or groups.nunique() == len(groups.cat.categories):
        return None
    words = "R stops on a group that has no row. It was given the other groups."
    changes = {name: groups.cat.remove_unused_categories()}
    if "prior" in given.arguments:
        changes["prior"] = given.arguments["prior"][groups.cat.categories.isin(groups)]
    return Correction(words, changes, fields="lev")
