"""Group labels dealt to the rows at random, in the order in which ade4 deals them."""

from collections.abc import Callable

import numpy as np
import scipy

from pyfactominer.core.moments import ratio
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints

_BATCH_CELLS = 2**16


def urn_orders(uniforms: Floats) -> Ints:
    """One permutation for each line of `uniforms`, by emptying an urn.

    Each draw takes the ball at a uniform place, and the last ball moves into that place. So a
    draw gets the place's own ball, or the one that the previous draw from there moved in.
    """
    lines, size = uniforms.shape
    starts, every = np.arange(lines)[:, None] * size, np.arange(lines * size)
    places = (uniforms * np.arange(size, 0, -1)).astype(np.min_scalar_type(size))
    by_place = (np.argsort(places, axis=1, kind="stable") + starts).ravel()
    balls = (places + starts).ravel()
    tails = every.reshape(lines, size)[:, ::-1].ravel()  # the last place at each draw
    latest = np.full(len(every), -1)
    latest[balls] = every
    # The ball that a draw moves was itself moved there by the latest draw from the last place.
    source = np.where(latest[tails] < 0, every, latest[tails])
    while not np.array_equal(further := source[source], source):
        source = further
    again = np.flatnonzero(np.diff(balls[by_place]) == 0)
    balls[by_place[again + 1]] = tails[source[by_place[again]]]
    return balls.reshape(lines, size) - starts


def between_shares(weighted: Floats, labels: Ints, groups: int) -> Floats:
    """For each line of `labels`, the mean over the components of their variance between groups.

    weighted: each row's components, of variance 1, times its share; then that share.
    """
    lines, size = labels.shape
    cells = (labels.T + np.arange(lines) * groups).ravel()
    members = (np.ones(labels.size), cells, np.arange(size + 1) * lines)
    sums = scipy.sparse.csc_array(members, shape=(lines * groups, size)) @ weighted
    between = ratio(np.square(sums[:, :-1]).mean(axis=1), sums[:, -1], 0.0)
    return between.reshape(lines, groups).sum(axis=1)


def permuted_shares(
    weighted: Floats,
    codes: Ints,
    groups: int,
    count: int,
    random: RRandom,
    advance: Callable[[int], object],
) -> Floats:
    """`between_shares` for `count` random deals of `codes`. Rows keep their weights."""
    size, found = len(codes), np.empty(count)
    batch = max(_BATCH_CELLS // size, 1)
    for start in range(0, count, batch):
        lines = min(batch, count - start)
        labels = np.empty((lines, size), dtype=np.intp)
        orders = urn_orders(random.runif(lines * size).reshape(lines, size))
        np.put_along_axis(labels, orders, codes[None, :], axis=1)
        found[start : start + lines] = between_shares(weighted, labels, groups)
        advance(lines)
    return found


def round_breaks(low: float, high: float, bins: int) -> Floats:
    """About `bins` intervals that cover `low` to `high`, at the round values of R's `pretty`."""
    rough = (high - low if high - low > 1e-12 * abs(high) else abs(high) or 1) / bins
    decade = 10 ** np.floor(np.log10(rough))
    # Where pretty's default biases, 1.5 and 2.75, tip the step from 1 to 2, to 5 and to 10.
    step = decade * (1, 2, 5, 10)[int(np.searchsorted([1.4, 2.8, 7], rough / decade))]
    first, last = np.floor(low / step + 1e-10), np.ceil(high / step - 1e-10)
    return np.arange(first, max(last, first + 1) + 1) * step
