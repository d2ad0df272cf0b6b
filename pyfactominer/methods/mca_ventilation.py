"""`level_ventil`: doing away with rare levels, which would each claim an axis."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.levels import renamed
from pyfactominer.tables.messages import quoted


def check_level_ventil(level_ventil: Any) -> float:
    """The share under which a level is rare."""
    if isinstance(level_ventil, bool) or not isinstance(level_ventil, Real):
        raise TypeError(f"level_ventil must be a share, such as 0.05, not {quoted(level_ventil)}.")
    if not 0 <= float(level_ventil) < 1:
        raise ValueError(
            f"level_ventil must be a share from 0 to below 1, such as 0.05, not {level_ventil}."
        )
    return float(level_ventil)


def _merged(levels: list[str], sums: list[float], least: float) -> list[str]:
    """The new name of each level, as the rarest joins its lighter neighbour, again and again."""
    runs, total = [[level] for level in levels], sum(sums)
    while len(runs) > 2 and min(sums) / total < least:
        rare = sums.index(min(sums))
        beside = min(
            (at for at in (rare - 1, rare + 1) if 0 <= at < len(runs)), key=sums.__getitem__
        )
        low = min(rare, beside)
        runs[low] += runs.pop(low + 1)
        sums[low] += sums.pop(low + 1)
    return ["+".join(run) for run in runs for _ in run]


def ventilated(
    values: "pd.Categorical[Any]", rows: Ints, weights: Floats | None, least: float, draws: RRandom
) -> tuple["pd.Categorical[Any]", dict[str, str | None]]:
    """The factor without its rare levels, and what became of each: a merger, or None.

    Shares are taken over `rows`, with their `weights`. The rows of a rare level are dealt at
    random among the common ones, unless the factor is ordered. Other rows keep their level.
    """
    codes, levels = values.codes[rows], values.categories
    counts = np.bincount(codes.astype(np.intp) + 1, minlength=len(levels) + 1)[1:]
    sums = np.bincount(codes.astype(np.intp) + 1, weights, len(levels) + 1)[1:]
    rare = sums < least * sums.sum() * (1 - 1e-12)
    if values.ordered and rare.any():
        names = _merged(levels.tolist(), sums.tolist(), least * (1 - 1e-12))
        return renamed(values, names), dict(zip(levels, names, strict=True))
    common = np.flatnonzero(~rare)
    if len(common) < 2 or not rare.any():
        return values, {}
    dealt = values.codes.copy()
    for level in np.flatnonzero(rare):
        drawn = draws.sample(len(common), counts[level], True, counts[common])
        dealt[rows[codes == level]] = common[drawn]
    values = pd.Categorical.from_codes(dealt, levels).remove_unused_categories()
    return values, dict.fromkeys(levels[rare])
