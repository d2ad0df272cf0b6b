"""Where R's HCPC and kmeans are wrong or stop."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.cluster.kmeans import (
    OUT_OF_QUICK_STEPS,
    EmptyClusterError,
    cluster_means,
    hartigan_wong,
)
from pyfactominer.core.cluster.tree import cut
from pyfactominer.r.corrections.case import Case, repeat
from pyfactominer.r.corrections.descriptions import rounding
from pyfactominer.r.views import Tree, at, pairs, tree_of
from pyfactominer.tables.levels import level_names

_TOP = 7


def hcpc(case: Case) -> None:
    call, elements = case.result.call, case.result._elements()
    if not case.earlier:
        _plain_table(case)
    if len(call.X) == 3:
        case.stops("R's HCPC stops on three rows.")
    elif not case.has("max") and call.max > round(len(call.X) / 2):
        words = "With few rows, R's HCPC has a max under its min. It was given the range used here."
        case.rewrite(words, {"min": call.min, "max": call.max})
    if case.has("kk") and call.kk is None:
        case.rewrite("R's HCPC stops on a kk above the rows. It was given none.", {"kk": None})
    if case.has("kk"):
        words = "With kk, R's HCPC lists its centres with other clusters than their rows'."
        case.excuse(words, r"call\$X\$clust")
    if np.ptp(elements.weights().values) > 0:
        case.excuse(
            "R's HCPC puts unequal weights out of line with the rows once it has sorted them.",
            r"desc\.axes|call\$bw\.after\.consol"
            + r"|desc\.var\$quanti\.var" * (not elements.of_counts),
        )
        if case.has("kk"):
            case.spoils("With kk, R's HCPC grows its tree without the weights of the rows.")
    if not case.arguments.get("description", True):
        case.excuse("Without description, R's HCPC has no desc.ind.", r"desc\.ind")
    if call.bw_after_consol is not None and _runs_out_of_steps(call):
        case.spoils("R's HCPC stops its consolidation unfinished, after 50 passes over the rows.")
    _ties(case)
    rounding(case)


def _runs_out_of_steps(call: Any) -> bool:
    points, count = call.X.iloc[:, :-1].to_numpy(), call.X["clust"].nunique()
    centres = cluster_means(points, cut(call.t.tree.merge, count))
    try:
        return hartigan_wong(points, centres, call.iter_max).ifault == OUT_OF_QUICK_STEPS
    except EmptyClusterError:
        return False


def _plain_table(case: Case) -> None:
    if not case.numeric.all():
        case.stops("R's HCPC stops on a table with a factor.")
    elif case.table.shape[1] == 1:
        case.mend(words := "R's HCPC loses the name of a single column.", _column_name)
        case.excuse(words, r"call\$vec")
    if case.gaps.any():
        words = "R's HCPC doesn't take its paragons from the filled table that it clusters."
        case.excuse(words, r"desc\.ind")


def _column_name(mine: Tree, theirs: Tree) -> None:
    own = mine["data.clust"].columns[0]
    names = dict.fromkeys(["res.sauv[rownames(X), ]", "res.sauv[rownames(X),.]"], own)
    for _, others, name in pairs(mine, theirs):
        if isinstance(others[name], pd.DataFrame):
            others[name] = others[name].rename(index=names, columns=names)


def _ties(case: Case) -> None:
    heights = np.append(0, case.result.call.t.tree.height)
    if (np.diff(heights) <= 1e-12 * heights[-1]).any():
        words = (
            "Some joins cost the same, and R orders them by rounding noise. Of the tree, only the "
            f"last {_TOP} heights were compared."
        )
        case.mend(words, _top_of_tree)
        case.excuse(words, r"call\$t\$tree\$(merge|order|labels)")

    def by_distance(mine: Tree, theirs: Tree) -> None:
        everyone = tree_of(repeat(case.recipe, nb_par=np.inf, description=False).desc_ind)
        for kind, clusters in (theirs.get("desc.ind") or {}).items():
            for name, rows in clusters.items():
                if (known := at(everyone, kind, name)) is not None:
                    distance = dict(zip(level_names(known.index), known, strict=True))
                    own = [distance.get(label, np.nan) for label in rows.index]
                    if np.allclose(own, rows, rtol=1e-9, atol=1e-12 * known.max()):
                        clusters[name] = rows.to_numpy()

    case.mend("R chooses among rows at the same distance by rounding noise.", by_distance)


def _top_of_tree(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        if name in ("X", "data.clust") and others[name].index.is_unique:
            labels = pd.Index(level_names(ours[name].index))
            if sorted(labels) == sorted(others[name].index):
                others[name] = others[name].loc[labels]
    for t in (mine["call"]["t"], theirs["call"]["t"]):
        t["tree"]["height"] = t["tree"]["height"][-_TOP:]
        t.update({name: np.asarray(t[name])[:_TOP] for name in ("within", "inert.gain")})


def kmeans(case: Case) -> None:
    if len(case.result.size) == 1:
        case.excuse("For one cluster, R's betweenss is rounding noise.", "betweenss")
    elif len(case.result.size) == len(case.table):
        case.stops("R's kmeans stops with as many clusters as rows.")
