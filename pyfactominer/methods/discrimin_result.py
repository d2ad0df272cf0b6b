"""What `discrimin` and its permutation test return."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.discriminant.canonical import Components
from pyfactominer.core.types import Floats
from pyfactominer.methods.engine.factorial import Factorial, flipped
from pyfactominer.plots.discriminant import plot_discrimin, plot_randtest
from pyfactominer.results.printout import Printable
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables.weights import Weights
from pyfactominer.text.discriminant import summary_discrimin, summary_randtest


class DiscriminResult(Printable, Result):
    """The result of `discrimin`, with ade4's fields.

    eig: the discriminant power of every axis. The tables have the first `nf`.
    fa: the weights of the columns, as the first analysis centred and scaled them.
    li, gc: the scores of the rows, of variance 1, and the means of the groups.
    va, cp: the correlations of the scores with the columns, and with the principal components.
    """

    eig: "pd.Series[float]"
    nf: int
    fa: pd.DataFrame = field(signed=True)
    li: pd.DataFrame = field(signed=True)
    va: pd.DataFrame = field(signed=True)
    cp: pd.DataFrame = field(signed=True)
    gc: pd.DataFrame = field(signed=True)
    call: str = field()
    _groups: "pd.Series[Any]" = field()
    _components: Components = field()

    summary = _printout = summary_discrimin
    plot = plot_discrimin

    def _scores(self) -> pd.DataFrame:
        return self.li

    def _weights(self) -> Weights:
        """Those of the analysis that this one started from, if it did."""
        earlier = self._recipe and self._recipe.arguments["X"]
        if isinstance(earlier, Factorial):
            return earlier._weights()
        return Weights(np.ones(len(self.li)), "count")

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout."""
        return flipped(self, axes, self.nf)


class Histogram(Record):
    """R's `hist`: intervals that are closed on the right, and what falls in them."""

    breaks: Floats
    counts: Floats
    density: Floats
    mids: Floats
    xname: str = "sim"
    equidist: bool = True


class Simulated(Record):
    """The histogram of the simulated values, and limits that take in the observed one too."""

    hist: Histogram
    xlim: tuple[float, float]


class RandTest(Printable, Result):
    """A permutation test, with ade4's fields. R's `$plot` is `plot_`, as `plot` draws it.

    obs, sim: the observed statistic, and with `output="full"` the `rep` simulated ones.
    expvar: `obs` standardised, then the mean and the variance of the simulated values.
    pvalue: the share of the values, `obs` among them, that are at least `obs`.
    """

    sim: Floats | None
    obs: float
    alter: str
    rep: int
    expvar: "pd.Series[float]"
    pvalue: float
    plot_: Simulated
    call: str

    summary = _printout = summary_randtest
    plot = plot_randtest
