"""Groups of frequencies: contingency tables with the same rows, as columns of an MFA."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.tables.messages import listed, quoted, warn
from pyfactominer.tables.variable_groups import Group, names_in

_ROUNDING = 1e-14  # left in, it would be scaled up to an axis in a table with no other


def _counts(frame: pd.DataFrame, group: Group) -> Floats:
    counts = frame[group.columns].to_numpy(dtype=float, na_value=np.nan)
    if not 0 <= counts.min() <= counts.max() < np.inf:
        row, column = np.argwhere(~(np.isfinite(counts) & (counts >= 0)))[0]
        cell = counts[row, column]
        raise ValueError(
            f"Group {quoted(group.name)} holds frequencies, and column "
            f"{quoted(group.columns[column])} has {'a gap' if np.isnan(cell) else f'{cell:g}'} in "
            f"row {quoted(frame.index[row])}. A frequency is a number from 0."
        )
    return counts


@dataclass(frozen=True)
class Frequencies:
    """The column totals of each group of frequencies, over the active rows."""

    groups: Sequence[Group]
    totals: Mapping[str, Floats]

    @classmethod
    def of(cls, active: pd.DataFrame, groups: Sequence[Group], weights: Floats) -> "Frequencies":
        """From the active rows, each counted `weights` times."""
        groups = [group for group in groups if group.type == "f"]
        return cls(groups, {group.name: weights @ _counts(active, group) for group in groups})

    @property
    def total(self) -> float:
        """The sum of the active groups."""
        return float(sum(self.totals[group.name].sum() for group in self.groups if group.active))

    def column_weights(self, group: Group) -> Floats:
        """Each column's share of the active total. A supplementary group counts for 1 in all."""
        totals = self.totals[group.name]
        return ratio(totals, 1.0 if group.active else totals.sum(), 0.0) / (self.total or 1)

    def departures(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, Floats | None]:
        """The groups that `frame` has, as columns to analyse, and the masses of its rows.

        A cell is the row's share of its column less its share of its group, over its mass: its
        share of the active groups. With no active group, rows have no mass to divide by.
        """
        groups = [group for group in self.groups if group.columns[0] in frame.columns]
        tables = [_counts(frame, group) for group in groups]
        masses = None
        if self.total:
            sums = [table.sum(axis=1) for table, g in zip(tables, groups, strict=True) if g.active]
            masses = np.sum(sums, axis=0) / self.total
            if not masses.all():
                warn(
                    "No count in the active groups of frequencies, so no weight and no departure "
                    f"from their centre: {listed(frame.index[masses == 0])}."
                )
        names = names_in(groups, "columns")
        departures, start = np.empty((len(frame), len(names)), order="F"), 0
        for group, counts in zip(groups, tables, strict=True):
            totals = self.totals[group.name]
            margin = ratio(counts.sum(axis=1, keepdims=True), totals.sum(), 0.0)
            cells = ratio(counts, totals, 0.0) - margin
            cells *= (totals > 0) & (np.abs(cells) > _ROUNDING * margin)
            cells = cells if masses is None else ratio(cells, masses[:, None], 0.0)
            departures[:, start : start + len(totals)] = cells
            start += len(totals)
        return pd.DataFrame(departures, frame.index, names, copy=False), masses
