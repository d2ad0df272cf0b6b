"""The pictures of `catdes`: a grid of v.tests, or a bar chart for each group."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import falling, first_largest, ranks, rising
from pyfactominer.methods.describe.catdes import Catdes
from pyfactominer.plots.engine.canvas import LITERAL, furnish, panels
from pyfactominer.plots.engine.colours import BLUE, RULE, RUST, colour, lightness
from pyfactominer.plots.engine.options import Colour, DrawnPanels, Panels, documents_options
from pyfactominer.plots.engine.scene import Rgba
from pyfactominer.tables.messages import (
    check_flag,
    check_fraction,
    check_integer,
    check_option,
    check_positive,
    checks_names,
)
from pyfactominer.tables.selectors import R, Selector, select_one

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PARTS = {"all": ("category", "quanti"), "quali": ("category",), "quanti": ("quanti",)}
_LINKS = {"test.chi2": "p.value", "quanti.var": "P-value"}
_MOST_LINES, _MOST_BARS, _MOST_GROUPS = 60, 25, 60
_LINE, _LETTER = 0.24, 0.075  # inches


def _nothing_to_draw(show: str, level: float) -> ValueError:
    return ValueError(
        f"There is nothing to draw: show={show!r} has no line with a p-value up to {level:g}. "
        "Raise level, or proba in catdes."
    )


def _v_tests(result: Catdes, show: str, level: float, sort: Any) -> pd.DataFrame:
    """Lines by groups, NaN where not significant. Lines follow the group that they mark most."""
    parts = [
        pd.DataFrame(
            {
                name: np.nan if table is None else table["v.test"][table["p.value"] <= level]
                for name, table in result[part].items()
            }
        )
        for part in _PARTS[show]
        if result[part] is not None and any(table is not None for table in result[part].values())
    ]
    if not sum(map(len, parts)):
        raise _nothing_to_draw(show, level)
    table = pd.concat(parts)
    values = table.fillna(0).to_numpy()
    group = np.where(values.max(axis=1) > 0, first_largest(values), first_largest(-values))
    keys = [ranks(-values[np.arange(len(values)), group]), group]
    if sort is not None:
        chosen = R[int(sort)] if isinstance(sort, int | np.integer) else sort
        keys.append(ranks(-values[:, select_one(chosen, table.columns, "sort", "group")]))
    return table.iloc[np.lexsort(keys)]


def _strongest(table: pd.DataFrame, most: int) -> tuple[pd.DataFrame, str]:
    """At most so many lines, taking each group's strongest in turn, and words that say so."""
    if len(table) <= most:
        return table, ""
    places = np.transpose([np.argsort(falling(group)) for group in np.abs(table.to_numpy().T)])
    kept = np.sort(rising(np.where(table.isna(), np.inf, places).min(axis=1))[:most])
    return table.iloc[kept], f" ({most} strongest of {len(table):,})"


def _cut_names(labels: Any, numchar: int) -> list[str]:
    return [text if len(text) <= numchar else text[:numchar] + "…" for text in map(str, labels)]


def _name_inches(names: list[str], size: float) -> float:
    return max(map(len, names), default=0) * _LETTER * size / 9


def _draw_grid(
    table: pd.DataFrame, tints: tuple[Rgba, Rgba], numchar: int, size: float, title: str, ax: Panels
) -> Axes:
    table, cut = _strongest(table, _MOST_LINES)
    rows, columns = _cut_names(table.index, numchar), _cut_names(table.columns, numchar)
    values, head = table.to_numpy(), _name_inches(columns, size)
    slanted = head > 1.2 or head * len(columns) > 7
    cell = 0.65 * size / 9 if slanted else max(head + 0.15, 0.8)
    width = max(_name_inches(rows, size) + cell * len(columns) + 0.5 + 0.5 * head * slanted, 5)
    (ax,) = panels(ax, 1, (width, _LINE * size / 9 * len(rows) + 0.9 + 0.65 * head * slanted))
    strength = 0.15 + 0.85 * np.nan_to_num(np.abs(values) / (np.nanmax(np.abs(values)) or 1))
    cells = np.where((values > 0)[..., None], *tints)
    cells[..., :3] = 1 - strength[..., None] * (1 - cells[..., :3])
    cells[np.isnan(values)] = (0.5, 0.5, 0.5, 0.07)
    edges = [np.arange(count + 1) - 0.5 for count in values.shape[::-1]]
    ax.pcolormesh(*edges, cells, edgecolors=ax.get_facecolor(), linewidth=1.5)
    for row, column in np.argwhere(~np.isnan(values)):
        ink = "white" if lightness(cells[row, column]) < 0.52 else "black"
        text = ax.text(column, row, f"{values[row, column]:+.1f}".replace("-", "−"), color=ink)
        text.set(ha="center", va="center_baseline", fontsize=size)
    furnish(ax, title + cut, "", "")
    ax.xaxis.tick_top()
    slant: dict[str, Any] = dict(rotation=40, ha="left", rotation_mode="anchor") if slanted else {}
    ax.set_xticks(range(len(columns)), columns, fontsize=size, **slant, **LITERAL)
    ax.set_yticks(range(len(rows)), rows, fontsize=size, **LITERAL)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def _draw_bars(
    ax: Axes, values: Any, names: list[str], tints: Any, size: float, slots: int
) -> None:
    places = range(len(values))
    ax.barh(places, values, 0.72, color=[tints[int(value <= 0)] for value in values])
    ax.axvline(0, color=RULE, linewidth=0.8)
    ax.set_yticks(places, names, fontsize=size, **LITERAL)
    ax.set_ylim(slots - 0.4, -0.6)
    ax.grid(False, axis="y")


