"""R's default random numbers, so that a seed gives here what it gives after `set.seed`."""

from numbers import Real
from typing import Any

import numpy as np
import scipy

from pyfactominer.core.types import Floats, Ints

_STATE_WORDS = 624
_LARGEST_SEED = 2**31 - 1
_REDRAW_ABOVE = 10**7  # from a larger population, R draws again when a position repeats
_ALIAS_ABOVE = 200  # with more likely positions than this, R takes Walker's alias method


def _twister(seed: Any) -> np.random.MT19937:
    """The Mersenne Twister, its state filled by a congruential generator as `set.seed` does."""
    number = isinstance(seed, Real) and not isinstance(seed, bool)
    if not number or not abs(seed) <= _LARGEST_SEED or seed != int(seed):
        raise ValueError(
            f"seed must be a whole number that R's set.seed takes, such as 42 (at most "
            f"{_LARGEST_SEED:,} either side of 0), not {seed!r}."
        )
    word, words = int(seed), []
    for _ in range(51 + _STATE_WORDS):
        word = (69069 * word + 1) % 2**32
        words.append(word)
    twister = np.random.MT19937(0)
    key = np.array(words[-_STATE_WORDS:], dtype=np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _STATE_WORDS}}
    return twister


def _falling(values: Floats) -> Ints:
    """Positions by falling value. Ties are left where a heapsort leaves them, as in R."""
    if len(np.unique(values)) == len(values):
        return np.argsort(-values)
    keys, heap = values.tolist(), list(range(len(values)))

    def sink(at: int, end: int) -> None:
        while (child := 2 * at + 1) < end:
            child += child + 1 < end and keys[heap[child + 1]] < keys[heap[child]]
            if keys[heap[at]] <= keys[heap[child]]:
                return
            heap[at], heap[child], at = heap[child], heap[at], child

    for at in reversed(range(len(heap) // 2)):
        sink(at, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return np.array(heap)


def _aliases(shares: Floats) -> tuple[Floats, Ints]:
    """Walker's table: the chance that each position keeps a draw, and who gets it otherwise."""
    chance, alias = shares * len(shares), np.arange(len(shares))
    needy, donors = np.flatnonzero(chance < 1).tolist(), np.flatnonzero(chance >= 1).tolist()
    for position in needy:  # which grows, as donors fall under 1 in their turn
        if not donors:
            break
        alias[position] = donors[-1]
        chance[donors[-1]] += chance[position] - 1
        if chance[donors[-1]] < 1:
            needy.append(donors.pop())
    return chance, alias


class RRandom:
    """R's generator after `set.seed(seed)`. Successive calls go on along one stream, as in R.

    >>> draws = RRandom(42)
    >>> draws.runif(2).round(6).tolist(), (draws.sample(10, 3) + 1).tolist()
    ([0.914806, 0.937075], [1, 9, 2])
    """

    def __init__(self, seed: Any) -> None:
        self._twister = _twister(seed)

    def _words(self, count: int) -> Ints:
        return self._twister.random_raw(count).view(np.int64)

    def runif(self, n: int) -> Floats:
        """`n` uniform numbers, strictly between 0 and 1."""
        return np.maximum(self._words(n) / 2**32, 0.5 / (2**32 - 1))

    def rnorm(self, n: int) -> Floats:
        """`n` standard normal numbers, each the quantile of a probability made of two draws."""
        coarse, fine = self.runif(2 * n).reshape(n, 2).T
        return scipy.special.ndtri((np.floor(coarse * 2**27) + fine) / 2**27)

    def sample(
        self, n: int, size: int | None = None, replace: bool = False, prob: Any = None
    ) -> Ints:
        """R's `sample.int(n, size, replace, prob) - 1`: positions from 0, by default all `n`."""
        n, size = int(n), int(n if size is None else size)
        if size < 0 or (size > n and not (replace and n > 0)):
            raise ValueError(f"Can't draw {size:,} positions out of {n:,}.")
        if prob is not None:
            return self._weighted(n, size, replace, np.asarray(prob, dtype=float))
        if replace:
            return self._below(n, size)
        if n > _REDRAW_ABOVE and size <= n / 2:
            seen: dict[int, None] = {}
            while len(seen) < size:
                seen |= dict.fromkeys(self._below(n, size - len(seen)).tolist())
            return np.array(list(seen), dtype=np.intp)
        return self._distinct(n, size)

    def _candidates(self, n: int, count: int) -> Ints:
        """Numbers with just enough bits to reach n - 1, made of the top 16 bits of each word."""
        bits = (n - 1).bit_length()
        pieces = (self._words(count * (bits // 16 + 1)) >> 16).reshape(count, -1)
        values = pieces[:, 0]
        for piece in pieces.T[1:]:
            values = values << 16 | piece
        return values & (2**bits - 1)

    def _below(self, n: int, size: int) -> Ints:
        """Uniform positions, by rejection. No word is drawn that R wouldn't draw."""
        found = [np.empty(0, dtype=np.intp)]
        while size:
            values = self._candidates(n, size)
            found.append(values[values < n])
            size -= len(found[-1])
        return np.concatenate(found)

    def _distinct(self, n: int, size: int) -> Ints:
        """Draws from an urn in which the last ball takes the place of the one drawn."""
        urn: Any = list(range(n)) if size * 16 > n else np.arange(n)
        drawn, left = [], n
        while left > n - size:
            same_bits = left - (1 << (left - 1).bit_length()) // 2
            for place in self._candidates(left, min(same_bits, size - (n - left))).tolist():
                if place < left:
                    left -= 1
                    drawn.append(urn[place])
                    urn[place] = urn[left]
        return np.array(drawn, dtype=np.intp)

    def _weighted(self, n: int, size: int, replace: bool, prob: Floats) -> Ints:
        if prob.shape != (n,) or not np.isfinite(prob).all() or (prob < 0).any():
            raise ValueError(f"prob must be {n:,} finite numbers, none of them negative.")
        if np.count_nonzero(prob) < (1 if replace else max(size, 1)):
            raise ValueError(f"prob has too few values above 0 to draw {size:,} positions.")
        shares = prob / prob.cumsum()[-1]
        if replace and np.count_nonzero(n * shares > 0.1) > _ALIAS_ABOVE:
            chance, alias = _aliases(shares)
            pairs = [(self._below(n, 1)[0], self.runif(1)[0]) for _ in range(size)]
            return np.array([at if u < chance[at] else alias[at] for at, u in pairs], dtype=np.intp)
        order = _falling(shares)
        shares, draws = shares[order], self.runif(size)
        if replace:
            return order[np.searchsorted(shares.cumsum()[:-1], draws)]
        drawn, mass = [], 1.0
        for draw in draws:
            place = np.searchsorted(shares.cumsum()[:-1], draw * mass)
            drawn.append(order[place])
            mass -= shares[place]
            order, shares = np.delete(order, place), np.delete(shares, place)
        return np.array(drawn, dtype=np.intp)
