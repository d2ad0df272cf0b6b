"""Missing values estimated from the principal axes, as missMDA does."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.imputation import (
    AnalysisKind,
    Completion,
    DivergenceError,
    Gapped,
    ImputationOptions,
    complete,
    fitted_columns,
    fitted_rows,
)
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.methods.famd import checked_factors
from pyfactominer.methods.mca import require_categories
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables import levels, roles
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import Factors, factor, made_unique, with_columns
from pyfactominer.tables.messages import (
    all_missing,
    check_flag,
    check_integer,
    check_not_negative,
    check_option,
    counted,
    progress,
    report_constant,
    too_large,
    warn,
)
from pyfactominer.tables.selectors import Selector
from pyfactominer.tables.weights import WeightedTable, Weights
from pyfactominer.tables.wording import Argument

_MOST_INDICATOR_CELLS = 100_000_000  # the disjunctive table is the result, so it is built whole
_LARGEST = 1e150
METHODS = ("Regularized", "EM")


class Imputed(Result):
    """A table with its gaps estimated.

    completeObs: the table, whose observed cells are unchanged.
    iterations, converged: how many steps were taken, and whether the estimates had settled.
    """

    completeObs: pd.DataFrame
    iterations: int = field(in_r=False)
    converged: bool = field(in_r=False)


class ImputedPCA(Imputed):
    """The result of `imputePCA`. `fittedX` is the fit of every numeric cell, observed or not."""

    fittedX: pd.DataFrame


class ImputedMCA(Imputed):
    """The result of `imputeMCA`. In `tab_disj`, a gap has a degree of membership of each level."""

    tab_disj: pd.DataFrame


class ImputedColumns(Record):
    """For each variable, how many columns of `tab_disj` it has, and their positions from 1."""

    group_mod: tuple[int, ...]
    ind_var: tuple[tuple[int, ...], ...]


class ImputedFAMD(Imputed):
    """The result of `imputeFAMD`. `tab_disj` has the numbers, and the memberships of levels."""

    tab_disj: pd.DataFrame
    call: ImputedColumns


@as_in_r("missMDA")
def imputePCA(
    X: Any,
    ncp: int = 2,
    scale: bool = True,
    method: str = "Regularized",
    row_w: Any = None,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    seed: int | None = None,
    nb_init: int = 1,
    maxiter: int = 1000,
) -> ImputedPCA:
    """Estimate the gaps of a numeric table, as missMDA's `imputePCA`. `PCA` takes `completeObs`.

    Parameters
    ----------
    X
        A table with gaps in its numeric columns.
    ncp
        How many axes the estimates use: see `estim_ncpPCA`. With 0 they are the column means.
    scale
        Whether each column is scaled to unit variance, as in the PCA that will follow.
    method
        "Regularized" shrinks the axes, which keeps them from overfitting. "EM" doesn't.
    row_w
        Weights of the active rows, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    ind_sup, quanti_sup, quali_sup
        Rows and numeric columns whose gaps are estimated from axes that they don't shape, and
        categorical columns, which are left as they are.
    coeff_ridge
        "Regularized" shrinks the axes by this many times the noise.
    threshold
        The iteration stops when the residual changes by less than this share of itself.
    seed, nb_init
        The number of starts, of which the best fit is kept. The first is from the means, and
        the others are drawn from `seed`.
    maxiter
        The most steps to take. A warning says if they weren't enough.

    Returns
    -------
    ImputedPCA
        The completed table in `completeObs`, and the fit of every cell in `fittedX`.

    References
    ----------
    Josse, J. and Husson, F. (2016). missMDA: a package for handling missing values in multivariate
    data analysis. Journal of Statistical Software, 70 (1), 1-31.

    Examples
    --------
    >>> table = {"x": [1, 2, 3, 4, None, 6], "y": [2, 4, 5, 8, 10, 13], "z": [9, 7, 7, 4, 3, 1]}
    >>> imputePCA(table, ncp=1).completeObs["x"].round(1).tolist()
    [1.0, 2.0, 3.0, 4.0, 4.8, 6.0]
    """
    call = Call.of(
        imputePCA, X, ncp, scale, method, row_w, ind_sup, quanti_sup, quali_sup, coeff_ridge,
        threshold, seed, nb_init, maxiter,
    )  # fmt: skip
    weighted = WeightedTable.of(as_frame(X), row_w)
    frame = weighted.frame
    method, count = check_option("method", method, METHODS), check_integer("nb_init", nb_init)
    options = check_options(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = weighted.split(
        ("active", "quanti_sup"), quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    given = weighted.weights(rows)
    coded = numeric_table(frame, np.union1d(columns, quanti))
    active = coded.active(
        "PCA" if check_flag("scale", scale) else "unscaled PCA", rows, columns, given
    )
    found = _best_run(active, options, _several_starts(active.data, seed, count), count)
    table, fitted = active.extended(found)
    return ImputedPCA(
        completeObs=coded.filled(table),
        fittedX=pd.DataFrame(
            fitted if options.ncp else table, frame.index, frame.columns[coded.positions]
        ),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(
            X=frame,
            method=method,
            row_w=given,
            ind_sup=sup_rows,
            quanti_sup=quanti,
            quali_sup=quali,
        ),
    )


@as_in_r("missMDA")
def imputeMCA(
    don: Any,
    ncp: int = 2,
    method: str = "Regularized",
    row_w: Any = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    seed: int | None = None,
    maxiter: int = 1000,
) -> ImputedMCA:
    """Estimate the gaps of a table of categories, as missMDA's `imputeMCA`.

    `MCA(don, tab_disj=res.tab_disj)` analyses the result.

    Parameters
    ----------
    don
        A table of categories, with gaps.
    ncp, method, row_w, coeff_ridge
        As for `imputePCA`.
    threshold
        The iteration stops when the mean squared change in the fit of a row is at most this.
    ind_sup, quanti_sup, quali_sup
        Rows and columns whose gaps are estimated from axes that they don't shape.
    seed
        Start from random shares, those that R draws, and not from the shares of the levels.
    maxiter
        The most steps to take.

    Returns
    -------
    ImputedMCA
        The disjunctive table with its gaps estimated in `tab_disj`, and the table with each gap at
        its likeliest level in `completeObs`.

    References
    ----------
    Josse, J. and Husson, F. (2016). missMDA: a package for handling missing values in multivariate
    data analysis. Journal of Statistical Software, 70 (1), 1-31.

    Examples
    --------
    >>> table = {"size": [*"SSSLL", None], "colour": [*"rrrbbb"], "shape": [*"ooxxxx"]}
    >>> imputeMCA(table, ncp=1).completeObs["size"].tolist()
    ['S', 'S', 'S', 'L', 'L', 'L']
    """
    call = Call.of(
        imputeMCA, don, ncp, method, row_w, coeff_ridge, threshold, ind_sup, quanti_sup, quali_sup,
        seed, maxiter,
    )  # fmt: skip
    weighted = WeightedTable.of(as_frame(don, "don"), row_w)
    frame = weighted.frame
    method = check_option("method", method, METHODS)
    options = check_options(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = weighted.split(
        ["quanti_sup"], quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    given = weighted.weights(rows)
    require_numeric(frame, quanti, "quanti_sup", "Put it in " + Argument("quali_sup") + ".")
    both = np.union1d(columns, quali)
    require_categories(frame, both)
    coded = CodedTable(frame, np.arange(frame.shape[1]), checked_factors(frame, both, "don"))
    active = coded.active("MCA", rows, columns, given)
    found = _best_run(active, options, [_random_start(active.data, seed)])
    table, _ = active.extended(found)
    labels = coded.labels(_with_codes_named(coded.factors))
    return ImputedMCA(
        tab_disj=pd.DataFrame(table, frame.index, made_unique(labels) if len(quanti) else labels),
        completeObs=coded.filled(table),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(
            don=frame,
            method=method,
            row_w=given,
            ind_sup=sup_rows,
            quanti_sup=quanti,
            quali_sup=quali,
        ),
    )


@as_in_r("missMDA")
def imputeFAMD(
    X: Any,
    ncp: int = 2,
    method: str = "Regularized",
    row_w: Any = None,
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    ind_sup: Selector = None,
    sup_var: Selector = None,
    seed: int | None = None,
    maxiter: int = 1000,
) -> ImputedFAMD:
    """Estimate the gaps of a table of numbers and categories, as missMDA's `imputeFAMD`.

    `FAMD(X, tab_disj=res.tab_disj)` analyses the result.

    Parameters
    ----------
    X
        A table of numeric and categorical columns, with gaps.
    ncp, method, row_w, coeff_ridge, threshold
        As for `imputePCA`.
    ind_sup, sup_var
        Rows, and columns of either kind, whose gaps are estimated from axes that they don't shape.
    seed
        Start from random values, and not from the means and the shares of the levels.
    maxiter
        The most steps to take.

    Returns
    -------
    ImputedFAMD
        The numbers and the indicators with their gaps estimated in `tab_disj`, and the completed
        table in `completeObs`.

    References
    ----------
    Josse, J. and Husson, F. (2016). missMDA: a package for handling missing values in multivariate
    data analysis. Journal of Statistical Software, 70 (1), 1-31.

    Examples
    --------
    >>> table = {"x": [1, 2, None, 7, 8, 9], "y": [2, 1, 2, 8, 9, 7], "size": [*"SSSLL", None]}
    >>> imputeFAMD(table, ncp=1).completeObs["size"].tolist()
    ['S', 'S', 'S', 'L', 'L', 'L']
    """
    call = Call.of(
        imputeFAMD, X, ncp, method, row_w, coeff_ridge, threshold, ind_sup, sup_var, seed, maxiter
    )
    weighted = WeightedTable.of(as_frame(X), row_w)
    frame = weighted.frame
    method = check_option("method", method, METHODS)
    options = check_options(ncp, method, coeff_ridge, threshold, maxiter)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, aside = weighted.split(sup_var=sup_var)
    given = weighted.weights(rows)
    factors = checked_factors(frame, np.flatnonzero(~numeric_mask(frame)), "X")
    coded = CodedTable(frame, np.arange(frame.shape[1]), factors)
    active = coded.active("FAMD", rows, columns, given)
    found = _best_run(active, options, [_random_start(active.data, seed)])
    table, _ = active.extended(found)
    places = tuple(tuple(range(run.start + 1, run.stop + 1)) for run in coded.runs.values())
    labelled = levels.with_clear_levels(factors, frame)
    labels = coded.labels(labelled if options.ncp else _with_codes_named(labelled))
    return ImputedFAMD(
        tab_disj=pd.DataFrame(table, frame.index, labels),
        completeObs=coded.filled(table),
        call=ImputedColumns(tuple(map(len, places)), places),
        iterations=found.steps,
        converged=found.converged,
        _recipe=call.recipe(X=frame, method=method, row_w=given, ind_sup=sup_rows, sup_var=aside),
    )


def check_options(
    ncp: Any, method: str, coeff_ridge: Any, threshold: Any, maxiter: Any
) -> ImputationOptions:
    """The options, checked. `method` is one of `METHODS`."""
    return ImputationOptions(
        check_integer("ncp", ncp, least=0),
        check_not_negative("coeff_ridge", coeff_ridge) * (method == "Regularized"),
        check_not_negative("threshold", threshold),
        check_integer("maxiter", maxiter),
    )


@dataclass(frozen=True)
class CodedTable:
    """Some columns of `frame` in the table's order, with each of `factors` as its indicators."""

    frame: pd.DataFrame
    positions: Ints
    factors: Factors

    @cached_property
    def runs(self) -> dict[Hashable, slice]:
        """Where the columns of each variable are."""
        names = self.frame.columns[self.positions]
        widths = [len(self.factors[n].categories) if n in self.factors else 1 for n in names]
        ends = np.cumsum(widths).tolist()
        return {n: slice(end - w, end) for n, w, end in zip(names, widths, ends, strict=True)}

    @cached_property
    def owners(self) -> Ints:
        """The position in `frame` of the variable that each column belongs to."""
        return np.repeat(self.positions, [run.stop - run.start for run in self.runs.values()])

    @cached_property
    def values(self) -> Floats:
        """Every row, with NaN for a gap. An infinity is an error."""
        numeric = self.positions[~self.frame.columns[self.positions].isin(list(self.factors))]
        Cloud.of(self.frame, numeric).gaps()
        count = len(self.owners) - len(numeric)
        if count * len(self.frame) > _MOST_INDICATOR_CELLS:
            raise ValueError(
                f"{len(self.frame):,} rows by {count:,} levels is above the limit of "
                f"{_MOST_INDICATOR_CELLS:,} cells of tab_disj. Group rare levels, or drop columns."
            )
        values = np.empty((len(self.frame), len(self.owners)), order="F")
        numbers = self.frame.take(numeric, axis=1).to_numpy(dtype=float, na_value=np.nan)
        for name in self.frame.columns[numeric[np.fmax.reduce(np.abs(numbers)) > _LARGEST]][:1]:
            raise too_large(name)
        values[:, np.isin(self.owners, numeric)] = numbers
        for name, each in self.factors.items():
            values[:, self.runs[name]] = Indicators({name: each}).frame(self.frame.index)
        return values

    def labels(self, labelled: Factors) -> pd.Index:
        """The names of the columns, with the levels named as in `labelled`."""
        parts = (labelled[n].categories if n in labelled else [n] for n in self.runs)
        return pd.Index([label for part in parts for label in part], tupleize_cols=False)

    def active(
        self, kind: AnalysisKind, rows: Ints, columns: Ints, given: Weights | None
    ) -> "ActivePart":
        """The part that shapes the axes. A row of weight 0 is set aside."""
        weights = given.counts if given else np.ones(len(rows))
        rows, weights = rows[weights > 0], weights[weights > 0]
        seen = ~np.isnan(self.values[rows]).all(axis=0)
        for name, run in self.runs.items():
            if not seen[run].any():
                raise all_missing(name)
        own = np.isin(self.owners, columns)
        place = np.append(0, np.cumsum(own)).tolist()
        runs = (run for name, run in self.runs.items() if name in self.factors and own[run.start])
        data = Gapped(
            kind,
            self.values.T[np.ix_(np.flatnonzero(own), rows)].T,
            weights / weights.sum(),
            round(weights.sum()),
            tuple(slice(place[run.start], place[run.stop]) for run in runs),
        )
        return ActivePart(self, data, rows, own)

    def filled(self, table: Floats) -> pd.DataFrame:
        """`frame` with its gaps from `table`: a number, or the level with the largest share."""
        columns: dict[Hashable, Any] = {}
        for name, run in self.runs.items():
            gaps = np.isnan(self.values[:, run.start])
            if gaps.any() and name in self.factors:
                columns[name] = _with_levels(self.frame[name], gaps, table[gaps, run])
            elif gaps.any():
                columns[name] = table[:, run.start]
        return with_columns(self.frame, columns)


