"""What `HMFA` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.mfa_fit import BalancedPCA
from pyfactominer.plots.hmfa import plot_hmfa
from pyfactominer.results.blocks import Individuals, Placed, Variables
from pyfactominer.results.record import Record, computed, field, snapshot
from pyfactominer.tables.weights import Weights
from pyfactominer.text.hmfa import printout_hmfa, summary_hmfa


@dataclass(frozen=True)
class Level:
    """One partition of the analysed columns.

    factors: what each group's part of a coordinate is multiplied by to give its partial point,
    so that every point is the mean of those of the groups just below it.
    """

    names: list[str]
    spans: list[slice]
    factors: Floats


class WithPartial(Record):
    """Points that have partial points at each level of the hierarchy."""

    _levels: tuple[Level, ...] = field(kw_only=True)
    _partial: tuple[Floats, ...] = field(default=(), kw_only=True)  # R's own, if it made the result

    def _partial_points(self, level: Level) -> Floats:
        """By point, group and axis."""
        raise NotImplementedError

    def _reversed(self, position: int) -> Self:
        partial = (
            np.where(np.arange(a.shape[1])[:, None] == position, -a, a) for a in self._partial
        )
        return replace(super()._reversed(position), _partial=tuple(partial))

    @computed()
    def partial(self) -> tuple[Floats, ...]:
        """For each level, the partial points as an array by point, axis and group."""
        arrays = self._partial or [self._partial_points(at).swapaxes(1, 2) for at in self._levels]
        return tuple(np.broadcast_to(array, array.shape) for array in arrays)  # read-only


class Tables(tuple[pd.DataFrame, ...]):
    """R's list of matrices. Like a field, it hands out snapshots."""

    def __getitem__(self, at: Any) -> Any:
        return tuple(self)[at]

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (snapshot(table) for table in super().__iter__())


class HMFAGroups(Record):
    """`coord` has a table for each level: the inertia of its groups on the axes, at most 1.

    `canonical` is the correlation between an axis and a group's partial points on it.
    """

    coord: Tables
    canonical: pd.DataFrame


class HMFACategories(WithPartial):
    """Categories, each at the mean of its rows."""

    coord: pd.DataFrame = field(signed=True)
    contrib: pd.DataFrame = field()
    _fit: BalancedPCA = field()

    def _partial_points(self, level: Level) -> Floats:
        return self._fit.partial_levels(self._fit.table.where("quali"), level.spans, level.factors)


class HMFACall(Record):
    """What went into an HMFA.

    `Hq` counts the columns of `X` in each group of each level, if there are factors. Beyond R's
    fields, `name_group` names those groups, and `variable` gives the variable of each category.
    """

    H: tuple[tuple[int, ...], ...]
    call: str
    Hq: tuple[tuple[int, ...], ...] | None
    name_group: tuple[tuple[str, ...], ...] = field(in_r=False)
    variable: "pd.Series[Any]" = field(in_r=False)
    _fit: BalancedPCA = field()
    _analysed: pd.DataFrame | None = None  # R's own X, if it made the result

    @computed()
    def X(self) -> pd.DataFrame:
        """The table as it is analysed: centred, scaled, and with factors as indicators."""
        if self._analysed is not None:
            return self._analysed
        table = self._fit.table
        return table.scaled(table.active, table.metric.centre)


class HMFAResult(WithPartial, Factorial):
    """The result of `HMFA`, with R's fields. A block with nothing to hold is None."""

    title = "Hierarchical multiple factor analysis"

    group: HMFAGroups
    ind: Individuals
    quanti_var: Variables | None = None
    quali_var: HMFACategories | None = None
    call: HMFACall = field(kw_only=True)

    summary = summary_hmfa
    plot = plot_hmfa

    def _partial_points(self, level: Level) -> Floats:
        fit = self.call._fit
        return fit.partial_rows(fit.table.spread.rows, level.spans, level.factors)

    def predict(self, newdata: Any) -> Placed:
        """Place new rows on the axes. Columns and levels are matched by name; one row is enough."""
        return self.call._fit.predict(newdata)

    def active_table(self) -> pd.DataFrame:
        """`call.X`: as in R, each category describes the axes as a column of numbers."""
        return self.call.X

    def _weights(self) -> Weights:
        return Weights(np.ones(len(self.ind.coord)), "count")

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        for number, names in enumerate(self.call.name_group, 1):
            yield f"level {number}", pd.Index(names)

    def __str__(self) -> str:
        return str(printout_hmfa(self))
