"""The pictures of AFD, of discrimin and of its permutation test."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.plots.canvas import furnish, panels
from pyfactominer.plots.clouds import MapPoints, layer, two_axes
from pyfactominer.plots.colours import BLUE, INK, RULE, RUST, colour
from pyfactominer.plots.habillage import by_group, plain
from pyfactominer.plots.parts import unit_circle
from pyfactominer.plots.scene import Scene
from pyfactominer.plots.scores import plot_scores
from pyfactominer.tables.messages import check_option, checks_names, listed
from pyfactominer.tables.selectors import axis_positions

if TYPE_CHECKING:
    from pyfactominer.methods.discriminant.afd import AFDResult
    from pyfactominer.methods.discriminant.discrimin import DiscriminResult, RandTest

_PANELS = {
    "fa": "Canonical weights",
    "li": "Scores and classes",
    "va": "Correlations of the variables",
    "eig": "Eigenvalues",
    "cp": "Correlations of the components",
    "gc": "Class scores",
}
_LAYOUT = [["fa", "li", "li"], ["va", "li", "li"], ["eig", "cp", "gc"]]


def _titled(table: pd.DataFrame, powers: "pd.Series[float]") -> pd.DataFrame:
    """`table`, with each axis's power in its name."""
    names = [f"{name} (power {power:.3f})" for name, power in powers.items()]
    return table.set_axis(names[: table.shape[1]], axis=1)


def _plane(table: pd.DataFrame, axes: Any, title: str, kind: str, options: dict[str, Any]) -> Any:
    """The rows of `table` as arrows, as arrows in the unit circle, or as group centres."""
    from pyfactominer.plots.render import render

    part = table.iloc[:, two_axes((1, 2) if axes is None else axes, table.shape[1])]
    xy = part.to_numpy(dtype=float)
    if kind == "centre":
        groups = pd.Categorical(part.index, part.index)
        dress = by_group(groups, "", options.pop("palette", None))
    else:
        dress = plain(options.pop("col", INK), len(xy), "col")
    cloud = MapPoints("var", "centre" if kind == "centre" else "arrow", xy, part.index)
    across, up = part.columns
    lines = (unit_circle(),) if kind == "circle" else ()
    scene = Scene((layer(cloud, dress, labelled=True),), title, across, up, lines)
    return render(scene, **options)


