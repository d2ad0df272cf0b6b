"""The table under a result, as the bootstrap and cross-validation resample it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core.held_out import CountSample, RowSample
from pyfactominer.core.resampling import Sample
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.ca_result import CAResult
from pyfactominer.methods.famd_result import FAMDResult
from pyfactominer.methods.mca_result import MCAResult
from pyfactominer.methods.pca_result import PCAResult
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import factor

FEWEST_INDIVIDUALS = 10
MOST_ROWS = 5_000
MOST_CELLS = 5_000_000
MOST_SHORT_SIDE = 500
_MOST_COUNT = 2**53


class NoSample(Exception):
    """Why a result can't be resampled, in words for the user."""


@dataclass(frozen=True)
class Drawn:
    """A sample, the share of the individuals that it holds, and what to say if not all."""

    sample: Sample
    share: float = 1.0
    note: str = ""


def _is_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all() and values.sum() < _MOST_COUNT)


def _individuals(weights: Floats) -> tuple[Ints, Floats]:
    """Whole weights are numbers of individuals. With any other, each row is one individual."""
    if _is_whole(weights):
        return weights.astype(np.int64), np.ones(len(weights))
    return (weights > 0).astype(np.int64), weights


def _require_individuals(individuals: float) -> None:
    if individuals < FEWEST_INDIVIDUALS:
        raise NoSample(f"it needs at least {FEWEST_INDIVIDUALS} individuals")


def _require_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or min(rows, columns) > MOST_SHORT_SIDE:
        raise NoSample(
            f"{rows:,} x {columns:,} is too large to resample: the limits are {MOST_CELLS:,} "
            f"cells, and {MOST_SHORT_SIDE} on the shorter side"
        )


def _of_counts(res: CAResult) -> Drawn:
    call, (repeats, weights) = res.call, _individuals(res.call._weights().counts)
    _require_size(*call.X.shape)
    table = res._counts()
    table = (table if isinstance(table, np.ndarray) else table.toarray()) * repeats[:, None]
    if not _is_whole(table):
        raise NoSample("the cells are not whole counts, so there are no individuals to resample")
    _require_individuals(table.sum())
    excluded = np.array(call.excl or (), dtype=np.intp) - 1
    return Drawn(CountSample(table.astype(np.int64), weights, excluded))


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
    counts, weights = _individuals(res._weights().counts)
    frame, present = res.active_table(), np.flatnonzero(counts)
    _require_individuals(float(counts.sum()))
    _require_size(min(len(present), MOST_ROWS), len(column_weights))
    factors = Indicators({name: factor(frame[name]) for name in names}).held(present)
    chosen, note = present, ""
    if len(present) > MOST_ROWS:
        chosen = np.sort(rng.choice(present, MOST_ROWS, replace=False))
        note = f", on {MOST_ROWS:,} of the {len(present):,} rows"
    cloud = Cloud.of(frame, frame.columns.get_indexer(numbers))
    cloud = factors.beside(cloud.take(chosen))
    centre = res._metric().centre[: len(cloud.names)]
    table = replace(cloud.rows, fill=centre if len(centre) else None).whole().dense()
    ends = len(numbers) + factors.sizes.cumsum()
    sample = RowSample(
        np.ascontiguousarray(table),
        counts[chosen],
        weights[chosen],
        column_weights,
        scaled=not isinstance(res, PCAResult) or res.call.scale_unit,
        factors=tuple(map(slice, ends - factors.sizes, ends)),
    )
    return Drawn(sample, counts[chosen].sum() / counts.sum(), note)


def drawn_from(res: Any, rng: np.random.Generator) -> Drawn:
    """The active table of a result, or a random part of its rows. Raises `NoSample`."""
    if isinstance(res, CAResult):
        return _of_counts(res)
    if isinstance(res, PCAResult | MCAResult | FAMDResult):
        return _of_rows(res, rng)
    raise NoSample("it applies to PCA, CA, MCA and FAMD only")
