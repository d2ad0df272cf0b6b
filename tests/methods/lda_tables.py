"""Tables for the tests of discriminant analysis."""

import numpy as np
import pandas as pd

# Ten invented clients of a bank, from T. Foucart's introduction to discriminant analysis.
BANK = pd.DataFrame(
    {
        "age": [45, 47, 38, 36, 29, 39, 27, 51, 32, 35],
        "revenu": [250, 160, 165, 175, 99, 170, 120, 160, 155, 170],
        "patrimoine": [1300, 1150, 850, 770, 450, 1400, 1400, 1300, 1500, 1400],
        "emprunt": [600, 450, 370, 250, 400, 120, 160, 320, 350, 180],
        "groupe": [3, 3, 1, 1, 1, 3, 2, 3, 2, 2],
    },
    index=range(1, 11),
)


def random_groups(seed, rows, columns, groups):
    """Correlated columns, and groups of uneven sizes that overlap. Each has two rows or more."""
    random = np.random.default_rng(seed)
    codes = random.integers(groups, size=rows)
    codes[: 2 * groups] = np.arange(2 * groups) % groups
    values = random.normal(size=(rows, columns)) + random.normal(size=(groups, columns))[codes]
    values += values @ random.normal(size=(columns, columns)) / np.sqrt(4 * columns)
    x = pd.DataFrame(values * random.uniform(0.5, 20, columns) + 10)
    return x.rename(columns=lambda number: f"x{number + 1}"), pd.Series(codes).map("g{}".format)
