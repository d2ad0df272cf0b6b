"""Tables with groups of every type, for the tests of MFA and HMFA."""

import numpy as np
import pandas as pd

import pyfactominer as fm
from tests.samples import random_table

WINE = dict(
    group=[2, 5, 3, 10, 9, 2],
    type=["n", "s", "s", "s", "s", "s"],
    name_group=["orig", "olf", "vis", "olfag", "gust", "ens"],
)


def wine(**options):
    return fm.MFA(fm.load_dataset("wine"), **WINE | options)


def grouped(types, seed=0, rows=30, width=3):
    """A table with a group of each of `types`, and the arguments that say so."""
    count, rng = width * len(types), np.random.default_rng(seed)
    source = random_table(seed, rows, count)
    columns = {}
    for number, kind in enumerate(np.repeat(list(types), width), 1):
        values, place = source[f"x{number}"], (number - 1) % width
        if kind == "n" or (kind == "m" and place != 1):
            shares = rng.uniform(1, 2, 3 + place % 3).cumsum()
            codes = np.searchsorted(shares / shares[-1] * rows, values.rank() - 0.5)
            columns[f"f{number}"] = pd.Categorical([f"{chr(97 + code)}{number}" for code in codes])
        elif kind == "f":
            columns[f"n{number}"] = 1.0 + rng.poisson(5 * np.exp(np.tanh(values - values.mean())))
        else:
            columns[f"x{number}"] = values
    table = pd.DataFrame(columns, source.index)
    return table, dict(group=[width] * len(types), type=list(types))


def estimated():
    """A table with gaps, its groups, and its disjunctive table with the gaps estimated."""
    table, groups = grouped("snn")
    disjunctive = table.iloc[:, :3].join(fm.tab_disjonctif(table.iloc[:, 3:]).astype(float))
    table.iloc[0, 0] = table.iloc[1, 3] = np.nan
    disjunctive.iloc[1, 3:6] = [0.2, 0.3, 0.5]
    return table, groups, disjunctive
