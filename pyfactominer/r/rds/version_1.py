"""What the recipes in files of format version 1 meant, so that a result is fitted again as it was.

Any text was then categories, and symbols were sorted otherwise. This code never changes.
"""

import unicodedata
from dataclasses import replace
from typing import Any

import pandas as pd

from pyfactominer.results.recipe import Recipe
from pyfactominer.tables.levels import factor, with_columns
from pyfactominer.tables.measurements import is_spoilt

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "đ": "d", "ł": "l"})
_PUNCTUATION = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304"


def _sort_key(text: str) -> tuple[Any, ...]:
    accented = unicodedata.normalize("NFKD", text.casefold().translate(_LIGATURES))
    letters = [
        (0, _PUNCTUATION.index(each)) if each in _PUNCTUATION else (1 + each.isalnum(), ord(each))
        for each in accented
        if not unicodedata.combining(each)
    ]
    return letters, [_ACCENTS.find(mark) for mark in accented], text.swapcase()


def _with_factors(table: pd.DataFrame) -> pd.DataFrame:
    """With the text that would now be refused, or sorted otherwise, as categories."""
    factors = {}
    for name, column in table.items():
        if column.dtype != "category" and pd.api.types.infer_dtype(column) == "string":
            levels = factor(column).categories
            if (order := sorted(levels, key=_sort_key)) != list(levels) or is_spoilt(
                column, levels
            ):
                factors[name] = pd.Categorical(column, order)
    return with_columns(table, factors)


def upgrade_recipe(recipe: Recipe) -> Recipe:
    """The recipe that gives today what this one gave."""
    tables = {
        n: _with_factors(v) for n, v in recipe.arguments.items() if isinstance(v, pd.DataFrame)
    }
    return replace(recipe, arguments=recipe.arguments | tables).with_weight_kinds()
