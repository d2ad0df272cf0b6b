"""The table of a PCA, an MCA or a FAMD, with the roles and the weights of its rows.

Those recipes reach the rows only through a `Study` and its `Active` columns. So they run as they
are on a Dask table, for which `lazy/steps.py` overrides the steps that read rows.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import pandas as pd

from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Ints
from pyfactominer.methods.active import Active
from pyfactominer.methods.factorial import require_rows
from pyfactominer.methods.supplementary import Numbers
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.results.result import Result
from pyfactominer.tables import not_data, roles
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.indicators import Indicators, at_means
from pyfactominer.tables.weights import WeightedTable, Weights

Fitted = TypeVar("Fitted", bound=Result)


class Study:
    """A call of `function`, whose table is the argument `name`. `read_rows` sets these:

    rows, sup_rows: the positions in `frame` of the active rows and of `ind_sup`.
    given: the weights of the active rows, if there are any.
    bare: the active rows, with their weights as counts, and no column.
    """

    rows: Ints
    sup_rows: Ints
    given: Weights | None
    bare: Rows

    def __init__(
        self, function: Callable[..., Any], arguments: Mapping[str, Any], name: str
    ) -> None:
        self.call, self.name = Call(function, arguments), name
        self.table = WeightedTable.of(as_frame(arguments[name], name), arguments["row_w"])
        self.frame, self._ind_sup = self.table.frame, arguments["ind_sup"]
        self._has_gaps = arguments.get("tab_disj") is None  # or else they were estimated

    def require_numeric(self, positions: Ints, argument: str, mend: str) -> None:
        """Refuse the columns at `positions` that don't hold numbers. `mend` says what to do."""
        require_numeric(self.frame, positions, argument, mend)

    def without_totals(self, columns: Ints, aside: Ints) -> tuple[Ints, Ints]:
        """The active and the supplementary columns, once totals are among the latter."""
        found = self._total_columns(columns)
        not_data.warn_of_totals(self.frame.columns[found], "column")
        return not_data.set_aside(columns, aside, found)

    def _total_columns(self, columns: Ints) -> Ints:
        return not_data.total_columns(self.frame, columns)

    def read_rows(self, columns: Ints, factors: Ints) -> None:
        """Give each row its role and its weight. `columns` are active, and `factors` categories."""
        chosen, sup_rows = roles.split(self.frame.index, "row", ind_sup=self._ind_sup)
        rows, sup_rows = not_data.data_rows(self.frame, chosen, sup_rows, columns, self._has_gaps)
        self._set_rows(rows, sup_rows, self.table.weights(rows, chosen), tested=len(factors) > 0)

    def _set_rows(self, rows: Ints, sup_rows: Ints, given: Weights | None, tested: bool) -> None:
        """Each level has a v-test, so a table with a factor is `tested`."""
        self.rows, self.sup_rows, self.given = rows, sup_rows, given
        subset = rows if len(sup_rows) else None
        weights = given and (given.counts if tested else given.for_axes)
        self.bare = Rows(len(rows), subset=subset, weights=weights)
        require_rows(self.bare)

    @property
    def row_numbers(self) -> range:
        """R's default names of the rows, which a level may not have."""
        return range(1, len(self.frame) + 1)

    @property
    def weight(self) -> float:
        """The total weight of the active rows, as given."""
        return float(len(self.rows) if self.given is None else self.given.values.sum())

    def active_rows(self, table: pd.DataFrame, columns: Ints) -> pd.DataFrame:
        """Some columns of `table`, which has the rows of `frame`, over the active rows."""
        return table.take(columns, axis=1).take(self.rows)

    def measured(self, numbers: Cloud, table: Indicators) -> Active:
        """The moments of the active columns, which are given over every row of `frame`."""
        own, first = numbers.take(self.bare.subset, self.bare.weights), len(numbers.names)
        cloud, stats, gaps = table.beside(own).measured()
        aside, gaps = None, gaps[:first]
        if len(self.sup_rows):
            aside = at_means(table.beside(numbers.take(self.sup_rows)), stats.mean)
            gaps = gaps + aside.gaps()[:first]
        filled = Numbers(numbers.names, stats.mean[:first], gaps)
        return Active(filled, table, cloud, aside, stats, self.bare, self.bare.weighing)

    def recipe(self, **read: Any) -> Recipe:
        """What repeats the call. `read` has its arguments that aren't about rows, as resolved."""
        table = {self.name: self.frame}
        return self.call.recipe(**read, **table, ind_sup=self.sup_rows, row_w=self.given)

    def finished(self, result: Fitted, active: Active) -> Fitted:
        """The result for the whole table, from `result`, which has the rows of `frame`."""
        return result
