"""Two tables that describe the same rows."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.frame import as_frame, is_labelled
from pyfactominer.tables.messages import counted


def as_columns(table: Any, argument: str) -> pd.DataFrame:
    """`as_frame`, for an argument that may be a single column."""
    if not is_labelled(table) and np.ndim(table) == 1:
        table = pd.DataFrame({"V1": table})
    return as_frame(table, argument)


def in_order_of(index: pd.Index, table: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """`table` with its rows facing `index`: by label if it has those labels, or else in order."""
    if len(table) != len(index):
        raise ValueError(
            f"{first} has {counted(len(index), 'row')} and {second} has {len(table):,}. "
            "They must describe the same individuals."
        )
    if not table.index.equals(index) and table.index.is_unique and index.is_unique:
        order = table.index.get_indexer(index)
        if (order >= 0).all():
            return table.take(order)
    return table
