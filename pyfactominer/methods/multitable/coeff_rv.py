"""The RV coefficient of two tables, and its test."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial import rv
from pyfactominer.results.layout import format_vector
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_columns
from pyfactominer.tables.roles import in_order_of


class RVResult(Printable, Result):
    """`rv`, its `mean`, `variance` and `skewness` under permutation, and its z-score `rvstd`."""

    rv: float
    rvstd: float
    mean: float
    variance: float
    skewness: float
    p_value: float

    def _printout(self) -> Printout:
        return Printout(
            Section(f"${name}", format_vector([self[name]]) + "\n") for name in self.keys()
        )


@as_in_r("FactoMineR")
def coeffRV(X: Any, Y: Any) -> RVResult:
    """How alike two numeric tables on the same rows are, from 0 to 1, as FactoMineR's `coeffRV`.

    Columns are centred, and not scaled. Rows are matched by label if both tables have the same
    labels, and otherwise taken in order. The p-value is that of permuting the rows of one table:
    exact up to 5 rows, and from 6 on that of the Pearson type III law with the same moments.

    Parameters
    ----------
    X, Y
        Numeric tables on the same rows, with no gap.

    Returns
    -------
    RVResult
        The coefficient `rv` and its `p_value`, with its moments under permutation.

    References
    ----------
    Kazi-Aoual, F., Hitier, S., Sabatier, R. and Lebreton, J.-D. (1995). Refined approximations to
    permutation tests for multivariate inference. Computational Statistics and Data Analysis, 20,
    643-656.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> wine = load_dataset("wine")
    >>> res = coeffRV(wine.iloc[:, 2:7], wine.iloc[:, 10:20])
    >>> round(res.rv, 4), f"{res.p_value:.3g}"
    (0.6221, '1.89e-05')
    """
    call = Call.of(coeffRV, X, Y)
    first = as_columns(X, "X")
    second = in_order_of(first.index, as_columns(Y, "Y"), "X", "Y")
    x, y = _gram(first, "X"), _gram(second, "Y")
    value, (mean, variance) = rv.rv(x, y), rv.mean_and_variance(x, y)
    score, skewness = rv.standardised(value, mean, variance), np.nan
    if not variance > 0:
        p_value = 1.0
    elif len(first) < rv.FEWEST_FOR_MOMENTS:
        p_value = rv.exact_p_value(x, y)
    else:
        skewness = rv.third_moment(x, y) / variance**1.5
        p_value = rv.pearson_tail(score, skewness)
    recipe = call.recipe(X=first, Y=second)
    return RVResult(value, score, mean, variance, skewness, p_value, _recipe=recipe)


def _gram(frame: pd.DataFrame, argument: str) -> rv.Gram:
    require_numeric(frame, np.arange(frame.shape[1]), argument, "Correct it, or drop it.")
    Cloud.of(frame).require_complete(argument)
    table = rv.centred(frame.to_numpy(dtype=float))
    if not table.any():
        raise ValueError(f"The rows of {argument} are all alike, so RV is undefined.")
    return rv.Gram.of(table)
