"""Correspondence analysis on a generalised aggregated lexical table."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.association import correlations
from pyfactominer.core.factorial.aggregated import Aggregate
from pyfactominer.core.factorial.axes import Metric, Projection, moments_for_axes
from pyfactominer.core.factorial.profiles import Counts, row_totals
from pyfactominer.core.moments import ratio
from pyfactominer.core.random import RRandom
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.ca import CountTable, without_empty
from pyfactominer.methods.disjunctive import tab_disjonctif
from pyfactominer.methods.engine.factorial import Factorial, draw_if_asked
from pyfactominer.methods.engine.study import Analysis
from pyfactominer.methods.mca import MCA, MCAResult, check_level_ventil, ventilated
from pyfactominer.methods.pca import PCA, PCAResult
from pyfactominer.results import seam
from pyfactominer.results.blocks import SupVariables, by_axis, named, numbered
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record, computed, field
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import Pandas, as_columns, is_labelled, numeric_mask
from pyfactominer.tables.levels import factors_of, with_columns
from pyfactominer.tables.messages import check_flag, check_integer, check_option, progress, quoted
from pyfactominer.tables.roles import in_order_of
from pyfactominer.tables.weights import Weights

_MOST_SAMPLES = 10_000


class Points(Record):
    """Positions on the axes, and their quality."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()


class Frequencies(Points):
    """The columns of counts, with their contributions in percent."""

    contrib: pd.DataFrame = field()


class Replicates(Record):
    """Where each bootstrap sample puts the frequencies and the variables, one sample after another.

    Numeric variables are at their correlations. The last column names the element.
    """

    freq: pd.DataFrame
    var: pd.DataFrame


class CaGaltCall(Record):
    """The variables as analysed, each row's share of the counts, and the options.

    R keeps none of this, so in a result that it made, what the other fields don't tell is None.
    """

    X: pd.DataFrame | None
    row_w_init: "pd.Series[float] | None"
    type: str | None
    sx: int | None
    nb_ellip: int
    call: str
    ind_sup: None = None


class CaGaltResult(Factorial):
    """The result of `CaGalt`, with R's fields. It has `quanti_var` or `quali_var`, by `type`."""

    title = "Correspondence analysis on a generalised aggregated lexical table"

    ind: Points
    freq: Frequencies
    quanti_var: SupVariables | None = None
    quali_var: Points | None = None
    call: CaGaltCall = field(kw_only=True, in_r=False)
    _table: Aggregate = field(kw_only=True)
    _draws: RRandom = field(kw_only=True)
    _ellip: tuple[pd.DataFrame, ...] = ()  # R's own, if it made the result

    summary = seam.summary_cagalt
    plot = seam.plot_cagalt

    def _reversed(self, position: int) -> Self:
        ellip = (t.assign(**{t.columns[position]: -t.iloc[:, position]}) for t in self._ellip)
        return replace(super()._reversed(position), _ellip=tuple(ellip))

    def _weights(self) -> Weights:
        return Weights.of_result(_require_data(self.call.row_w_init))

    def active_table(self) -> pd.DataFrame:
        """The variables, as they were analysed.

        Returns
        -------
        DataFrame
            `call.X`.
        """
        return _require_data(self.call.X)

    def _variables(self) -> pd.Index:
        return self["quanti.var" if self.quanti_var else "quali.var"].coord.index

    @computed(present=lambda res: res.call.nb_ellip > 0)
    def ellip(self) -> Replicates:
        """The bootstrap behind the confidence ellipses. It is run when it is first read."""
        if self._ellip:
            return Replicates(*self._ellip)
        table, count, coord = self._table, self.call.nb_ellip, self.freq.coord
        shares, profiles, _ = table.means(np.ones(len(table.variables)))
        values = np.sqrt(self.eig.to_numpy()[:, 0])
        duals = ratio(coord.to_numpy() * shares[:, None], values, 0.0)
        vectors, places, variables = ratio(profiles.T @ duals, values, 0.0), [], []
        with progress(count, "Resampling") as advance:
            for seen, means, effects in table.resampled(count, copy.deepcopy(self._draws)):
                moved = means @ vectors
                places.append(np.where(seen[:, None] > 0, moved, np.nan))
                if self.quanti_var:
                    variables.append(correlations(moved, Rows.of(effects, seen)).r)
                else:
                    variables.append(effects.T @ duals)
                advance(1)
        return Replicates(
            _stack_samples(places, coord.index, "FREQ", True),
            _stack_samples(variables, self._variables(), "VAR", not self.quanti_var),
        )

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self.ind.coord.index
        yield "frequencies", self.freq.coord.index
        yield "variables" if self.quanti_var else "categories", self._variables()


