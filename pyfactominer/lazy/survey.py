"""The first pass, or survey: counts, means, gaps, totals, and a few rows that show every level."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.moments import Moments, moments, present_means, ratio
from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.source import (
    ACTIVE,
    ASIDE,
    DROPPED,
    ROLE,
    Source,
    columns_of,
    is_active,
    weights_of,
    with_role,
)
from pyfactominer.tables import not_data
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.indicators import MOST_CATEGORIES
from pyfactominer.tables.measurements import MOST_TEXT_CODES
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.weights import Kind, are_whole, kind_of, which_kind
from pyfactominer.tables.wording import Argument

# From the user's columns of a partition, the values of each categorical variable, by name.
Keys: TypeAlias = Callable[[pd.DataFrame], Mapping[Any, Any]]
HEAD = 11  # rows of each role that are kept: a summary shows ten, and says if there are more


def _all_categories(first: pd.Index, second: pd.Index) -> pd.Index:
    """Categories that differ by partition, in the order that the whole column would have."""
    for wide, narrow in ((first, second), (second, first)):
        if narrow.isin(wide).all():
            return wide
    both = first.append(second).unique()
    by_default = first.is_monotonic_increasing and second.is_monotonic_increasing
    return both.sort_values() if by_default else both


def stack_rows(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The rows of both, with Categoricals kept as such."""
    if not (len(first) and len(second)):
        return first if len(first) else second
    types = {}
    for name, one, other in zip(first.columns, first.dtypes, second.dtypes, strict=True):
        if isinstance(one, pd.CategoricalDtype) and isinstance(other, pd.CategoricalDtype):
            types[name] = _all_categories(one.categories, other.categories)
    both = [first.copy(deep=False), second.copy(deep=False)]
    for name, categories in types.items():
        for part in both:
            part[name] = part[name].cat.set_categories(categories)
    return pd.concat(both)


def _longest_label(index: pd.Index) -> list[int]:
    """Where the label may be that sets the width of a summary's first column."""
    if not len(index):
        return []
    if index.dtype.kind in "iu":
        return [int(index.argmin()), int(index.argmax())]
    return [int(np.argmax(index.to_flat_index().astype(str).str.len()))]


def _representative_rows(part: pd.DataFrame, keys: Keys) -> pd.DataFrame:
    """The few rows that stand for `part` wherever only its labels and levels matter.

    They are the first rows, the longest label, any labelled as a total, and the first row with
    each value of each categorical variable, gaps included, both among the rows that weigh and
    among the others.
    """
    role, weighs = part[ROLE].to_numpy(), weights_of(part) > 0
    active = np.flatnonzero(role == ACTIVE)
    first = max(HEAD, 2 * MOST_TEXT_CODES)  # enough rows for `is_spoilt` to judge by
    kept = [active[:first], np.flatnonzero(role == ASIDE)[:HEAD], np.flatnonzero(weighs)[:1]]
    kept.append(active[_longest_label(part.index[active])])
    kept.append(not_data.labelled_totals(part.index))
    kind = np.where(weighs, 0, 1 + role)
    for name, values in keys(columns_of(part)).items():
        codes, levels = pd.factorize(values)
        if len(levels) > MOST_CATEGORIES:
            raise ValueError(
                f"Column {quoted(name)} has over {MOST_CATEGORIES:,} different values, too many "
                "for categories. Make it the index, give it a numeric role, or drop it."
            )
        kept.append(np.flatnonzero(~pd.Index(codes * 4 + kind).duplicated()))
    return part.take(np.unique(np.concatenate(kept)))


@dataclass(frozen=True, eq=False)
class Survey:
    """What the first pass finds.

    counts: for each partition, its numbers of active, supplementary and dropped rows.
    weighing, weight: how many rows have a weight above 0, and their total.
    whole, kind: whether all the weights are whole numbers, and their kind.
    rows: a few real rows, with the first ones and one for each level of each factor.
    gaps, known, means: by numeric column, its gaps, and the weight and mean of its other cells.
    stats: the moments of the numeric columns, if asked for and if there is no gap in them.
    """

    counts: Ints
    weighing: int
    weight: float
    rows: pd.DataFrame
    gaps: Ints
    known: Floats
    means: Floats
    stats: Moments | None
    whole: bool
    kind: Kind = "count"

    def count(self, role: int) -> int:
        """The number of rows that have `role`."""
        return int(self.counts[:, role].sum())

    @property
    def total(self) -> float:
        """The total weight as a number of individuals: the sum of `Weights.for_axes`."""
        return float(self.weighing) if self.kind == "survey" else self.weight

    def require_kind(self) -> None:
        """Before a test: refuse weights that could be of either kind."""
        if self.kind == "unknown":
            raise which_kind(self.weight / self.weighing)

    def skeleton(self) -> pd.DataFrame:
        """The table that the ordinary recipes run on: `rows`, twice unless they are all there is.

        A column with another level in each row would be taken for the names of the rows.
        """
        if len(self.rows) == self.counts.sum():
            return self.rows
        return self.rows.take(np.tile(np.arange(len(self.rows)), 2))


def weighing_cloud(part: pd.DataFrame, cloud: Cloud) -> Cloud:
    """The rows of `cloud` that weigh in `part`, with their weights unless all are 1."""
    weights = weights_of(part)
    rows = None if weights.all() else np.flatnonzero(weights)
    weights = weights if rows is None else weights[rows]
    return cloud.take(rows, None if (weights == 1).all() else weights)


