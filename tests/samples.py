"""Small tables that several test files use."""

import numpy as np
import pandas as pd


def x_table():
    return pd.DataFrame(
        {"a": [1.0, 2, 3, 4, 5, 9], "b": [2.0, 1, 4, 3, 7, 5], "c": [5.0, 3, 4, 1, 2, 2]},
        index=list("123456"),
    )


def x_with_g():
    return x_table().assign(g=list("uuvvww"))


def random_table(seed, rows, numbers, factors=0, levels=3):
    """Correlated numeric columns x1..., then factors f1... that follow the same hidden scores."""
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(rows, 3))

    def column():
        return hidden @ rng.normal(size=3) + rng.normal(size=rows)

    table = {
        f"x{j + 1}": column() * rng.uniform(0.5, 5) + rng.uniform(-10, 10) for j in range(numbers)
    }
    for j in range(factors):
        shares = rng.uniform(1, 2, levels).cumsum()
        codes = np.searchsorted(shares / shares[-1] * rows, column().argsort().argsort() + 0.5)
        table[f"f{j + 1}"] = pd.Categorical([f"{chr(97 + code)}{j + 1}" for code in codes])
    return pd.DataFrame(table, index=[f"r{i + 1}" for i in range(rows)])