@as_in_r("FactoMineR")
def CaGalt(
    Y: Any,
    X: Any,
    type: str = "s",
    conf_ellip: bool = False,
    nb_ellip: int = 100,
    level_ventil: float = 0,
    sx: int | None = None,
    graph: bool = False,
    axes: Sequence[int] = (1, 2),
    seed: int = 0,
) -> CaGaltResult:
    """Relate counts to variables that describe the same rows, as FactoMineR's `CaGalt`.

    Each column of counts, such as a word, is placed at the mean of the rows that use it, on the
    principal components of the variables. Each variable then shows its own effect, apart from
    that of the variables that it goes with.

    Parameters
    ----------
    Y
        Counts, dense or sparse. Empty rows and columns are left out, with a warning.
    X, type
        The variables: numbers to scale ("s") or only to centre ("c"), or categories ("n").
    conf_ellip
        Whether the pictures of `graph=True` have confidence ellipses.
    nb_ellip
        The number of bootstrap samples in `ellip`.
    level_ventil
        For categories, the share under which a level is dealt out among the others, as in `MCA`.
    sx
        How many principal components of the variables to use. By default all.
    graph, axes
        Whether to draw the individuals, the frequencies and the variables, and on which axes.
    seed
        The draws are those of R after `set.seed(seed)`.

    Returns
    -------
    CaGaltResult
        The eigenvalues in `eig`, the rows in `ind`, the columns of counts in `freq`, and the
        variables in `quanti_var` or `quali_var`.

    References
    ----------
    Bécue-Bertaut, M. and Pagès, J. (2014). Correspondence analysis of textual data involving
    contextual information: CA-GALT on principal components. Advances in Data Analysis and
    Classification.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> health = load_dataset("health")
    >>> CaGalt(health.iloc[:, :115], health.iloc[:, 115:], "n").eig.iloc[:2, 0].round(3).tolist()
    [0.057, 0.036]
    """
    call = Call.of(CaGalt, Y, X, type, conf_ellip, nb_ellip, level_ventil, sx, graph, axes, seed)
    kind, least = check_option("type", type, ("s", "c", "n")), check_level_ventil(level_ventil)
    conf_ellip, samples = check_flag("conf_ellip", conf_ellip), check_integer("nb_ellip", nb_ellip)
    if samples > _MOST_SAMPLES:
        raise ValueError(f"nb_ellip can be at most {_MOST_SAMPLES:,}, not {samples:,}.")
    if least and kind != "n":
        raise ValueError("level_ventil is for categories. Give type='n', or leave it out.")
    table, given = CountTable.of(Y, "Y"), as_columns(X, "X")
    index = table.index if is_labelled(Y) or len(given) != len(table.index) else given.index
    given, draws = in_order_of(index, given, "Y", "X").set_axis(index), RRandom(seed)
    counts, rows, words = _read_counts(table)
    shares = row_totals(counts) / counts.sum()
    frame, variables, components = _read_variables(given.take(rows), kind, shares, least, draws)
    components = components[:, : None if sx is None else check_integer("sx", sx)]

    aggregate = Aggregate(counts, variables.to_numpy(dtype=float), components, kind == "s")
    weights, profiles, effects = aggregate.means(np.ones(len(rows)))
    width, rank = profiles.shape[1], min(profiles.shape[1], len(words) - 1)
    cloud = Cloud(Rows.of(profiles, weights), words, numbered("Dim.", width))
    stats = moments_for_axes(cloud.rows)
    metric = Metric(stats.mean, np.ones(width), np.ones(width))
    found = Analysis.of(cloud, stats, metric, rank, rank)
    if not found.axes.values[0] > 1e-12:
        raise ValueError("The counts of Y are spread alike whatever X is, so there is no axis.")
    freq, units = found.individuals(), ratio(found.points.coord, found.axes.kept, 0.0)

    places = counts @ units / row_totals(counts)[:, None]
    people = Projection(places, np.square(places).sum(axis=1))
    coord = by_axis((effects.T * weights) @ units, variables.columns)
    cor = by_axis(correlations(units, Rows.of(effects, weights)).r, variables.columns)
    result = CaGaltResult(
        eig=found.eig(),
        ind=Points(by_axis(places, frame.index), by_axis(people.cos2(), frame.index)),
        freq=Frequencies(freq.coord, freq.cos2, freq.contrib),
        quanti_var=None if kind == "n" else SupVariables(coord, cor, cor**2),
        quali_var=Points(coord, cor**2) if kind == "n" else None,
        call=CaGaltCall(frame, named(shares, frame.index), kind, width, samples, call.text),
        _table=aggregate,
        _draws=draws,
        _recipe=call.recipe(Y=table.cells, X=given, type=kind),
    )
    shown = ("ind", "freq", "quali.var" if kind == "n" else "quanti.var")
    pictures = ({"choix": choix, "conf_ellip": conf_ellip and choix != "ind"} for choix in shown)
    draw_if_asked(graph, result, axes, rank, pictures)
    return result


