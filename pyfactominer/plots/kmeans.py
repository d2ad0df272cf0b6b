"""The picture of a partition: rows coloured by cluster, around numbered centres."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.plots.engine.canvas import MOST_VECTORS, furnish, panels
from pyfactominer.plots.engine.colours import for_levels
from pyfactominer.plots.engine.options import Palette
from pyfactominer.plots.engine.view import dot_area
from pyfactominer.tables.messages import check_positive, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLATTEST = 20  # the ratio of a cloud's length to its width


@checks_names
def plot_clusters(
    xy: pd.DataFrame,
    cluster: np.ndarray[Any, Any],
    count: int,
    *,
    palette: Palette = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw the two columns of `xy`. `cluster` is each row's number, from 1 to `count`.

    Units are equal, as k-means takes them, unless that would flatten the cloud to a line, or the
    second column is 'Row', which only counts the rows.
    """
    tints = np.array(for_levels([str(k + 1) for k in range(count)], palette)[0])
    cex, spans = check_positive("cex", cex), np.ptp(xy.to_numpy(dtype=float), axis=0)
    given = ax is not None  # then it may share its limits with others, which must not change
    (ax,) = panels(ax, 1, (6.4, 5))
    heading = f"K-means, {count} cluster{'s' * (count > 1)}" if title is None else title
    furnish(ax, heading, *map(str, xy.columns))
    ax.scatter(
        xy.iloc[:, 0].to_numpy(),
        xy.iloc[:, 1].to_numpy(),
        s=dot_area(len(xy)) * cex**2,
        c=tints[cluster - 1],
        alpha=0.75,
        linewidths=0,
        rasterized=len(xy) > MOST_VECTORS,
    )
    if xy.columns[1] != "Row" and spans.max() < _FLATTEST * spans.min():
        ax.set_aspect("equal", adjustable="box" if given else "datalim")
    centres = xy.groupby(cluster).mean()
    for number, (x, y) in zip(centres.index, centres.to_numpy(), strict=True):
        disc = dict(boxstyle="circle", facecolor=tints[number - 1], edgecolor="white")
        text = ax.text(x, y, str(number), color="white", fontweight="bold", bbox=disc)
        text.set(ha="center", va="center", fontsize=9 * cex)
    return ax
