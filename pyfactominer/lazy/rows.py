"""The rows of one partition on the axes of a PCA, an MCA or a FAMD."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.axes import Axes
from pyfactominer.core.moments import ratio
from pyfactominer.core.projection import project
from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.joint import Coder
from pyfactominer.lazy.results import with_fields
from pyfactominer.lazy.source import ACTIVE, ROLE, WEIGHT, columns_of
from pyfactominer.methods import factorial, mca_result
from pyfactominer.methods.famd_result import FAMDResult
from pyfactominer.methods.mca_result import MCAIndividuals, MCAResult
from pyfactominer.tables.blocks import named
from pyfactominer.tables.categories import Factors, with_columns
from pyfactominer.tables.cloud import Cloud, with_gaps_filled
from pyfactominer.tables.indicators import Indicators, at_means
from pyfactominer.tables.roles import r_positions


@dataclass(frozen=True, eq=False)
class Placer:
    """Fills in the fields of a result that have a row per individual.

    numbers, own: the active numeric columns, and the active factors over the skeleton.
    shown, kept: the factors as `call.X` has them, and the columns of `call.quali_sup.quali_sup`.
    quanti, deviations: the supplementary numeric columns, and their standard deviations.
    means, weight: the mean of each active column of either kind, and the total weight.
    """

    coder: Coder
    gaps: Ints
    numbers: Ints
    own: Factors
    shown: Factors
    kept: Ints
    quanti: Ints
    deviations: Floats
    means: Floats
    weight: float

    def _table(self, part: pd.DataFrame) -> pd.DataFrame:
        """R's `call$X`."""
        table, coder, filled = columns_of(part), self.coder, self.gaps > 0
        table = with_columns(table, coder.recoded(part, self.shown))
        if filled.any():
            table = with_gaps_filled(table, coder.names[filled], coder.means[filled])
        return table

    def __call__(self, figures: Any, part: pd.DataFrame) -> Any:
        """`figures`, with the rows of `part` as its individuals."""
        is_active = part[ROLE].to_numpy() == ACTIVE
        rows, aside = np.flatnonzero(is_active), np.flatnonzero(~is_active)
        vectors = figures.svd.V
        axes = Axes(figures._metric(), figures.svd.vs.to_numpy(), vectors.to_numpy())
        cloud = Indicators(self.coder.recoded(part, self.own)).beside(Cloud.of(part, self.numbers))
        cloud = at_means(cloud, self.means)
        active, others = cloud.take(rows) if len(aside) else cloud, cloud.take(aside)
        points, index = project(active.rows, axes.metric, axes.vectors), active.index
        weights, table = part[WEIGHT].to_numpy()[rows], self._table(part)
        shares, prefix = weights / self.weight, vectors.columns[0][:-1]
        ind = factorial.individuals(points, shares, axes, index, prefix)
        found: dict[str, Any] = {
            "svd.U": factorial.svd_block(points, axes, index, vectors.index, prefix).U,
            "call.X": table,
            "call.ind_sup": r_positions(aside),
            "ind_sup": None,
        }
        is_mca = isinstance(figures, MCAResult)
        if len(aside):
            placed = mca_result.placed if is_mca else factorial.placed
            found["ind_sup"] = placed(project(others.rows, axes.metric, axes.vectors), others.index)
        if is_mca:
            found["ind"] = MCAIndividuals(ind.coord, ind.contrib, ind.cos2)
            found["call.row_w"], found["call.marge_row"] = (
                named(weights, index),
                named(shares, index),
            )
            return with_fields(figures, found | {"call.row_sup": r_positions(aside)})
        found["call.row_w_init"], found["call.row_w"] = named(weights, index), named(shares, index)
        is_famd = isinstance(figures, FAMDResult)
        if len(self.quanti):
            found["call.quanti_sup"] = numbers = table.take(self.quanti, axis=1).take(rows)
            if is_famd:
                means = self.coder.means[self.coder.names.get_indexer(numbers.columns)]
                values = ratio(numbers.to_numpy(dtype=float) - means, self.deviations, 0.0)
                found["call.quanti_sup"] = pd.DataFrame(values, index, numbers.columns)
        if len(self.kept):
            factors = table.take(self.kept, axis=1)
            found["call.quali_sup.quali_sup"] = factors if is_famd else factors.take(rows)
        return with_fields(figures, found | {"ind": ind})
