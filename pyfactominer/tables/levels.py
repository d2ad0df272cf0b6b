"""Which columns are categories, and the order and the names of their levels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.measurements import refuse_spoilt

_GLANCE = 1000  # rows that mostly show every level, which spares a pass over the rest
# The usual signs, currencies and accents, each in Unicode's collation order.
_SIGNS = (
    "\t\n\v\f\r _-‐‒–—―,、;:!¡?¿.。·'‹›\"«»()[]{}‖§¶@*/\\&#%‰‱†‡•‣′"
    "`´^¯¨¸°©®←→↑↓↔↕∆∑+±÷×<=>¬|¦~−⁄√∞≈≤≥"
)
_CURRENCIES = "¤¢$£¥"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304\u0338"
# What sorts as plainer letters do. A curly quote counts as a straight one with an accent.
_PLAINER = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "đ": "d", "ð": "d", "ł": "l"}
    | {curly: "'" + accent for curly, accent in zip("‘’‚‛", _ACCENTS, strict=False)}
    | {curly: '"' + accent for curly, accent in zip("“”„‟", _ACCENTS, strict=False)}
)


def is_numeric(dtype: Any) -> bool:
    """Whether a column of this dtype holds real numbers. Booleans are categories."""
    return getattr(dtype, "kind", "O") in "iuf"


def _rank(character: str) -> tuple[int, int]:
    """Signs, then other symbols, then currencies, then digits and letters."""
    if character.isalnum():
        return 4, ord(character)
    for group, signs in ((0, _SIGNS), (2, _CURRENCIES)):
        if character in signs:
            return group, signs.index(character)
    return 3 if unicodedata.category(character) == "Sc" else 1, ord(character)


def collation_key(level: Any) -> tuple[Any, ...]:
    """Sorts numbers by value, then text as R does on a desktop: `a A b B é z`.

    Letters decide first, then accents, then case, whatever the locale of the machine.
    """
    if isinstance(level, Real):
        return 0, level
    text = str(level)
    accented = text.casefold().translate(_PLAINER)
    if not accented.isascii():  # a sign such as ´ stays whole, where NFKD would make it a space
        accented = "".join(c if c in _SIGNS else unicodedata.normalize("NFKD", c) for c in accented)
    letters = [_rank(letter) for letter in accented if not unicodedata.combining(letter)]
    return 1, letters, [_ACCENTS.find(mark) for mark in accented], text.swapcase()


def factor(column: "pd.Series[Any]", *, keep_unused: bool = False) -> "pd.Categorical[Any]":
    """A column as R's factor: a Categorical keeps its order, and other values are sorted.

    Gaps have the code -1. Booleans get R's levels, FALSE and TRUE.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, levels = column.array.codes, column.dtype.categories
        ordered, kept = bool(column.dtype.ordered), np.arange(len(levels))
        if not keep_unused:
            seen = np.zeros(len(levels) + 1, dtype=bool)
            seen[codes[:_GLANCE]] = True
            if not seen[:-1].all():
                seen[codes] = True
            kept = kept[seen[:-1]]
    else:
        codes, levels = pd.factorize(column)
        keys = [collation_key(level) for level in levels]
        ordered, kept = False, np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=int)
    if not np.array_equal(kept, np.arange(len(levels))):
        renumbered = np.full(len(levels) + 1, -1, dtype=np.int32)
        renumbered[kept] = np.arange(len(kept))
        codes, levels = renumbered[codes], levels[kept]
    if levels.inferred_type == "boolean":
        levels = pd.Index(["TRUE" if level else "FALSE" for level in levels])
    return pd.Categorical.from_codes(codes, levels, ordered, validate=False)


def level_names(levels: Any) -> list[str]:
    """Levels as R's text, in which the number 2.0 reads '2'."""
    return [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]


def made_unique(labels: Iterable[Any], sep: str = ".") -> list[Any]:
    """As R's `make.unique`: a repeat takes the first free number.

    >>> made_unique(["a", "a", "a.1", "a"])
    ['a', 'a.2', 'a.1', 'a.3']
    """
    labels = list(labels)
    taken, numbers = set(labels), Counter[Any]()
    for at in np.flatnonzero(pd.Index(labels, tupleize_cols=False).duplicated()):
        stem = labels[at]
        while labels[at] in taken:
            numbers[stem] += 1
            labels[at] = f"{stem}{sep}{numbers[stem]}"
        taken.add(labels[at])
    return labels


Factors: TypeAlias = dict[Hashable, "pd.Categorical[Any]"]
YES_NO = {"y", "n", "Y", "N"}
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


def renamed(values: "pd.Categorical[Any]", names: Sequence[str]) -> "pd.Categorical[Any]":
    """The same factor under other level names. Levels that get one name become one."""
    if list(names) == values.categories.tolist():
        return values
    codes, levels = values.codes, pd.Index(list(dict.fromkeys(names)))
    if len(levels) < len(names):
        codes = np.append(levels.get_indexer(pd.Index(names)), -1)[codes]
    return pd.Categorical.from_codes(codes, levels, values.ordered, validate=False)