@dataclass(frozen=True)
class ActivePart:
    """`data` is the `rows` of `coded`, in the columns where `own` is true."""

    coded: CodedTable
    data: Gapped
    rows: Ints
    own: Any

    def extended(self, found: Completion) -> tuple[Floats, Floats]:
        """The completed table and its fit, with the supplementary rows and columns."""
        values, rows, own = self.coded.values, self.rows, self.own
        if found.table.shape == values.shape:  # nothing was set aside
            return np.where(np.isnan(values), found.table, values), found.fitted
        table, fitted = np.empty_like(values), np.empty_like(values)
        table[np.ix_(rows, own)], fitted[np.ix_(rows, own)] = found.table, found.fitted
        aside = np.ix_(np.delete(np.arange(len(values)), rows), own)
        known = values[aside]
        for run in self.data.factors:  # a level that no active row has says nothing of the axes
            known[known[:, run] @ (found.model.centre[run] == 0) > 0, run] = np.nan
        fitted[aside] = fit = fitted_rows(found.model, known)
        table[aside] = np.where(np.isnan(known), fit, known)
        if not own.all():
            table[:, ~own] = fitted[:, ~own] = fitted_columns(
                found.model, table[:, own], values[:, ~own], rows, self.data.shares
            )
        np.copyto(table, values, where=~np.isnan(values))
        return table, fitted


