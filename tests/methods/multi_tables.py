"""Seeded tables for the analyses of several tables."""

import numpy as np
import pandas as pd

from tests.samples import random_table


def answers(seed, kind, rows=40, words=9):
    """Counts of words, and numeric ('s', 'c') or categorical ('n') variables on the same rows."""
    table = random_table(seed, rows, 4, 2)
    rng = np.random.default_rng(seed)
    lean = ((table.x1 - table.x1.mean()) / table.x1.std()).to_numpy()[:, None]
    counts = rng.poisson(2 * np.exp(0.3 * lean * rng.normal(size=words)))
    names = [f"w{at + 1}" for at in range(words)]
    variables = table.iloc[:, 4:] if kind == "n" else table.iloc[:, :4]
    return pd.DataFrame(counts, table.index, names), variables.copy()


def panel(seed, sizes, rows=12, noise=0.4):
    """Judges who each see the same objects, turned, stretched, moved and blurred."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(rows, max(sizes))) * np.linspace(2, 1, max(sizes))
    parts = []
    for size in sizes:
        turn = np.linalg.qr(rng.normal(size=(max(sizes), max(sizes))))[0][:, :size]
        seen = truth @ turn + noise * rng.normal(size=(rows, size))
        parts.append(seen * rng.uniform(0.5, 3) + rng.normal(size=size))
    names = [f"v{at + 1}" for at in range(sum(sizes))]
    return pd.DataFrame(np.hstack(parts), [f"o{at + 1}" for at in range(rows)], names)


def with_absences(table):
    """The first and third judges, of three columns each, miss an object or two."""
    table.iloc[1, :3] = table.iloc[[4, 5], 6:9] = np.nan
    return table


def imbalance(fitted):
    """0 at an optimum of GPA, where no small turn brings a configuration nearer the mean."""
    mean = np.nanmean(fitted, axis=2)
    products = np.einsum("ia,ibj->abj", mean, np.nan_to_num(fitted - np.nanmean(fitted, axis=0)))
    return np.abs(products - products.swapaxes(0, 1)).max()
