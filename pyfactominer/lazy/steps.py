"""The steps of PCA, MCA and FAMD that read rows, on Dask.

Their recipes run on the survey's skeleton, which has every level, and are handed the moments of
the whole table. The tables with a row per individual are then replaced by lazy ones.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores
from pyfactominer.core.factorial.axes import Metric, project
from pyfactominer.core.moments import Moments
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.factorial import ON_DASK, FactorialFit
from pyfactominer.lazy.joint import Joint, require_narrow
from pyfactominer.lazy.not_data import data_rows, total_columns
from pyfactominer.lazy.reading import dask_frame, read
from pyfactominer.lazy.results import UNFLIPPED
from pyfactominer.lazy.rows import Placer
from pyfactominer.lazy.scores import Scores
from pyfactominer.lazy.source import (
    ACTIVE,
    ASIDE,
    call_of,
    columns_of,
    require_numbers,
    roles_of,
    unsupported,
    weights_of,
)
from pyfactominer.lazy.survey import survey
from pyfactominer.methods.engine.factorial import require_rows
from pyfactominer.methods.engine.study import Active, Analysis, Numbers, Study, SupNumbers
from pyfactominer.methods.mca import check_level_ventil
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.indicators import Indicators, at_means
from pyfactominer.tables.messages import listed
from pyfactominer.tables.weights import Kind, Weights


def _named_columns(names: pd.Index, frame: pd.DataFrame) -> dict[Hashable, Any]:
    return {name: frame[name] for name in names}


def recipe_of(call: Call, read: dict[str, Any], kind: Kind, rows: pd.DataFrame) -> Recipe:
    """What repeats the analysis on all its `rows`. `read` has the other arguments, as resolved."""
    table, (_, aside, weights) = columns_of(rows), roles_of(rows)
    return call.recipe(
        **read | dict(X=table, base=table, ind_sup=aside, row_w=Weights(weights, kind))
    )


def _numbers(joint: Joint, names: pd.Index) -> Numbers:
    at = joint.coder.names.get_indexer(names)
    return Numbers(names, joint.coder.means[at], joint.survey.gaps[at])


@dataclass(frozen=True)
class DaskActive(Active):
    """`columns` are the active ones among those of `joint`. The clouds are of its skeleton."""

    joint: Joint
    columns: Any

    def _scores(self, found: Analysis) -> Scores:
        return Scores(self.joint, self.columns, found.axes)

    def analysed(self, metric: Metric, ncp: int, rank: int, prefix: str = "Dim.") -> Analysis:
        """The axes of the whole table."""
        axes = self.joint.axes(self.columns, metric, ncp, rank)
        return Analysis(self.cloud, axes, project(self.cloud.rows, metric, axes.vectors), prefix)

    def sup_numbers(self, found: Analysis, frame: pd.DataFrame, positions: Ints) -> SupNumbers:
        """From the moments."""
        names = frame.columns[positions]
        links = self._scores(found).correlations(names)
        cor = np.where(found.axes.kept > 0, links.r, 0.0)
        return SupNumbers(**vars(_numbers(self.joint, names)), cor=cor, deviation=links.deviation)

    def level_coord(self, found: Analysis, table: Indicators) -> tuple[Floats, Floats]:
        """From the moments."""
        members = self.joint.columns((), table.factors, average=True)
        return self.joint.gaps(members, self._scores(found).columns)

    def level_moments(self, table: Indicators) -> Moments:
        """From the joint ones."""
        return self.joint.moments(self.joint.columns((), table.factors, average=True))

    def _level_gaps(self, table: Indicators, average: bool) -> tuple[Floats, Floats]:
        return self.joint.gaps(self.joint.columns((), table.factors, average), self.columns)

    def _ratios(self, found: Analysis, table: Indicators, scores: LevelScores) -> Floats:
        return self._scores(found).ratios(table.factors)


class DaskStudy(Study):
    """`frame` has no row before `read_rows`, and is the survey's skeleton from then on."""

    def __init__(
        self, function: Callable[..., Any], arguments: Mapping[str, Any], name: str
    ) -> None:
        if check_level_ventil(arguments.get("level_ventil", 0)):
            raise unsupported("level_ventil", "Group the rare levels beforehand.")
        if arguments.get("tab_disj") is not None:
            raise unsupported("tab_disj")
        table = dask_frame(arguments[name], name)
        self.source = read(table, arguments["row_w"], (arguments["ind_sup"], "ind_sup"), ASIDE)
        self.call, self.name, self.frame = call_of(function, arguments), name, self.source.empty
        self.table = self.source.header

    def require_numeric(self, positions: Ints, argument: str, mend: str) -> None:
        """Before any pass."""
        self.source = require_numbers(self.source, positions, argument, mend)
        self.frame = self.source.empty

    def _total_columns(self, columns: Ints) -> Ints:
        return total_columns(self.source, columns)

    def read_rows(self, columns: Ints, factors: Ints) -> None:
        """The first pass. For numbers with no gap and no total, it is the only one."""
        empty = self.source.empty
        self.numeric = np.delete(np.arange(empty.shape[1]), factors)
        require_narrow(len(self.numeric))
        keys = partial(_named_columns, empty.columns[factors])
        first_pass = partial(survey, keys=keys, numeric=self.numeric, full=not len(factors))
        self.source, self.survey = data_rows(
            self.source, columns, partial(first_pass, argument=self.name)
        )
        self.skeleton = self.survey.skeleton()
        self.frame = as_frame(columns_of(self.skeleton), self.name)
        if (hidden := numeric_mask(self.frame) & ~numeric_mask(empty)).any():
            raise unsupported(
                f"A column of numbers held as objects, as in {listed(empty.columns[hidden])},",
                "Give it the type float, or 'category' if its numbers are codes.",
            )
        if self.survey.weighing < 2:  # the skeleton has that one row twice
            require_rows(Rows(self.survey.count(ACTIVE), weights=np.ones(1)))
        if len(factors):
            self.survey.require_kind()
        rows, sup_rows, weights = roles_of(self.skeleton)
        self._set_rows(rows, sup_rows, Weights(weights, self.survey.kind), tested=False)

    @property
    def row_numbers(self) -> range:
        """Of the whole table."""
        return range(1, int(self.survey.counts.sum()) + 1)

    @property
    def weight(self) -> float:
        """Of the whole table."""
        return self.survey.weight

    def measured(self, numbers: Cloud, table: Indicators) -> DaskActive:
        """The second pass."""
        rows = Rows(len(self.frame), weights=weights_of(self.skeleton))
        joint = Joint.of(self.source, self.survey, self.numeric, self.frame, rows)
        columns = joint.columns(numbers.names, table.factors, average=True)
        stats, own = joint.moments(columns), numbers.take(self.bare.subset, self.bare.weights)
        cloud, filled = at_means(table.beside(own), stats.mean), _numbers(joint, numbers.names)
        return DaskActive(
            filled, table, cloud, None, stats, self.bare, self.survey.weighing, joint, columns
        )

    def finished(self, result: Any, active: Any) -> Any:
        """With lazy tables in place of those of the skeleton."""
        place = Placer.of(active.joint, result.call, active)
        figures = place(replace(result, _recipe=UNFLIPPED), self.survey.rows)
        read = dict.fromkeys(self.call.given) | result._recipe.arguments
        recipe = partial(recipe_of, self.call, read, self.survey.kind)
        moments = {"joint": active.joint, "active": active.columns}
        fit = FactorialFit(self.source, self.survey, figures, place, recipe, **moments)
        return ON_DASK[type(result)].of(fit)