def _survey_partition(keys: Keys, numeric: Ints, full: bool, part: pd.DataFrame) -> Survey:
    weights, width = weights_of(part), len(numeric)
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1].tolist():
        raise ValueError(
            Argument("row_w")
            + f": the weight of row {quoted(part.index[row])} is {weights[row]:g}. Weights can't "
            "be missing, negative or infinite."
        )
    gaps, known, means = np.zeros(width, dtype=np.intp), np.zeros(width), np.zeros(width)
    stats: Moments | None = Moments(0.0, means, np.zeros(0)) if full else None
    if width and len(part):
        cloud = Cloud.of(part, numeric)
        rows, clean = weighing_cloud(part, cloud).rows, False
        if rows.count:
            found = moments(rows, full)
            known, means = known + found.weight, found.mean
            clean = bool(np.isfinite(found.variance).all())
            stats = found if full and clean else None
        if not clean or rows.count < len(part):
            gaps = cloud.gaps()
        if rows.count and not clean:
            known = weights @ part.iloc[:, numeric].notna().to_numpy()
            means = np.nan_to_num(present_means(rows))
    counts = np.bincount(part[ROLE].to_numpy(), minlength=DROPPED + 1)[None]
    shown = _representative_rows(part, keys) if len(part) else part
    weighing, weight = int(np.count_nonzero(weights)), float(weights.sum())
    return Survey(counts, weighing, weight, shown, gaps, known, means, stats, are_whole(weights))


def _merge_surveys(keys: Keys, first: Survey, second: Survey) -> Survey:
    known, rows = first.known + second.known, stack_rows(first.rows, second.rows)
    return Survey(
        np.vstack([first.counts, second.counts]),
        first.weighing + second.weighing,
        first.weight + second.weight,
        _representative_rows(rows, keys) if len(rows) else rows,
        first.gaps + second.gaps,
        known,
        first.means + (second.means - first.means) * ratio(second.known, known, 0.0),
        first.stats + second.stats if first.stats and second.stats else None,
        first.whole and second.whole,
    )


def take_survey(source: Source, keys: Keys, numeric: Ints, full: bool, argument: str) -> Survey:
    """One pass. With `full`, it also tries for the moments of the columns at `numeric`."""
    found = source.reduce(
        partial(_survey_partition, keys, numeric, full), partial(_merge_surveys, keys)
    )
    if not found.counts.sum():
        raise ValueError(Argument(argument) + " is empty: it has no rows.")
    if not found.count(ACTIVE):
        raise ValueError(
            "No active row is left in " + Argument(argument) + ": each is set aside or has a gap."
        )
    if not found.weighing:
        raise ValueError(Argument("row_w") + ": every weight is 0.")
    declared = source.header.given.kind if source.header.given else "count"
    return replace(
        found, kind=kind_of(declared, found.whole, found.weight, found.weighing, "row_w")
    )


def _total_votes(columns: Ints, part: pd.DataFrame) -> Floats:
    """For each column, the number of rows of `part`: positive only if it is a total there."""
    votes = np.full(part.shape[1], -float(len(part)))
    votes[not_data.total_columns(columns_of(part), columns)] = len(part)
    return votes


def total_columns(source: Source, columns: Ints) -> Ints:
    """The totals among the active `columns`."""
    if not np.isin(not_data.labelled_totals(source.empty.columns), columns).any():
        return not_data.NOTHING
    return np.flatnonzero(source.reduce(partial(_total_votes, columns), operator.add) > 0)


def _set_blanks_aside(columns: Ints, part: pd.DataFrame) -> pd.DataFrame:
    blank = not_data.blank_rows(part, np.flatnonzero(is_active(part)), columns)
    return with_role(part, blank, ASIDE)


def _set_labels_aside(labels: pd.Index, part: pd.DataFrame) -> pd.DataFrame:
    return with_role(part, part.index.isin(labels), ASIDE)


def _column_sums(labels: pd.Index, columns: Ints, part: pd.DataFrame) -> Floats:
    """Of the rows that aren't `labels`: the sums over the active ones, and over all."""
    plain = ~part.index.isin(labels)
    values = np.nan_to_num(part.iloc[:, columns].to_numpy(dtype=float, na_value=np.nan))
    return np.array([plain & is_active(part), plain], dtype=float) @ values


def _total_rows(source: Source, found: Survey, columns: Ints) -> pd.Index:
    """The labels of the active rows that are named as totals, and do add the others up."""
    rows, columns = found.rows, columns[numeric_mask(source.empty)[columns]]
    rows = rows.take(not_data.labelled_totals(rows.index))
    if not len(columns) or not len(active := np.flatnonzero(is_active(rows))):
        return rows.index[:0]
    sums = source.reduce(partial(_column_sums, rows.index, columns), operator.add)
    cells = np.nan_to_num(rows.iloc[active, columns].to_numpy(dtype=float, na_value=np.nan))
    terms = found.count(ACTIVE) - len(active)
    summing = [any(not_data.adds_up(total, each, terms) for each in sums) for total in cells]
    return rows.index[active[summing]]


def data_rows(
    source: Source, columns: Ints, first_pass: Callable[[Source], Survey]
) -> tuple[Source, Survey]:
    """The table with totals and blank rows among the supplementary ones, and its survey."""
    source = source.map(partial(_set_blanks_aside, columns))
    found = first_pass(source)
    aside = np.flatnonzero(found.rows[ROLE].to_numpy() == ASIDE)
    not_data.warn_of_blanks(found.rows.index[not_data.blank_rows(found.rows, aside, columns)])
    if len(labels := _total_rows(source, found, columns)):
        not_data.warn_of_totals(labels, "row")
        source = source.map(partial(_set_labels_aside, labels))
        found = first_pass(source)
    return source, found
