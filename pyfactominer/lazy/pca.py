"""PCA from the moments of a Dask table. Its arguments are those of the public function."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.lazy.factorial import DaskPCAResult
from pyfactominer.lazy.joint import Joint, Scores
from pyfactominer.lazy.source import (
    call_of,
    require_numbers,
)
from pyfactominer.lazy.steps import (
    ROWS,
    fit_of,
    recipe_of,
    require_sup_numbers,
    row_names,
    source_of,
    sup_categories,
    svd_of,
    warn_of_filled,
)
from pyfactominer.methods import pca
from pyfactominer.methods.pca_result import PCACall, PCAResult
from pyfactominer.methods.supplementary import held_factors
from pyfactominer.tables import categories, roles
from pyfactominer.tables.blocks import (
    eig_table,
    named,
)
from pyfactominer.tables.cloud import weighing_rows
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.messages import flag, whole
from pyfactominer.tables.selectors import position_hint


def PCA(**given: Any) -> DaskPCAResult:
    """Two passes, or one for a table of numbers with no gap."""
    scale_unit, ncp = flag("scale_unit", given["scale_unit"]), whole("ncp", given["ncp"])
    source = source_of(given, "X")
    quanti_sup, quali_sup, labels = given["quanti_sup"], given["quali_sup"], source.empty.columns
    columns, quanti, quali = source.split(quanti_sup=quanti_sup, quali_sup=quali_sup)
    hint = position_hint(quali_sup) or position_hint(quanti_sup)
    require_numbers(source, columns, "X", f"Correct it, drop it, or put it in quali_sup.{hint}")
    require_sup_numbers(source, quanti, quanti_sup)
    col_w = roles.column_weights(given["col_w"], labels, columns, "Use quanti_sup instead.")

    joint, names = Joint.of(source, np.union1d(columns, quanti), "X"), labels[columns]
    active = joint.columns(names)
    stats = joint.moments(active)
    metric = pca.metric_for(stats, names, scale_unit, col_w)
    found = joint.axes(active, metric, ncp, min(joint.survey.weighing - 1, len(columns)))
    scores = Scores(joint, active, found)
    warn_of_filled(joint, names.append(labels[quanti]), pca.IMPUTE_FIRST)

    blocks: dict[str, Any] = {}
    factors, sup_call = categories.factors_of(joint.frame, quali, row_names(joint)), None
    if len(quanti):
        blocks["quanti_sup"] = pca.sup_variables(scores.sup_numbers(labels[quanti]), scale_unit)
    if factors:
        held = held_factors(categories.with_yes_no_named(factors), weighing_rows(joint.rows))
        blocks["quali_sup"], weights, gaps = sup_categories(scores, held)
        table = Indicators(held)
        sizes, totals = pd.Series(table.sizes, table.names), named(weights, table.levels)
        sup_call = pca.categories_call(ROWS, quali, sizes, totals, gaps + stats.mean, names)
    call = call_of(pca.PCA, given)
    recipe = partial(recipe_of, call, dict(quanti_sup=quanti, quali_sup=quali, col_w=col_w))
    figures = PCAResult(
        eig=eig_table(found.values**2),
        var=pca.variables(found, stats, names),
        ind=ROWS,
        svd=svd_of(scores, names, found.vectors),
        **blocks,
        call=PCACall(
            row_w=ROWS,
            col_w=named(metric.weights, names),
            scale_unit=scale_unit,
            ncp=len(found.kept),
            centre=named(metric.centre, names),
            ecart_type=named(metric.scale, names),
            X=ROWS,
            row_w_init=ROWS,
            call=call.text,
            quali_sup=sup_call,
        ),
    )
    result = DaskPCAResult.of(fit_of(scores, figures, columns, {}, factors, quali, quanti, recipe))
    if flag("graph", given["graph"]):
        pca.draw(result, given["axes"])
    return result
