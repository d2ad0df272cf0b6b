"""The description of the axes of a CA: its rows and columns, from one end to the other."""

import pandas as pd

from pyfactominer.methods.ca_result import CAResult
from pyfactominer.tables.record import Record
from pyfactominer.text.printable import Printable
from pyfactominer.text.printout import Printout, Section
from pyfactominer.text.tables import matrix_table


class AxisOrder(Printable, Record):
    """The rows and the columns, active and supplementary, by rising coordinate on one axis."""

    row: pd.DataFrame
    col: pd.DataFrame

    def _printout(self, path: str = "") -> Printout:
        sections = []
        for name in self:
            sections += [Section(f"{path}${name}", matrix_table(self[name])), Section("", "")]
        return Printout(sections)


def ordered_axes(res: CAResult, axes: pd.Index) -> dict[str, AxisOrder]:
    """The description of each of the named `axes`."""
    sides = [
        pd.concat([block.coord for block in blocks if block is not None])
        for blocks in ((res.row, res.row_sup), (res.col, res.col_sup))
    ]
    return {
        axis: AxisOrder(
            *(side[axis].sort_values(kind="stable").to_frame("coord") for side in sides)
        )
        for axis in axes
    }
