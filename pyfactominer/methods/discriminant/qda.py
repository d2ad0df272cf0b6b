"""Quadratic discriminant analysis."""

from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyfactominer.core.discriminant import quadratic
from pyfactominer.core.discriminant.linear import sphere, student_fit
from pyfactominer.core.groups import as_one_group, group_statistics
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.discriminant.classifier import (
    Classifier,
    CrossValidation,
    Prediction,
    XLevels,
    check_estimator,
    cross_validation,
    formula_fields,
    grouped_recipe,
    prediction_fields,
    warn_of_unclassed,
)
from pyfactominer.results.blocks import named
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import field
from pyfactominer.tables.grouped import Grouped, one_form, read_grouped
from pyfactominer.tables.messages import (
    check_flag,
    check_option,
    checks_names,
    counted,
    listed,
    quoted,
)
from pyfactominer.tables.selectors import Selector

_RULES = {
    "plug-in": quadratic.plug_in,
    "predictive": quadratic.predictive,
    "debiased": quadratic.debiased,
}


class QDAResult(Classifier):
    """The result of `qda`, with R's fields. `print` it for R's text.

    `scaling[:, :, k]` is the triangular matrix that spheres group k, and `ldet` holds the
    logarithms of the determinants of the groups' covariance matrices.
    """

    title = "Quadratic discriminant analysis"

    scaling: Floats
    ldet: "pd.Series[float]"
    lev: tuple[str, ...]
    N: int
    call: str
    terms: str | None = None
    xlevels: XLevels | None = None
    na_action: "pd.Series[int] | None" = None
    method: str = field(default="moment", in_r=False)
    nu: float | None = field(default=None, in_r=False)

    @checks_names
    def predict(
        self, newdata: Any = None, prior: Any = None, method: str = "plug-in"
    ) -> Prediction:
        """Classify new rows, or else the fitted ones, as MASS's `predict.qda`.

        Parameters
        ----------
        newdata
            Columns and levels are matched by name. A row with a gap gets missing values.
        prior
            In place of the fit's.
        method
            "plug-in" takes the estimates as true, "debiased" corrects their logarithms,
            "predictive" integrates them out, and "looCV" leaves each fitted row out in turn.

        Returns
        -------
        Prediction
            Each row's likeliest group, and the probability of every group.
        """
        method, grouped = check_option("method", method, (*_RULES, "looCV")), self._grouped
        shares: Floats = np.asarray(self.prior) if prior is None else grouped.prior(prior)
        counts = np.asarray(self.counts, dtype=np.float64)
        normals = quadratic.Normals(counts, self.means.to_numpy(), self.scaling)
        if method == "debiased" and (few := counts < self.means.shape[1] + 3).any():
            raise ValueError(
                "method='debiased' needs three more rows in each group than there are columns, and "
                f"these have too few: {listed(grouped.levels[few])}. Use method='predictive'."
            )
        if method == "looCV":
            if newdata is not None:
                raise ValueError("method='looCV' classifies the fitted rows. Give no newdata.")
            check_estimator(self.method, 5, CV=True)
            cloud, found = (
                grouped.cloud(),
                _left_out_posteriors(grouped, normals, shares, self.method),
            )
        else:
            cloud = grouped.new_cloud(newdata)
            found = normals.posteriors(cloud.rows, shares, _RULES[method], self.method == "moment")
            if np.isnan(found[:, 0]).any():
                warn_of_unclassed(cloud, found)
        return Prediction(**prediction_fields(grouped, found, cloud.index))


