"""Bar charts and heat maps of contributions and of cos2."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import plane_contrib, plane_cos2
from pyfactominer.core.ranking import falling, rising
from pyfactominer.core.types import Ints
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.famd import FAMDResult
from pyfactominer.methods.mca import MCAResult
from pyfactominer.methods.multitable.cagalt import CaGaltResult
from pyfactominer.plots.engine.canvas import DASHES, LITERAL, furnish, panels, short
from pyfactominer.plots.engine.colours import BLUE, INK, NAVY, RUST, colour, gradient, lightness
from pyfactominer.plots.engine.options import AxisNumbers, Colour, Palette, documents_options
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.frame import is_dask
from pyfactominer.tables.messages import (
    check_integer,
    check_option,
    check_positive,
    checks_names,
    listed,
    quoted,
)
from pyfactominer.tables.selectors import axis_positions

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_NOUNS = {
    "var": "variables",
    "group": "groups",
    "col": "columns",
    "row": "rows",
    "ind": "individuals",
    "quanti.var": "numeric variables",
    "quali.var": "categories",
    "freq": "frequencies",
    "partial.axes": "partial axes",
    "ind.sup": "supplementary individuals",
    "row.sup": "supplementary rows",
    "col.sup": "supplementary columns",
    "quanti.sup": "supplementary variables",
    "quali.sup": "supplementary categories",
    "quanti.var.sup": "supplementary variables",
    "quali.var.sup": "supplementary categories",
    "freq.sup": "supplementary frequencies",
}

_MOST_NAMES = 100  # more bars are drawn as one outline, with no names
_WORDS = {"contrib": ("Contribution", "Contribution (%)"), "cos2": ("Cos2", "Cos2")}

_MOST_ROWS = 60  # that a heat map shows by default
_MOST_ROW_NAMES = 200
_MOST_AXES = 20  # a heat map with more has no figures in its cells
_BLUES = ("#f7fbff", "#9cc7e4", BLUE, NAVY)


def _measure_table(res: Factorial, choice: Any, measure: str) -> tuple[str, pd.DataFrame]:
    """The block that `choice` names, and its table of `measure`, with a column per axis."""
    blocks = {name: getattr(res, name.replace(".", "_"), None) for name in _NOUNS}
    tables = {name: getattr(block, measure, None) for name, block in blocks.items()}
    known = {name: table for name, table in tables.items() if isinstance(table, pd.DataFrame)}
    if not known:
        raise TypeError(
            f"res must be the result of a factor analysis such as PCA, not a {type(res).__name__}."
        )
    name = next(iter(known)) if choice is None else str(choice).lower().replace("_", ".")
    if is_dask(tables.get(name)):
        raise ValueError(
            f"choice={quoted(choice)} needs every row in memory, and this result was fitted on a "
            "Dask table. Use res.compute() if the rows fit in memory, or res.sample(n)."
        )
    if name in _NOUNS and name not in known:
        raise ValueError(
            f"choice={quoted(choice)}: the result has no {measure} for {_NOUNS[name]}. "
            f"Choose among {listed(known)}."
        )
    name = check_option("choice", name, list(known))
    return name, known[name]


def _element_noun(res: Factorial, name: str) -> str:
    """What the elements of a block are called. An MCA's `var` holds categories."""
    return "categories" if name == "var" and isinstance(res, MCAResult) else _NOUNS[name]


def _distinct_axes(axes: Any, kept: int) -> list[int]:
    """The positions, from 0, of one or more different axes."""
    positions = axis_positions(axes, kept)
    if len(set(positions)) < len(positions):
        raise ValueError(f"axes names an axis twice: {quoted(axes)}.")
    return positions


def _over_axes(
    res: Factorial, table: pd.DataFrame, measure: str, at: list[int]
) -> pd.Series[float]:
    """Each element's cos2 or contribution on the axes at these positions, taken together."""
    part, eigenvalues = table.to_numpy(dtype=float)[:, at], res.eig.to_numpy()[at, 0]
    values = plane_cos2(part) if measure == "cos2" else plane_contrib(part, eigenvalues)
    return pd.Series(values, table.index, name=measure)


def _rank(values: pd.Series[float], sort_val: str, top: float | None) -> Ints:
    """The positions of the `top` largest values, in the order that `sort_val` asks for."""
    order = check_option("sort_val", sort_val, ["desc", "asc", "none"])
    numbers = np.asarray(values, dtype=np.float64)
    best = falling(numbers)[: None if top is None else check_integer("top", top)]
    if order == "asc":
        return best[rising(numbers[best])]
    return best if order == "desc" else np.sort(best)


