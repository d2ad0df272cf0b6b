"""FAMD from the moments of a Dask table. Its arguments are those of the public function."""

from functools import partial
from typing import Any

import numpy as np

from pyfactominer.core.rows import Rows
from pyfactominer.lazy.factorial import DaskFAMDResult
from pyfactominer.lazy.joint import Joint, Scores
from pyfactominer.lazy.source import (
    call_of,
    unsupported,
)
from pyfactominer.lazy.steps import (
    ROWS,
    fit_of,
    recipe_of,
    row_names,
    source_of,
    sup_categories,
    svd_of,
    warn_of_filled,
)
from pyfactominer.methods import famd, famd_blocks
from pyfactominer.methods.famd_result import FAMDCall, FAMDFactors, FAMDResult
from pyfactominer.methods.famd_table import checked_factors, with_distinct_labels
from pyfactominer.tables import categories
from pyfactominer.tables.blocks import (
    SupVariables,
    by_axis,
    eig_table,
)
from pyfactominer.tables.cloud import weighing_rows
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.indicators import Indicators, warn_of_identifiers, warn_of_unheld
from pyfactominer.tables.messages import flag, whole
from pyfactominer.tables.new_levels import recoding


def FAMD(**given: Any) -> DaskFAMDResult:
    """Two passes."""
    ncp = whole("ncp", given["ncp"])
    if given["tab_disj"] is not None:
        raise unsupported("tab_disj")
    source = source_of(given, "base")
    columns, aside = source.split(sup_var=given["sup_var"])
    numeric, titles = numeric_mask(source.empty), source.empty.columns
    quanti, quali = columns[numeric[columns]], columns[~numeric[columns]]
    sup_quanti, sup_quali = aside[numeric[aside]], aside[~numeric[aside]]
    both = np.append(quali, sup_quali)

    joint = Joint.of(
        source, np.flatnonzero(numeric), "base", partial(checked_factors, positions=both)
    )
    plain, weighing = categories.plain_factors(joint.frame, both), weighing_rows(joint.rows)
    own = {n: categories.with_gap_level(plain[n], categories.gap_label(n)) for n in titles[quali]}
    others, labelled = {name: plain[name] for name in titles[sup_quali]}, with_distinct_labels(own)
    table, names = Indicators(labelled).held(weighing), titles[quanti]
    warn_of_identifiers(own)
    warn_of_unheld(labelled, table.factors)
    active, labels = joint.columns(names, table.factors), names.append(table.levels)
    stats = joint.moments(active)
    metric, count, most = famd.space(stats, joint.survey.weighing, names, table.sizes)
    found = joint.axes(active, metric, min(ncp, count), most)
    scores = Scores(joint, active, found)
    blocks = famd_blocks.own_blocks(Rows(joint.survey.weighing), stats, found, names, table)
    warn_of_filled(joint, names.append(titles[sup_quanti]))

    links, freedom = [], []
    factors = FAMDFactors(ROWS) if plain else None
    if len(sup_quanti):
        cor = by_axis(scores.sup_numbers(titles[sup_quanti]).cor, titles[sup_quanti])
        blocks["quanti_sup"] = SupVariables(cor.fillna(0), cor, cor**2)
        links, freedom = [cor**2], [1] * len(cor)
    if others:
        frame = categories.with_columns(joint.frame, others)
        clear = categories.with_clear_levels(others, frame, row_names(joint))
        sup = Indicators(categories.with_yes_no_named(clear)).held(weighing)
        blocks["quali_sup"], weights, gaps = sup_categories(scores, sup.factors)
        links, freedom = [*links, blocks["quali_sup"].eta2], [*freedom, *(sup.sizes - 1)]
        factors = famd.factors_call(
            ROWS, sup, weights, gaps / metric.scale, labels, len(sup_quanti)
        )
    if links:
        blocks["var"] = famd_blocks.with_sup_links(blocks["var"], links, freedom)
    call = call_of(famd.FAMD, given)
    recipe = partial(recipe_of, call, dict(sup_var=aside))
    figures = FAMDResult(
        eig=eig_table(found.kept**2, total=(found.values**2).sum()),
        ind=ROWS,
        svd=svd_of(scores, labels, found.vectors),
        **blocks,
        call=FAMDCall(
            **famd.column_fields(stats, found, names, table, numeric, aside),
            row_w=ROWS,
            X=ROWS,
            row_w_init=ROWS,
            call=call.text,
            ind_sup=ROWS,
            quanti_sup=ROWS,
            quali_sup=factors,
            recoded=recoding(own, labelled),
            tab_disj=None,
        ),
    )
    fit = fit_of(scores, figures, quanti, table.factors, own | others, both, sup_quanti, recipe)
    result = DaskFAMDResult.of(fit)
    if flag("graph", given["graph"]):
        famd.draw(result, given["axes"])
    return result
