"""Orthogonal polynomials, for `poly(x, 2)` and for ordered factors."""

from dataclasses import dataclass

import numpy as np

from pyfactominer.core.types import Floats


@dataclass(frozen=True)
class Polynomials:
    """Polynomials that are orthonormal over some points, each with a positive leading term.

    Column k of `steps` writes x times polynomial k in terms of polynomials 0 to k + 1.
    """

    centre: float
    constant: float
    steps: Floats

    def at(self, points: Floats) -> Floats:
        """Their values at any points, from degree 1 on."""
        basis = np.full((len(points), len(self.steps)), self.constant, order="F")
        for done, step in enumerate(self.steps.T, start=1):
            raised = (points - self.centre) * basis[:, done - 1]
            basis[:, done] = (raised - basis[:, :done] @ step[:done]) / step[done]
        return basis[:, 1:]


def orthonormal(points: Floats, degree: int) -> tuple[Polynomials, Floats]:
    """The polynomials up to `degree` over `points`, and their values there (Arnoldi's method)."""
    centre, constant = float(points.mean()), len(points) ** -0.5
    basis = np.full((len(points), degree + 1), constant, order="F")
    steps = np.zeros((degree + 1, degree))
    for done in range(1, degree + 1):
        raised = (points - centre) * basis[:, done - 1]
        for _ in range(2):  # the second pass removes what rounding left of the first
            overlap = raised @ basis[:, :done]
            raised -= basis[:, :done] @ overlap
            steps[:done, done - 1] += overlap
        steps[done, done - 1] = np.linalg.norm(raised)
        basis[:, done] = raised / steps[done, done - 1]
    return Polynomials(centre, constant, steps), basis[:, 1:]