def even_share(res: Factorial, name: str) -> float:
    """The percentage that each element of a block would contribute if all did alike.

    In a FAMD or an MFA the variables of all sorts share 100%, and the categories share their
    variables'. The partial axes of supplementary groups have no share.
    """
    contrib = res[name].contrib
    if name == "partial.axes":
        return 100 / contrib.any(axis=1).sum()
    if name not in ("quanti.var", "quali.var", "freq") or isinstance(res, CaGaltResult):
        return 100 / len(contrib)
    numeric = sum(len(res[one].contrib) for one in ("quanti.var", "freq") if one in res)
    if isinstance(res, FAMDResult):
        factors = len(res.var.contrib) - numeric
    else:
        levels = res["quali.var"]
        factors = res["call"].variable[levels.coord.index].nunique() if levels else 0
    return 100 * (factors / len(contrib) if name == "quali.var" else 1) / (numeric + factors)


def _draw_bars(
    measure: str,
    res: Factorial,
    choice: str | None,
    axes: AxisNumbers,
    fill: Colour,
    sort_val: str,
    top: float | None,
    title: str | None,
    cex: float,
    ax: Axes | None,
) -> Axes:
    name, table = _measure_table(res, choice, measure)
    positions = _distinct_axes(axes, table.shape[1])
    values = _over_axes(res, table, measure, positions)
    values = values.iloc[_rank(values, sort_val, top)]
    tint, size, count = colour(fill, "fill"), 9 * check_positive("cex", cex), len(values)
    elements, (heading, unit) = _element_noun(res, name), _WORDS[measure]
    if title is None:
        where = "-".join(str(at + 1) for at in positions)
        title = f"{heading} of {elements} {'on' if measure == 'cos2' else 'to'} Dim {where}"
    named = count <= _MOST_NAMES
    (ax,) = panels(ax, 1, (max(6.4, 1 + 0.16 * count * named), 4.4))
    if named:
        note = f"The {count} largest of {len(table):,}" if count < len(table) else ""
        ax.bar(np.arange(count), values.to_numpy(), 0.75, color=tint)
        slant: dict[str, Any] = {"rotation": 45 if count <= 25 else 90, "rotation_mode": "anchor"}
        names = list(map(short, labels_of(values.index)))
        ax.set_xticks(np.arange(count), names, ha="right", va="center", **slant, **LITERAL)
    else:
        note = f"{count:,} {elements}. For names, set top to {_MOST_NAMES} or less."
        heights = np.nan_to_num(values.to_numpy())
        ax.fill_between(np.arange(count), heights, step="mid", color=tint, lw=0, rasterized=True)
        ax.set_xticks([])
    furnish(ax, title, note, unit)
    ax.tick_params(axis="x", labelsize=size, pad=5)
    ax.grid(False, axis="x")
    if measure == "contrib":
        even = even_share(res, name)
        words = f"Expected average: {even:.3g}%"
        ax.axhline(even, color=RUST, linestyle=DASHES, linewidth=1.2, label=words)
        ax.legend(loc="upper right", frameon=False, fontsize=size, borderaxespad=0.2)
    highest = np.nanmax([*values.to_numpy(), even if measure == "contrib" else 0]) or 1
    ax.set(xlim=(-0.7, count - 0.3), ylim=(0, highest * (1.14 if measure == "contrib" else 1.05)))
    return ax


