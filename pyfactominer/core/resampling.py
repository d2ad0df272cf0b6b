"""The bootstrap and the cross-validation of a table's axes."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from pyfactominer.core.held_out import CountSample, RowSample
from pyfactominer.core.types import Floats, Ints

Sample: TypeAlias = RowSample | CountSample
Advance: TypeAlias = Callable[[int], object]
FOLDS = 10
_DRAWS = np.arange(12)  # how often a resample may hold an individual: more has odds of 1e-9
_LEAST_WIDE_GAIN = 0.005
_NOISE = 1e-12  # a share of the total that is only rounding


def bootstrap(
    sample: Sample, axes: int, resamples: int, rng: np.random.Generator, advance: Advance
) -> tuple[Floats, Floats]:
    """The eigenvalues of each resample, and how often each of `axes` axes holds.

    Each individual is drawn a Poisson number of times, once on average, which leaves 37% of
    them out. An axis holds if those spread along it more than noise would. Judging it on the
    individuals that shaped it would find axes in any table.
    """
    odds = np.exp(-1) / scipy.special.factorial(_DRAWS)
    spectra: list[Floats] = []
    holds = np.zeros(axes)
    while len(spectra) < resamples:
        drawn = rng.multinomial(sample.counts, odds)
        fitted, held = drawn @ _DRAWS, drawn[..., 0]
        if fitted.any() and held.any() and (trial := sample.trial(fitted, held, axes)):
            spectra.append(trial.eigenvalues)
            holds += trial.excess() > _NOISE * trial.eigenvalues.sum()
            advance(1)
    eigenvalues = np.zeros((resamples, max(map(len, spectra))))
    for line, spectrum in zip(eigenvalues, spectra, strict=True):
        line[: len(spectrum)] = spectrum
    return eigenvalues, holds / resamples


def _folds(counts: Ints, rng: np.random.Generator) -> Ints:
    """The individuals of each row or cell, dealt to the folds, which come first."""
    if counts.max() > 1:
        return np.moveaxis(rng.multinomial(counts, np.full(FOLDS, 1 / FOLDS)), -1, 0)
    fold = np.full(counts.shape, -1)
    fold[counts > 0] = rng.permutation(counts.sum()) % FOLDS
    return np.equal.outer(np.arange(FOLDS), fold).astype(np.intp)


def cross_validate(sample: Sample, axes: int, rng: np.random.Generator, advance: Advance) -> Floats:
    """The error of prediction in each fold, from 0 to `axes` axes."""
    errors = []
    for held in _folds(sample.counts, rng):
        fitted = sample.counts - held
        if fitted.any() and held.any() and (trial := sample.trial(fitted, held, axes)):
            errors.append(trial.errors())
        advance(1)
    return np.array(errors)


def fewest_as_good(sample: Sample, errors: Floats) -> int:
    """The fewest axes whose mean error is within one standard error of the least, fold by fold.

    With more columns than rows, a needless axis costs so little that chance can outweigh it,
    so a gain must also reach half a percent.
    """
    mean = errors.mean(axis=0)
    above = errors - errors[:, [mean.argmin()]]
    margin = above.std(axis=0) / np.sqrt(max(len(errors) - 1, 1))
    if isinstance(sample, RowSample) and sample.table.shape[1] > sample.counts.sum():
        margin = np.maximum(margin, _LEAST_WIDE_GAIN * mean.min())
    return int(np.argmax(above.mean(axis=0) <= margin + _NOISE * mean[0]))
