"""Missing values estimated from the principal axes, as missMDA does."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.methods.famd_table import checked_factors
from pyfactominer.methods.impute_result import ImputedColumns, ImputedFAMD, ImputedMCA, ImputedPCA
from pyfactominer.methods.impute_run import (
    METHODS,
    best_run,
    options_of,
    random_start,
    several_starts,
)
from pyfactominer.methods.impute_table import Coded
from pyfactominer.methods.mca_table import require_categories
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.tables import levels, roles
from pyfactominer.tables.cloud import require_numeric
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.levels import made_unique
from pyfactominer.tables.messages import check_flag, check_integer, check_option
from pyfactominer.tables.selectors import Selector
from pyfactominer.tables.weights import WeightedTable


@as_in_r("missMDA")
def imputePCA(
    X: Any,
    ncp: int = 2,
    scale: bool = True,
    method: str = "Regularized",
    row_w: Any = None,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    seed: int | None = None,
    nb_init: int = 1,
    maxiter: int = 1000,
) -> ImputedPCA:
    """Estimate the gaps of a numeric table, as missMDA's `imputePCA`. `PCA` takes `completeObs`.

    Parameters
    ----------
    ncp
        How many axes the estimates use: see `estim_ncpPCA`. With 0 they are the column means.
    scale
        Whether each column is scaled to unit variance, as in the PCA that will follow.
    method, coeff_ridge
        "Regularized" shrinks the axes by `coeff_ridge` times the noise, which keeps them from
        overfitting. "EM" doesn't shrink them.
    row_w
        Weights of the active rows, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    ind_sup, quanti_sup, quali_sup
        Rows and numeric columns whose gaps are estimated from axes that they don't shape, and
        categorical columns, which are left as they are.
    threshold, maxiter
        The iteration stops when the residual changes by less than this share of itself, or with
        a warning after `maxiter` steps.
    seed, nb_init
        The number of starts, of which the best fit is kept. The first is from the means, and
        the others are drawn from `seed`.

    Examples
    --------
    >>> table = {"x": [1, 2, 3, 4, None, 6], "y": [2, 4, 5, 8, 10, 13], "z": [9, 7, 7, 4, 3, 1]}
    >>> imputePCA(table, ncp=1).completeObs["x"].round(1).tolist()
    [1.0, 2.0, 3.0, 4.0, 4.8, 6.0]
    """
    call, weighted = Call(imputePCA, locals()), WeightedTable.of(as_frame(X), row_w)
    frame = weighted.frame
    method, count = check_option("method", method, METHODS), check_integer("nb_init", nb_init)
    options = options_of(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = weighted.split(
        ("active", "quanti_sup"), quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    given = weighted.weights(rows)
    coded = numeric_table(frame, np.union1d(columns, quanti))
    active = coded.active(
        "PCA" if check_flag("scale", scale) else "unscaled PCA", rows, columns, given
    )
    found = best_run(active, options, several_starts(active.data, seed, count), count)
    table, fitted = active.extended(found)
    return ImputedPCA(
        completeObs=coded.filled(table),
        fittedX=pd.DataFrame(
            fitted if options.ncp else table, frame.index, frame.columns[coded.positions]
        ),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(
            X=frame,
            method=method,
            row_w=given,
            ind_sup=sup_rows,
            quanti_sup=quanti,
            quali_sup=quali,
        ),
    )


def numeric_table(frame: pd.DataFrame, positions: Ints) -> Coded:
    """The columns at `positions`, which must hold numbers."""
    require_numeric(frame, positions, "X", "Put it in quali_sup, or use imputeFAMD.")
    return Coded(frame, positions, {})


@as_in_r("missMDA")
def imputeMCA(
    don: Any,
    ncp: int = 2,
    method: str = "Regularized",
    row_w: Any = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    seed: int | None = None,
    maxiter: int = 1000,
) -> ImputedMCA:
    """Estimate the gaps of a table of categories, as missMDA's `imputeMCA`.

    `MCA(don, tab_disj=res.tab_disj)` analyses the result. The options are those of `imputePCA`,
    but for these.

    Parameters
    ----------
    threshold
        The iteration stops when the mean squared change in the fit of a row is at most this.
    quanti_sup, quali_sup
        Columns whose gaps are estimated from axes that they don't shape.
    seed
        Start from random shares, those that R draws, and not from the shares of the levels.

    Examples
    --------
    >>> table = {"size": [*"SSSLL", None], "colour": [*"rrrbbb"], "shape": [*"ooxxxx"]}
    >>> imputeMCA(table, ncp=1).completeObs["size"].tolist()
    ['S', 'S', 'S', 'L', 'L', 'L']
    """
    call, weighted = Call(imputeMCA, locals()), WeightedTable.of(as_frame(don, "don"), row_w)
    frame = weighted.frame
    method = check_option("method", method, METHODS)
    options = options_of(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = weighted.split(
        ["quanti_sup"], quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    given = weighted.weights(rows)
    require_numeric(frame, quanti, "quanti_sup", "Put it in quali_sup.")
    both = np.union1d(columns, quali)
    require_categories(frame, both)
    coded = Coded(frame, np.arange(frame.shape[1]), checked_factors(frame, both, "don"))
    active = coded.active("MCA", rows, columns, given)
    found = best_run(active, options, [random_start(active.data, seed)])
    table, _ = active.extended(found)
    labels = coded.labels(_with_codes_named(coded.factors))
    return ImputedMCA(
        tab_disj=pd.DataFrame(table, frame.index, made_unique(labels) if len(quanti) else labels),
        completeObs=coded.filled(table),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(
            don=frame,
            method=method,
            row_w=given,
            ind_sup=sup_rows,
            quanti_sup=quanti,
            quali_sup=quali,
        ),
    )


def _with_codes_named(factors: levels.Factors) -> levels.Factors:
    """`variable.level` for a factor whose first level is y, n, or the number of a level."""
    return {
        name: levels.renamed(values, [f"{name}.{level}" for level in values.categories])
        if values.categories[0] in map(str, range(1, len(values.categories) + 1))
        else values
        for name, values in levels.with_yes_no_named(factors).items()
    }


@as_in_r("missMDA")
def imputeFAMD(
    X: Any,
    ncp: int = 2,
    method: str = "Regularized",
    row_w: Any = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    ind_sup: Selector = None,
    sup_var: Selector = None,
    seed: int | None = None,
    maxiter: int = 1000,
) -> ImputedFAMD:
    """Estimate the gaps of a table of numbers and categories, as missMDA's `imputeFAMD`.

    `FAMD(X, tab_disj=res.tab_disj)` analyses the result. The options are those of `imputePCA`,
    but for these.

    Parameters
    ----------
    sup_var
        Columns of either kind whose gaps are estimated from axes that they don't shape.
    seed
        Start from random values, and not from the means and the shares of the levels.

    Examples
    --------
    >>> table = {"x": [1, 2, None, 7, 8, 9], "y": [2, 1, 2, 8, 9, 7], "size": [*"SSSLL", None]}
    >>> imputeFAMD(table, ncp=1).completeObs["size"].tolist()
    ['S', 'S', 'S', 'L', 'L', 'L']
    """
    call, weighted = Call(imputeFAMD, locals()), WeightedTable.of(as_frame(X), row_w)
    frame = weighted.frame
    method = check_option("method", method, METHODS)
    options = options_of(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, aside = weighted.split(sup_var=sup_var)
    given = weighted.weights(rows)
    factors = checked_factors(frame, np.flatnonzero(~numeric_mask(frame)), "X")
    coded = Coded(frame, np.arange(frame.shape[1]), factors)
    active = coded.active("FAMD", rows, columns, given)
    found = best_run(active, options, [random_start(active.data, seed)])
    table, _ = active.extended(found)
    places = tuple(tuple(range(run.start + 1, run.stop + 1)) for run in coded.runs.values())
    labelled = levels.with_clear_levels(factors, frame)
    labels = coded.labels(labelled if options.ncp else _with_codes_named(labelled))
    return ImputedFAMD(
        tab_disj=pd.DataFrame(table, frame.index, labels),
        completeObs=coded.filled(table),
        call=ImputedColumns(tuple(map(len, places)), places),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(X=frame, method=method, row_w=given, ind_sup=sup_rows, sup_var=aside),
    )
