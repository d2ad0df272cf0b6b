"""Which rows and columns are active, and what they weigh."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.messages import counted, listed, quoted
from pyfactominer.tables.selectors import Positions, Selector, aligned, position_hint, select


def split(labels: pd.Index, noun: str, **selectors: Selector) -> list[Ints]:
    """The positions left active, then those that each of `selectors` sets aside."""
    chosen = {name: select(value, labels, name, noun) for name, value in selectors.items()}
    given = [name for name, positions in chosen.items() if len(positions)]
    for first, second in combinations(given, 2):
        for position in np.intersect1d(chosen[first], chosen[second])[:1]:
            hint = position_hint(selectors[first]) or position_hint(selectors[second])
            raise ValueError(
                f"The {noun} {quoted(labels[position])} has two roles: it is in {first} and in "
                f"{second}. Keep it in one.{hint}"
            )
    active = np.ones(len(labels), dtype=bool)
    for positions in chosen.values():
        active[positions] = False
    if not active.any():
        raise ValueError(f"No active {noun} is left: every one is in {' or '.join(given)}.")
    return [np.flatnonzero(active), *chosen.values()]


def weights(given: Any, labels: pd.Index, active: Ints, argument: str, noun: str) -> Floats:
    """One weight for each active row or column, from one for each of those or for all."""
    if isinstance(given, dict):
        given = pd.Series(given)
    if isinstance(given, str | Positions):
        raise TypeError(f"{argument} takes the weights themselves, not {quoted(given)}.")
    if np.ndim(given) == 2 and np.shape(given)[1] == 1:
        given = given.iloc[:, 0] if isinstance(given, pd.DataFrame) else np.ravel(given)
    if np.ndim(given) > 1:
        raise ValueError(f"{argument} must be one column of weights, not a table.")
    if np.ndim(given) != 1 or len(given) not in (len(active), len(labels)):
        raise ValueError(
            f"{argument} needs one weight for each of the {counted(len(active), 'active ' + noun)}"
            f", and has {np.size(given):,}."
        )
    everyone = len(given) == len(labels)
    covered = labels if everyone else labels[active]
    if isinstance(given, pd.Series) and given.index.inferred_type == covered.inferred_type:
        for name in given.index[~given.index.isin(covered)][: covered.inferred_type == "string"]:
            select(name, covered, argument, f"active {noun}")
    values = aligned(given, given, covered, argument)
    if pd.api.types.infer_dtype(values) in ("string", "mixed", "mixed-integer"):
        raise TypeError(f"{argument} must hold numbers, not text.")
    values = values.astype(float)[active if everyone else slice(None)]
    for position in np.flatnonzero(~np.isfinite(values) | (values < 0))[:1]:
        raise ValueError(
            f"{argument}: the weight of {noun} {quoted(labels[active[position]])} is "
            f"{values[position]:g}. Weights can't be negative or infinite."
        )
    if not values.any():
        raise ValueError(f"{argument}: every weight is 0.")
    return values


def column_weights(col_w: Any, labels: pd.Index, active: Ints, mend: str) -> Floats:
    """One weight above 0 for each active column, by default 1."""
    if col_w is None:
        return np.ones(len(active))
    values = weights(col_w, labels, active, "col_w", "column")
    if not values.all():
        raise ValueError(f"col_w is 0 for {listed(labels[active[values == 0]])}. {mend}")
    return values


def r_positions(positions: Ints) -> tuple[int, ...] | None:
    """Positions as R's `call` keeps them: from 1, and absent if there is none."""
    return tuple((positions + 1).tolist()) or None


def active_positions(count: int, aside: Sequence[int] | None) -> Ints:
    """The positions, from 0, that are left of `count` once those `r_positions` are set aside."""
    return np.delete(np.arange(count), np.array(aside or (), dtype=int) - 1)
