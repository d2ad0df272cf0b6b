"""How columns go with the axes, from the joint moments: no row's coordinates are needed."""

import operator
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import Correlations, LevelScores
from pyfactominer.core.factorial.axes import Axes, Metric, project
from pyfactominer.core.moments import Moments, moments, ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.lazy.joint import Coder, Joint
from pyfactominer.lazy.source import weights_of
from pyfactominer.methods.engine.study import axis_scores
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import Factors


def _where_known(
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
        """As a set of columns."""
        return self.active @ self.axes.loadings

    def correlations(self, names: pd.Index) -> Correlations:
        """With the numeric columns `names`."""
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
            work = partial(_where_known, joint.coder, joint.stats.mean, self.columns, known)
            for name, stats in zip(known, joint.source.reduced(work, operator.add), strict=True):
                found = self.levels({name: factors[name]})
                eta2[list(factors).index(name)] = replace(
                    found,
                    gaps=found.gaps - stats.mean,
                    deviation=stats.deviation,
                    total=found.weights.sum(),
                ).eta2()[0]
        return eta2
