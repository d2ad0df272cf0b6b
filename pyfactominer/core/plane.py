"""Quality and contribution on a plane, from those on its axes."""

from pyfactominer.core.types import Floats


def plane_cos2(cos2: Floats) -> Floats:
    """How well a plane shows each point, from a column for each of its axes."""
    return cos2.sum(axis=1)


def plane_contrib(contrib: Floats, eigenvalues: Floats) -> Floats:
    """Each point's part in the inertia of a plane: its axes count by their eigenvalues."""
    return contrib @ (eigenvalues / (eigenvalues.sum() or 1))
