"""Which columns are numbers and which are categories, and the order of their levels."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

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
