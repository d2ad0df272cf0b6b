"""Rates of inertia corrected for the coding, which makes MCA's raw percentages look small."""

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats


def corrected_eigenvalues(eigenvalues: Floats, variables: int) -> Floats:
    """Benzécri's eigenvalues, from the indicator table's: 0 for those up to 1 / variables."""
    excess = eigenvalues * variables - 1
    return (np.where(excess > 1e-12, excess, 0) / max(variables - 1, 1)) ** 2


def benzecri_rates(eigenvalues: Floats, variables: int) -> Floats:
    """The corrected eigenvalues as percentages of their sum."""
    corrected = corrected_eigenvalues(eigenvalues, variables)
    return ratio(100 * corrected, corrected.sum())


def greenacre_rates(eigenvalues: Floats, sizes: Floats, shares: Floats) -> Floats:
    """The corrected eigenvalues as percentages of the mean inertia of the two-way tables.

    That is the Burt table's inertia less that of its diagonal blocks. For each variable,
    `sizes` counts the levels that aren't excluded, and `shares` is their part of the rows.
    """
    variables = len(sizes)
    between = (eigenvalues**2).sum() - (sizes - 2 * shares + shares**2).sum() / variables**2
    mean = between * variables / (variables - 1) if between > 1e-14 else 0.0
    return ratio(100 * corrected_eigenvalues(eigenvalues, variables), mean)


def with_modified_rates(eig: pd.DataFrame, eigenvalues: Floats, variables: int) -> pd.DataFrame:
    """`eig` with the two columns that R adds for a specific MCA: Benzécri's rates, rounded."""
    rates = benzecri_rates(eigenvalues, variables).round(2)
    return eig.assign(**{"modified rates": rates, "cumulative modified rates": rates.cumsum()})
