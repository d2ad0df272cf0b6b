"""Linear discriminant analysis."""

from numbers import Real
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyfactominer.core.discriminant.linear import (
    Sphere,
    discriminants,
    leave_one_out,
    sphere,
    student_fit,
)
from pyfactominer.core.groups import GroupStatistics
from pyfactominer.core.types import Floats
from pyfactominer.methods.classifier import (
    SAME_MEANS,
    CrossValidation,
    check_estimator,
    cross_validation,
    formula_fields,
    grouped_recipe,
)
from pyfactominer.methods.engine.study import also_on_dask
from pyfactominer.methods.lda_result import LDAResult
from pyfactominer.results.blocks import by_axis, named, numbered
from pyfactominer.results.recipe import Call, Recipe, as_in_r
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.grouped import Grouped, one_form, read_grouped
from pyfactominer.tables.messages import check_flag, counted, listed, quoted, warn
from pyfactominer.tables.selectors import Selector


# fmt: off
@overload
def lda(
    x: Any = ..., grouping: Any = ..., prior: Any = ..., tol: float = ..., method: str = ...,
    CV: Literal[False] = ..., nu: float = ...,
    *, formula: str | None = ..., data: Any = ..., subset: Selector = ...,
) -> LDAResult: ...
@overload
def lda(
    x: Any = ..., grouping: Any = ..., prior: Any = ..., tol: float = ..., method: str = ...,
    *, CV: Literal[True], nu: float = ...,
    formula: str | None = ..., data: Any = ..., subset: Selector = ...,
) -> CrossValidation: ...
# fmt: on
@as_in_r("MASS")
@also_on_dask
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Selector = None,
) -> LDAResult | CrossValidation:
    """Linear discriminant analysis, as MASS's `lda`: `lda(formula, data)` or `lda(x, grouping)`.

    Parameters
    ----------
    formula, data
        R's formula as text, and the table that it reads. Rows with gaps are dropped.
    x, grouping
        A numeric table, and the group of each row: the values, or the column of `x` with them.
    prior
        The probability of each group: a list in level order, or a dict or Series by name.
        By default, its share of the rows.
    tol
        A combination of standardised columns whose standard deviation within groups is under
        `tol` is left out, as is an axis under `tol` times the first.
    method, nu
        "moment" divides the covariance within groups by rows less groups, and "mle" by rows.
        "t" fits Student laws on `nu` degrees of freedom, in which outlying rows weigh less.
    CV
        Whether to return, in place of a fit, each row's class as predicted from the other rows.
    subset
        The rows to fit: labels, a mask, R's positions as `R[1:75]`, or Python's as `iloc[...]`.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> fit = lda("Species ~ .", data=load_dataset("iris"))
    >>> fit.svd.round(2).tolist()
    [48.64, 4.58]
    >>> fit.predict().class_.iloc[0]
    'setosa'
    """
    arguments, form = dict(locals()), one_form(x, grouping, formula, data)
    call = Call(lda, arguments | form)
    CV = check_flag("CV", CV)
    method, freedom = check_estimator(method, nu, CV)
    check_tolerance(tol)
    grouped = read_grouped(**form, subset=subset)
    given = None if prior is None else grouped.prior(prior)
    recipe = grouped_recipe(call, grouped, given, method=method)
    cloud, stats = grouped.measured()
    given = stats.counts / cloud.rows.count if given is None else given
    if CV:
        posterior = left_out(grouped, cloud, stats, given / given.sum(), method, tol)
        return cross_validation(grouped, posterior, call.text, recipe)
    return fitted(grouped, cloud, stats, given, (method, freedom, tol), call.text, recipe)


def check_tolerance(tol: Any) -> None:
    """Refuse a `tol` that is out of range."""
    if not isinstance(tol, Real) or not 0 <= float(tol) < 1:
        raise ValueError(f"tol must be a number from 0 to under 1, not {quoted(tol)}.")


def fitted(
    grouped: Grouped,
    cloud: Cloud,
    stats: GroupStatistics,
    given: Floats,
    options: tuple[str, float | None, float],
    call: str,
    recipe: Recipe | None,
) -> LDAResult:
    """The fit under the prior `given`, and the `options` method, nu and tol."""
    (method, freedom, tol), shares = options, given / given.sum()
    levels, size = grouped.levels, cloud.rows.count
    counts, within = stats.counts, _sphere(cloud, stats, method, tol)
    if freedom is not None:
        fit = student_fit(cloud.rows, stats, within, freedom, tol)
        divisor = fit.divisor * (freedom - 2) / freedom  # from the law's scale to its covariance
        stats, within = fit.stats, sphere(fit.rows, fit.stats, divisor, tol, stats.spread)
    if np.count_nonzero(shares) < 2:
        raise ValueError("prior must be above 0 for at least two groups.")
    scaling, spread = discriminants(stats, within, shares, tol)
    if not len(spread) or (np.abs(stats.gaps(shares)[shares > 0]) <= stats.rounding).all():
        raise ValueError(SAME_MEANS)
    return LDAResult(
        prior=named(given, levels),
        counts=named(counts, levels).astype("int64"),
        means=pd.DataFrame(stats.means, levels.view(), cloud.names.view()),
        scaling=by_axis(scaling, cloud.names, "LD"),
        lev=tuple(grouped.declared),
        svd=named(
            spread * np.sqrt(size / (len(levels) - (method != "mle"))), numbered("LD", len(spread))
        ),
        N=size,
        call=call,
        **formula_fields(grouped),
        method=method,
        nu=freedom,
        tol=tol,
        _grouped=grouped,
        _recipe=recipe,
    )


def _sphere(cloud: Cloud, stats: GroupStatistics, method: str, tol: float) -> Sphere:
    if stats.constant.any():
        raise ValueError(
            f"Constant within each group: {listed(cloud.names[stats.constant])}. lda divides by "
            "the variance within groups, so leave such a column out."
        )
    divisor = cloud.rows.count - len(stats.counts) * (method == "moment")
    within = sphere(cloud.rows, stats, divisor, tol)
    (width, rank), freedom = within.matrix.shape, cloud.rows.count - len(stats.counts)
    if rank == 0:
        raise ValueError(f"tol={tol} leaves no dimension. Lower it.")
    if rank == freedom < width:
        warn(
            f"The {width:,} columns are collinear, as {cloud.rows.count:,} rows in "
            f"{len(stats.counts):,} groups span only {counted(rank, 'dimension')} within groups."
        )
    elif rank < width:
        warn(
            f"Collinear within groups: {listed(cloud.names[within.collinear])}. The fit has "
            f"{counted(rank, 'dimension')} for {width:,} columns."
        )
    return within


def left_out(
    grouped: Grouped, cloud: Cloud, stats: GroupStatistics, prior: Floats, method: str, tol: float
) -> Floats:
    """The probabilities of the groups for each row, from a fit to the other rows."""
    within, size, groups = _sphere(cloud, stats, method, tol), cloud.rows.count, len(prior)
    if within.matrix.shape[1] >= size - groups:
        raise ValueError(
            f"CV needs more rows than columns and groups together, and there are {size:,} rows, "
            f"{counted(len(cloud.names), 'column')} and {groups:,} groups. Use fewer columns."
        )
    if len(lone := grouped.levels[stats.counts == 1]):
        warn(f"A group's only row can't be classed in it once left out: {listed(lone)}.")
    return leave_one_out(cloud.rows, stats, within, prior, tol)