def _draw_barplots(
    table: pd.DataFrame, tints: Any, numchar: int, size: float, title: str | None, ax: Panels
) -> np.ndarray[Any, Any]:
    groups = {
        name: _strongest(values.iloc[falling(values.to_numpy())].dropna().to_frame(), _MOST_BARS)
        for name, values in table.items()
        if values.notna().any()
    }
    slots, reach = max(len(kept) for kept, _ in groups.values()), np.nanmax(np.abs(table))
    shape = (
        2.4 + _name_inches(_cut_names(table.index, numchar), size),
        1 + _LINE * size / 9 * slots,
    )
    frames = panels(ax, len(groups), shape, 2 if len(groups) == 4 else min(len(groups), 3))
    for frame, (name, (kept, cut)) in zip(frames, groups.items(), strict=True):
        furnish(frame, f"{name}{cut}", "v.test", "")
        _draw_bars(frame, kept.iloc[:, 0], _cut_names(kept.index, numchar), tints, size, slots)
        frame.set_xlim(-1.06 * (reach or 1), 1.06 * (reach or 1))
    if title is not None:
        frames[0].figure.suptitle(title, fontweight="bold", **LITERAL)
    return np.array(frames)


def _draw_links(
    p: pd.Series[float], tints: Any, numchar: int, size: float, title: str, ax: Panels
) -> Axes:
    kept, cut = _strongest(-p.clip(lower=1e-308).map(np.log10).to_frame(), _MOST_LINES)
    names = _cut_names(kept.index, numchar)
    (ax,) = panels(ax, 1, (5 + _name_inches(names, size), 1.1 + _LINE * size / 9 * len(names)))
    furnish(ax, title + cut, "−log10 of the p-value", "")
    _draw_bars(ax, kept.iloc[:, 0], names, tints, size, len(names))
    return ax


@checks_names
@documents_options
def plot_catdes(
    result: Catdes,
    show: str = "all",
    output: Literal["figure", "dt"] = "figure",
    level: float | None = None,
    sort: Selector = None,
    col_upper: Colour = RUST,
    col_lower: Colour = BLUE,
    numchar: int = 40,
    barplot: bool = False,
    cex_names: float = 1.0,
    *,
    title: str | None = None,
    ax: Panels = None,
) -> DrawnPanels | pd.DataFrame:
    """Draw what marks each group: a grid of v.tests, or a bar chart for each group.

    Parameters
    ----------
    result
        The result of `catdes`. Leave it out where this is called as the result's method.
    show
        'all', 'quali' or 'quanti'; or 'test.chi2' or 'quanti.var' for whole variables.
    output
        'dt' returns the table behind the picture, and draws nothing.
    level
        The largest p-value shown. By default 0.01, and for `barplot` all those listed.
    sort
        A group, by name or by number from 1, whose v.tests order the lines of the grid.
    col_upper, col_lower
        The colours of what is above, and below, the whole table's value.
    numchar
        The length at which names are cut.
    barplot
        Whether to draw a bar chart for each group, in place of the grid.
    cex_names
        The size of the names, as a multiple of the usual one.

    Returns
    -------
    Axes
        The picture, or with `barplot` an array of Axes. With `output='dt'`, a DataFrame.
    """
    show, barplot = check_option("show", show, [*_PARTS, *_LINKS]), check_flag("barplot", barplot)
    drawn = check_option("output", output, ["figure", "dt"]) == "figure"
    level = check_fraction("level", (1 if barplot else 0.01) if level is None else level)
    tints = colour(col_upper, "col_upper"), colour(col_lower, "col_lower")
    look = tints, check_integer("numchar", numchar), 9 * check_positive("cex_names", cex_names)
    name = result["call"].X.columns[result["call"].num_var - 1]
    if show in _LINKS:
        links, p = result[show], _LINKS[show]
        if links is None or (links := links[links[p] <= level]).empty:
            raise _nothing_to_draw(show, level)
        title = f"Links with {name}" if title is None else title
        return _draw_links(links[p], *look, title, ax) if drawn else links
    table = _v_tests(result, show, level, sort)
    if not drawn:
        return table
    if table.shape[1] > _MOST_GROUPS:
        raise ValueError(
            f"There are {table.shape[1]:,} groups, and a picture takes {_MOST_GROUPS}. "
            "Get the table with output='dt'."
        )
    if barplot:
        return _draw_barplots(table, *look, title, ax)
    return _draw_grid(table, *look, f"v.tests by {name}" if title is None else title, ax)