def numeric_table(frame: pd.DataFrame, positions: Ints) -> CodedTable:
    """The columns at `positions`, which must hold numbers."""
    require_numeric(
        frame, positions, "X", "Put it in " + Argument("quali_sup") + ", or use imputeFAMD."
    )
    return CodedTable(frame, positions, {})


def constant_variables(active: ActivePart) -> Ints:
    """The positions of the variables that can't be scaled, with a warning if there are any."""
    owners = active.coded.owners[active.own]
    constant = np.setdiff1d(
        owners, owners[active.data.varies | (active.data.kind == "unscaled PCA")]
    )
    report_constant(active.coded.frame.columns[constant])
    return constant


def _best_run(
    active: ActivePart, options: ImputationOptions, starts: Iterable[Floats | None], count: int = 1
) -> Completion:
    """Of the runs from the `count` `starts`, the one that fits the observed cells best."""
    data = active.data
    if options.ncp > data.most_axes:
        raise ValueError(
            Argument("ncp", str(options.ncp))
            + f" is too large: with {counted(len(data.table), 'active row')} in "
            f"{counted(data.dimensions, 'dimension')}, the most is {data.most_axes}."
        )
    constant_variables(active)

    def error(found: Completion) -> float:
        return float(np.nansum((found.fitted - data.table) ** 2 * counts))

    counts = data.shares[:, None] if data.count != len(data.table) else 1.0
    with progress(options.maxiter * count, "Imputing", "step") as advance:
        try:
            runs = (complete(data, options, each, advance) for each in starts)
            found = min(runs, key=error) if count > 1 else next(runs)
        except DivergenceError:
            raise ValueError(
                "The estimates diverge with "
                + Argument("ncp", str(options.ncp))
                + ": a level's share fell below 0. Take fewer axes, or method='Regularized' "
                "with a larger coeff_ridge."
            ) from None
    if not found.converged:
        warn(
            f"The estimates hadn't converged after {counted(found.steps, 'iteration')}. "
            "Raise maxiter, or take fewer axes."
        )
    return found


