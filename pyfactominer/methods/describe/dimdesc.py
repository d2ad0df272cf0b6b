"""What goes with each axis of a factorial analysis."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import rising
from pyfactominer.methods.ca import CAResult, CountTable
from pyfactominer.methods.describe.condes import (
    Condes,
    check_proba,
    condes_call,
    describe_scores,
    labelled_factors,
)
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.results.layout import matrix_table
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record
from pyfactominer.results.result import NamedResult
from pyfactominer.tables.levels import Factors, factor, with_columns
from pyfactominer.tables.selectors import axis_positions


class CAAxis(Printable, Record):
    """One axis of a CA.

    `row` and `col` list the active and supplementary points by rising coordinate. The other
    tables are those of `condes` for the supplementary variables, or None with no significant line.
    """

    row: pd.DataFrame
    col: pd.DataFrame
    quanti: pd.DataFrame | None = None
    quali: pd.DataFrame | None = None
    category: pd.DataFrame | None = None

    def _printout(self, path: str = "") -> Printout:
        sections = []
        for name in self:
            sections += [Section(f"{path}${name}", matrix_table(self[name])), Section("", "")]
        return Printout(sections)


class Dimdesc(Printable, NamedResult[Any]):
    """A `Condes` under the name of each axis, and R's `call`. For a CA, a `CAAxis`."""

    def _printout(self) -> Printout:
        sections = []
        for name, found in self.items():
            heading = f"${name}" if " " not in name else f"$`{name}`"
            if isinstance(found, Condes):
                sections += [Section(heading), *found._sections(), Section("", "")]
            elif isinstance(found, CAAxis):
                sections += [Section(heading), *found._printout(heading).sections, Section("", "")]
        return Printout(sections)


@as_in_r("FactoMineR")
def dimdesc(res: Factorial, axes: Any = None, proba: float = 0.05) -> Dimdesc:
    """Describe axes by all the variables, active and supplementary, as FactoMineR's `dimdesc`.

    Parameters
    ----------
    res
        The result of a factorial analysis, such as `PCA`.
    axes
        Numbered from 1. By default the first three, or as many as there are.
    proba
        The largest p-value that is listed.

    Returns
    -------
    Dimdesc
        For each axis, what `condes` gives. For a CA, the rows and the columns by rising
        coordinate, then the tests of the variables of `quanti_sup` and `quali_sup`.

    References
    ----------
    Husson, F., Lê, S. and Pagès, J. (2010). Exploratory Multivariate Analysis by Example Using R.
    Chapman and Hall.

    Examples
    --------
    >>> from pyfactominer import PCA, load_dataset
    >>> dimdesc(PCA(load_dataset("iris"), quali_sup="Species"))["Dim.1"]["quali"].round(3)
                R2  p.value
    Species  0.935      0.0
    """
    call = Call.of(dimdesc, res, axes, proba)
    if not isinstance(res, Factorial):
        raise TypeError(f"res must be a result such as PCA(X), not a {type(res).__name__}.")
    if isinstance(res, _DescribesItself):
        return Dimdesc(res._dimdesc(axes, check_proba(proba)))
    scores, proba = res._scores(), check_proba(proba)
    chosen = slice(3) if axes is None else axis_positions(axes, scores.shape[1])
    recipe = call.recipe(axes=np.arange(scores.shape[1])[chosen])
    if isinstance(res, CAResult):
        return Dimdesc(_describe_ca(res, scores.iloc[:, chosen], proba), recipe)
    scores, frame = scores.iloc[:, chosen], res.active_table()
    counts, factors = res._weights().counts, labelled_factors(frame)
    found = describe_scores(scores.to_numpy(), frame, factors, counts, proba)
    first = scores.iloc[:, :1].drop(columns=frame.columns, errors="ignore")
    described = condes_call(pd.concat([first, frame], axis=1), factors, 0, counts, proba)
    return Dimdesc({**dict(zip(scores.columns, found, strict=True)), "call": described}, recipe)


@runtime_checkable
class _DescribesItself(Protocol):
    """A fit on Dask, which holds no rows, and describes its axes from their moments."""

    def _dimdesc(self, axes: Any, proba: float) -> dict[str, Condes]: ...


def _describe_ca(res: CAResult, scores: pd.DataFrame, proba: float) -> dict[str, CAAxis]:
    """The axes that are the columns of `scores`. The tests count rows, weighted by their masses."""
    sides = [
        pd.concat([block.coord for block in blocks if block is not None])
        for blocks in ((res.row, res.row_sup), (res.col, res.col_sup))
    ]
    frame = _sup_variables(res)
    weights = np.asarray(res.call.marge_row) * res.call._weights().counts.sum()
    links = describe_scores(scores.to_numpy(), frame, labelled_factors(frame), weights, proba)
    axes = {}
    for axis, found in zip(scores.columns, links, strict=True):
        row, col = (_by_rising_coord(side[axis]) for side in sides)
        axes[axis] = CAAxis(row, col, found.quanti, found.quali, found.category)
    return axes


def _sup_variables(res: CAResult) -> pd.DataFrame:
    """The supplementary variables over the active rows."""
    call = res.call
    quanti, quali = call.quanti_sup or (), call.quali_sup or ()
    frame = CountTable.of(call.Xtot).frame(np.array([*quanti, *quali], dtype=int) - 1)
    factors: Factors = {name: factor(frame[name]) for name in frame.columns[len(quanti) :]}
    return with_columns(frame, factors).take(np.array(call.active_rows) - 1)


def _by_rising_coord(coord: "pd.Series[float]") -> pd.DataFrame:
    """Points that only rounding tells apart keep the order of the table."""
    return coord.take(rising(np.asarray(coord, dtype=np.float64))).to_frame("coord")
