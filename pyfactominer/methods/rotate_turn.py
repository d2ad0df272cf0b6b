"""What a rotation of the standardised scores does to each table of a result."""

import dataclasses
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.results.blocks import SVD, eig_table, named
from pyfactominer.results.record import Record

Block = TypeVar("Block", bound=Record | None)


def leading(table: pd.DataFrame, dim: int) -> Floats:
    """The first `dim` columns of a table with a column for each axis."""
    return table.to_numpy(dtype=float)[:, :dim]


def with_leading(table: pd.DataFrame, values: Floats) -> pd.DataFrame:
    """A copy of `table` with `values` as its first columns."""
    whole = np.array(table.to_numpy(dtype=float), order="F")
    whole[:, : values.shape[1]] = values
    return pd.DataFrame(whole, table.index, table.columns, copy=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Turn:
    """An orthogonal `rotation` of the first scores, whose standard deviations are `before`."""

    rotation: Floats
    before: Floats

    @property
    def dim(self) -> int:
        """How many axes turn."""
        return len(self.before)

    @property
    def after(self) -> Floats:
        """The standard deviations of the rotated scores: the root of the inertia they explain."""
        return np.sqrt(self.before**2 @ self.rotation**2)

    @property
    def of_scores(self) -> Floats:
        """The matrix that standardises scores, rotates them and scales them again."""
        return self.rotation / self.before[:, None] * self.after

    @property
    def of_vectors(self) -> Floats:
        """The matrix that takes the axes' unit vectors to those of the rotated loadings."""
        return self.rotation * self.before[:, None] / self.after

    def table(self, table: pd.DataFrame, matrix: Floats) -> pd.DataFrame:
        """`table` with its first columns multiplied by `matrix`."""
        return with_leading(table, leading(table, self.dim) @ matrix)

    def rows(self, block: Block) -> Block:
        """Individuals, active or not."""
        return self._block(block, self.of_scores, self.rotation)

    def centres(self, block: Block) -> Block:
        """Categories that lie at the mean of their individuals."""
        return self._block(block, self.of_scores, self.of_vectors)

    def columns(self, block: Block) -> Block:
        """Variables, and categories that lie at the mean of their standardised scores."""
        return self._block(block, self.rotation, self.of_vectors)

    def burt_categories(self, block: Any) -> Any:
        """The categories of a Burt table, whose `v_test` is in step with `coord`, as in R."""
        if block is None:
            return None
        v_test = self.table(block.v_test, self.of_scores)
        return dataclasses.replace(self.centres(block), v_test=v_test)

    def _block(self, block: Any, of_coord: Floats, of_contrib: Floats) -> Any:
        if block is None:
            return None
        has = {name for name, value in vars(block).items() if value is not None}
        changes = {
            name: self.table(getattr(block, name), self.rotation)
            for name in has & {"cor", "v_test"}
        }
        coord = changes["coord"] = self.table(block.coord, of_coord)
        if "cos2" in has:
            # A point's quality on the rotated axes together is shared out as on their map.
            squares = leading(coord, self.dim) ** 2
            quality = leading(block.cos2, self.dim).sum(axis=1)
            squares *= (quality * ratio(np.ones(1), squares.sum(axis=1), 0.0))[:, None]
            changes["cos2"] = with_leading(block.cos2, squares)
        if "contrib" in has:
            roots = np.sqrt(leading(block.contrib, self.dim))
            roots = np.copysign(roots, leading(block.coord, self.dim)) @ of_contrib
            changes["contrib"] = with_leading(block.contrib, roots**2)
        return dataclasses.replace(block, **changes)

    def svd(self, svd: SVD) -> SVD:
        """The same product U diag(vs) V', with rotated U. V's columns are no longer orthogonal."""
        values = named(np.append(self.after, svd.vs.to_numpy()[self.dim :]), svd.vs.index)
        return SVD(values, self.table(svd.U, self.rotation), self.table(svd.V, self.of_vectors))

    def eig(self, eig: pd.DataFrame, power: int = 2) -> pd.DataFrame:
        """R's three columns of `eig`, whose values are the standard deviations to `power`."""
        values, percent = eig.to_numpy(copy=True)[:, :2].T
        total = 100 * values[0] / percent[0]
        values[: self.dim] = self.after**power
        return eig_table(values, total=total).set_axis(eig.index)
