"""The R function that one of ours repeats, as its own file declares it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pyfactominer.tables.calls import public_function
from pyfactominer.tables.options import checks_names

Function = TypeVar("Function", bound=Callable[..., Any])
_NEAREST = {  # hints, for some that have no original
    "GFA": "svd_triplet(X, row_w, col_w) has the same axes.",
    "AFD": "discrimin(X, groups) has the same powers, and lda the same directions.",
    "rotate": "The analysis before the rotation, res.unrotated, has one.",
}


@dataclass(frozen=True)
class Original:
    """A function of an R package, whose arguments are ours with dots.

    graph: it draws unless told not to.
    seed: our default seed, where it draws from R's generator.
    random: the argument without which it draws nothing.
    """

    package: str
    name: str
    graph: bool
    seed: int | None
    random: str | None


def as_in_r(
    package: str, name: str | None = None, random: str | None = None
) -> Callable[[Function], Function]:
    """Declare that a function repeats that of an R `package`, by default of the same name.

    That gives it `r_code` and `r.compare`. Since R takes the start of an argument's name for the
    whole, as in `scale = FALSE`, an unknown name is then answered with the nearest.
    """

    def decorate(function: Function) -> Function:
        known, checked = inspect.signature(function).parameters, checks_names(function)
        seed = known["seed"].default if "seed" in known else None
        original = Original(package, name or function.__name__, "graph" in known, seed, random)
        vars(checked)["original"] = original
        return checked

    return decorate


def original_of(function: str) -> Original:
    """The original of a public function. A recipe from a file may run no other function."""
    if original := getattr(public_function(function), "original", None):
        return original
    raise ValueError(f"{function} has no original in R. {_NEAREST.get(function, '')}".strip())
