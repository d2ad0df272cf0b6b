"""What `GPA` returns."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.methods.engine.factorial import flipped
from pyfactominer.methods.gpa_panova import Panova
from pyfactominer.plots.gpa import plot_gpa
from pyfactominer.results.blocks import NamedList
from pyfactominer.results.printout import Overviewed
from pyfactominer.results.record import field
from pyfactominer.results.result import Result
from pyfactominer.tables.messages import listed


class GPAResult(Overviewed, Result):
    """The result of `GPA`, with R's fields.

    RV, RVs, simi: for each pair of configurations, on the rows that both have: the RV
        coefficient, its z-score under permutation, and the Procrustes similarity.
    scaling: the factor by which each configuration was stretched.
    dep, Xfin: the configurations on their own principal axes, and fitted to the consensus. As in
        R these are arrays, of rows by axes by configurations. `partial` has `Xfin` with labels.
    consensus: the mean of the fitted configurations, on its principal axes.
    correlations: of each configuration's columns with those axes, and, if all have as many
        columns, their mean.
    """

    title = "Generalised Procrustes analysis"

    RV: pd.DataFrame
    RVs: pd.DataFrame
    simi: pd.DataFrame
    scaling: "pd.Series[float]"
    dep: Floats
    consensus: pd.DataFrame = field(signed=True)
    Xfin: Floats = field()
    correlations: NamedList[pd.DataFrame] = field()
    PANOVA: Panova = field()

    plot = plot_gpa

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        read_only = name in ("dep", "Xfin")
        return np.broadcast_to(value, value.shape) if read_only else value

    @property
    def partial(self) -> NamedList[pd.DataFrame]:
        """Each fitted configuration, by name. A row that it lacks is NaN."""
        labels = self.consensus.index, self.consensus.columns
        tables = (pd.DataFrame(one, *labels, copy=True) for one in np.moveaxis(self.Xfin, 2, 0))
        return NamedList(dict(zip(self.RV.index, tables, strict=True)))

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout."""
        return flipped(self, axes, self.consensus.shape[1])

    def _reversed(self, position: int) -> Self:
        signs = np.where(np.arange(self.consensus.shape[1]) == position, -1, 1)
        return replace(
            super()._reversed(position),
            Xfin=self.Xfin * signs[:, None],
            correlations=NamedList({name: cor * signs for name, cor in self.correlations.items()}),
        )

    def _facts(self) -> dict[str, str]:
        elements = {"individuals": self.consensus.index, "configurations": self.RV.index}
        _, left, total = self.PANOVA.config.iloc[-1]
        return {
            **{kind: f"{len(names):,}: {listed(names, 4)}" for kind, names in elements.items()},
            "consensus": f"{100 * (1 - left / total):.2f}% of the variance",
            "fields": ", ".join(self),
        }