# fmt: off
@overload
def qda(
    x: Any = ..., grouping: Any = ..., prior: Any = ..., method: str = ...,
    CV: Literal[False] = ..., nu: float = ...,
    *, formula: str | None = ..., data: Any = ..., subset: Selector = ...,
) -> QDAResult: ...
@overload
def qda(
    x: Any = ..., grouping: Any = ..., prior: Any = ..., method: str = ...,
    *, CV: Literal[True], nu: float = ...,
    formula: str | None = ..., data: Any = ..., subset: Selector = ...,
) -> CrossValidation: ...
# fmt: on
@as_in_r("MASS")
def qda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Selector = None,
) -> QDAResult | CrossValidation:
    """Quadratic discriminant analysis, as MASS's `qda`: `qda(formula, data)` or `qda(x, grouping)`.

    Each group has a covariance matrix of its own, so it needs more rows than there are columns.

    Parameters
    ----------
    x, grouping
        A numeric table, and the group of each row: the values, or the column of `x` with them.
    prior
        The probability of each group: a list in level order, or a dict or Series by name. By
        default, its share of the rows.
    method
        "moment" divides a group's covariance by its rows less one, and "mle" by its rows. "t"
        fits Student laws, in which outlying rows weigh less.
    CV
        Whether to return, in place of a fit, each row's class as predicted from the other rows.
    nu
        The degrees of freedom for `method="t"`.
    formula, data
        R's formula as text, and the table that it reads. Rows with gaps are dropped.
    subset
        The rows to fit: labels, a mask, R's positions as `R[1:75]`, or Python's as `iloc[...]`.

    Returns
    -------
    QDAResult or CrossValidation
        The fit, or with `CV=True` each row's class and probabilities.

    References
    ----------
    Venables, W. N. and Ripley, B. D. (2002). Modern Applied Statistics with S, 4th ed. Springer.

    Ripley, B. D. (1996). Pattern Recognition and Neural Networks. Cambridge University Press.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> fit = qda("Species ~ .", data=load_dataset("iris"))
    >>> fit.ldet.round(2).tolist()
    [-13.07, -10.87, -8.93]
    >>> fit.predict().class_.iloc[70]
    'virginica'
    """
    form = one_form(x, grouping, formula, data)
    call = Call.of(qda, x, grouping, prior, method, CV, nu, formula, data, subset).changed(**form)
    CV = check_flag("CV", CV)
    method, freedom = check_estimator(method, nu, CV)
    grouped = read_grouped(**form, subset=subset)
    given = None if prior is None else grouped.prior(prior)
    recipe = grouped_recipe(call, grouped, given, method=method)
    cloud, levels = grouped.cloud(), grouped.levels
    members = quadratic.members(cloud.rows)
    counts = np.array([len(own) for own in members])
    if len(small := levels[counts <= len(cloud.names)]):
        raise ValueError(
            f"qda needs more rows in each group than the {counted(len(cloud.names), 'column')}, "
            f"and these have too few: {listed(small)}. Use fewer columns, or lda."
        )
    fits = [
        _fit_group(grouped, level, as_one_group(cloud.rows.take(own)), method, freedom)
        for level, own in zip(levels, members, strict=True)
    ]
    means, scaling = np.vstack([fit[0] for fit in fits]), np.dstack([fit[1] for fit in fits])
    scaling.flags.writeable = False
    normals = quadratic.Normals(counts.astype(float), means, scaling)
    given = counts / counts.sum() if given is None else given
    if CV:
        return cross_validation(
            grouped, _left_out_posteriors(grouped, normals, given, method), call.text, recipe
        )
    return QDAResult(
        prior=named(given, levels),
        counts=pd.Series(counts, levels.view(), dtype=int),
        means=pd.DataFrame(means, levels.view(), cloud.names.view()),
        scaling=scaling,
        ldet=named(normals.log_determinants, levels),
        lev=tuple(grouped.declared),
        N=cloud.rows.count,
        call=call.text,
        **formula_fields(grouped),
        method=method,
        nu=freedom,
        _grouped=grouped,
        _recipe=recipe,
    )


def _fit_group(
    grouped: Grouped, level: str, rows: Rows, method: str, nu: float | None
) -> tuple[Floats, Floats]:
    """The mean of one group, and the triangle that spheres it."""
    stats, names = group_statistics(rows), grouped.table.columns
    if not np.isfinite(stats.spread).all():
        grouped.measured()  # which names the cell at fault
    where = f"within group {quoted(level)}"
    mend = "qda inverts each group's covariance matrix, so leave a column out, or use lda."
    if stats.constant.any():
        raise ValueError(f"Constant {where}: {listed(names[stats.constant])}. {mend}")
    within = sphere(rows, stats, rows.count - (method == "moment"), quadratic.TOLERANCE)
    if within.collinear.any():
        raise ValueError(f"Collinear {where}: {listed(names[within.collinear])}. {mend}")
    if nu is not None:
        fit = student_fit(rows, stats, within, nu, quadratic.TOLERANCE)
        rows, stats = fit.rows, fit.stats
        within = sphere(rows, stats, fit.divisor, quadratic.TOLERANCE)
    return stats.means, quadratic.triangle(rows, stats, within)


def _left_out_posteriors(
    grouped: Grouped, normals: quadratic.Normals, prior: Floats, method: str
) -> Floats:
    if len(bare := grouped.levels[normals.counts == normals.means.shape[1] + 1]):
        raise ValueError(
            f"Leave-one-out needs two more rows in each group than there are columns, and these "
            f"have one more: {listed(bare)}. Use fewer columns, or lda."
        )
    return normals.leave_one_out(grouped.cloud().rows, prior, method == "moment")
