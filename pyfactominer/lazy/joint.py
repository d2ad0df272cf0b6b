"""The second pass: the moments of all the columns together, and what is read from them.

The joint columns are the numeric ones and an indicator for each value of the others. Whatever an
analysis needs is a linear combination of them: merged or averaged levels, and the axes themselves.
So a set of columns is held as the matrix of its combinations, and costs no further pass.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.association import Correlations, LevelScores
from pyfactominer.core.factorial.axes import Axes, Metric, principal_axes, project
from pyfactominer.core.moments import Moments, moments, ratio
from pyfactominer.core.rows import RowBlock, Rows
from pyfactominer.core.spectrum import triangle
from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.source import Source, weights_of
from pyfactominer.lazy.survey import Survey, weighing_cloud
from pyfactominer.methods.engine.study import axis_scores
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import MOST_CATEGORIES, Indicators
from pyfactominer.tables.levels import Factors
from pyfactominer.tables.messages import all_missing, quoted, too_large


def triangle_of(blocks: Iterable[RowBlock], centre: Floats | float = 0.0) -> Floats | None:
    """The `triangle` of weighted blocks, less `centre`."""
    found: list[Floats] = []
    for block in blocks:
        table = block.dense() - centre
        roots = 1 if block.weights is None else np.sqrt(block.weights)[:, None]
        found = [triangle(*found, table * roots)]
    return found[0] if found else None


@dataclass(frozen=True)
class _DeferredRows(Rows):
    """Stands for centred rows, which are read only if an axis is too weak for their moments."""

    fetch: Callable[[], Floats] = lambda: np.zeros((0, 0))

    def dense_blocks(self) -> Iterator[RowBlock]:
        return Rows.of(self.fetch()).dense_blocks()


@dataclass(frozen=True, eq=False)
class Coder:
    """Turns a partition into the joint columns: the numeric ones, then a level for each value.

    values: those of each categorical column. A gap is one more level, the last.
    seen: each such column's levels in the rows of the skeleton.
    """

    numeric: Ints
    names: pd.Index
    means: Floats
    values: dict[Hashable, pd.Index]
    seen: dict[Hashable, Ints]

    def codes(self, part: pd.DataFrame, name: Hashable) -> Ints:
        """The level of each row in the column `name`."""
        codes, found = pd.factorize(part[name])
        places = self.values[name].get_indexer(found.astype(object))
        if (places < 0).any():
            raise ValueError(f"Column {quoted(name)} has changed since the analysis first read it.")
        return np.append(places, len(self.values[name]))[codes]

    def cloud(self, part: pd.DataFrame) -> Cloud:
        """Every row of a partition, with its gaps filled."""
        cloud = Cloud.of(part, self.numeric).filled(self.means)
        codes = [self.codes(part, name) for name in self.values]
        sizes = [len(values) + 1 for values in self.values.values()]
        return replace(cloud, rows=replace(cloud.rows, codes=codes, sizes=sizes))

    def lookup(self, name: Hashable, factor: "pd.Categorical[Any]") -> Ints:
        """The code that `factor`, a recoding of the skeleton's column, gives to each level."""
        found = np.full(len(self.values[name]) + 1, -1)
        found[self.seen[name]] = factor.codes
        return found

    def recoded(self, part: pd.DataFrame, factors: Factors) -> Factors:
        """The columns of a partition, recoded as those of the skeleton are in `factors`."""
        return {
            name: pd.Categorical.from_codes(
                self.lookup(name, values)[self.codes(part, name)], dtype=values.dtype
            )
            for name, values in factors.items()
        }


def _moments(coder: Coder, part: pd.DataFrame) -> Moments | None:
    return moments(weighing_cloud(part, coder.cloud(part)).rows) if weights_of(part).any() else None


def _triangle(coder: Coder, centre: Floats, part: pd.DataFrame) -> Floats | None:
    if not weights_of(part).any():
        return None
    return triangle_of(weighing_cloud(part, coder.cloud(part)).rows.dense_blocks(), centre)