@checks_names
@documents_options
def plot_contrib(
    res: Factorial,
    choice: str | None = None,
    axes: AxisNumbers = 1,
    *,
    fill: Colour = BLUE,
    sort_val: Literal["desc", "asc", "none"] = "desc",
    top: float | None = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw the contributions to one or more axes, with a line where all would be if equal.

    Parameters
    ----------
    res
        The result of a factor analysis.
    choice
        The elements: 'var', 'ind', 'row', 'col', 'quanti.var' or 'quali.var', and for an MFA
        'group', 'freq' or 'partial.axes'. The default is 'var', a CA's 'col', or an MFA's 'group'.
    axes
        One or several, numbered from 1. Over several, contributions are averaged with the
        eigenvalues as weights.
    fill
        The colour of the bars.
    sort_val
        The order of the bars: 'desc', 'asc', or 'none' for that of the table.
    top
        How many of the largest to show. The default is all.

    Returns
    -------
    Axes
        The picture.

    Examples
    --------
    >>> from pyfactominer import PCA, load_dataset
    >>> res = PCA(load_dataset("iris"), quali_sup="Species")
    >>> plot_contrib(res, "var", axes=(1, 2)).get_title()
    'Contribution of variables to Dim 1-2'
    """
    return _draw_bars("contrib", res, choice, axes, fill, sort_val, top, title, cex, ax)


@checks_names
@documents_options
def plot_cos2(
    res: Factorial,
    choice: str | None = None,
    axes: AxisNumbers = 1,
    *,
    fill: Colour = BLUE,
    sort_val: Literal["desc", "asc", "none"] = "desc",
    top: float | None = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw how well one or more axes show each element: the sum of its cos2 on them.

    Parameters
    ----------
    res
        The result of a factor analysis.
    choice
        The elements, as in `plot_contrib`, or supplementary ones such as 'quanti.sup'.
    axes
        One or several, numbered from 1.
    fill, sort_val, top
        The colour of the bars, their order and their number, as in `plot_contrib`.

    Returns
    -------
    Axes
        The picture.

    Examples
    --------
    >>> from pyfactominer import PCA, load_dataset
    >>> len(plot_cos2(PCA(load_dataset("iris"), quali_sup="Species"), "ind", top=10).patches)
    10
    """
    return _draw_bars("cos2", res, choice, axes, fill, sort_val, top, title, cex, ax)


@checks_names
@documents_options
def cos2_heatmap(
    res: Factorial,
    choice: str | None = None,
    axes: AxisNumbers | None = None,
    *,
    sort_val: Literal["desc", "asc", "none"] = "none",
    top: int | None = _MOST_ROWS,
    palette: Palette = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw each element's cos2 on each axis, on a colour scale from 0 to 1.

    Parameters
    ----------
    res
        The result of a factor analysis.
    choice
        The elements, as in `plot_cos2`.
    axes
        One or several, numbered from 1. The default is all that the result keeps.
    sort_val, top
        The order of the rows and their number, as in `plot_contrib`, by the sum over `axes`.
        Names are written for up to 200 rows.
    palette
        The colours of the scale, from 0 to 1: a list, or a colormap or its name.

    Returns
    -------
    Axes
        The picture.

    Examples
    --------
    >>> from pyfactominer import PCA, load_dataset
    >>> cos2_heatmap(PCA(load_dataset("iris"), quali_sup="Species")).images[0].get_array().shape
    (4, 4)
    """
    from matplotlib.colors import LinearSegmentedColormap

    name, table = _measure_table(res, choice, "cos2")
    kept, size = table.shape[1], 9 * check_positive("cex", cex)
    positions = _distinct_axes(range(1, kept + 1) if axes is None else axes, kept)
    rows = _rank(_over_axes(res, table, "cos2", positions), sort_val, top)
    cells, named = table.to_numpy(dtype=float)[rows][:, positions], len(rows) <= _MOST_ROW_NAMES
    shades = LinearSegmentedColormap.from_list(
        "cos2", list(gradient(_BLUES if palette is None else palette))
    )
    names = list(map(short, labels_of(table.index[rows]))) if named else []
    width = 1.8 + 0.075 * max(map(len, names), default=0) + 0.6 * min(len(positions), _MOST_AXES)
    (ax,) = panels(ax, 1, (max(width, 4.6), max(1.3 + 0.24 * len(rows), 2.6) if named else 7))
    image = ax.imshow(cells, shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    title = f"Cos2 of {_element_noun(res, name)}" if title is None else title
    note = f"The {len(rows):,} best shown of {len(table):,}" if len(rows) < len(table) else ""
    furnish(ax, title, "Dimension", note)
    step = -(-len(positions) // _MOST_AXES)
    ax.set_xticks(range(0, len(positions), step), [str(at + 1) for at in positions[::step]])
    ax.set_yticks(range(len(names)), names, **LITERAL)
    ax.tick_params(length=0, labelsize=size)
    ax.grid(False)
    if named and step == 1:
        light = lightness(shades(cells)) > 0.52
        for row, column in np.argwhere(np.isfinite(cells)):
            text = ax.text(column, row, f"{cells[row, column]:.2f}", ha="center", va="center")
            text.set(color=INK if light[row, column] else "white", size=size * 0.9, in_layout=False)
    bar = ax.figure.colorbar(image, ax=ax, shrink=min(1, 14 / len(names)) if names else 0.5)
    bar.outline.set_visible(False)
    bar.ax.tick_params(labelsize="small", length=2)
    return ax
