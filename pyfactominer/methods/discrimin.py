"""ade4's discriminant analysis, and its permutation test."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core import spectrum
from pyfactominer.core.discriminant.canonical import (
    Components,
    between_shares,
    canonical_axes,
    permuted_shares,
    round_breaks,
)
from pyfactominer.core.factorial.axes import moments_for_axes
from pyfactominer.core.moments import Moments
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.classifier import SAME_MEANS, grouped_recipe, warn_of_perfect_axes
from pyfactominer.methods.discrimin_result import DiscriminResult, Histogram, RandTest, Simulated
from pyfactominer.methods.discrimin_table import read_predictors
from pyfactominer.results.blocks import by_axis, named, numbered
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.messages import check_integer, check_option, progress, report_constant
from pyfactominer.tables.weights import Weights, are_whole

_MOST_COUNTED = 10**7
_MOST_REPEATS = 10**7
_TIE = 1e-12


@as_in_r("ade4")
def discrimin(X: Any, groups: Any, nf: int = 2) -> DiscriminResult:
    """Descriptive discriminant analysis, as ade4's `discrimin`.

    Parameters
    ----------
    X
        The result of `PCA` or `MCA`, whose active rows, columns and weights are used whatever
        its `ncp`. Or a table, taken as ade4's `dudi.pca` takes numbers, `dudi.acm` categories
        and `dudi.hillsmith` a mixture.
    groups
        The group of each row: the values, or the column of the table that has them.
    nf
        How many axes to keep, at most. `eig` lists them all.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> discrimin(load_dataset("iris"), "Species").eig.round(6).tolist()
    [0.969872, 0.222027]
    """
    call, nf = Call(discrimin, locals()), check_integer("nf", nf)
    given = read_predictors(X, groups)
    rows, order, levels = given.cloud.rows, given.order, given.grouped.levels
    stats, truth = _measured(given.cloud), given.grouped.fitted_series()
    complete = sum(bool(codes.min() >= 0) for codes in rows.codes)  # each costs a dimension
    width = rows.width - complete
    components = Components.of(rows, stats, min(rows.weighing - 1, width))
    shares, means = components.group_means(given.grouped.groups.codes, len(levels))

    scale, weights = given.metric(stats)
    principal, turn = components.principal(stats.deviation / scale * np.sqrt(weights), order)
    eig, axes = canonical_axes(shares, means @ turn)
    if not len(eig):
        raise ValueError(SAME_MEANS)
    warn_of_perfect_axes(int(np.count_nonzero(eig > 1 - _TIE)), rows.weighing, len(levels), width)
    cp = axes[:, :nf]
    kept = turn @ cp
    fa = components.vectors @ kept * (scale / components.standard.scale)[:, None]
    if principal.shape[1] < rows.width:  # of the weights that give these scores, the shortest
        roots = np.sqrt(weights)[:, None]
        fa = principal @ (principal.T @ (fa / roots)) * roots
    if given.axes is not None:
        cp = cp * _agreement(principal, given.axes)[:, None]
    va = np.where(stats.constant[:, None], np.nan, components.cor @ kept)
    return DiscriminResult(
        eig=named(eig, numbered("DS", len(eig))),
        nf=cp.shape[1],
        fa=by_axis(fa[order], given.labels[order], "DS"),
        li=by_axis(components.scores(kept), truth.index, "DS"),
        va=by_axis(va[order], given.labels[order], "CS"),
        cp=by_axis(cp, numbered("RS", len(cp)), "DS"),
        gc=by_axis(means @ kept, levels, "DS"),
        call=call.text,
        _recipe=(
            call.recipe(groups=truth)
            if isinstance(X, Result)
            else grouped_recipe(call, given.grouped)
        ),
        _groups=truth,
        _components=components,
    )


def _measured(cloud: Cloud) -> Moments:
    stats = moments_for_axes(cloud.rows)
    if not np.isfinite(stats.variance).all():
        cloud.require_complete("X")
        cloud.measured()  # which names a column that is too large
    constant = stats.constant
    report_constant(cloud.names[constant[: len(cloud.names)]], every=bool(constant.all()))
    return stats


def _agreement(principal: Floats, shown: Floats) -> Floats:
    """What gives the `principal` axes the signs of an earlier result, which kept those `shown`."""
    signs, both = spectrum.signs(principal), min(principal.shape[1], shown.shape[1])
    signs[:both] = np.where(np.sum(principal[:, :both] * shown[:, :both], axis=0) < 0, -1, 1)
    return signs


def _individuals(weights: Weights) -> tuple[Ints, Floats]:
    """The row and the share of each individual. Whole counts repeat their row."""
    counts = weights.counts
    if weights.kind == "survey" or not are_whole(counts):
        return np.flatnonzero(counts), counts[counts > 0] / counts.sum()
    if counts.sum() > max(_MOST_COUNTED, len(counts)):
        raise ValueError(
            f"The weights count {counts.sum():,.0f} individuals, and randtest deals out "
            f"{_MOST_COUNTED:,} at most. If they are survey weights, say so with survey_weights."
        )
    rows = np.repeat(np.arange(len(counts)), np.rint(counts).astype(np.intp))
    return rows, np.full(len(rows), 1 / len(rows))


@as_in_r("ade4")
def randtest(
    xtest: DiscriminResult, nrepet: int = 999, seed: int = 1, output: str = "light"
) -> RandTest:
    """Test whether the groups differ, by dealing them to the rows at random, as ade4's `randtest`.

    The statistic is the sum of the discriminant powers, Pillai's trace, over the table's rank.

    Parameters
    ----------
    xtest
        The result of `discrimin`.
    nrepet, seed
        How many permutations to draw. They are those that R draws after `set.seed(seed)`.
    output
        "full" also keeps the simulated values, in `sim`.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> test = randtest(discrimin(load_dataset("iris"), "Species"), 99)
    >>> round(test.obs, 4), test.pvalue
    (0.298, 0.01)
    """
    call = Call(randtest, locals())
    if not isinstance(xtest, DiscriminResult):
        raise TypeError(f"randtest takes the result of discrimin, not a {type(xtest).__name__}.")
    if (nrepet := check_integer("nrepet", nrepet, 2)) > _MOST_REPEATS:
        raise ValueError(f"nrepet can be {_MOST_REPEATS:,} at most, not {nrepet:,}.")
    full, random = check_option("output", output, ("light", "full")) == "full", RRandom(seed)
    scores, groups = xtest._components.scores(), len(xtest.gc)
    dealt, shares = _individuals(xtest._weights())
    if len(xtest.cp) == len(dealt) - 1:
        raise ValueError(
            f"The columns span all that {len(dealt):,} rows can, so every grouping has the same "
            "statistic and there is nothing to test. Use fewer columns."
        )
    weighted = np.column_stack([scores[dealt] * shares[:, None], shares])
    codes = np.asarray(xtest._groups.cat.codes, dtype=np.intp)[dealt]
    obs = float(between_shares(weighted, codes[None, :], groups)[0])
    with progress(nrepet, "Permutations") as advance:
        sim = permuted_shares(weighted, codes, groups, nrepet, random, advance)
    sim.flags.writeable = False
    mean, variance = float(sim.mean()), float(sim.var(ddof=1))
    return RandTest(
        sim=sim if full else None,
        obs=obs,
        alter="greater",
        rep=nrepet,
        expvar=pd.Series(
            [(obs - mean) / variance**0.5 if variance else np.nan, mean, variance],
            ["Std.Obs", "Expectation", "Variance"],
        ),
        pvalue=(int(np.count_nonzero(sim >= obs * (1 - _TIE))) + 1) / (nrepet + 1),
        plot_=_simulated(sim, obs),
        call=call.text,
        _recipe=call.recipe(output="full" if full else None),
    )


def _simulated(sim: Floats, obs: float) -> Simulated:
    breaks = round_breaks(sim.min(), sim.max(), 10)
    step, margin = breaks[1] - breaks[0], np.ptp(sim) / (np.log2(len(sim)) + 1)
    places = np.searchsorted(breaks[1:-1] + 1e-7 * step, sim)
    counts = np.bincount(places, minlength=len(breaks) - 1).astype(float)
    hist = Histogram(breaks, counts, counts / (len(sim) * step), breaks[:-1] + step / 2)
    return Simulated(hist, (min(sim.min(), obs) - margin, max(sim.max(), obs) + margin))
