"""The description of the axes of a CA: its rows and columns in order, and what goes with them."""

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import rising
from pyfactominer.descriptions.condes import describe_scores, labelled_factors
from pyfactominer.methods.ca import CAResult, CountTable
from pyfactominer.results.layout import matrix_table
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.record import Record
from pyfactominer.tables.levels import Factors, factor, with_columns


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


def _variables(res: CAResult) -> pd.DataFrame:
    """The supplementary variables over the active rows."""
    call = res.call
    quanti, quali = call.quanti_sup or (), call.quali_sup or ()
    frame = CountTable.of(call.Xtot).frame(np.array([*quanti, *quali], dtype=int) - 1)
    factors: Factors = {name: factor(frame[name]) for name in frame.columns[len(quanti) :]}
    return with_columns(frame, factors).take(np.array(call.active_rows) - 1)


def _rising(coord: "pd.Series[float]") -> pd.DataFrame:
    """Points that only rounding tells apart keep the order of the table."""
    return coord.take(rising(np.asarray(coord, dtype=np.float64))).to_frame("coord")


def describe_ca(res: CAResult, scores: pd.DataFrame, proba: float) -> dict[str, CAAxis]:
    """The axes that are the columns of `scores`. The tests count rows, weighted by their masses."""
    sides = [
        pd.concat([block.coord for block in blocks if block is not None])
        for blocks in ((res.row, res.row_sup), (res.col, res.col_sup))
    ]
    frame = _variables(res)
    weights = np.asarray(res.call.marge_row) * res.call._weights().counts.sum()
    links = describe_scores(scores.to_numpy(), frame, labelled_factors(frame), weights, proba)
    axes = {}
    for axis, found in zip(scores.columns, links, strict=True):
        row, col = (_rising(side[axis]) for side in sides)
        axes[axis] = CAAxis(row, col, found.quanti, found.quali, found.category)
    return axes
