"""Rotation of the first axes of a PCA, an MCA or a FAMD."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core import spectrum
from pyfactominer.core.factorial import rotation
from pyfactominer.core.factorial.rotation import Loadings
from pyfactominer.core.types import Floats
from pyfactominer.methods.rotate_recipes import recipe_for
from pyfactominer.methods.rotate_result import Rotated
from pyfactominer.methods.rotate_turn import Turn, with_leading
from pyfactominer.results.recipe import Recipe
from pyfactominer.tables.messages import check_integer, counted, warn

_TIE = 1e-9


def rotate(res: Any, dim: int = 2) -> Any:
    """Rotate the first `dim` axes, so that each variable goes with as few of them as it can.

    The standardised scores turn, so they stay uncorrelated, and together they explain what they
    did. The criterion is the variance across the variables of their correlation ratios, or
    squared correlations, summed over the axes. A plane's angle is the closed form of Chavent,
    Kuentz and Saracco (2009). More axes are turned pair by pair until none moves.

    Parameters
    ----------
    res
        The result of `PCA`, `MCA` or `FAMD`. A rotated one starts again from its unrotated axes.
    dim
        How many axes to rotate: from 2 to the number that `res` kept.

    Returns
    -------
    A result of the same kind, whose rotated axes come by falling variance, with `var.eta2`,
    `rotation`, `theta`, `criterion`, `plot_rotation` and `plot_criterion`.

    Examples
    --------
    >>> from pyfactominer import MCA, load_dataset
    >>> turned = rotate(MCA(load_dataset("tea").iloc[:, :18]))
    >>> round(turned.theta, 7), turned.criterion.round(8).tolist()
    (-0.3431393, [0.05591597, 0.06100874])
    """
    res = res.unrotated if isinstance(res, Rotated) else res
    kind, dim = recipe_for(res), check_integer("dim", dim, least=2)
    recipe, deviations = kind(res, dim), _deviations(res, dim)
    loadings = recipe.loadings()
    found = _best(loadings)
    links = loadings.turned(found).links()
    found = found[:, rotation.falling(Turn(found, deviations).after ** 2, links)]
    found *= spectrum.signs(recipe.vectors() @ Turn(found, deviations).of_vectors)

    turned, before = loadings.turned(found), recipe.links()
    eta2 = with_leading(before, turned.links()).where(before.notna())
    blocks = recipe.blocks(Turn(found, deviations), eta2)
    axes = res._scores().columns[:dim]
    b, c = loadings.slopes(np.array([0]), np.array([1]))
    call = replace(res.call, call=f"rotate({res.call.call}, dim={dim})")
    return recipe.result(
        **{
            **vars(res),
            **blocks,
            "call": call,
            "_recipe": Recipe("rotate", dict(res=res, dim=dim)),
        },
        dim=dim,
        rotation=pd.DataFrame(found, axes, axes),
        theta=rotation.best_angle(b, c).item() if dim == 2 else None,
        slope=pd.Series({"b": b.item(), "c": c.item()}) if dim == 2 else None,
        criterion=pd.Series({"before": loadings.criterion(), "after": turned.criterion()}),
        eta2_before=before.iloc[:, :dim],
        _unrotated=res,
    )


def _deviations(res: Any, dim: int) -> Floats:
    """The standard deviations of the first `dim` scores, if those can be rotated."""
    values = res.svd.vs.to_numpy()
    kept, real = res.call.ncp, int(np.count_nonzero(values))
    if dim > real:
        mend = f"Use dim={real} at most." if real > 1 else "A rotation needs two."
        raise ValueError(
            f"dim={dim}, but the table has only {counted(real, 'axis', 'axes')} with any "
            f"variance. {mend}"
        )
    if dim > kept:
        raise ValueError(
            f"dim={dim}, but the result kept {counted(kept, 'axis', 'axes')}. "
            f"Run the analysis with ncp={dim}."
        )
    if dim < real and values[dim] >= values[dim - 1] * (1 - _TIE):
        warn(
            f"Axes {dim} and {dim + 1} have the same eigenvalue, so the data don't say which of "
            "them to rotate. Choose a dim that doesn't part equal eigenvalues."
        )
    return values[:dim]


def _best(loadings: Loadings) -> Floats:
    found = rotation.varimax(loadings)
    if found.flat:
        warn("The criterion is the same at every angle, so the axes were not turned.")
    if not found.settled:
        warn(
            f"The axes still moved after {rotation.MOST_SWEEPS:,} sweeps: the criterion is nearly "
            "flat, and the rotation is approximate. Try a smaller dim."
        )
    return found.rotation
