"""The heat map of cos2, by element and by axis."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyfactominer.plots import measures
from pyfactominer.plots.canvas import LITERAL, furnish, panels, short
from pyfactominer.plots.colours import BLUE, INK, NAVY, gradient, lightness
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.messages import check_positive, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 60  # shown by default
_MOST_ROW_NAMES = 200
_MOST_AXES = 20  # that bear figures
_BLUES = ("#f7fbff", "#9cc7e4", BLUE, NAVY)


@checks_names
def cos2_heatmap(
    res: Any,
    choice: str | None = None,
    axes: Any = None,
    *,
    sort_val: str = "none",
    top: int | None = _MOST_ROWS,
    palette: Any = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each element's cos2 on each axis, on a colour scale from 0 to 1.

    choice: as in `plot_cos2`.
    axes: the default is all that the result keeps.
    top, sort_val: as in `plot_cos2`, by the sum over `axes`. Names are written up to 200 rows.

    >>> from pyfactominer import PCA, load_dataset
    >>> cos2_heatmap(PCA(load_dataset("iris"), quali_sup="Species")).images[0].get_array().shape
    (4, 4)
    """
    from matplotlib.colors import LinearSegmentedColormap

    name, table = measures.measured(res, choice, "cos2")
    kept, size = table.shape[1], 9 * check_positive("cex", cex)
    positions = measures.distinct_axes(range(1, kept + 1) if axes is None else axes, kept)
    rows = measures.ranked(measures.over_axes(res, table, "cos2", positions), sort_val, top)
    cells, named = table.to_numpy(dtype=float)[rows][:, positions], len(rows) <= _MOST_ROW_NAMES
    shades = LinearSegmentedColormap.from_list(
        "cos2", list(gradient(_BLUES if palette is None else palette))
    )
    names = list(map(short, labels_of(table.index[rows]))) if named else []
    width = 1.8 + 0.075 * max(map(len, names), default=0) + 0.6 * min(len(positions), _MOST_AXES)
    (ax,) = panels(ax, 1, (max(width, 4.6), max(1.3 + 0.24 * len(rows), 2.6) if named else 7))
    image = ax.imshow(cells, shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    title = f"Cos2 of {measures.noun(res, name)}" if title is None else title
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