def named_factor(column: "pd.Series[Any]") -> "pd.Categorical[Any]":
    """A column as a factor whose levels are text, as R's are. A spoilt measurement is refused."""
    values = factor(column)
    refuse_spoilt(column, values.categories)
    return renamed(values, level_names(values.categories))


def with_gap_level(values: "pd.Categorical[Any]", name: str) -> "pd.Categorical[Any]":
    """The factor with its gaps, if it has any, as a last level called `name`."""
    if values.codes.min() >= 0:
        return values
    return (values if name in values.categories else values.add_categories([name])).fillna(name)


def held_by(values: "pd.Categorical[Any]", rows: Ints | None) -> "pd.Categorical[Any]":
    """The factor with only the levels that occur in `rows`. The others become gaps."""
    if rows is None:
        return values
    return values.set_categories(factor(pd.Series(values[rows])).categories)


def factors_of(frame: pd.DataFrame, positions: Ints, reserved: range = range(0)) -> Factors:
    """The columns at `positions` as factors, with no unused level, named for a map.

    A level's name must say which variable it belongs to. So numeric codes read
    `variable.level`, and a variable that shares a level with another, or has one that is a
    `reserved` number, has `variable_level` on all its levels.
    """
    return with_clear_levels(plain_factors(frame, positions), frame, reserved)


def plain_factors(frame: pd.DataFrame, positions: Ints) -> Factors:
    """The columns at `positions` as factors, with no unused level, and levels as R's text.

    A spoilt measurement is refused.
    """
    found: Factors = {}
    for position in positions:
        column = frame.iloc[:, position]
        name, values = frame.columns[position], factor(column)
        refuse_spoilt(column, values.categories, declared=True)
        if values.categories.inferred_type != "string":
            values = renamed(values, level_names(values.categories.tolist()))
        found[name] = values
    return found


def factors_at(factors: Factors, frame: pd.DataFrame, positions: Ints) -> Factors:
    """Those of `factors` that are the columns of `frame` at `positions`."""
    return {name: factors[name] for name in frame.columns[positions]}


def sharing_levels(factors: Factors) -> set[Hashable]:
    """The names of the factors that have a level in common with another."""
    levels = {name: values.categories.tolist() for name, values in factors.items()}
    uses = Counter(chain.from_iterable(levels.values()))
    return {name for name, own in levels.items() if any(uses[level] > 1 for level in own)}


def with_clear_levels(found: Factors, frame: pd.DataFrame, reserved: range = range(0)) -> Factors:
    """The `plain_factors` of `frame`, under the names that `factors_of` gives."""
    shared, dtypes = sharing_levels(found), dict(frame.dtypes.items())

    def is_reserved(level: str) -> bool:
        return bool(_NUMBER.fullmatch(level)) and int(level) in reserved

    def clear(name: Hashable, values: "pd.Categorical[Any]") -> "pd.Categorical[Any]":
        levels = values.categories.tolist()
        unclear = name in shared or any(map(is_reserved, levels))
        mark = "." if is_numeric(dtypes[name]) else "_" if unclear else ""
        return renamed(values, [f"{name}{mark}{level}" for level in levels]) if mark else values

    return {name: clear(name, values) for name, values in found.items()}


def with_yes_no_labels(factors: Factors, among: int = 0) -> Factors:
    """MCA's rule: y and n read `variable.y` and `variable.n`, unless the factor stands alone.

    `among` is the number of columns that they are coded with, if there are others.
    """

    def labels(name: Hashable, levels: pd.Index) -> list[str]:
        return [f"{name}.{level}" if level in YES_NO else level for level in levels]

    return {
        name: renamed(values, labels(name, values.categories))
        if max(len(factors), among) > 1 and YES_NO.intersection(values.categories.tolist())
        else values
        for name, values in factors.items()
    }


def gap_label(name: Hashable) -> str:
    """The level that stands for the missing values of a variable."""
    return f"{name}.NA"


def has_gaps(values: "pd.Categorical[Any]", rows: Ints | None = None) -> bool:
    """Whether the factor has a missing value among `rows`, by default all."""
    codes = values.codes
    return bool(codes.min() < 0 and (rows is None or codes[rows].min() < 0))


def with_yes_no_named(factors: Factors) -> Factors:
    """PCA's rule: a variable whose first level is y or n has `variable.level` on all of them."""
    return {
        name: renamed(values, [f"{name}.{level}" for level in values.categories])
        if YES_NO.intersection(values.categories[:1])
        else values
        for name, values in factors.items()
    }


def all_levels(factors: Factors) -> pd.Index:
    """The names of the indicator columns of `factors`."""
    return pd.Index([level for values in factors.values() for level in values.categories.tolist()])


def with_columns(frame: pd.DataFrame, columns: Mapping[Hashable, Any]) -> pd.DataFrame:
    """A copy of `frame` in which the named columns are replaced."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame


def bear_name(levels: Sequence[str], name: Hashable) -> bool:
    """Whether the levels of a variable all read `variable_level`, but for its gaps."""
    return all(level.startswith(f"{name}_") or level == gap_label(name) for level in levels)
