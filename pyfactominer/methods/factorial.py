"""What the results of PCA and its kin have in common."""

from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes, Projection
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.plane import PlaneView
from pyfactominer.results.blocks import SVD, Individuals, Placed, by_axis, named, numbered
from pyfactominer.results.printout import Overviewed
from pyfactominer.results.record import Record
from pyfactominer.results.result import Result
from pyfactominer.tables.messages import counted, listed
from pyfactominer.tables.roles import active_positions
from pyfactominer.tables.selectors import axis_positions
from pyfactominer.tables.weights import Weights

Signed = TypeVar("Signed", bound=Record)


class Factorial(Overviewed, Result):
    """A result with eigenvalues and axes. A subclass says what its elements are."""

    eig: pd.DataFrame

    def _scores(self) -> pd.DataFrame:
        """The coordinates of the active rows."""
        return self["ind"].coord

    def _weights(self) -> Weights:
        """The weights of the active rows, as the user gave them, with their kind."""
        return Weights.of_result(self["call"].row_w_init, self["call"].row_w_kind)

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        """The labels of each kind of element that is present, active or supplementary."""
        raise NotImplementedError

    def _extras(self, *names: str) -> Iterator[tuple[str, pd.Index]]:
        """The `_elements` of those of these blocks that are present. `quali_sup` gives factors."""
        for name in names:
            if block := self[name]:
                yield name, (block.eta2 if name == "quali_sup" else block.coord).index

    def active_table(self) -> pd.DataFrame:
        """The active rows of the table, `call.X`, with all its columns."""
        table, aside = self["call"].X, getattr(self["call"], "ind_sup", None)
        return table.iloc[active_positions(len(table), aside)] if aside else table

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout."""
        return flipped(self, axes, self._scores().shape[1])

    def plane(self, first: int = 1, second: int = 2) -> PlaneView:
        """The `cos2` and `contrib` of every kind of element on the plane of two axes.

        Qualities add up. Contributions are averaged, with the eigenvalues as weights.

        >>> from pyfactominer import PCA, load_dataset
        >>> res = PCA(load_dataset("iris"), quali_sup="Species")
        >>> res.plane(1, 2).var.cos2.round(2).tolist()
        [0.92, 0.99, 0.98, 0.94]
        """
        positions = axis_positions([first, second], self._scores().shape[1], "plane")
        if first == second:
            raise ValueError(f"A plane needs two different axes, not axis {first} twice.")
        return PlaneView(self, positions, self.eig.to_numpy()[positions, 0])

    def _facts(self) -> dict[str, str]:
        kept, percent = self._scores().shape[1], self.eig.iloc[:5, 1]
        shares = ", ".join(f"{share:.2f}%" for share in percent.iloc[:kept])
        return {
            **{kind: f"{len(names):,}: {listed(names, 4)}" for kind, names in self._elements()},
            "axes": f"{counted(kept, 'axis', 'axes')} kept: {shares}{'...' * (kept > 5)}",
            "fields": ", ".join(name.replace(".", "_") for name in self),
        }


def flipped(result: Signed, axes: Sequence[Any], kept: int) -> Signed:
    """`result` with `axes` reversed: numbers from 1, or lists of them, among `kept` axes."""
    for group in axes:
        for position in axis_positions(group, kept, "flip"):
            result = result._reversed(position)
    return result


def shares_of(rows: Rows) -> Floats:
    """The weights of the rows, scaled to a sum of 1."""
    weights = rows.weights
    return np.full(rows.count, 1 / rows.count) if weights is None else weights / weights.sum()


def placed(points: Projection, index: pd.Index, prefix: str = "Dim.") -> Placed:
    """The block of supplementary or predicted rows."""
    return Placed(
        coord=by_axis(points.coord, index, prefix),
        cos2=by_axis(points.cos2(), index, prefix),
        dist=named(np.sqrt(points.dist2), index),
    )


def individuals(
    points: Projection, shares: Floats, axes: Axes, index: pd.Index, prefix: str = "Dim."
) -> Individuals:
    """The block of active rows."""
    contrib = by_axis(points.contrib(shares, axes.kept), index, prefix)
    return Individuals(contrib=contrib, **vars(placed(points, index, prefix)))


def svd_block(
    points: Projection, axes: Axes, index: pd.Index, columns: pd.Index, prefix: str = "Dim."
) -> SVD:
    """R's `svd`, with labels."""
    return SVD(
        vs=named(axes.values, numbered(prefix, len(axes.values))),
        U=by_axis(points.coord * ratio(np.ones(1), axes.kept, 0.0), index, prefix),
        V=by_axis(axes.vectors, columns, prefix),
    )


def require_rows(rows: Rows) -> None:
    """Refuse a table with too few rows to have an axis."""
    if rows.weighing < 2:
        kind = "active row" if rows.weighing == rows.count else "active row with a weight above 0"
        raise ValueError(f"X has only one {kind}. An analysis needs at least two.")
