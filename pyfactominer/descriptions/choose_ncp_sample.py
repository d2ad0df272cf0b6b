"""The table under a result, as it is resampled or shuffled, and its test against noise."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core.factorial import noise
from pyfactominer.core.factorial.profiles import Counts, row_totals
from pyfactominer.core.factorial.resampling import CountSample, RowSample, Sample
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.ca import CAResult
from pyfactominer.methods.famd import FAMDResult
from pyfactominer.methods.mca import MCAResult
from pyfactominer.methods.multitable.cagalt import CaGaltResult
from pyfactominer.methods.pca import PCAResult
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import factor
from pyfactominer.tables.weights import Weights, are_whole

FEWEST_INDIVIDUALS = 10
MOST_ROWS = 5_000
MOST_CELLS = 5_000_000
MOST_SHORT_SIDE = 500
_MOST_COUNT = 2**53
_MOST_SHUFFLED_CELLS, _MOST_SHUFFLED_COUNT = 250_000, 500_000_000  # numpy deals under 1e9


class NoSample(Exception):
    """Why a result can't be resampled, in words for the user."""


@dataclass(frozen=True)
class Drawn:
    """A sample, the active row behind each of its own, and how many rows it was drawn from."""

    sample: Sample
    rows: Ints
    total: int

    @property
    def share(self) -> float:
        """The part of the rows that the sample holds."""
        return len(self.rows) / self.total

    @property
    def note(self) -> str:
        """What to say if that isn't all."""
        return f", on {len(self.rows):,} of the {self.total:,} rows" if self.share < 1 else ""


def repeats_of(weights: Weights) -> tuple[Ints, Floats]:
    """How many times each row is repeated, and what each repeat weighs.

    Only whole counts repeat a row. With other weights, each row that has any is there once.
    """
    counts = weights.counts
    if weights.kind == "count" and are_whole(counts) and counts.sum() < _MOST_COUNT:
        return np.rint(counts).astype(np.int64), np.ones(len(counts))
    return (counts > 0).astype(np.int64), counts


def _rows(repeats: Ints, most: int, rng: np.random.Generator) -> Ints:
    """Each row as often as it is repeated, or `most` of those at random."""
    if (total := int(repeats.sum())) <= most:
        return np.repeat(np.arange(len(repeats)), repeats)
    chosen = np.sort(rng.choice(total, most, replace=False))
    return np.searchsorted(repeats.cumsum(), chosen, side="right")


def _require_individuals(individuals: float) -> None:
    if individuals < FEWEST_INDIVIDUALS:
        raise NoSample(f"it needs at least {FEWEST_INDIVIDUALS} individuals")


def _require_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or min(rows, columns) > MOST_SHORT_SIDE:
        raise NoSample(
            f"{rows:,} x {columns:,} is too large to resample: the limits are {MOST_CELLS:,} "
            f"cells, and {MOST_SHORT_SIDE} on the shorter side"
        )


def _whole_counts(res: CAResult) -> Counts:
    table = res._counts()
    cells = table if isinstance(table, np.ndarray) else table.data
    if (cells != np.rint(cells)).any() or cells.sum() >= _MOST_COUNT:
        raise NoSample("the cells are not whole counts, so there are no individuals to resample")
    return table


def _of_counts(res: CAResult, columns: Ints, most: int, rng: np.random.Generator) -> Drawn:
    """Some `columns` of a CA's table, and `most` of its rows at most."""
    table, (repeats, weights) = _whole_counts(res), repeats_of(res.call._weights())
    rows = _rows(repeats, most, rng)
    table = table[rows][:, columns]
    table = (table if isinstance(table, np.ndarray) else table.toarray()).astype(np.int64)
    _require_individuals(table.sum())
    excluded = np.flatnonzero(np.isin(columns + 1, res.call.excl or ()))
    return Drawn(CountSample(table, weights[rows], excluded), rows, int(repeats.sum()))


def _columns(res: Any) -> tuple[Any, Any, Floats]:
    """The active numeric columns, the active factors, and the weights of the coded columns."""
    call = res.call
    if isinstance(res, PCAResult):
        return res.var.coord.index, [], call.col_w.to_numpy()
    if call.tab_disj is not None:
        raise NoSample("the gaps in tab_disj were estimated from all the rows")
    if isinstance(res, MCAResult):
        return [], call.variable.unique(), (call.marge_col.to_numpy() > 0) / len(call.quali)
    numbers = res.quanti_var.coord.index if res.quanti_var else []
    return numbers, call.variable.unique(), call.col_w.to_numpy()


