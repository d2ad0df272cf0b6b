"""The spectrum of a sparse table once centred, which is dense and so is never formed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from pyfactominer.core import spectrum
from pyfactominer.core.spectrum import Spectrum
from pyfactominer.core.types import Floats

EXACT_SIDE = 2_000  # up to this short side, every singular value is found
MOST_AXES = 500  # beyond it, only the leading ones, and at most this many
_BLOCK_CELLS = 2**20
_SPARSE_COST = 100  # how many dense multiplications take as long as one sparse one
_SHIFT = 0.01  # Lanczos stops on a relative residual, which a null value would never reach
_RESIDUAL = 1e-13
_ROUGH_RESIDUAL = 1e-3
_NULL = 1e-13  # a squared singular value under this share of the centring is rounding noise


@dataclass(frozen=True)
class Centred:
    """The matrix Z = `table` - `left` `right`', where `table` is sparse."""

    table: Any
    left: Floats
    right: Floats

    @property
    def T(self) -> "Centred":
        """The transpose."""
        return Centred(self.table.T, self.right, self.left)

    @property
    def removed(self) -> float:
        """The sum of squares of what centring takes away."""
        return float(self.left @ self.left * (self.right @ self.right))

    def times(self, vectors: Floats) -> Floats:
        """Z times a vector or a matrix."""
        return self.table @ vectors - np.multiply.outer(self.left, self.right @ vectors)

    def cross(self) -> Floats:
        """Z'Z."""
        count, width = self.table.shape
        pairs = np.square(np.diff(self.table.tocsr().indptr), dtype=float).sum()
        if pairs * _SPARSE_COST > count * width**2:
            return sum((block.T @ block for block in self.blocks()), np.zeros((width, width)))
        half = self.table.T @ self.left - self.left @ self.left / 2 * self.right
        cross = (self.table.T @ self.table).toarray()
        cross -= np.outer(half, self.right)
        cross -= np.outer(self.right, half)
        return cross

    def blocks(self) -> Iterator[Floats]:
        """The rows of Z, a few at a time."""
        table, (count, width) = self.table.tocsr(), self.table.shape
        size = max(width, _BLOCK_CELLS // width)
        for start in range(0, count, size):
            at = slice(start, start + size)
            yield table[at].toarray() - np.outer(self.left[at], self.right)


def of_centred(matrix: Centred, wanted: int) -> Spectrum:
    """Every singular value up to a short side of `EXACT_SIDE`, and then the first `wanted`."""
    count, width = matrix.table.shape
    if count < width:
        return spectrum.of_transpose(of_centred(matrix.T, wanted), wanted, matrix.T.times)
    if width <= EXACT_SIDE:
        return spectrum.of_cross(matrix.cross(), wanted, matrix.blocks, matrix.removed)
    return _leading(matrix, wanted)


def _leading(matrix: Centred, wanted: int) -> Spectrum:
    """By Lanczos iterations on Z'Z, from a fixed start.

    One run may see a repeated value only once, so what is left is searched for a larger one.
    """
    width, transpose, random = matrix.table.shape[1], matrix.T, np.random.default_rng(0)
    shift, noise = _SHIFT * matrix.removed, _NULL * matrix.removed

    def largest(count: int, outside: Floats, residual: float) -> tuple[Floats, Floats]:
        def product(vector: Floats) -> Floats:
            image = transpose.times(matrix.times(vector - outside @ (vector @ outside)))
            return image - outside @ (image @ outside) + shift * vector

        operator = scipy.sparse.linalg.LinearOperator((width, width), product, dtype=float)
        steps, start = min(width, max(2 * count + 1, 40)), random.normal(size=width)
        found = scipy.sparse.linalg.eigsh(operator, count, v0=start, ncv=steps, tol=residual)
        return found[0] - shift, found[1]

    squares, vectors = largest(wanted, np.empty((width, 0)), _RESIDUAL)
    while largest(1, vectors, _ROUGH_RESIDUAL)[0][0] > squares.min() * (1 + 1e-9) + noise:
        weakest = squares.argmin()
        square, vector = largest(1, vectors, _RESIDUAL)
        squares[weakest], vectors[:, weakest] = square[0], vector[:, 0]
    order = np.argsort(-squares, kind="stable")
    return Spectrum(np.sqrt(np.where(squares > noise, squares, 0.0))[order], vectors[:, order])