def _bars(
    values: "pd.Series[float]",
    heading: str,
    limits: tuple[float, float],
    ax: Any = None,
    title: str | None = None,
    col: Any = BLUE,
) -> Any:
    """One bar for each value, from the top down."""
    (ax,) = panels(ax, 1, (6.0, float(np.clip(1.2 + 0.3 * len(values), 2.4, 12))))
    furnish(ax, heading if title is None else title, str(values.name or ""), "")
    ax.barh(range(len(values)), values.fillna(0), 0.7, color=colour(col, "col"))
    ax.axvline(0, color=RULE, linewidth=0.7)
    shown = slice(None, None, -(-len(values) // 40))
    ax.set_yticks(range(len(values))[shown], map(str, values.index[shown]), parse_math=False)
    ax.set(xlim=limits, ylim=(len(values) - 0.4, -0.6))
    return ax


def _variables(
    table: pd.DataFrame, axes: Any, title: str, kind: str, options: dict[str, Any]
) -> Any:
    """A plane, or bars where there is one axis to show."""
    kept = table.shape[1]
    positions = axis_positions(range(1, min(kept, 2) + 1) if axes is None else axes, kept)
    if len(positions) != 1:
        return _plane(table, axes, title, kind, options)
    values = table.iloc[:, positions[0]]
    reach = 1.0 if kind == "circle" else 1.08 * values.abs().max()
    return _bars(values, title, (-reach, reach), **options)


def plot_afd(res: "AFDResult", axes: Any = None, choix: str = "ind", **options: Any) -> Any:
    """Draw the result, and return the Axes, or an array of them.

    choix: "ind" for the scores by group, with the options of `plots.scores.plot_scores`, or
        "var" for the correlation circle, with col, title, xlim, ylim, cex, autoLab and ax.
    axes: the axes to show, from 1. One axis gives histograms of the scores, or bars.
    """
    if check_option("choix", choix, ("ind", "var")) == "var":
        return _variables(_titled(res.cor, res.power), axes, _PANELS["va"], "circle", options)
    scores, groups = _titled(res.scores, res.power), res._grouped.fitted_series()
    return plot_scores(scores, groups, None, axes, weights=res._weights().counts, **options)


def _panel(res: "DiscriminResult", name: str, axes: Sequence[int], options: dict[str, Any]) -> Any:
    if name == "eig":
        return _bars(res.eig.rename("Discriminant power"), _PANELS[name], (0, 1), **options)
    table = _titled(res[name], res.eig)
    if name == "li":
        options = {"title": _PANELS[name], **options}
        weights = res._weights().counts
        return plot_scores(table, res._groups, None, axes, weights=weights, **options)
    kind = {"fa": "arrow", "gc": "centre"}.get(name, "circle")
    return _variables(table, axes, _PANELS[name], kind, options)


def plot_discrimin(
    res: "DiscriminResult", xax: int = 1, yax: int | None = None, choix: str = "all", **options: Any
) -> Any:
    """Draw ade4's six panels, and return their Axes by field name, or draw one of them.

    xax, yax: the axes to show, from 1. `yax` is 2 if the result has it. With one axis, or the
        same one twice, maps give way to bars and histograms.
    choix: "all", or one of "fa", "li", "va", "eig", "cp" and "gc", which returns its Axes.
    options: for "all", palette, title and cex. For one panel, those of `AFD`'s plots.
    """
    choix = check_option("choix", choix, ("all", *_PANELS))
    yax = min(res.nf, 2) if yax is None else yax
    axes = [xax] if xax == yax else [xax, yax]
    axis_positions(axes, res.nf, "xax and yax")
    if choix != "all":
        return _panel(res, choix, axes, options)
    if others := options.keys() - {"palette", "title", "cex"}:
        raise TypeError(
            f"The six panels take palette, title and cex, not {listed(sorted(others))}. "
            "To draw one panel, choose it, as in choix='li'."
        )
    return _composite(res, axes, **options)


def _composite(
    res: "DiscriminResult",
    axes: Sequence[int],
    palette: Any = None,
    title: str | None = None,
    cex: float = 0.9,
) -> dict[str, Any]:
    import matplotlib.pyplot as plt

    layout: Any = _LAYOUT
    figure = plt.figure(figsize=(11.5, 10.5), layout="constrained")
    frames: dict[str, Any] = figure.subplot_mosaic(layout)
    if title is not None:
        figure.suptitle(title, fontweight="bold", fontsize="x-large", parse_math=False)
    for name, frame in frames.items():
        options: dict[str, Any] = {"ax": frame}
        if name == "li":
            options |= {"legend": False} if len(axes) == 2 else {"sep": False}
        if name == "li" or (name == "gc" and len(axes) == 2):
            options["palette"] = palette
        if name != "eig" and len(axes) == 2:
            options["cex"] = cex
        _panel(res, name, axes, options)
        frame.title.set_fontsize("medium")
    return frames


@checks_names
def plot_randtest(
    test: "RandTest", *, col: Any = BLUE, title: str | None = None, ax: Any = None
) -> Any:
    """Draw the histogram of the simulated values, with the observed one, and return the Axes."""
    hist, (ax,) = test.plot_.hist, panels(ax, 1, (6.4, 4.0))
    heading = f"Monte-Carlo test: p = {test.pvalue:.3g}" if title is None else title
    furnish(ax, heading, "Sum of the discriminant powers, over the rank", "Permutations")
    look = {"color": colour(col, "col"), "ec": "w", "label": f"{test.rep:,} permutations"}
    ax.bar(hist.mids, hist.counts, np.diff(hist.breaks), **look)
    top = hist.counts.max() / 2
    ax.plot([test.obs] * 2, [0, top], "-D", color=RUST, markevery=[1], label="Observed")
    ax.legend(frameon=False)
    return ax
