"""Counts of the words in a column of free text."""

import re
import unicodedata
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.types import Ints
from pyfactominer.results.layout import labels_of
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.levels import factor, is_numeric, level_names, made_unique
from pyfactominer.tables.messages import check_flag, quoted
from pyfactominer.tables.selectors import (
    Offsets,
    Positions,
    as_r_positions,
    could_be_r,
    select,
    select_one,
)

# R's separators, then the other white space, and what word processors make of ' and of three dots.
_SEPARATORS = re.escape("; (),?./:'!=+\n{}-") + r"\s\u2018\u2019\u2026"
_MOST_CELLS = 250_000_000


class TextualResult(Result):
    """The result of `textual`.

    cont_table: how often each word (a column) occurs in each category (a row).
    nb_words: by word, the commonest first, its occurrences (`words`) and the number of texts
    that have it (`nb.list`).
    """

    cont_table: pd.DataFrame
    nb_words: pd.DataFrame


@as_in_r("FactoMineR")
def textual(
    tab: Any,
    num_text: Any,
    contingence_by: Any = None,
    maj_in_min: bool = True,
    sep_word: str | None = None,
) -> TextualResult:
    """Count the words of a text column by category, as FactoMineR's `textual`.

    Parameters
    ----------
    tab
        A table with a column of text. A missing text has no word.
    num_text
        That column: its name, or its position as `R[3]` or `iloc[2]`.
    contingence_by
        The columns whose categories are the rows of the table, by default all. An inner list
        crosses columns: `["Sex", ["Sex", "Sick"]]`. The text column gives a row for each text.
    maj_in_min
        Whether capitals become small letters. Accents are kept.
    sep_word
        The characters that part words. By default, white space and `; ( ) , ? . / : ' ! = + { } -`.

    Returns
    -------
    TextualResult
        The table of categories by words in `cont_table`, and each word's totals in `nb_words`.

    Examples
    --------
    >>> res = textual({"g": list("aab"), "t": ["Tea, tea!", "Café", "tea"]}, "t", "g")
    >>> res.cont_table
       café  tea
    a     1    2
    b     0    1
    """
    call = Call.of(textual, tab, num_text, contingence_by, maj_in_min, sep_word)
    frame = as_frame(tab, "tab")
    from_r = could_be_r(num_text, contingence_by)
    text = select_one(num_text, frame.columns, "num_text", "column", from_r=from_r)
    if is_numeric((texts := frame.iloc[:, text]).dtype) and texts.notna().any():
        raise ValueError(f"num_text: column {quoted(texts.name)} holds numbers, not text.")
    blocks = _crossings(contingence_by, frame.columns, from_r)
    counts, words = _word_counts(texts, check_flag("maj_in_min", maj_in_min), sep_word)
    tables, labels = [], []
    for codes, names in (_categories(frame, at, text) for at in blocks):
        rows = np.flatnonzero(codes >= 0)
        cells = np.ones(len(rows), np.int32), (codes[rows], rows)
        tables.append(scipy.sparse.csr_array(cells, (len(names), len(frame))) @ counts)
        labels += names
    if len(labels) * len(words) > _MOST_CELLS:
        raise ValueError(
            f"The table would have {len(labels):,} rows and {len(words):,} words, over "
            f"{_MOST_CELLS:,} cells. Set contingence_by to the columns that hold categories."
        )
    totals = {"words": counts.sum(axis=0), "nb.list": np.bincount(counts.indices)}
    commonest = np.argsort(totals["words"], kind="stable")[::-1]
    crossed = any(len(at) > 1 for at in blocks)
    by = tuple(as_r_positions(at + 1) for at in blocks) if crossed else np.concatenate(blocks)
    return TextualResult(
        pd.DataFrame(
            scipy.sparse.vstack(tables).toarray(),
            pd.Index(made_unique(labels, "")),
            words,
            copy=False,
        ),
        pd.DataFrame(totals, words).iloc[commonest],
        _recipe=call.recipe(tab=frame, num_text=np.array([text]), contingence_by=by),
    )


def _word_counts(texts: "pd.Series[Any]", lower: bool, separators: Any) -> tuple[Any, pd.Index]:
    """The sparse table of texts by words, and the words."""
    if separators is not None and not (isinstance(separators, str) and separators):
        raise TypeError(
            f"sep_word must be a string of separators, such as ' ,;', not {separators!r}."
        )
    pattern = re.compile(f"[^{_SEPARATORS if separators is None else re.escape(separators)}]+")
    found = list(map(pattern.findall, map(str, texts.astype(object).where(texts.notna(), ""))))
    ends = np.cumsum([0, *map(len, found)])
    codes, spellings = pd.factorize(np.fromiter(chain.from_iterable(found), object, ends[-1]))
    if not len(codes):
        raise ValueError(f"num_text: column {quoted(texts.name)} holds no word.")
    composed = (unicodedata.normalize("NFC", word.lower() if lower else word) for word in spellings)
    words = factor(pd.Series(list(composed)))
    counts = scipy.sparse.csr_array((np.ones(len(codes), np.int32), words.codes[codes], ends))
    counts.sum_duplicates()
    return counts, words.categories


def _crossings(given: Any, columns: pd.Index, from_r: bool) -> list[Ints]:
    """The columns that each block of rows crosses: one, or those of an inner list."""
    if given is None:
        return list(np.arange(len(columns))[:, None])
    chosen = partial(
        select, labels=columns, argument="contingence_by", noun="column", from_r=from_r
    )
    nested = isinstance(given, list | tuple) and any(
        isinstance(entry, list | tuple | Positions | Offsets) for entry in given
    )
    if not nested:
        blocks = list(chosen(given)[:, None])
    else:  # name by name, as the order of a pair shows in its labels
        entries = (entry if isinstance(entry, list | tuple) else [entry] for entry in given)
        blocks = [np.array([at for one in entry for at in chosen(one)]) for entry in entries]
    if not blocks or not all(map(len, blocks)):
        raise ValueError("contingence_by must choose a column or more, in each of its entries.")
    return blocks


def _categories(frame: pd.DataFrame, at: Ints, text: int) -> tuple[Ints, list[str]]:
    """Each row's category, or -1, and the categories. The text column stands for the rows."""
    if at.tolist() == [text]:
        rows = factor(pd.Series(labels_of(frame.index)))
        order = np.argsort(rows.codes, kind="stable")
        return np.argsort(order), rows.categories[rows.codes[order]].tolist()
    factors = [factor(frame.iloc[:, int(one)]) for one in at]
    if len(factors) == 1:
        return factors[0].codes.astype(np.intp), level_names(factors[0].categories)
    cells, codes = np.unique([one.codes for one in factors], axis=1, return_inverse=True)
    names = [np.array([*level_names(one.categories), "NA"], dtype=object) for one in factors]
    labels = list(map(".".join, zip(*map(np.take, names, cells), strict=True)))
    order = np.argsort(factor(pd.Series(labels)).codes, kind="stable")
    return np.argsort(order)[codes.ravel()], [labels[cell] for cell in order]
