"""The map of a generalised Procrustes analysis."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyfactominer.plots.engine import colours
from pyfactominer.plots.engine.request import (
    MapPoints,
    by_group,
    dress_rows,
    layer,
    plain,
    two_axes,
)
from pyfactominer.plots.engine.scene import Scene, segments
from pyfactominer.plots.options import Options, apart, takes
from pyfactominer.tables.messages import by_name, check_flag, check_option
from pyfactominer.tables.selectors import select


def gpa_scene(
    res: Any,
    axes: Any = (1, 2),
    lab_ind_moy: bool = True,
    habillage: str = "ind",
    partial: Any = "all",
    chrono: bool = False,
    palette: Any = None,
) -> Scene:
    """What `plot_gpa` draws, as data."""
    index, names = res.consensus.index, res.RV.index
    plane = two_axes(axes, res.consensus.shape[1])
    words = {"all": slice(None), "none": None}
    partial = words.get(partial, partial) if isinstance(partial, str) else partial
    chosen = select(partial, index, "partial", "individual")
    centres, points = res.consensus.to_numpy()[:, plane], res.Xfin[:, plane][chosen].swapaxes(1, 2)
    places, groups = np.nonzero(np.isfinite(points[..., 0]))
    rows, xy = chosen[places], points[places, groups]

    if check_option("habillage", habillage, ["ind", "group"]) == "ind":
        dress = dress_rows("ind", pd.DataFrame(index=index), (), {}, palette, "palette")
        assert dress is not None
        own = dress.take(rows)
    else:
        dress = plain(colours.INK, len(index), "colour")
        own = by_group(pd.Categorical.from_codes(groups, names), "Configuration", palette)
    if check_flag("chrono", chrono):
        next_too = np.flatnonzero(rows[1:] == rows[:-1])
        starts, ends, tints = xy[next_too], xy[next_too + 1], dress.colours[rows[next_too]]
    else:
        starts, ends, tints = centres[rows], xy, own.colours
    lines = segments(starts, ends, tints * [1, 1, 1, 0.5])
    labels = pd.MultiIndex.from_arrays([index.to_flat_index()[rows], names[groups]])
    means = MapPoints("ind", "centre", centres, index)
    layers = (
        layer(MapPoints("partial", "point", xy, labels), own, labelled=False),
        layer(means, dress, labelled=check_flag("lab_ind_moy", lab_ind_moy)),
    )
    xlabel, ylabel = (f"Dim {at + 1}" for at in plane)
    legend = own.legend if len(xy) else None
    return Scene(layers, "General Procrustes Analysis map", xlabel, ylabel, tuple(lines), legend)


@takes(
    gpa_scene,
    "axes lab_ind_moy habillage partial chrono xlim ylim cex title palette legend ax interactive",
)
def plot_gpa(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw the consensus, with the options of R's `plot.GPA`, and return the matplotlib Axes.

    lab_ind_moy: label the points of the consensus.
    habillage: a colour for each individual ('ind') or for each configuration ('group').
    partial: the individuals whose place in each configuration is drawn too: 'all', 'none',
        names or positions.
    chrono: join those places in the order of the configurations, not each to the consensus.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import GPA, load_dataset
    >>> res = GPA(load_dataset("wine").iloc[:, 2:10], group=[5, 3])
    >>> res.plot(habillage="group", partial=["1VAU", "2ING"]).get_xlabel()
    'Dim 1'
    """
    content, look = apart(by_name(plot_gpa, (res, *arguments), options))
    from pyfactominer.plots.render import render

    return render(gpa_scene(**content), **look)


def plotGPApartial(
    x: Any,
    axes: Any = (1, 2),
    lab_ind_moy: bool = True,
    habillage: str = "ind",
    chrono: bool = False,
    draw_partial: Any = None,
    **options: Any,
) -> Any:
    """Draw a GPA with the partial points of some individuals, and return the matplotlib Axes.

    R has them clicked on. Here `draw_partial` names them: labels, positions, a mask, or R's table
    of one boolean column. `options` are those of `plot`, such as title or palette.
    """
    if not hasattr(x, "Xfin"):
        raise TypeError(f"plotGPApartial needs the result of GPA, not a {type(x).__name__}.")
    if isinstance(draw_partial, pd.DataFrame) and draw_partial.shape[1] == 1:
        draw_partial = draw_partial.iloc[:, 0]
    if not isinstance(draw_partial, str) or draw_partial not in ("all", "none"):
        select(draw_partial, x.consensus.index, "draw_partial", "individual")
    return plot_gpa(x, axes, lab_ind_moy, habillage, draw_partial, chrono, **options)
