"""The rows of one partition on the axes of a PCA, an MCA or a FAMD."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pyfactominer.core.factorial.axes import Axes, project
from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.joint import Coder, Joint
from pyfactominer.lazy.results import with_fields
from pyfactominer.lazy.source import columns_of, roles_of
from pyfactominer.methods import famd as famd_blocks
from pyfactominer.methods import mca
from pyfactominer.methods.engine.study import Active, Analysis, Numbers
from pyfactominer.methods.famd import FAMDResult
from pyfactominer.methods.mca import MCACall, MCAResult
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators, at_means
from pyfactominer.tables.levels import Factors, with_columns
from pyfactominer.tables.roles import r_positions
from pyfactominer.tables.weights import Kind, Weights


@dataclass(frozen=True, kw_only=True)
class _Part(Analysis):
    """Some of the active rows, with their `weights`, out of a `total`."""

    weights: Floats
    total: float

    @cached_property
    def shares(self) -> Floats:
        return self.weights / self.total


@dataclass(frozen=True, eq=False)
class Placer:
    """Fills in the fields of a result that have a row per individual.

    numbers, own: the active numeric columns, and the active factors over the skeleton.
    shown, kept: the factors as `call.X` has them, and the columns of `call.quali_sup.quali_sup`.
    quanti, deviations: the supplementary numeric columns, and their standard deviations.
    means, weight: the mean of each active column of either kind, and the total weight.
    kind: that of the weights, if any were given.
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
    kind: Kind | None

    @classmethod
    def of(cls, joint: Joint, call: Any, active: Active) -> "Placer":
        """From the `call` of the result for the skeleton."""
        coder, table = joint.coder, call.X
        quanti = kept = table.columns[:0]
        if not isinstance(call, MCACall):  # which has positions in place of these columns
            quanti = quanti if call.quanti_sup is None else call.quanti_sup.columns
            kept = kept if call.quali_sup is None else call.quali_sup.quali_sup.columns
        return cls(
            coder,
            joint.survey.gaps,
            numbers=table.columns.get_indexer(active.numbers.names),
            own=active.table.factors,
            shown={name: table[name].array for name in coder.values},
            kept=table.columns.get_indexer(kept),
            quanti=table.columns.get_indexer(quanti),
            deviations=joint.moments(joint.columns(quanti)).deviation,
            means=active.stats.mean,
            weight=joint.survey.weight,
            kind=joint.source.header.given and joint.survey.kind,
        )

    def __call__(self, figures: Any, part: pd.DataFrame) -> Any:
        """`figures`, with the rows of `part` as its individuals."""
        coder, (rows, sup_rows, weights) = self.coder, roles_of(part)
        cloud = Indicators(coder.recoded(part, self.own)).beside(Cloud.of(part, self.numbers))
        cloud = at_means(cloud, self.means)
        found = self._placed(figures, cloud.take(rows) if len(sup_rows) else cloud, weights)
        aside = cloud.take(sup_rows) if len(sup_rows) else None
        table = with_columns(columns_of(part), coder.recoded(part, self.shown))
        table = Numbers(coder.names, coder.means, self.gaps).filled(table)
        fields: dict[str, Any] = {"svd": found.svd(figures.svd.V.index), "call.X": table}
        given = Weights(weights, self.kind) if self.kind else None
        if isinstance(figures, MCAResult):
            fields["ind"] = mca.mca_individuals(found)
            fields["ind_sup"] = aside and mca.mca_sup_individuals(found, aside)
            call = mca.row_fields(found, given, sup_rows)
        else:
            fields["ind"], fields["ind_sup"] = found.individuals(), aside and found.place(aside)
            call = found.call_fields(given) | {"ind_sup": r_positions(sup_rows)}
            call |= self._columns(table, rows, isinstance(figures, FAMDResult))
        return with_fields(figures, fields | {f"call.{name}": each for name, each in call.items()})

    def _placed(self, figures: Any, cloud: Cloud, weights: Floats) -> Analysis:
        """Active rows on the axes of `figures`."""
        vectors = figures.svd.V
        axes = Axes(figures._metric(), figures.svd.vs.to_numpy(), vectors.to_numpy())
        points = project(cloud.rows, axes.metric, axes.vectors)
        prefix = vectors.columns[0].removesuffix("1")
        return _Part(cloud, axes, points, prefix, weights=weights, total=self.weight)

    def _columns(self, table: pd.DataFrame, rows: Ints, famd: bool) -> dict[str, Any]:
        """The columns of `table` that the `call` of a PCA or a FAMD repeats."""
        found = {}
        if len(self.quanti):
            numbers = table.take(self.quanti, axis=1).take(rows)
            if famd:
                means = self.coder.means[self.coder.names.get_indexer(numbers.columns)]
                numbers = famd_blocks.standardise(numbers, means, self.deviations)
            found["quanti_sup"] = numbers
        if len(self.kept):
            factors = table.take(self.kept, axis=1)
            found["quali_sup.quali_sup"] = factors if famd else factors.take(rows)
        return found
