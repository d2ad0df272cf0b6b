"""Tests that groups differ, that a rule beats guessing, and that a row is an outlier."""

import numpy as np
import scipy

from pyfactominer.core.association import f_test
from pyfactominer.core.types import Floats


def wilks_p(power: Floats, rows: float, columns: int, groups: int) -> Floats:
    """Wilks's test of each axis together with the later ones, by Rao's F approximation.

    `power` is each axis's share of variance between groups. NaN where the rows are too few.
    """
    if rows - groups < columns:
        return np.full(len(power), np.nan)
    dropped = np.arange(len(power))
    p, q = np.maximum(columns - dropped, 1), np.maximum(groups - 1 - dropped, 1)
    root = np.sqrt(np.where(p * q > 2, (p**2 * q**2 - 4) / np.maximum(p**2 + q**2 - 5, 1), 1))
    within = (rows - 1 - (columns + groups) / 2) * root - p * q / 2 + 1
    wilks = np.clip(1 - power, 0, 1)[::-1].cumprod()[::-1]
    return scipy.special.betainc(within / 2, p * q / 2, wilks ** (1 / root))


def agreement_p(table: Floats) -> float:
    """The binomial chance of so large a diagonal, for guesses with the table's margins."""
    total, right = int(table.sum()), int(np.trace(table))
    guessed = float(table.sum(axis=0) @ table.sum(axis=1)) / total**2
    return float(scipy.special.bdtrc(right - 1, total, min(guessed, 1.0)))


def grubbs_p(squares: Floats, rows: int) -> Floats:
    """Grubbs's test of one value among `rows`, from its squared distance to their mean.

    The unit is their variance, with divisor `rows`. The p-value is multiplied by `rows`, as any
    of them might have been tested, so it may exceed 1.
    """
    return rows * f_test(np.minimum(squares / (rows - 1), 1), 2, rows)
