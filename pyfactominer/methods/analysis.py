"""The engine of PCA and its kin: from a cloud and a metric to the blocks that they all have."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes, Metric, Projection, principal_axes, project
from pyfactominer.core.moments import Moments
from pyfactominer.core.types import Floats
from pyfactominer.methods import factorial
from pyfactominer.results.blocks import SVD, Individuals, Placed, eig_table, named
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.weights import Weights


@dataclass(frozen=True)
class Analysis:
    """The axes of `cloud`, and its rows on them. `prefix` starts the label of each axis."""

    cloud: Cloud
    axes: Axes
    points: Projection
    prefix: str = "Dim."

    @classmethod
    def of(
        cls, cloud: Cloud, stats: Moments, metric: Metric, ncp: int, rank: int, prefix: str = "Dim."
    ) -> Self:
        """The first `ncp` axes among `rank` possible ones. `stats` are the cloud's moments."""
        axes = principal_axes(cloud.rows, stats, metric, ncp, rank)
        return cls(cloud, axes, project(cloud.rows, metric, axes.vectors), prefix)

    def signed_by_first_row(self) -> Self:
        """With R's sign for the only axis of a yes/no variable."""
        axes = self.axes.signed_by_first_row(self.cloud.rows)
        return replace(self, axes=axes, points=project(self.cloud.rows, axes.metric, axes.vectors))

    @cached_property
    def shares(self) -> Floats:
        """The weights of the rows, scaled to a sum of 1."""
        return factorial.shares_of(self.cloud.rows)

    def eig(self) -> pd.DataFrame:
        """Every eigenvalue, with its percentages."""
        return eig_table(self.axes.values**2)

    def individuals(self) -> Individuals:
        """The block of active rows."""
        index = self.cloud.index
        return factorial.individuals(self.points, self.shares, self.axes, index, self.prefix)

    def svd(self, columns: pd.Index | None = None) -> SVD:
        """R's `svd`. `columns` are needed where the cloud has indicators."""
        names = self.cloud.names if columns is None else columns
        return factorial.svd_block(self.points, self.axes, self.cloud.index, names, self.prefix)

    def place(self, others: Cloud) -> Placed:
        """The block of supplementary rows."""
        points = project(others.rows, self.axes.metric, self.axes.vectors)
        return factorial.placed(points, others.index, self.prefix)

    def call_fields(self, given: Weights | None) -> dict[str, Any]:
        """What every `call` says of the rows and the axes, from the row weights as `given`."""
        index = self.cloud.index
        return {
            "row_w": named(self.shares, index),
            "row_w_init": named(np.ones(len(index)) if given is None else given.values, index),
            "row_w_kind": given and given.kind,
            "ncp": len(self.axes.kept),
        }
