"""What `DMFA` returns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.pca import PCACall
from pyfactominer.plots.dmfa import plot_dmfa
from pyfactominer.results.blocks import (
    SVD,
    Individuals,
    NamedList,
    SupCategories,
    SupVariables,
    Variables,
)
from pyfactominer.results.record import Record, field


class RowGroups(Record):
    """The groups of rows on the axes.

    coord: the variance of the group along the axis.
    coord_n: the same, over the group's largest variance in any direction, so from 0 to 1.
    cos2: how much of the group's covariance matrix the axis renders, in percent.
    """

    coord: pd.DataFrame
    coord_n: pd.DataFrame
    cos2: pd.DataFrame


class DMFAResult(Factorial):
    """The result of `DMFA`: the fields of a PCA, and these, with a table for each group.

    var_partiel: the correlations of the variables with the axes, within the group.
    cor_dim_gr: the correlations of the axes with one another, within the group.
    Xc: the group's rows, centred and perhaps scaled.
    Cov: their correlations, or covariances if they aren't scaled.
    """

    title = "Dual multiple factor analysis"

    var: Variables
    ind: Individuals
    svd: SVD
    quanti_sup: SupVariables | None
    quali_sup: SupCategories | None
    call: PCACall
    var_partiel: NamedList[pd.DataFrame]
    cor_dim_gr: NamedList[pd.DataFrame]
    Xc: NamedList[pd.DataFrame]
    group: RowGroups = field()
    Cov: NamedList[pd.DataFrame] = field()

    plot = plot_dmfa

    def _reversed(self, position: int) -> Self:
        signs = np.where(np.arange(self.var.coord.shape[1]) == position, -1, 1)
        both = np.outer(signs, signs)
        return replace(
            super()._reversed(position),
            var_partiel=NamedList({name: cor * signs for name, cor in self.var_partiel.items()}),
            cor_dim_gr=NamedList({name: cor * both for name, cor in self.cor_dim_gr.items()}),
        )

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "groups", self.group.coord.index
        yield "variables", self.var.coord.index
        yield from self._extras("quanti_sup")
        if self.quali_sup:
            yield "quali_sup", self.quali_sup.eta2.index[1:]
