"""The seeded tables of the benchmark."""

from typing import Any

import numpy as np
import pandas as pd
import scipy


def make_table(rows: int, numbers: int = 0, factors: int = 0, levels: int = 5) -> pd.DataFrame:
    """Columns that follow five hidden scores, plus as much noise. Factors cut such a column."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(numbers + factors, rows))
    values += rng.normal(size=(len(values), 5)) @ rng.normal(size=(5, rows)) / 5**0.5
    table = pd.DataFrame(values[:numbers].T).add_prefix("x")
    for number, column in enumerate(values[numbers:]):
        codes = column.argsort().argsort() * levels // rows
        names = [f"f{number}_{level}" for level in range(levels)]
        table[f"f{number}"] = pd.Categorical.from_codes(codes, names)
    return table


def make_words(rows: int) -> Any:
    """Sparse counts: 40 words to a document, half of them from one of 8 topics of unequal size."""
    rng, columns = np.random.default_rng(0), rows // 5
    topics = rng.choice(8, size=(rows, 1), p=np.arange(1, 9) / 36)
    anywhere = rng.integers(columns, size=(rows, 40))
    on_topic = rng.random((rows, 40)) < 0.3 + 0.05 * topics
    words = np.where(on_topic, (anywhere // 8 * 8 + topics) % columns, anywhere)
    cells = np.repeat(np.arange(rows), 40), words.ravel()
    return scipy.sparse.coo_array((np.ones(words.size), cells), shape=(rows, columns)).tocsr()
