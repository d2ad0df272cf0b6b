"""Two tables that describe the same rows."""

import pandas as pd

from pyfactominer.tables.messages import counted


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
