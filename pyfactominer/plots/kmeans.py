"""The picture of a partition: rows coloured by cluster, around numbered centres."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.plots.engine.canvas import MOST_VECTORS, furnish, panels
from pyfactominer.plots.engine.colours import for_levels
from pyfactominer.plots.engine.view import dot_area
from pyfactominer.tables.messages import check_positive, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLATTEST = 20  # the ratio of a cloud's length to its width


@checks_names
def plot_clusters(
    xy: pd.DataFrame,
    cluster: Any,
    count: int,
    *,
    palette: Any = None,
    title: str | None = None,
    cex: float = 1.0,
    ax: Any = None,
) -> "Axes":
    """Draw the two columns of `xy`. `cluster` is each row's number, from 1 to `count`.

    Units are equal, as k-means takes them, unless that would flatten the cloud to a line, or the
    second column is 'Row', which only counts the rows.
    """
    tints = np.array(for_levels([str(k + 1) for k in range(count)], palette)[0])
    cex, spans = check_positive("cex", cex), np.ptp(xy.to_numpy(dtype=float), axis=0)
    adjustable = "datalim" if ax is None else "box"  # a given Axes may share its limits
    (ax,) = panels(ax, 1, (6.4, 5))
    heading = f"K-means, {count} cluster{'s' * (count > 1)}" if title is None else title
    furnish(ax, heading, *map(str, xy.columns))
    ax.scatter(
        *xy.to_numpy().T,
        s=dot_area(len(xy)) * cex**2,
        c=tints[cluster - 1],
        alpha=0.75,
        linewidths=0,
        rasterized=len(xy) > MOST_VECTORS,
    )
    if xy.columns[1] != "Row" and spans.max() < _FLATTEST * spans.min():
        ax.set_aspect("equal", adjustable=adjustable)
    centres = xy.groupby(cluster).mean()
    for number, (x, y) in zip(centres.index, centres.to_numpy(), strict=True):
        disc = dict(boxstyle="circle", facecolor=tints[number - 1], edgecolor="white")
        text = ax.text(x, y, str(number), color="white", fontweight="bold", bbox=disc)
        text.set(ha="center", va="center", fontsize=9 * cex)
    return ax
