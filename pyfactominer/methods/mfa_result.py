"""What `MFA` returns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.methods import mfa_global_pca, mfa_separate
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.mfa_blocks import (
    MFACategories,
    MFAColumns,
    MFAGroups,
    MFAIndividuals,
    MFASupIndividuals,
    PartialAxes,
)
from pyfactominer.methods.mfa_fit import BalancedPCA
from pyfactominer.methods.pca import PCAResult, QualiSupCall
from pyfactominer.plots.mfa import plot_mfa
from pyfactominer.results.blocks import NamedList, Placed
from pyfactominer.results.record import Record, computed, field
from pyfactominer.tables.selectors import leading_axes
from pyfactominer.tables.weights import Kind
from pyfactominer.text.mfa import summary_mfa


class MFACall(Record):
    """What went into an MFA. Positions count from 1, as in R.

    `X` has the groups in order, the supplementary rows last, its gaps filled, and frequencies as
    they are analysed. `type` reads "c" for a scaled group too, as in R. `group_mod` counts each
    group's columns once factors are indicators. Beyond R's fields, `variable` gives the variable
    of each category, and `group_of` the group of each variable.
    """

    row_w: "pd.Series[float]"
    col_w: "pd.Series[float]"
    scale_unit: bool
    ncp: int
    centre: "pd.Series[float]"
    ecart_type: "pd.Series[float]"
    X: pd.DataFrame
    row_w_init: "pd.Series[float]"
    call: str
    ind_sup: tuple[int, ...] | None
    group: tuple[int, ...]
    type: tuple[str, ...]
    group_mod: tuple[int, ...]
    num_group_sup: tuple[int, ...] | None
    name_group: tuple[str, ...]
    nature_group: tuple[str, ...]
    nature_var: tuple[str, ...]
    list_type_var: tuple["pd.Series[Any]", ...]
    variable: "pd.Series[Any]" = field(in_r=False)
    group_of: "pd.Series[Any]" = field(in_r=False)
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)
    _fit: BalancedPCA = field()

    @computed()
    def XTDC(self) -> pd.DataFrame:
        """The active groups as they are analysed: scaled, with factors as indicators."""
        return self._fit.table.scaled(self._fit.table.active)

    @computed(present=lambda call: call.num_group_sup is not None)
    def quanti_sup(self) -> pd.DataFrame:
        """The same for the supplementary groups, in the active rows."""
        table = self._fit.table
        return table.scaled(slice(table.active.stop, None)).iloc[: len(table.weights)]

    @computed(present=lambda call: len(call.variable) > 0)
    def quali_sup(self) -> QualiSupCall:
        """Every factor, active or not, with the weight and the mean of each level."""
        return mfa_global_pca.factors_call(self._fit.table)


class MFAResult(Factorial):
    """The result of `MFA`, with R's fields. A block with nothing to hold is None."""

    title = "Multiple factor analysis"

    group: MFAGroups
    inertia_ratio: "pd.Series[float]"
    ind: MFAIndividuals
    ind_sup: MFASupIndividuals | None = None
    quanti_var: MFAColumns | None = None
    quanti_var_sup: MFAColumns | None = None
    freq: MFAColumns | None = None
    freq_sup: MFAColumns | None = None
    quali_var: MFACategories | None = None
    quali_var_sup: MFACategories | None = None
    partial_axes: PartialAxes = field(kw_only=True)
    call: MFACall = field(kw_only=True)
    _alone: tuple[Floats, int] = field(kw_only=True)  # the separate analyses' weights and ncp

    summary = summary_mfa
    plot = plot_mfa

    @computed()
    def separate_analyses(self) -> NamedList[Any]:
        """By group, its PCA, MCA or FAMD. A flip leaves them as they are."""
        return mfa_separate.separate_analyses(self.call._fit, self._weights(), *self._alone)

    @computed(present=lambda res: bool(res.quanti_var or res.quanti_var_sup))
    def summary_quanti(self) -> pd.DataFrame:
        """Each numeric column's mean, what it is divided by, and its range."""
        return mfa_separate.summary_quanti(self.call._fit.table)

    @computed()
    def summary_quali(self) -> pd.DataFrame:
        """The count of each category."""
        return mfa_separate.summary_quali(self.call._fit)

    @computed()
    def global_pca(self) -> PCAResult:
        """The analysis as one weighted PCA of `call.XTDC`."""
        return mfa_global_pca.global_pca(self.call._fit, self.call.call, self.call.row_w_kind)

    def predict(self, newdata: Any) -> Placed:
        """Place new rows on the axes. Columns and levels are matched by name; one row is enough.

        Only the columns of the active groups are needed.
        """
        return self.call._fit.predict(newdata)

    def reconst(self, ncp: int | None = None) -> pd.DataFrame:
        """The active numeric columns rebuilt from the first `ncp` axes, by default all."""
        fit, first = self.call._fit, leading_axes(ncp, self.call.ncp)
        at, metric = np.flatnonzero(fit.table.kinds[fit.table.active] == "quanti"), fit.metric
        if not len(at):
            raise ValueError("reconst rebuilds numeric columns, and no active group has any.")
        vectors = fit.vectors[at, first] * metric.scale[at, None]
        values = np.asarray(self.ind.coord)[:, first] @ vectors.T + metric.centre[at]
        return pd.DataFrame(values, fit.table.index, fit.table.variables[at], copy=False)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "groups", self.group.coord.index
        if self.ind_sup:
            yield "ind_sup", self.ind_sup.coord.index
        if self.group.coord_sup is not None:
            yield "group_sup", self.group.coord_sup.index