def _of_rows(res: Any, rng: np.random.Generator) -> Drawn:
    numbers, names, column_weights = _columns(res)
    if len(numbers) + len(names) < 2:
        raise NoSample("it needs at least two variables")
    repeats, weights = repeats_of(res._weights())
    frame, chosen = res.active_table(), _rows(repeats, MOST_ROWS, rng)
    _require_individuals(len(chosen))
    _require_size(len(chosen), len(column_weights))
    factors = Indicators({name: factor(frame[name]) for name in names})
    factors = factors.held(np.flatnonzero(repeats))
    cloud = Cloud.of(frame, frame.columns.get_indexer(numbers))
    cloud = factors.beside(cloud.take(chosen))
    centre = res._metric().centre[: len(cloud.names)]
    table = replace(cloud.rows, fill=centre if len(centre) else None).whole().dense()
    ends = len(numbers) + factors.sizes.cumsum()
    sample = RowSample(
        np.ascontiguousarray(table),
        np.ones(len(chosen), dtype=np.int64),
        weights[chosen],
        column_weights,
        scaled=not isinstance(res, PCAResult) or res.call.scale_unit,
        factors=tuple(map(slice, ends - factors.sizes, ends)),
    )
    return Drawn(sample, chosen, int(repeats.sum()))


def drawn_from(res: Any, rng: np.random.Generator) -> Drawn:
    """The active table of a result, or a random part of its rows. Raises `NoSample`."""
    if isinstance(res, CAResult):
        height, width = res.call.X.shape
        _require_size(height, width)
        return _of_counts(
            res, np.arange(width), max(height, min(MOST_ROWS, MOST_CELLS // width)), rng
        )
    if isinstance(res, PCAResult | MCAResult | FAMDResult):
        return _of_rows(res, rng)
    raise NoSample("it applies to PCA, CA, MCA and FAMD only")


def against_noise(
    res: Any, seed: int, level: float = noise.LEVEL, groups: Ints | None = None
) -> noise.NoiseTest:
    """The permutation test of a PCA, a CA, an MCA, a FAMD or a CaGalt. Raises `NoSample`.

    groups: for each active row, the group that its values must not leave.
    """
    rng = np.random.default_rng([seed, 0])
    if isinstance(res, CAResult):
        return _counts_against_noise(res, rng, level)
    if isinstance(res, CaGaltResult):
        counts, variables = res._table.counts, res._table.components
        _require_individuals(len(variables))
        rows = _rows(np.ones(len(variables), dtype=np.int64), MOST_ROWS, rng)
        test = noise.of_aggregate(counts[rows], variables[rows], rng, level)
        return replace(test, partial=len(rows) < len(variables))
    drawn = drawn_from(res, rng)
    sample = drawn.sample
    assert isinstance(sample, RowSample)
    # Gaps were filled with the mean. Columns often share them, which is no link: they stay put.
    spread = np.ptp(sample.table, axis=0)
    gaps = np.abs(sample.table - res._metric().centre) <= 1e-9 * spread
    for levels in sample.factors:
        gaps[:, levels] = (sample.table[:, levels] % 1).any(axis=1, keepdims=True)
    strata = gaps.T + (0 if groups is None else 2 * groups[drawn.rows])
    return replace(noise.of_rows(sample, strata, rng, level), partial=drawn.share < 1)


def _counts_against_noise(res: CAResult, rng: np.random.Generator, level: float) -> noise.NoiseTest:
    """A large table is cut to its heaviest columns and to random rows, which keeps the level."""
    margin, height = row_totals(res._counts().T), int(repeats_of(res.call._weights())[0].sum())
    width = min(len(margin), _MOST_SHUFFLED_CELLS // min(height, MOST_SHORT_SIDE))
    columns = np.sort(np.argsort(-margin, kind="stable")[:width])
    drawn = _of_counts(res, columns, _MOST_SHUFFLED_CELLS // width, rng)
    sample = drawn.sample
    assert isinstance(sample, CountSample)
    if (kept := _MOST_SHUFFLED_COUNT / sample.counts.sum()) < 1:
        sample = replace(sample, counts=rng.binomial(sample.counts, kept))
    partial = bool(min(drawn.share, width / len(margin), kept) < 1)
    return replace(noise.of_counts(sample, rng, level), partial=partial)
