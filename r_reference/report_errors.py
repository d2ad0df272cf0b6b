"""How often the report's verdict is wrong: the figures of docs/report.md. It needs no R.

`python -m r_reference.report_errors noise` counts the noise tables that are called structured.
`python -m r_reference.report_errors bundled` counts the bundled tables, less one row or one
column, that are called noise. Names of kinds or of tables may follow, to run only those.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import pyfactominer as fm
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.reports.dimension import verdicts
from pyfactominer.reports.discriminant import separation
from pyfactominer.reports.elements import Elements

TABLES = 1000  # of each kind of noise
SHAPES = ((20, 4), (41, 10), (100, 6), (300, 12), (25, 40))
LONG_SHAPES = ((40, 3), (60, 6), (150, 4), (300, 12), (100, 10))  # for discriminant analyses
MOST_REMOVALS, SOME_REMOVALS = 400, 50  # of more rows or columns than the first, try the second


def structured(res: Any, seed: int = 0) -> bool:
    """Whether the report of `res` finds a structure."""
    if isinstance(res, Factorial):
        return any(one.test.passed for one in verdicts(Elements(res), seed))
    return separation(res).differ


class Noise:
    """Tables of independent values, of a shape that goes with the seed."""

    def __init__(self, seed: int, long: bool = False) -> None:
        self.rng = np.random.default_rng([seed, 1])
        self.shape = (LONG_SHAPES if long else SHAPES)[seed % len(SHAPES)]
        self.rows, self.width = self.shape

    def normal(self) -> pd.DataFrame:
        """Normal numbers."""
        return pd.DataFrame(self.rng.normal(size=self.shape)).add_prefix("x")

    def skewed(self) -> pd.DataFrame:
        """Log-normal numbers, in unequal units."""
        return self.normal().apply(np.exp) * np.arange(1, self.width + 1) ** 2

    def with_gaps(self) -> pd.DataFrame:
        """Half the rows have only the first column."""
        table = self.normal()
        table.iloc[::2, 1:] = np.nan
        return table

    def factors(self) -> pd.DataFrame:
        """Four levels, one of them rare."""
        levels = self.rng.choice(list("abcd"), self.shape, p=[0.45, 0.3, 0.2, 0.05])
        return pd.DataFrame(levels).add_prefix("q")

    def mixed(self) -> pd.DataFrame:
        """Numbers, then two factors."""
        return self.normal().join(self.factors().iloc[:, :2])

    def counts(self, mean: float) -> pd.DataFrame:
        """Poisson counts with unequal margins, and no empty row or column."""
        means = np.outer(*(self.rng.uniform(0.3, 1.7, size) for size in self.shape))
        table = pd.DataFrame(self.rng.poisson(mean * means)).add_prefix("c")
        return table.loc[table.any(axis=1), table.any()]

    def groups(self, count: int = 3) -> Any:
        """Groups of equal size."""
        return (np.arange(self.rows) % count).astype(str)

    def survey(self, rows: int | None = None) -> Any:
        """Survey weights from 1,000 to 9,000."""
        return fm.survey_weights(self.rng.integers(1000, 9001, rows or self.rows))

    def uneven(self) -> Any:
        """Log-normal survey weights: the largest is some 100 times the smallest."""
        return fm.survey_weights(self.rng.lognormal(size=self.rows))

    def tallied(self, individuals: int) -> Any:
        """The MCA of the distinct rows of three factors, with their counts as weights."""
        cells = pd.MultiIndex.from_product([list("abcd")] * 3).to_frame(index=False)
        shares = np.einsum("i,j,k->ijk", *self.rng.dirichlet([4] * 4, 3)).ravel()
        counts = self.rng.multinomial(individuals, shares)
        return fm.MCA(cells.add_prefix("q"), row_w=fm.count_weights(counts))


def _words(n: Noise) -> Any:
    """Each row has a profile of its own, which has nothing to do with the variables."""
    counts = (
        n.rng.negative_binomial(1, 0.25, (n.rows, 9)) + np.eye(9, dtype=int)[np.arange(n.rows) % 9]
    )
    return fm.CaGalt(pd.DataFrame(counts).add_prefix("w"), n.normal().iloc[:, :3])


def _reweighted(n: Noise) -> Any:
    """The weights make up for a level of the first factor that was sampled too little."""
    table = n.factors()
    return fm.MCA(table, row_w=fm.survey_weights(np.where(table["q0"] == "c", 3, 1)))


FACTORIAL: dict[str, Callable[[Noise], Any]] = {
    "PCA": lambda n: fm.PCA(n.normal()),
    "PCA, skewed and unscaled": lambda n: fm.PCA(n.skewed(), scale_unit=False),
    "PCA, shared gaps": lambda n: fm.PCA(n.with_gaps()),
    "MCA": lambda n: fm.MCA(n.factors()),
    "FAMD": lambda n: fm.FAMD(n.mixed()),
    "CA": lambda n: fm.CA(n.counts(20)),
    "CA, sparse": lambda n: fm.CA(n.counts(0.5)),
    "GFA": lambda n: fm.GFA(n.normal() + 10),
    "MFA": lambda n: fm.MFA(n.mixed(), [n.width, 2], ["s", "n"]),
    "MFA, frequencies": lambda n: fm.MFA(n.counts(50), [2, n.width - 2], ["f", "f"]),
    "HMFA": lambda n: fm.HMFA(n.mixed(), [[2, n.width - 2, 2], [2, 1]], ["s", "s", "n"]),
    "DMFA": lambda n: fm.DMFA(n.normal().assign(g=n.groups(5)), "g"),
    "CaGalt": _words,
    "PCA, survey weights": lambda n: fm.PCA(n.normal(), row_w=n.survey()),
    "MCA, survey weights": lambda n: fm.MCA(n.factors(), row_w=n.survey()),
    "MCA, survey weights set by a variable": _reweighted,
    "FAMD, uneven survey weights": lambda n: fm.FAMD(n.mixed(), row_w=n.uneven()),
    "CA, survey weights": lambda n: fm.CA(table := n.counts(20), row_w=n.survey(len(table))),
    "MCA, counts as weights": lambda n: n.tallied(10 * n.rows),
    "MCA, a million as counts": lambda n: n.tallied(1_000_000),
}
DISCRIMINANT: dict[str, Callable[[Noise], Any]] = {
    "lda": lambda n: fm.lda(n.normal(), n.groups()),
    "lda, skewed": lambda n: fm.lda(n.skewed(), n.groups()),
    "qda": lambda n: fm.qda(n.normal(), n.groups()),
    "AFD, survey weights": lambda n: fm.AFD(n.normal(), n.groups(), row_w=n.survey()),
    "discrimin, uneven survey weights": lambda n: fm.discrimin(
        fm.PCA(n.normal(), row_w=n.uneven()), n.groups()
    ),
}
NOISE = FACTORIAL | DISCRIMINANT


def false_structures(kind: str, tables: int) -> int:
    """How many of so many noise tables of a kind are called structured."""
    with warnings.catch_warnings(action="ignore"):  # of gaps, and of rare levels
        results = (NOISE[kind](Noise(seed, kind in DISCRIMINANT)) for seed in range(tables))
        return sum(structured(res, seed) for seed, res in enumerate(results))


def _wine_groups(table: pd.DataFrame) -> Any:
    starts = fm.load_dataset("wine").columns.get_indexer(table.columns)
    return fm.MFA(table, np.bincount(np.searchsorted([7, 10, 20], starts, "right")).tolist())


# The data set, the active rows and columns of its usual analysis, and that analysis.
BUNDLED: dict[str, tuple[str, Any, Callable[[pd.DataFrame], Any]]] = {
    "decathlon": ("decathlon", np.s_[:, :10], fm.PCA),
    "iris": ("iris", np.s_[:, :4], fm.PCA),
    "milk": ("milk", np.s_[:, :], fm.PCA),
    "poulet": ("poulet", np.s_[:, 1:], fm.PCA),
    "children": ("children", np.s_[:14, :5], fm.CA),
    "health": ("health", np.s_[:, :115], fm.CA),
    "JO": ("JO", np.s_[:, :], fm.CA),
    "mortality": ("mortality", np.s_[:, :9], fm.CA),
    "hobbies": ("hobbies", np.s_[:, :18], fm.MCA),
    "poison": ("poison", np.s_[:, 4:], fm.MCA),
    "poison.text": ("poison.text", np.s_[:, :], fm.MCA),
    "tea": ("tea", np.s_[:, :18], fm.MCA),
    "footsize": ("footsize", np.s_[:, :], fm.FAMD),
    "geomorphology": ("geomorphology", np.s_[:, :], fm.FAMD),
    "senso": ("senso", np.s_[:, :], fm.FAMD),
    "wine": ("wine", np.s_[:, :], fm.FAMD),
    "wine, MFA": ("wine", np.s_[:, 2:29], _wine_groups),
}


def verdicts_less_one(name: str, axis: int, most: int | None = None) -> Iterator[tuple[Any, bool]]:
    """Each row (axis 0) or column of a bundled table, and whether the rest has a structure."""
    data, active, method = BUNDLED[name]
    table = fm.load_dataset(data).iloc[active]
    labels = table.axes[axis]
    most = most or (len(labels) if len(labels) <= MOST_REMOVALS else SOME_REMOVALS)
    for label in labels[np.random.default_rng(0).permutation(len(labels))[:most]]:
        with warnings.catch_warnings(action="ignore"):  # of rows or columns left empty
            found = structured(method(table.drop(label, axis=axis)))
        yield label, found


def main(job: str = "", *names: str) -> None:
    """Print a line for each kind of noise, or for each bundled table."""
    if job == "noise":
        for kind in names or NOISE:
            print(f"{kind}: {false_structures(kind, TABLES)} of {TABLES}", flush=True)
    elif job == "bundled":
        for name in names or BUNDLED:
            data, active, method = BUNDLED[name]
            print(f"{name}: whole", structured(method(fm.load_dataset(data).iloc[active])), end="")
            for axis, noun in enumerate(("row", "column")):
                found = dict(verdicts_less_one(name, axis))
                missed = [label for label, passed in found.items() if not passed]
                print(f"; less a {noun}, {len(missed)} of {len(found)} {missed[:5]}", end="")
            print(flush=True)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
