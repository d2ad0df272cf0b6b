"""How many axes hold: stopping rules, the bootstrap and cross-validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import scipy

from pyfactominer.core.factorial.axes import Metric, moments_for_axes, principal_axes
from pyfactominer.core.factorial.profiles import chi_square_metric, profile_axes, profiles_of
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints, Mask

_ROUNDING = 1e-10  # of the first eigenvalue: a smaller difference is none
_MANY_COLUMNS = 100  # above this, the residuals of one column hardly mix with the others
_MARGIN = 1.1  # unequal noise tilts the axes, which leaves a little of their signal behind
_SPENT = 1e-12  # the least that the axes are taken to leave of a variable
Advance: TypeAlias = Callable[[int], object]
FOLDS = 10
_DRAWS = np.arange(12)  # how often a resample may hold an individual: more has odds of 1e-9
_LEAST_WIDE_GAIN = 0.005
_NOISE = 1e-12  # a share of the total that is only rounding


def count_leading(passes: Mask) -> int:
    """How many axes pass before the first that fails."""
    return int(np.append(passes, False).argmin())


def to_reach(percent: Floats, threshold: float) -> int | None:
    """The fewest axes whose percentages add up to `threshold`, if any do."""
    short = count_leading(percent.cumsum() < threshold * (1 - _ROUNDING))
    return short + 1 if short < len(percent) else None


def above(eigenvalues: Floats, level: float) -> int:
    """How many eigenvalues are above `level`."""
    return count_leading(eigenvalues > level + _ROUNDING * eigenvalues[0])


def elbow(eigenvalues: Floats) -> int | None:
    """The number of the first negative second difference, if there is one."""
    convex = np.diff(eigenvalues, 2) >= -_ROUNDING * eigenvalues[0]
    return None if convex.all() else count_leading(convex) + 1


@dataclass(frozen=True)
class RowTrial:
    """Unit `vectors`, and the held-out `rows` in their space, scaled by the root of their share.

    factors: the columns of each categorical variable. Every other column is a variable.
    """

    eigenvalues: Floats
    vectors: Floats
    rows: Floats
    factors: tuple[slice, ...]

    def _residuals(self) -> Iterator[tuple[Floats, Floats]]:
        """No axis, then one, two...: their vectors, and what they leave of the rows."""
        rest = self.rows.copy()
        for count, vector in enumerate(self.vectors.T):
            yield self.vectors[:, :count], rest
            rest -= np.outer(rest @ vector, vector)
        yield self.vectors, rest

    def _numeric(self) -> Mask:
        numeric = np.ones(len(self.vectors), dtype=bool)
        for factor in self.factors:
            numeric[factor] = False
        return numeric

    def excess(self) -> Floats:
        """The held-out inertia on each axis, less what independent variables would put there.

        In a numeric table, those have the variance that the earlier axes leave unexplained. A
        factor has no single variance, so with factors they are taken whole.
        """
        inertia, squares = _column_squares(self.rows @ self.vectors), self.vectors**2
        if self.factors:
            noise = (_column_squares(self.rows) * self._numeric()) @ squares
            for factor in self.factors:
                noise += _column_squares(self.rows[:, factor] @ self.vectors[factor])
            return inertia - noise
        steps = zip(squares.T, self._residuals(), strict=False)
        noise = np.array(
            [share @ _noise_variances(earlier, rest) for share, (earlier, rest) in steps]
        )
        noise[1:] *= _MARGIN
        return inertia - noise

    def errors(self) -> Floats:
        """The squared error from 0 axes on, when each variable is predicted from the others.

        Placing a row without one variable, and reading that variable off the axes, comes to
        dividing its ordinary residual by 1 minus its leverage.
        """
        errors, numeric = [], self._numeric()
        for vectors, rest in self._residuals():
            outside = np.maximum(1 - np.square(vectors).sum(axis=1), _SPENT)
            error = (_column_squares(rest) / outside**2)[numeric].sum()
            for factor in self.factors:
                part = vectors[factor]
                outside = (1 + _SPENT) * np.eye(len(part)) - part @ part.T
                error += np.square(np.linalg.solve(outside, rest[:, factor].T)).sum()
            errors.append(error)
        return np.array(errors)


@dataclass(frozen=True)
class RowSample:
    """The rows of a PCA, an MCA or a FAMD: numeric columns, then the indicators of `factors`.

    counts, weights: how many individuals each row stands for, and the weight of each.
    scaled: whether numeric columns are standardised.
    """

    table: Floats
    counts: Ints
    weights: Floats
    column_weights: Floats
    scaled: bool
    factors: tuple[slice, ...] = ()

    def trial(self, fitted: Ints, held: Ints, axes: int) -> RowTrial | None:
        """Refit, centring and scaling included, on `fitted` individuals of each row."""
        inside, outside = fitted > 0, held > 0
        rows = Rows.of(self.table[inside], (fitted * self.weights)[inside])
        stats = moments_for_axes(rows)
        if stats.constant.all():
            return None
        scale = stats.deviation if self.scaled else np.ones(rows.width)
        for factor in self.factors:
            scale[factor] = np.sqrt(np.maximum(stats.mean[factor], 0))
        weights = np.where(stats.constant, 0, self.column_weights)
        metric = Metric(stats.mean, np.where(stats.constant, 1, scale), weights)
        rank = min(rows.count, rows.width)
        found = principal_axes(rows, stats, metric, axes, rank)
        vectors = _widened(found.vectors * np.sqrt(weights)[:, None], axes)
        shares, others = (held * self.weights)[outside], self.table[outside]
        others -= metric.centre
        others *= metric.stretch
        others *= np.sqrt(shares / shares.sum())[:, None]
        return RowTrial(found.values**2, vectors, others, self.factors)


@dataclass(frozen=True)
class CountTrial:
    """For each axis, the covariance of row and column scores: as fitted, and as held out.

    start: the held-out table's squared chi-square distance from independence.
    """

    eigenvalues: Floats
    fitted: Floats
    held: Floats
    start: float

    def excess(self) -> Floats:
        """Independent rows and columns would give 0."""
        return self.held

    def errors(self) -> Floats:
        """The squared distance from the held-out table to its model, from 0 axes on."""
        return self.start + np.append(0, np.cumsum(self.fitted * (self.fitted - 2 * self.held)))


@dataclass(frozen=True)
class CountSample:
    """A contingency table, whose individuals are those that it counts, with their row's weight."""

    counts: Ints
    weights: Floats
    excluded: Ints

    def trial(self, fitted: Ints, held: Ints, axes: int) -> CountTrial:
        """Refit on `fitted` individuals of each cell."""
        table, others = fitted * self.weights[:, None], held * self.weights[:, None]
        table, others = table / table.sum(), others / others.sum()
        masses, margin = table.sum(axis=1), table.sum(axis=0)
        metric = chi_square_metric(margin, self.excluded)
        found = profile_axes(table, masses, metric, axes, min(table.shape))
        columns = found.vectors * (metric.weights > 0)[:, None]
        rows = ratio((profiles_of(table) - margin) @ columns, found.kept, 0.0)
        others -= np.outer(others.sum(axis=1), others.sum(axis=0))
        start = ratio(np.ones(1), masses, 0.0) @ others**2 @ metric.stretch**2
        held_out = np.einsum("ik,ik->k", rows, others @ columns)
        return CountTrial(found.values**2, found.kept, held_out, float(start))


