"""Where R's lda, qda, discrimin and randtest are wrong or stop."""

import numpy as np
import pandas as pd

from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case, repeat
from pyfactominer.r.views import Tree
from pyfactominer.tables.weights import are_whole


def lda(case: Case) -> None:
    inputs.unused_levels(case, "lev")
    if (grouped := getattr(case.result, "_grouped", None)) is not None:
        least = float(grouped.measured()[1].spread.min())
        if least < case.arguments.get("tol", 1e-4):
            words = (
                "R's lda refuses a column in a small unit as constant. It was given a smaller tol."
            )
            case.rewrite(words, {"tol": least / 2})
    _left_out_rows(case)


def qda(case: Case) -> None:
    inputs.unused_levels(case, "lev")
    _empty_groups(case, "grouping")
    _left_out_rows(case)
    if case.arguments.get("method") == "t" and case.result.means.shape[1] == 1:
        case.stops('R\'s qda stops on one column with method = "t".')


def discrimin(case: Case) -> None:
    if not (earlier := case.earlier):
        inputs.unused_levels(case, "lev")
    elif not earlier.arguments.get("scale_unit", True):
        spread = earlier.table.iloc[earlier.rows, earlier.columns].std()
        if spread.max() > 1000 * spread.min():
            words = "ade4 drops the weak axes of an unscaled PCA. It was given a scaled one."
            case.rewrite(words, {"X": repeat(earlier.recipe, scale_unit=True)})
            case.excuse(words, "fa|cp")
    _empty_groups(case, "groups")


def randtest(case: Case) -> None:
    weights = case.arguments["xtest"]._weights()
    if weights.kind == "count" and are_whole(weights.values) and weights.values.max() > 1:
        case.excuse(
            "R deals out whole rows, not the individuals that they count.", "sim|expvar|pvalue|plot"
        )
    res = repeat(case.recipe, output="full")
    if ties := np.count_nonzero(np.isclose(res.sim, res.obs, rtol=1e-10, atol=0)):
        share = ties / (len(res.sim) + 1)
        case.excuse(
            "R counts a permutation that gives the observed groups, or not, as rounding falls.",
            "pvalue",
            within=share / (res.pvalue - share) + 1e-8,
        )


def _empty_groups(case: Case, name: str) -> None:
    groups = case.arguments.get(name)
    if isinstance(groups, pd.Series) and groups.nunique() < len(groups.cat.categories):
        words = "R stops on a group that has no row. It was given the other groups."
        changes = {name: groups.cat.remove_unused_categories()}
        if case.has("prior"):
            changes["prior"] = case.arguments["prior"][groups.cat.categories.isin(groups)]
        case.rewrite(words, changes)
        case.excuse(words, "lev")


def _left_out_rows(case: Case) -> None:
    if not case.has("CV"):
        return
    case.mend(
        "R's leave-one-out gives NaN for an outlying or lone row, and a random class for a near "
        "tie. Those rows were not compared.",
        _rows_without_class,
    )
    if any((values.value_counts() == 1).any() for values in case.factors.values()):
        case.spoils("A row that alone has some level can turn all of R's leave-one-out to NaN.")


def _rows_without_class(mine: Tree, theirs: Tree) -> None:
    found = np.asarray(theirs["posterior"])
    top, lost = np.sort(found, axis=1), np.isnan(found).any(axis=1)
    if found.shape == np.shape(mine["posterior"]) and lost.mean() < 0.5:
        tied = top[:, -1] - top[:, -2] <= 1e-5 * top[:, -1]
        for tree in (mine, theirs):
            tree["posterior"] = tree["posterior"][~lost]
            tree["class"] = tree["class"][~lost & ~tied]
