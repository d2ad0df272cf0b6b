"""MCA from the moments of a Dask table. Its arguments are those of the public function."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.random import RRandom
from pyfactominer.core.rows import Rows
from pyfactominer.lazy.factorial import DaskMCAResult
from pyfactominer.lazy.joint import Joint, Scores
from pyfactominer.lazy.source import (
    call_of,
    unsupported,
)
from pyfactominer.lazy.steps import (
    ROWS,
    fit_of,
    recipe_of,
    require_sup_numbers,
    source_of,
    svd_of,
    warn_of_filled,
)
from pyfactominer.methods import mca, mca_table
from pyfactominer.methods.mca_levels import on_axes
from pyfactominer.methods.mca_result import AXIS, MCACall, MCACorrelations, MCAResult
from pyfactominer.methods.mca_ventilation import threshold
from pyfactominer.tables import roles
from pyfactominer.tables.blocks import (
    by_axis,
    named,
)
from pyfactominer.tables.categories import Factors
from pyfactominer.tables.messages import flag, one_of, whole
from pyfactominer.tables.selectors import position_hint

_NONE = np.empty(0, dtype=np.intp)


def MCA(**given: Any) -> DaskMCAResult:
    """Two passes."""
    ncp, method = (
        whole("ncp", given["ncp"]),
        one_of("method", given["method"], ("Indicator", "Burt")),
    )
    na_method = one_of("na_method", given["na_method"], ("NA", "Average"))
    if threshold(given["level_ventil"]):
        raise unsupported("level_ventil", "Group the rare levels beforehand.")
    if given["tab_disj"] is not None:
        raise unsupported("tab_disj")
    source = source_of(given, "X")
    quanti_sup, quali_sup, labels = given["quanti_sup"], given["quali_sup"], source.empty.columns
    columns, quanti, quali = source.split(quanti_sup=quanti_sup, quali_sup=quali_sup)
    require_sup_numbers(source, quanti, quanti_sup)
    hint, both = position_hint(quanti_sup) or position_hint(quali_sup), np.append(columns, quali)
    check = partial(mca_table.require_categories, positions=both, hint=hint)

    joint, average, burt = (
        Joint.of(source, np.sort(quanti), "X", check),
        na_method == "Average",
        method == "Burt",
    )
    ready = mca_table.prepared(
        joint.frame, (columns, quali), joint.rows, average, 0, RRandom(given["seed"]), None
    )
    table, others, weighing = ready.own, ready.others, joint.survey.weighing
    active = joint.columns((), table.factors, average)
    stats, left_out = joint.moments(active), mca_table.excluded(given["excl"], table, ready.recoded)
    metric, count, most = mca.space(stats, weighing, table.sizes, left_out)
    found = joint.axes(active, metric, min(ncp, count), most)
    scores = Scores(joint, active, found)
    blocks, vectors = mca.own_blocks(Rows(weighing), stats, found, count, table, left_out, burt)
    if len(quali):
        members = joint.columns((), others.factors, average)
        centres = on_axes(joint.gaps(members, active)[1], found) if burt else None
        levels = scores.levels(others.factors, average)
        blocks["quali_sup"] = mca.sup_block(others, levels, joint.moments(members), centres)
    if len(quanti):
        sup = scores.sup_numbers(labels[quanti])
        blocks["quanti_sup"] = MCACorrelations(by_axis(sup.cor, sup.names, AXIS))
        warn_of_filled(joint, sup.names)
    call, chosen = call_of(mca.MCA, given), dict(quanti_sup=quanti, quali_sup=quali, excl=left_out)
    recipe = partial(recipe_of, call, chosen | dict(method=method, na_method=na_method))
    figures = MCAResult(
        ind=ROWS,
        svd=svd_of(scores, table.levels, vectors, AXIS),
        **blocks,
        call=MCACall(
            X=ROWS,
            marge_col=named(metric.weights, table.levels),
            marge_row=ROWS,
            ncp=len(found.kept),
            row_w=ROWS,
            excl=roles.r_positions(left_out),
            call=call.text,
            N=joint.survey.weight * len(columns),
            row_sup=ROWS,
            col_sup=roles.r_positions(len(table.levels) + np.arange(others.sizes.sum())),
            ind_sup=ROWS,
            quali=tuple((columns + 1).tolist()),
            quali_sup=roles.r_positions(quali),
            quanti_sup=roles.r_positions(quanti),
            method=method,
            na_method=na_method,
            level_ventil=0.0,
            seed=given["seed"],
            variable=table.owners,
            recoded=ready.recoded,
            tab_disj=None,
        ),
    )
    shown: Factors = {name: pd.Categorical(ready.frame[name]) for name in labels[both]}
    result = DaskMCAResult.of(
        fit_of(scores, figures, _NONE, table.factors, shown, _NONE, _NONE, recipe)
    )
    if flag("graph", given["graph"]):
        mca.draw(result, given["axes"])
    return result