@dataclass(frozen=True, eq=False)
class Joint:
    """The moments of a table's joint columns. `frame` is its skeleton, weighted as in `rows`."""

    source: Source
    survey: Survey
    coder: Coder
    stats: Moments
    frame: pd.DataFrame
    rows: Rows

    @classmethod
    def of(
        cls, source: Source, found: Survey, numeric: Ints, frame: pd.DataFrame, rows: Rows
    ) -> "Joint":
        """One pass, unless the survey has `found` the moments already."""
        names, others = frame.columns[numeric], frame.columns.delete(numeric)
        for name in names[found.known == 0][:1]:
            raise all_missing(name)
        values: dict[Hashable, pd.Index]
        values = {name: pd.factorize(frame[name])[1].astype(object) for name in others}
        require_narrow(len(names) + sum(map(len, values.values())))
        coder = Coder(numeric, names, found.means, values, {})
        coder = replace(coder, seen={name: coder.codes(frame, name) for name in others})
        stats = found.stats or source.reduce(partial(_moments, coder), operator.add)
        for name in names[~np.isfinite(stats.variance[: len(names)])][:1]:
            raise too_large(name)
        stats = Moments(found.total, stats.mean, stats.products * (found.total / found.weight))
        return cls(source, found, coder, stats, frame, rows)

    def columns(
        self,
        numbers: Iterable[Hashable] = (),
        factors: Factors | None = None,
        average: bool = False,
    ) -> Any:
        """Numeric columns, then indicators. With `average`, a gap has the share of each level."""
        coder, width = self.coder, len(self.stats.mean)
        identity = scipy.sparse.eye_array(width, format="csc")
        parts = [identity[:, coder.names.get_indexer(pd.Index(list(numbers)))]]
        sizes = [len(values) + 1 for values in coder.values.values()]
        starts = dict(zip(coder.values, len(coder.names) + np.cumsum([0, *sizes]), strict=False))
        for name, values in (factors or {}).items():
            codes = coder.lookup(name, values)
            own = slice(starts[name], starts[name] + len(codes))
            members = (codes[:, None] == np.arange(len(values.categories))).astype(float)
            if average and self.stats.mean[own][codes < 0].any():
                shares = self.stats.mean[own] @ members
                members[codes < 0] = shares / shares.sum()
            parts.append(identity[:, own] @ scipy.sparse.csc_array(members))
        return scipy.sparse.hstack(parts, format="csc")

    def covariances(self, left: Any, right: Any) -> Floats:
        """Between two sets of columns."""
        return left.T @ self.stats.products @ right / self.stats.weight

    def moments(self, columns: Any) -> Moments:
        """Those of a set of columns."""
        stats = self.stats
        return Moments(stats.weight, stats.mean @ columns, columns.T @ stats.products @ columns)

    def axes(self, columns: Any, metric: Metric, ncp: int, rank: int) -> Axes:
        """The principal axes of `columns`. One that is very weak takes a pass."""

        def fetch() -> Floats:
            rows = self.source.reduce(partial(_triangle, self.coder, self.stats.mean), triangle)
            return rows @ columns * np.sqrt(self.stats.weight / self.survey.weight)

        origin, rows = np.zeros(columns.shape[1]), _DeferredRows(self.survey.weighing, fetch=fetch)
        centred = replace(self.moments(columns), mean=origin)
        found = principal_axes(rows, centred, replace(metric, centre=origin), ncp, rank)
        return replace(found, metric=metric)

    def gaps(self, factors: Any, columns: Any) -> tuple[Floats, Floats]:
        """The weight of each indicator, and how far its rows are from the mean of `columns`."""
        shares = self.stats.mean @ factors
        return shares * self.stats.weight, self.covariances(factors, columns) / shares[:, None]


def require_narrow(width: int) -> None:
    """Refuse more columns than a worker can hold the cross-products of."""
    if width > MOST_CATEGORIES:
        raise ValueError(
            f"The table has {width:,} numeric columns and categories, and the limit on Dask is "
            f"{MOST_CATEGORIES:,}. Group rare levels, or drop columns."
        )


def _moments_where_known(
    coder: Coder, centre: Floats, scores: Floats, known: dict[Hashable, Any], part: pd.DataFrame
) -> Any:
    """For each factor, the moments of the scores over the rows whose level is `known`."""
    if not (weights := weights_of(part)).any():
        return None
    ones, found = np.ones(len(centre)), np.empty(len(known), dtype=object)
    points = project(coder.cloud(part).rows, Metric(centre, ones, ones), scores)
    rows = Rows.of(points.coord, weights)
    for at, (name, levels) in enumerate(known.items()):
        kept = np.flatnonzero(levels[coder.codes(part, name)] & (weights > 0))
        found[at] = moments(rows.take(kept), False) if len(kept) else Moments(0.0, ones, ones)
    return found


@dataclass(frozen=True, eq=False)
class Scores:
    """The coordinates of the rows on `axes`, as combinations of the `active` columns."""

    joint: Joint
    active: Any
    axes: Axes

    @property
    def columns(self) -> Floats:
        """The coordinates as combinations of the joint columns."""
        return self.active @ self.axes.loadings

    def correlations(self, names: pd.Index) -> Correlations:
        """The correlations of the numeric columns `names` with the axes."""
        columns = self.joint.columns(names)
        stats, products = self.joint.moments(columns), self.joint.covariances(columns, self.columns)
        r = np.clip(ratio(products, np.outer(stats.deviation, self.axes.kept)), -1, 1)
        return Correlations(r, stats.deviation, np.full(len(names), stats.weight))

    def levels(self, factors: Factors) -> LevelScores:
        """The levels of `factors`, each of which has some weight."""
        joint = self.joint
        weights, gaps = joint.gaps(joint.columns((), factors), self.columns)
        return axis_scores(Indicators(factors).sizes, weights, gaps, self.axes, joint.stats.weight)

    def ratios(self, factors: Factors) -> Floats:
        """The correlation ratios, each over the rows where the factor is known.

        Moments don't hold the variance of some of the rows, so gaps take a pass.
        """
        joint, eta2 = self.joint, self.levels(factors).eta2()
        weighs = np.asarray(joint.rows.weights) > 0
        known = {
            name: joint.coder.lookup(name, values) >= 0
            for name, values in factors.items()
            if (values.codes[weighs] < 0).any()
        }
        if known:
            work = partial(_moments_where_known, joint.coder, joint.stats.mean, self.columns, known)
            for name, stats in zip(known, joint.source.reduce(work, operator.add), strict=True):
                found = self.levels({name: factors[name]})
                eta2[list(factors).index(name)] = replace(
                    found,
                    gaps=found.gaps - stats.mean,
                    deviation=stats.deviation,
                    total=found.weights.sum(),
                ).eta2()[0]
        return eta2
