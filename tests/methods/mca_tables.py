"""Small categorical and mixed tables that the MCA and FAMD tests share."""

import pandas as pd


def q_table():
    return pd.DataFrame(
        {"A": list("aabbccab"), "B": list("pqpqqqpp"), "C": list("sssttstt")},
        index=list("12345678"),
    )


def d_table():
    return q_table()[["A", "B"]].assign(x=[1.0, 3, 2, 5, 4, 8, 6, 7], y=[2.0, 1, 5, 3, 7, 4, 8, 9])


def survey():
    """Two of its factors share the levels yes and no."""
    return pd.DataFrame(
        {
            "x": [1, 2, 4, 5, 7, 9, 10, 14],
            "y": [3, 1, 6, 2, 9, 4, 12, 8],
            "z": [9, 7, 8, 3, 5, 6, 1, 2],
            "p": ["no", "no", "no", "yes", "yes", "no", "yes", "yes"],
            "q": ["no", "yes", "no", "no", "yes", "yes", "yes", "yes"],
            "r": list("AABBCACC"),
        },
        index=list("12345678"),
    )


def with_gaps(table, **rows):
    """A copy of `table` with gaps in each named column, at these positions from 0."""
    table = table.copy()
    for name, positions in rows.items():
        table.iloc[positions, table.columns.get_loc(name)] = None
    return table
