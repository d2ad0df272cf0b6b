"""What sets each level of a factor apart: the other factors' levels, and the numeric columns."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.descriptions.catdes_tables import by_factors, by_numbers, dotted
from pyfactominer.descriptions.condes import NO_LINK, check_proba
from pyfactominer.plots.catdes import plot_catdes
from pyfactominer.results.blocks import NamedList
from pyfactominer.results.printout import Printable, Printout
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.levels import level_names, named_factor, with_columns, with_gap_level
from pyfactominer.tables.messages import check_option, quoted
from pyfactominer.tables.selectors import Selector
from pyfactominer.tables.weights import WeightedTable
from pyfactominer.text.catdes import catdes_printout, list_sections

_MOST_TESTS = 5_000_000


class LevelTables(Printable, NamedList[pd.DataFrame | None]):
    """A table under the name of each level, or None where nothing is significant.

    Names are text, as in R, and a level that is a number is also found by that number.
    """

    def __getitem__(self, name: Any) -> pd.DataFrame | None:
        return super().__getitem__(name if name in self._items else level_names([name])[0])

    def _printout(self) -> Printout:
        return Printout(list_sections(self))


class CatdesCall(Record):
    """What was described. `num_var` counts from 1, and `X` has the gaps of factors as NA levels."""

    num_var: int
    proba: float
    row_w: "pd.Series[float]"
    X: pd.DataFrame
    na_method: str


class Catdes(Printable, Result):
    """The description of a factor.

    test_chi2, quanti_var: the factors and the numeric columns that are linked with it.
    category, quanti: for each of its levels, the levels and the numeric columns that stand out.
    """

    test_chi2: pd.DataFrame | None = None
    category: LevelTables | None = None
    quanti_var: pd.DataFrame | None = None
    quanti: LevelTables | None = None
    call: CatdesCall | None = None

    def _printout(self) -> Printout:
        return Printout(catdes_printout(self).sections or [NO_LINK])

    def plot(self, show: str = "all", *arguments: Any, **options: Any) -> Any:
        """Draw the v.tests as a grid, or with `barplot=True` as a bar chart for each level.

        The options are those of `pyfactominer.plots.catdes.plot_catdes`.
        """
        return plot_catdes(self, show, *arguments, **options)


@as_in_r("FactoMineR")
def catdes(
    donnee: Any, num_var: Selector, proba: float = 0.05, row_w: Any = None, na_method: str = "NA"
) -> Catdes:
    """Describe the categorical column `num_var` by the others, as FactoMineR's `catdes`.

    `num_var` is a name, or R's position as `R[3]`. `row_w` has weights or names their column, and
    `count_weights` or `survey_weights` says which kind they are. Only the links with a p-value of
    at most `proba` are listed. The gaps of a describing factor are a level, NA, or with
    `na_method="na.omit"` are left out of its tests.

    >>> from pyfactominer import load_dataset
    >>> catdes(load_dataset("iris"), "Species").quanti["setosa"]["v.test"].round(2).to_dict()
    {'Sepal.Width': 7.36, 'Sepal.Length': -8.76, 'Petal.Width': -10.83, 'Petal.Length': -11.26}
    """
    asked = Call(catdes, locals())
    weighted, proba = WeightedTable.of(as_frame(donnee, "donnee"), row_w), check_proba(proba)
    na_method = check_option("na_method", na_method, ("NA", "na.omit"))
    frame, position = weighted.frame, weighted.one_column(num_var, "num_var")
    name, numeric = frame.columns[position], numeric_mask(frame)
    if numeric[position]:
        raise ValueError(
            f"num_var: column {quoted(name)} is numeric. Describe it with condes, or if its "
            "numbers are codes, convert it with astype('category')."
        )
    given = weighted.weights()
    counts = given and given.counts
    factors = {each: named_factor(frame[each]) for each in frame.columns[~numeric]}
    filled = {each: with_gap_level(values, "NA") for each, values in factors.items()}
    groups, levels = filled[name], filled[name].categories
    if np.count_nonzero(np.bincount(groups.codes, counts)) < 2:
        raise ValueError(f"num_var: column {quoted(name)} has one level, so nothing sets it apart.")
    others = {k: v for k, v in (filled if na_method == "NA" else factors).items() if k != name}
    tests = len(levels) * (numeric.sum() + sum(len(each.categories) for each in others.values()))
    if tests > _MOST_TESTS:
        widest = max(filled, key=lambda each: len(filled[each].categories))
        raise ValueError(
            f"That would be {tests:,} tests, and the limit is {_MOST_TESTS:,}. Column "
            f"{quoted(widest)} has {len(filled[widest].categories):,} levels: group or drop it."
        )
    found: dict[str, Any] = {}
    labels = dotted(frame.columns)
    if others:
        others = {labels[frame.columns.get_loc(key)]: values for key, values in others.items()}
        links, tables = by_factors(groups, others, counts, proba)
        if len(links) or len(others) > 1:  # R keeps an empty table, but not for a lone factor
            found["test_chi2"] = links
        if any(table is not None for table in tables):
            found["category"] = LevelTables(dict(zip(levels, tables, strict=True)))
    if numeric.any():
        cloud = Cloud.of(frame, np.flatnonzero(numeric), [groups]).take(None, counts)
        links, tables = by_numbers(cloud, labels[numeric], proba)
        if len(links):
            found |= dict(
                quanti_var=links, quanti=LevelTables(dict(zip(levels, tables, strict=True)))
            )
    weights = pd.Series(1.0 if counts is None else counts, frame.index)
    table = with_columns(frame, filled).set_axis(labels, axis=1)
    call = CatdesCall(position + 1, proba, weights, table, na_method)
    read = dict(donnee=frame, num_var=np.array([position]), row_w=given, na_method=na_method)
    return Catdes(**found, call=call, _recipe=asked.recipe(**read))