Sample: TypeAlias = RowSample | CountSample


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


def _column_squares(table: Floats) -> Floats:
    return np.einsum("ij,ij->j", table, table)


def _noise_variances(vectors: Floats, rest: Floats) -> Floats:
    """The variances of independent columns whose residuals off `vectors` would match `rest`."""
    left, count = _column_squares(rest), len(vectors)
    if count > _MANY_COLUMNS:
        return left / np.maximum(1 - np.square(vectors).sum(axis=1), _SPENT)
    mixing = np.square(np.eye(count) - vectors @ vectors.T)
    return np.linalg.solve(mixing + _SPENT * np.eye(count), left)


def _widened(vectors: Floats, axes: int) -> Floats:
    """With null axes in place of those that a sample is too small to have."""
    return np.pad(vectors, [(0, 0), (0, axes - vectors.shape[1])])


def _folds(counts: Ints, rng: np.random.Generator) -> Ints:
    """The individuals of each row or cell, dealt to the folds, which come first."""
    if counts.max() > 1:
        return np.moveaxis(rng.multinomial(counts, np.full(FOLDS, 1 / FOLDS)), -1, 0)
    fold = np.full(counts.shape, -1)
    fold[counts > 0] = rng.permutation(counts.sum()) % FOLDS
    return np.equal.outer(np.arange(FOLDS), fold).astype(np.intp)
