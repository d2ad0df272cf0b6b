"""The bar chart of a result's eigenvalues."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyfactominer.core.factorial.resampling import to_reach
from pyfactominer.plots.canvas import DASHES, furnish, limits, panels, wants_plotly
from pyfactominer.plots.colours import BLUE, RULE, RUST, colour
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_percentage,
    check_positive,
    checks_names,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_FIGURES, _MOST_BARS = 15, 100


@checks_names
def screeplot(
    res: Any,
    ncp: int | None = None,
    *,
    cumulative: bool = True,
    threshold: float | None = 80,
    col: Any = BLUE,
    title: str | None = None,
    xlim: Any = None,
    ylim: Any = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
    interactive: bool = False,
) -> Any:
    """Draw each axis's percentage of variance, for any result with `eig`.

    ncp: how many axes to show. The default is all.
    cumulative, threshold: the running sum, and the percentage that it is read against.
    interactive: return a plotly Figure in place of the Axes.
    """
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    if np.ndim(getattr(res, "eig", ())) != 2:
        raise TypeError(f"screeplot needs a result with an eig table, not a {type(res).__name__}.")
    shares = np.asarray(res.eig)[: None if ncp is None else check_integer("ncp", ncp), 1]
    numbers, sums = np.arange(1, len(shares) + 1), shares.cumsum()
    cumulative, tint = check_flag("cumulative", cumulative), colour(col, "col")
    size = 8.5 * check_positive("cex", cex)
    level = None if threshold is None else check_percentage("threshold", threshold)
    xlim = limits("xlim", (0.25, len(shares) + 0.75) if xlim is None else xlim)
    ylim = limits("ylim", (0, 108 if cumulative else shares.max() * 1.12) if ylim is None else ylim)
    title, words = "Scree plot" if title is None else title, ""
    if level is not None:
        reached = to_reach(shares, level)
        words = f"{level:g}%" + (f", reached at axis {reached:,}" if reached else "")
    if wants_plotly(interactive, ax):
        from pyfactominer.plots.interactive import scree_figure

        rule = (level, words) if cumulative and level is not None else None
        eig = np.asarray(res.eig)[: len(shares)]
        return scree_figure(eig, cumulative, rule, tint, title, xlim, ylim, size)
    (ax,) = panels(ax, 1, (6.4, 4.2))
    furnish(ax, title, "Dimension", "Percentage of variance")
    if len(shares) > _MOST_BARS:
        ax.stairs(
            shares, np.arange(len(shares) + 1) + 0.5, fill=True, color=tint, label="Each axis"
        )
    else:
        ax.bar(numbers, shares, 0.75, color=tint, label="Each axis")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if len(shares) <= _MOST_FIGURES:
        ax.set_xticks(numbers)
        for number, share in zip(numbers, shares, strict=True):
            shift = (-8, 4) if cumulative and number == 1 else (0, 3)  # clear of the running sum
            text = ax.annotate(f"{share:.1f}", (number, share), shift, textcoords="offset points")
            text.set(ha="center", fontsize=size)
    if cumulative:
        dot = "o" if len(shares) <= 40 else ""
        ax.plot(numbers, sums, color=RUST, marker=dot, markersize=4, label="Running sum")
        if level is not None:
            ax.axhline(level, color=RULE, linestyle=DASHES, linewidth=0.9, label=words)
        ax.legend(loc="best", bbox_to_anchor=(0, 0.15, 1, 0.85), frameon=False, fontsize=size)
    ax.yaxis.set_major_formatter(PercentFormatter(decimals=0 if ylim[1] > 20 else None))
    ax.grid(False, axis="x")
    ax.set(xlim=xlim, ylim=ylim)
    return ax
