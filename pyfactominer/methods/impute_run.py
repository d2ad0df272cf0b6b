"""The options of an imputation, its starting points, and the run from the best of them."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pyfactominer.core.factorial.imputation import (
    Completion,
    DivergenceError,
    Gapped,
    ImputationOptions,
    complete,
)
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.impute_table import ActivePart
from pyfactominer.tables.messages import (
    check_integer,
    check_not_negative,
    counted,
    progress,
    report_constant,
    warn,
)

METHODS = ("Regularized", "EM")


def options_of(
    ncp: Any, method: str, coeff_ridge: Any, threshold: Any, maxiter: Any
) -> ImputationOptions:
    """The options, checked. `method` is one of `METHODS`."""
    return ImputationOptions(
        check_integer("ncp", ncp, least=0),
        check_not_negative("coeff_ridge", coeff_ridge) * (method == "Regularized"),
        check_not_negative("threshold", threshold),
        check_integer("maxiter", maxiter),
    )


def random_start(data: Gapped, seed: Any) -> Floats | None:
    """The start that R draws from `seed`. With none, it is from the means."""
    return None if seed is None else _drawn(data, RRandom(seed))


def _drawn(data: Gapped, draws: RRandom) -> Floats:
    """A value for each gap: normal about the mean of a number, random shares for a factor."""
    means, table = data.means(data.table), data.table.copy(order="F")
    spread = np.sqrt(data.means((table - means) ** 2)) if data.kind != "unscaled PCA" else 1.0
    for run in data.factors:
        gaps, held = np.isnan(table[:, run.start]), means[run] > 0
        shares = np.zeros((gaps.sum(), len(held)))
        shares[:, held] = draws.runif(gaps.sum() * held.sum()).reshape(-1, held.sum())
        table[gaps, run] = shares / shares.sum(axis=1, keepdims=True)
    columns, rows = np.nonzero(np.isnan(table.T))
    table[rows, columns] = means[columns] + draws.rnorm(len(rows)) * (spread * data.varies)[columns]
    return table.ravel("F")[data.gaps]


def several_starts(data: Gapped, seed: Any, count: int) -> Iterator[Floats | None]:
    """The means, then random starts. As in R, start k + 1 is drawn after `set.seed(k * seed)`."""
    draws = RRandom(0 if seed is None else seed)
    yield None
    for k in range(1, count):
        if seed is not None:
            draws = RRandom(int(np.fmod(k * int(seed), 2**31)))
        yield _drawn(data, draws)


def best_run(
    active: ActivePart, options: ImputationOptions, starts: Iterable[Floats | None], count: int = 1
) -> Completion:
    """Of the runs from the `count` `starts`, the one that fits the observed cells best."""
    data = active.data
    _check(active, options.ncp)

    def error(found: Completion) -> float:
        return float(np.nansum((found.fitted - data.table) ** 2 * counts))

    counts = data.shares[:, None] if data.count != len(data.table) else 1.0
    with progress(options.maxiter * count, "Imputing", "step") as advance:
        try:
            runs = (complete(data, options, each, advance) for each in starts)
            found = min(runs, key=error) if count > 1 else next(runs)
        except DivergenceError:
            raise ValueError(
                f"The estimates diverge with ncp={options.ncp}: a level's share fell below 0. "
                "Take fewer axes, or method='Regularized' with a larger coeff_ridge."
            ) from None
    if not found.converged:
        warn(
            f"The estimates hadn't converged after {counted(found.steps, 'iteration')}. "
            "Raise maxiter, or take fewer axes."
        )
    return found


def _check(active: ActivePart, ncp: int) -> None:
    data = active.data
    if ncp > data.most_axes:
        raise ValueError(
            f"ncp={ncp} is too large: with {counted(len(data.table), 'active row')} in "
            f"{counted(data.dimensions, 'dimension')}, the most is {data.most_axes}."
        )
    constant_variables(active)


def constant_variables(active: ActivePart) -> Ints:
    """The positions of the variables that can't be scaled, with a warning if there are any."""
    owners = active.coded.owners[active.own]
    constant = np.setdiff1d(
        owners, owners[active.data.varies | (active.data.kind == "unscaled PCA")]
    )
    report_constant(active.coded.frame.columns[constant])
    return constant
