"""Rows and columns that aren't data, which an analysis makes supplementary: totals and blanks."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.messages import listed, warn
from pyfactominer.tables.selectors import Positions

_TOTAL = re.compile(
    r"(.*[\W_])?((sub|sous.?)?(total[es]?|totaux|totaal)|sum|somme|summe|suma|gesamt)([\W_].*)?"
    r"|\W*(all|overall|ensemble|tous|toutes|marge|margins?)\W*",
    re.IGNORECASE,
)
_MOST_READ = 1_000  # among more labels than this, a total is looked for at the two ends
_END = 3
NOTHING = np.empty(0, dtype=np.intp)


class AsStored(Positions):
    """The supplementary rows of a stored result that is fitted again: no other joins them."""


def _says_total(label: Any) -> bool:
    if isinstance(label, tuple):
        return any(map(_says_total, label))
    return isinstance(label, str) and _TOTAL.fullmatch(label[:200]) is not None


def _ends(count: int) -> Ints:
    return np.unique(np.r_[:_END, count - _END : count].clip(0, max(count - 1, 0)))[:count]


def labelled_totals(labels: pd.Index, names: pd.DataFrame | None = None) -> Ints:
    """Where a label says 'Total' or the like. At either end, so may a cell of text in `names`."""
    places = np.arange(len(labels)) if len(labels) <= _MOST_READ else _ends(len(labels))
    found = []
    if labels.dtype.kind == "O":
        read = (labels if len(places) == len(labels) else labels[places]).tolist()
        found = [at for at, label in zip(places, read, strict=True) if _says_total(label)]
    if names is not None and names.shape[1]:
        ends = _ends(len(labels))
        cells = names.take(ends).to_numpy(dtype=object)
        found += [at for at, row in zip(ends, cells, strict=True) if _says_total(tuple(row))]
    return np.array(sorted(set(found)), dtype=np.intp)


def adds_up(total: Floats, sums: Floats, terms: int) -> bool:
    """Whether most cells of `total` are the `sums` of so many `terms`, but for their rounding."""
    shown = (np.isclose(total, total.round(digits), 1e-9, 0).all() for digits in range(7))
    last_digit = next((10.0**-digits for digits, enough in enumerate(shown) if enough), 0)
    allowed = np.clip((terms + 1) * last_digit / 2, 1e-6 * np.abs(total), 0.02 * np.abs(total))
    used = (total != 0) | (sums != 0)
    return terms > 1 and 2 * np.sum((np.abs(total - sums) <= allowed) & used) > used.sum()


def totals(labelled: Ints, active: Ints, read: Callable[[], Any]) -> Ints:
    """Those of the `labelled` rows of the matrix `read()` that are active, and sum other rows.

    The others are the active ones, or all of them, or for a subtotal those since the last one.
    """
    if not len(labelled) or not np.isin(labelled, active).any():
        return NOTHING
    matrix, found = read(), []
    if isinstance(matrix, np.ndarray):
        matrix = np.nan_to_num(matrix, posinf=0, neginf=0)
    places = np.arange(matrix.shape[0])
    plain, is_active = ~np.isin(places, labelled), np.isin(places, active)
    for before, at in zip([-1, *labelled], labelled, strict=False):
        total = (places == at).astype(float) @ matrix
        groups: Iterable[Mask] = (plain & is_active, plain, (before < places) & (places < at))
        if is_active[at] and any(
            adds_up(total, g.astype(float) @ matrix, int(g.sum())) for g in groups
        ):
            found.append(at)
    return np.array(found, dtype=np.intp)


def _numbers(frame: pd.DataFrame, columns: Ints) -> Floats:
    return frame.take(columns, axis=1).to_numpy(dtype=float, na_value=np.nan)


def total_rows(frame: pd.DataFrame, rows: Ints, columns: Ints) -> Ints:
    """The totals among the active `rows`, judged on those of the active `columns` with numbers."""
    numeric = numeric_mask(frame)
    if not len(columns := columns[numeric[columns]]):
        return NOTHING
    labelled = labelled_totals(frame.index, None if numeric.all() else frame.loc[:, ~numeric])
    return totals(labelled, rows, lambda: _numbers(frame, columns))


def total_columns(frame: pd.DataFrame, columns: Ints) -> Ints:
    """The totals among the active `columns`."""
    if not len(labelled := labelled_totals(frame.columns)):
        return NOTHING
    numeric = np.flatnonzero(numeric_mask(frame))
    own, active = (np.flatnonzero(np.isin(numeric, each)) for each in (labelled, columns))
    return numeric[totals(own, active, lambda: _numbers(frame, numeric).T)]


def blank_rows(frame: pd.DataFrame, rows: Ints, columns: Ints) -> Ints:
    """Those of `rows` that have no value in any of the `columns`, if there are several."""
    if len(columns) < 2:
        return NOTHING
    rows = rows[pd.isna(frame.iloc[:, int(columns[0])].array)[rows]]
    if not len(rows):
        return NOTHING
    return rows[frame.iloc[rows, columns].isna().all(axis=1).to_numpy()]


def set_aside(active: Ints, aside: Ints, found: Ints) -> tuple[Ints, Ints]:
    """The active and the supplementary positions, once those `found` are among the latter."""
    if not len(found):
        return active, aside
    return active[~np.isin(active, found)], np.append(aside, found)


def warn_of_totals(labels: pd.Index, noun: str) -> None:
    """Say that these rows or columns were made supplementary, if there are any."""
    if len(labels):
        several = len(labels) > 1
        warn(
            f"The {noun}{'s' * several} {listed(labels)} {'add' if several else 'adds'} up other "
            f"{noun}s, so {'they are' if several else 'it is'} supplementary. To analyse a total, "
            "give it another name."
        )


def warn_of_blanks(labels: pd.Index) -> None:
    """The same for blank rows."""
    if len(labels):
        warn(f"Rows with no value in any active column are supplementary: {listed(labels)}.")


def data_rows(
    frame: pd.DataFrame, rows: Ints, sup_rows: Ints, columns: Ints, blanks: bool = True
) -> tuple[Ints, Ints]:
    """The active and the supplementary rows, once totals and `blanks` are among the latter."""
    summing = total_rows(frame, rows, columns)
    blank = blank_rows(frame, rows, columns) if blanks else NOTHING
    if not len(summing) + len(blank) or len(blank) == len(rows):  # an empty table is refused later
        return rows, sup_rows
    warn_of_totals(frame.index[summing], "row")
    warn_of_blanks(frame.index[blank])
    return set_aside(rows, sup_rows, np.union1d(summing, blank))