def _random_start(data: Gapped, seed: Any) -> Floats | None:
    """The start that R draws from `seed`. None stands for the means."""
    return None if seed is None else _draw_start(data, RRandom(seed))


def _several_starts(data: Gapped, seed: Any, count: int) -> Iterator[Floats | None]:
    """The means, then random starts. As in R, start k + 1 is drawn after `set.seed(k * seed)`."""
    draws = RRandom(0 if seed is None else seed)
    yield None
    for k in range(1, count):
        if seed is not None:
            draws = RRandom(int(np.fmod(k * int(seed), 2**31)))
        yield _draw_start(data, draws)


def _draw_start(data: Gapped, draws: RRandom) -> Floats:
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


def _with_levels(column: "pd.Series[Any]", gaps: Mask, shares: Floats) -> Any:
    """The cells of `column`, in its own type, each gap taking its likeliest level."""
    codes, first = np.unique(factor(column).codes, return_index=True)
    likeliest = (shares >= shares.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
    source = np.arange(len(column))
    source[gaps] = first[codes >= 0][likeliest]
    return column.array.take(source)


def _with_codes_named(factors: Factors) -> Factors:
    """`variable.level` for a factor whose first level is y, n, or the number of a level."""
    return {
        name: levels.renamed(values, [f"{name}.{level}" for level in values.categories])
        if values.categories[0] in map(str, range(1, len(values.categories) + 1))
        else values
        for name, values in levels.with_yes_no_named(factors).items()
    }
