"""What `CaGalt` returns."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.aggregated import Aggregate, weighted_correlations
from pyfactominer.core.moments import ratio
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.plots.cagalt import plot_cagalt
from pyfactominer.results.blocks import SupVariables, by_axis
from pyfactominer.results.record import Pandas, Record, computed, field
from pyfactominer.tables.messages import progress
from pyfactominer.tables.weights import Weights
from pyfactominer.text.cagalt import summary_cagalt


class Points(Record):
    """Positions on the axes, and their quality."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()


class Frequencies(Points):
    """The columns of counts, with their contributions in percent."""

    contrib: pd.DataFrame = field()


class Replicates(Record):
    """Where each bootstrap sample puts the frequencies and the variables, one sample after another.

    Numeric variables are at their correlations. The last column names the element.
    """

    freq: pd.DataFrame
    var: pd.DataFrame


class CaGaltCall(Record):
    """The variables as analysed, each row's share of the counts, and the options.

    R keeps none of this, so in a result that it made, what the other fields don't tell is None.
    """

    X: pd.DataFrame | None
    row_w_init: "pd.Series[float] | None"
    type: str | None
    sx: int | None
    nb_ellip: int
    call: str
    ind_sup: None = None


def _kept(table: Pandas | None) -> Pandas:
    if table is None:
        raise ValueError("R's CaGalt made this result, and keeps no data. Fit it again here.")
    return table


def _stacked(samples: list[Floats], names: pd.Index, column: str, numbered: bool) -> pd.DataFrame:
    labels = [f"{name}{at + 1}" for at in range(len(samples)) for name in names]
    index = pd.Index(labels) if numbered else pd.RangeIndex(1, len(labels) + 1)
    return by_axis(np.vstack(samples), index).assign(**{column: np.tile(names, len(samples))})


class CaGaltResult(Factorial):
    """The result of `CaGalt`, with R's fields. It has `quanti_var` or `quali_var`, by `type`."""

    title = "Correspondence analysis on a generalised aggregated lexical table"

    ind: Points
    freq: Frequencies
    quanti_var: SupVariables | None = None
    quali_var: Points | None = None
    call: CaGaltCall = field(kw_only=True, in_r=False)
    _table: Aggregate = field(kw_only=True)
    _draws: RRandom = field(kw_only=True)
    _ellip: tuple[pd.DataFrame, ...] = ()  # R's own, if it made the result

    summary = summary_cagalt
    plot = plot_cagalt

    def _reversed(self, position: int) -> Self:
        ellip = (t.assign(**{t.columns[position]: -t.iloc[:, position]}) for t in self._ellip)
        return replace(super()._reversed(position), _ellip=tuple(ellip))

    def _weights(self) -> Weights:
        return Weights.of_result(_kept(self.call.row_w_init))

    def active_table(self) -> pd.DataFrame:
        """The variables, `call.X`."""
        return _kept(self.call.X)

    def _variables(self) -> pd.Index:
        return self["quanti.var" if self.quanti_var else "quali.var"].coord.index

    @computed(present=lambda res: res.call.nb_ellip > 0)
    def ellip(self) -> Replicates:
        """The bootstrap behind the confidence ellipses. It is run when it is first read."""
        if self._ellip:
            return Replicates(*self._ellip)
        table, count, coord = self._table, self.call.nb_ellip, self.freq.coord
        shares, profiles, _ = table.means(np.ones(len(table.variables)))
        values = np.sqrt(self.eig.to_numpy()[:, 0])
        duals = ratio(coord.to_numpy() * shares[:, None], values, 0.0)
        vectors, places, variables = ratio(profiles.T @ duals, values, 0.0), [], []
        with progress(count, "Resampling") as advance:
            for seen, means, effects in table.resampled(count, copy.deepcopy(self._draws)):
                moved = means @ vectors
                places.append(np.where(seen[:, None] > 0, moved, np.nan))
                if self.quanti_var:
                    variables.append(weighted_correlations(effects, moved, seen))
                else:
                    variables.append(effects.T @ duals)
                advance(1)
        return Replicates(
            _stacked(places, coord.index, "FREQ", True),
            _stacked(variables, self._variables(), "VAR", not self.quanti_var),
        )

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "frequencies", self.freq.coord.index
        yield "variables" if self.quanti_var else "categories", self._variables()
