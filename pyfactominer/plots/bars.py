"""Bar charts of contributions and of cos2."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyfactominer.plots import measures
from pyfactominer.plots.canvas import DASHES, LITERAL, furnish, panels, short
from pyfactominer.plots.colours import BLUE, RUST, colour
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.messages import check_positive, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMES = 100  # more bars are drawn as one outline, with no names
_WORDS = {"contrib": ("Contribution", "Contribution (%)"), "cos2": ("Cos2", "Cos2")}


def _bars(
    measure: str,
    res: Any,
    choice: Any,
    axes: Any,
    fill: Any,
    sort_val: Any,
    top: Any,
    title: Any,
    cex: Any,
    ax: Any,
) -> "Axes":
    name, table = measures.measured(res, choice, measure)
    positions = measures.distinct_axes(axes, table.shape[1])
    values = measures.over_axes(res, table, measure, positions)
    values = values.iloc[measures.ranked(values, sort_val, top)]
    tint, size, count = colour(fill, "fill"), 9 * check_positive("cex", cex), len(values)
    elements, (heading, unit) = measures.noun(res, name), _WORDS[measure]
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
        even = measures.even_share(res, name)
        words = f"Expected average: {even:.3g}%"
        ax.axhline(even, color=RUST, linestyle=DASHES, linewidth=1.2, label=words)
        ax.legend(loc="upper right", frameon=False, fontsize=size, borderaxespad=0.2)
    highest = np.nanmax([*values.to_numpy(), even if measure == "contrib" else 0]) or 1
    ax.set(xlim=(-0.7, count - 0.3), ylim=(0, highest * (1.14 if measure == "contrib" else 1.05)))
    return ax


@checks_names
def plot_contrib(
    res: Any,
    choice: str | None = None,
    axes: Any = 1,
    *,
    fill: Any = BLUE,
    sort_val: str = "desc",
    top: float | None = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the contributions to one or more axes, with a line where all would be if equal.

    choice: 'var', 'ind', 'row', 'col', 'quanti.var' or 'quali.var', and for an MFA 'group',
        'freq' or 'partial.axes'. The default is 'var', a CA's 'col', or an MFA's 'group'.
    axes: over several, contributions are averaged with the eigenvalues as weights.
    top: how many of the largest to show. The default is all.
    sort_val: 'desc', 'asc', or 'none' for the order of the table.

    >>> from pyfactominer import PCA, load_dataset
    >>> res = PCA(load_dataset("iris"), quali_sup="Species")
    >>> plot_contrib(res, "var", axes=(1, 2)).get_title()
    'Contribution of variables to Dim 1-2'
    """
    return _bars("contrib", **locals())


@checks_names
def plot_cos2(
    res: Any,
    choice: str | None = None,
    axes: Any = 1,
    *,
    fill: Any = BLUE,
    sort_val: str = "desc",
    top: float | None = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw how well one or more axes show each element: the sum of its cos2 on them.

    The options are those of `plot_contrib`. `choice` also takes supplementary elements, such as
    'quanti.sup'.

    >>> from pyfactominer import PCA, load_dataset
    >>> len(plot_cos2(PCA(load_dataset("iris"), quali_sup="Species"), "ind", top=10).patches)
    10
    """
    return _bars("cos2", **locals())