def _read_counts(table: CountTable) -> tuple[Counts, Ints, pd.Index]:
    """The counts less their empty margins, the places of their rows, and their columns' names."""
    rows, columns = np.arange(len(table.index)), np.arange(len(table.columns))
    counts = table.checked(table.counts(columns, "Correct it, or move it to X."), rows, columns)
    if min(np.count_nonzero(row_totals(side)) for side in (counts, counts.T)) < 2:
        raise ValueError("Y needs at least two rows and two columns that aren't empty.")
    counts, rows, columns = without_empty(table, counts, rows, columns, np.ones(len(rows)))
    return counts, rows, table.columns[columns]


def _read_variables(
    frame: pd.DataFrame, kind: str, shares: Floats, least: float, draws: RRandom
) -> tuple[pd.DataFrame, pd.DataFrame, Floats]:
    """The variables as analysed, the same as numbers, and their components that aren't null."""
    everything = np.arange(frame.shape[1])
    first: PCAResult | MCAResult
    if kind != "n":
        require_numeric(frame, everything, "X", "Correct it. For categories, give type='n'.")
        first = PCA(frame, kind == "s", np.inf, row_w=shares)
        frame = variables = first.call.X
    else:
        for name in frame.columns[numeric_mask(frame)]:
            if (frame[name].dropna() % 1).any():
                raise ValueError(
                    f"X: column {quoted(name)} holds measurements, and type='n' is for "
                    "categories. Cut it into classes, or give type='s'."
                )
        if least:
            rows, factors = np.arange(len(frame)), factors_of(frame, everything)
            dealt = {n: ventilated(f, rows, shares, least, draws)[0] for n, f in factors.items()}
            frame = with_columns(frame, dealt)
        first = MCA(frame, np.inf, row_w=shares)
        frame = first.call.X
        variables = tab_disjonctif(frame).set_axis(first.var.coord.index, axis=1)
    components = first.svd.U.to_numpy()
    return frame, variables, components[:, components.any(axis=0)]


def _require_data(table: Pandas | None) -> Pandas:
    if table is None:
        raise ValueError("R's CaGalt made this result, and keeps no data. Fit it again here.")
    return table


def _stack_samples(
    samples: list[Floats], names: pd.Index, column: str, by_sample: bool
) -> pd.DataFrame:
    """One table of all the samples. Its rows are labelled by name and sample, or else from 1."""
    labels = [f"{name}{at + 1}" for at in range(len(samples)) for name in names]
    index = pd.Index(labels) if by_sample else pd.RangeIndex(1, len(labels) + 1)
    return by_axis(np.vstack(samples), index).assign(**{column: np.tile(names, len(samples))})
