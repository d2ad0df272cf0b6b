"""Colouring elements by a category or by a number: R's `habillage`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.plots import colours
from pyfactominer.plots.scene import Legend, Scale
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.tables.messages import listed
from pyfactominer.tables.selectors import select

MEASURES = ("cos2", "contrib")


@dataclass(frozen=True, eq=False)
class Dress:
    """A colour (RGBA) and a shape for each element, and the key that explains them."""

    colours: Floats
    shapes: Ints
    legend: Legend | None = None
    scale: Scale | None = None
    groups: "pd.Categorical[Any] | None" = None

    def take(self, positions: Any) -> "Dress":
        """The dress of some of the elements, with the same key."""
        groups = None if self.groups is None else self.groups[positions]
        return Dress(
            self.colours[positions], self.shapes[positions], self.legend, self.scale, groups
        )


def plain(colour: Any, size: int, argument: str, palette: Any = None) -> Dress:
    """One colour for all the elements, or the user's own for each."""
    return Dress(colours.each(colour, size, argument, palette), np.zeros(size, dtype=int))


def by_group(
    groups: "pd.Categorical[Any]", title: str, palette: Any, argument: str = "palette"
) -> Dress:
    """A colour per level. Elements with no level are grey."""
    names = level_names(groups.categories)
    tints, shapes = colours.for_levels(names, palette, argument)
    if (groups.codes < 0).any():  # the code -1 picks the last entry
        names, tints, shapes = [*names, "NA"], (*tints, colours.colour(colours.GREY)), (*shapes, 0)
    legend = Legend(title, tuple(names), tints, shapes)
    return Dress(
        np.array(tints)[groups.codes], np.array(shapes)[groups.codes], legend, None, groups
    )


def by_value(values: Floats, title: str, palette: Any, argument: str = "palette") -> Dress:
    """Colours along a scale. Elements with no value are grey."""
    stops, known = colours.gradient(palette, argument), np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0.0, 1.0)
    if high - low <= 1e-9 * abs(high):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    places = np.linspace(low, high, len(stops))
    tints = np.column_stack([np.interp(values, places, part) for part in np.transpose(stops)])
    tints[~known] = colours.colour(colours.GREY)
    return Dress(tints, np.zeros(len(values), dtype=int), scale=Scale(title, (low, high), stops))


def keyword(habillage: Any, table: pd.DataFrame, *more: str) -> str | None:
    """'none', 'ind', 'cos2', 'contrib' or one of `more`, unless `habillage` names a column."""
    if habillage is None:
        return "none"
    named = isinstance(habillage, str) and habillage in ("none", "ind", *MEASURES, *more)
    return habillage if named and (habillage == "none" or habillage not in table) else None


def _given(values: "pd.Series[Any]", table: pd.DataFrame) -> "pd.Series[Any]":
    """The user's own value for each row, by label. Rows that it doesn't name have none."""
    rows, name = table.index, values.name if isinstance(values.name, str) else "habillage"
    if not values.index.equals(rows):
        named = rows.isin(values.index)
        if values.index.is_unique and (named.all() or values.index.isin(rows).all()):
            values = values.reindex(rows)
        elif len(values) != len(rows) or named.any():
            raise ValueError(
                f"habillage: the index of the Series must name the rows, {listed(rows, 3)}, "
                f"once each. It has {listed(values.index, 3)}."
            )
    if name in table and not values.astype(str).equals(table[name].astype(str)):
        name += " (given)"  # or the column's own categories would take these colours
    return values.rename(name)


def _column(name: Any, table: pd.DataFrame, measures: dict[str, Floats]) -> list["pd.Series[Any]"]:
    if isinstance(name, pd.Series) and not name.index.equals(table.columns):
        return [_given(name, table)]
    if isinstance(name, str) and name in measures and name not in table:
        return [pd.Series(measures[name], name=name)]
    return [table.iloc[:, int(at)] for at in select(name, table.columns, "habillage", "column")]


def dress_rows(
    habillage: Any,
    table: pd.DataFrame,
    categorical: Any,
    measures: dict[str, Floats],
    palette: Any,
    argument: str,
) -> Dress | None:
    """The dress that `habillage` gives the rows of `table`, or None for 'none'.

    categorical: the columns that are categories even if they hold numbers.
    measures: each row's cos2 and contribution.
    """
    word = keyword(habillage, table)
    if word == "none":
        return None
    if word == "ind":
        tints = np.array(colours.for_levels([""] * min(len(table), 256), palette, argument)[0])
        if argument == "col_hab" and np.ndim(palette) and len(palette) == len(table):
            return plain(list(palette), len(table), argument)
        return Dress(np.resize(tints, (len(table), 4)), np.zeros(len(table), dtype=int))
    mixed = isinstance(habillage, list | tuple) and any(isinstance(one, str) for one in habillage)
    parts = habillage if mixed else [habillage]
    columns = [column for part in parts for column in _column(part, table, measures)]
    numbers = [one for one in columns if is_numeric(one.dtype) and one.name not in categorical]
    factors = [one for one in columns if not is_numeric(one.dtype) or one.name in categorical]
    if not columns or len(numbers) > 1 or len(factors) > 1:
        raise ValueError(
            "habillage takes one column, or a pair of one categorical and one numeric column."
        )
    if not numbers:
        return by_group(factor(factors[0]), str(factors[0].name), palette, argument)
    values = numbers[0].to_numpy(dtype=float, na_value=np.nan)
    dress = by_value(values, str(numbers[0].name), palette, argument)
    if not factors:
        return dress
    shaped = by_group(factor(factors[0]), str(factors[0].name), [colours.INK])
    return replace(dress, shapes=shaped.shapes, legend=shaped.legend, groups=shaped.groups)
