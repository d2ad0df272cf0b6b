"""The jobs: a seeded table, and how each tool analyses it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import pyfactominer as fm

Contender = Callable[[pd.DataFrame], Any] | str  # text is R code, in which the table is X


@dataclass(frozen=True)
class Job:
    """`prepare` turns the table into what `ours` starts from, off the clock, as `r_prepare` does."""

    name: str
    shape: dict[str, int]
    ours: Callable[[Any], Any]
    others: dict[str, Contender]
    prepare: Callable[[pd.DataFrame], Any] = lambda table: table
    r_prepare: str = "X"

    def table(self, rows: int | None = None) -> pd.DataFrame:
        """The job's table, or a shorter one."""
        return make_table(**self.shape | ({"rows": rows} if rows else {}))


def make_table(rows: int, numbers: int = 0, factors: int = 0) -> pd.DataFrame:
    """Columns that follow five hidden scores, plus as much noise. Factors have 5 levels."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(numbers + factors, rows))
    values += rng.normal(size=(len(values), 5)) @ rng.normal(size=(5, rows)) / 5**0.5
    table = pd.DataFrame(values[:numbers].T).add_prefix("x")
    for number, column in enumerate(values[numbers:]):
        table[f"f{number}"] = pd.qcut(column, 5, [f"{level}{number}" for level in "abcde"])
        table[f"f{number}"] = table[f"f{number}"].cat.as_unordered()
    return table


def _scikit_pca(table: pd.DataFrame) -> Any:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    return PCA(5).fit_transform(StandardScaler().fit_transform(table))


def _scikit_unscaled(table: pd.DataFrame) -> Any:
    from sklearn.decomposition import PCA

    return PCA(5).fit_transform(table)


def _scikit_lda(table: pd.DataFrame) -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis().fit(table.iloc[:, :-1], table["f0"])


def _prince(method: str) -> Contender:
    def run(table: pd.DataFrame) -> Any:
        import prince

        fit = getattr(prince, method)(n_components=5, random_state=0).fit(table)
        return fit.row_coordinates(table), fit.row_contributions_

    return run


def _hcpc(table: pd.DataFrame) -> Any:
    return fm.HCPC(fm.PCA(table))


_PCA = {"R": "PCA(X, graph = FALSE)", "scikit-learn": _scikit_pca, "prince": _prince("PCA")}
JOBS = [
    Job("PCA 500,000 x 50", {"rows": 500_000, "numbers": 50}, fm.PCA, _PCA),
    Job(
        "PCA 500,000 x 50, unscaled",
        {"rows": 500_000, "numbers": 50},
        lambda table: fm.PCA(table, scale_unit=False),
        {"scikit-learn": _scikit_unscaled},
    ),
    Job("PCA 200 x 20,000", {"rows": 200, "numbers": 20_000}, fm.PCA, _PCA),
    Job("PCA 41 x 10", {"rows": 41, "numbers": 10}, fm.PCA, _PCA),
    Job(
        "lda 500,000 x 50, 5 groups",
        {"rows": 500_000, "numbers": 50, "factors": 1},
        lambda table: fm.lda("f0 ~ .", data=table),
        {"R": "lda(f0 ~ ., data = X)", "scikit-learn": _scikit_lda},
    ),
    Job(
        "MCA 200,000 x 30",
        {"rows": 200_000, "factors": 30},
        lambda table: fm.MCA(table),
        {"R": "MCA(X, graph = FALSE)", "prince": _prince("MCA")},
    ),
    Job(
        "FAMD 100,000 x (20 + 20)",
        {"rows": 100_000, "numbers": 20, "factors": 20},
        lambda table: fm.FAMD(table),
        {"R": "FAMD(X, graph = FALSE)", "prince": _prince("FAMD")},
    ),
    Job(
        "dimdesc 20,000 x 30",
        {"rows": 20_000, "numbers": 30},
        fm.dimdesc,
        {"R": "dimdesc(X)"},
        prepare=fm.PCA,
        r_prepare="PCA(X, graph = FALSE)",
    ),
    Job(
        "PCA, HCPC 10,000 x 10",
        {"rows": 10_000, "numbers": 10},
        _hcpc,
        {"R": "HCPC(PCA(X, graph = FALSE), nb.clust = -1, graph = FALSE)"},
    ),
    Job("PCA, HCPC 200,000 x 10", {"rows": 200_000, "numbers": 10}, _hcpc, {}),
]
