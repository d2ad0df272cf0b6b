"""The scree chart, with the answer of each rule for the number of axes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyfactominer.plots.canvas import DASHES
from pyfactominer.plots.colours import INK, RUST
from pyfactominer.plots.scree import screeplot
from pyfactominer.tables.messages import check_integer, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyfactominer.methods.choose_ncp import NcpChoice

_BARS = "#9cc7e4"
_FEWEST_SHOWN = 15


@checks_names
def plot_choice(
    choice: "NcpChoice",
    ncp: int | None = None,
    *,
    title: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the percentages of variance, their bootstrap intervals, and where each rule stops.

    ncp: how many axes to show. The default is at least 15, and enough for every rule.
    """
    answers = {rule.replace("_", "-"): kept for rule, kept in choice.items()}
    furthest = max(kept or 0 for kept in answers.values())
    shares = choice.eig.to_numpy()[:, 1]
    shares = shares[
        : max(_FEWEST_SHOWN, furthest + 2) if ncp is None else check_integer("ncp", ncp)
    ]
    count, intervals = len(shares), choice.intervals
    ends = np.array([shares, shares]) if intervals is None else intervals.to_numpy()[:count].T
    rules: dict[int, list[str]] = {}
    for rule, kept in answers.items():
        if kept is not None and kept <= count:
            rules.setdefault(kept, []).append(rule)

    top = ends.max() * (1.16 + 0.09 * len(rules))
    title = "Number of axes to keep" if title is None else title
    ax = screeplot(choice, count, cumulative=False, col=_BARS, title=title, ylim=(0, top), ax=ax)
    if intervals is not None:
        ax.vlines(np.arange(count) + 1, *ends, color=INK, lw=1.2, label="Bootstrap 95% interval")
        figures: list[Any] = [text for text in ax.texts if hasattr(text, "xy")][-count:]
        for text, high in zip(figures, ends[1], strict=False):
            text.xy = (text.xy[0], high)
    for line, kept in enumerate(sorted(rules, reverse=True)):
        # The labels step down from left to right, so that no line crosses one on its right.
        height = ends.max() * (1.16 + 0.09 * line)
        ax.vlines(kept + 0.5, 0, height, color=RUST, linestyle=DASHES, linewidth=1)
        side = "right" if kept > 0.75 * count else "left"
        words = f"{kept}: {', '.join(rules[kept])}"
        ax.text(kept + 0.5, height, words, color=RUST, fontsize=9, ha=side, va="bottom")
    if silent := [rule for rule, kept in answers.items() if kept is None]:
        ax.bar(1, 0, color="none", label=f"No answer: {', '.join(silent)}")
    ax.set_yticks([tick for tick in ax.get_yticks() if tick <= min(top, 100)])
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False, fontsize=8.5)
    return ax
