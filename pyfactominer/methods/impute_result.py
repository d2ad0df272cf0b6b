"""What the imputations give."""

import pandas as pd

from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result


class Imputed(Result):
    """A table with its gaps estimated.

    completeObs: the table, whose observed cells are unchanged.
    iterations, converged: how many steps were taken, and whether the estimates had settled.
    """

    completeObs: pd.DataFrame
    iterations: int = field(in_r=False)
    converged: bool = field(in_r=False)


class ImputedPCA(Imputed):
    """The result of `imputePCA`. `fittedX` is the fit of every numeric cell, observed or not."""

    fittedX: pd.DataFrame


class ImputedMCA(Imputed):
    """The result of `imputeMCA`. In `tab_disj`, a gap has a degree of membership of each level."""

    tab_disj: pd.DataFrame


class ImputedColumns(Record):
    """For each variable, how many columns of `tab_disj` it has, and their positions from 1."""

    group_mod: tuple[int, ...]
    ind_var: tuple[tuple[int, ...], ...]


class ImputedFAMD(Imputed):
    """The result of `imputeFAMD`. `tab_disj` has the numbers, and the memberships of levels."""

    tab_disj: pd.DataFrame
    call: ImputedColumns
