"""Generalised Procrustes analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core import spectrum
from pyfactominer.core.association import correlations
from pyfactominer.core.factorial import procrustes, rv
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Mask
from pyfactominer.methods.engine.factorial import flipped
from pyfactominer.results import seam
from pyfactominer.results.blocks import NamedList, by_axis, named, numbered
from pyfactominer.results.printout import Overviewed
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import (
    check_flag,
    check_fraction,
    check_integer,
    counted,
    listed,
    progress,
    quoted,
    warn,
)
from pyfactominer.tables.variable_groups import groups_of, titled_groups, top_titles

_PARTS = ["SSfit", "SSresidual", "SStotal"]
_MOST_AXES = 3000  # of all the configurations together


class Panova(Record):
    """Sums of squares by individual (`objet`), by configuration (`config`) and by axis.

    Without gaps they are percentages, the axes are in `dimension`, and three tables cross them:
    individuals by axis (`contribindivdim`), individuals by configuration (`contibis`), and
    configurations by axis (`contribconfigdim`). With gaps, as in R, they are plain sums, and
    the axes are in `dim`.
    """

    objet: pd.DataFrame
    contribindivdim: pd.DataFrame | None
    contibis: pd.DataFrame | None
    config: pd.DataFrame
    contribconfigdim: pd.DataFrame | None
    dimension: pd.DataFrame | None
    dim: pd.DataFrame | None


class GPAResult(Overviewed, Result):
    """The result of `GPA`, with R's fields.

    RV, RVs, simi: for each pair of configurations, on the rows that both have: the RV
        coefficient, its z-score under permutation, and the Procrustes similarity.
    scaling: the factor by which each configuration was stretched.
    dep, Xfin: the configurations on their own principal axes, and fitted to the consensus. As in
        R these are arrays, of rows by axes by configurations. `partial` has `Xfin` with labels.
    consensus: the mean of the fitted configurations, on its principal axes.
    correlations: of each configuration's columns with those axes, and, if all have as many
        columns, their mean.
    """

    title = "Generalised Procrustes analysis"

    RV: pd.DataFrame
    RVs: pd.DataFrame
    simi: pd.DataFrame
    scaling: "pd.Series[float]"
    dep: Floats
    consensus: pd.DataFrame = field(signed=True)
    Xfin: Floats = field()
    correlations: NamedList[pd.DataFrame] = field()
    PANOVA: Panova = field()

    plot = seam.plot_gpa

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        read_only = name in ("dep", "Xfin")
        return np.broadcast_to(value, value.shape) if read_only else value

    @property
    def partial(self) -> NamedList[pd.DataFrame]:
        """Each fitted configuration, by name. A row that it lacks is NaN."""
        labels = self.consensus.index, self.consensus.columns
        tables = (pd.DataFrame(one, *labels, copy=True) for one in np.moveaxis(self.Xfin, 2, 0))
        return NamedList(dict(zip(self.RV.index, tables, strict=True)))

    def flip(self, *axes: Any) -> Self:
        """The same result with some axes reversed throughout.

        Parameters
        ----------
        *axes
            The axes to reverse, numbered from 1.

        Returns
        -------
        GPAResult
            A new result. This one is unchanged.
        """
        return flipped(self, axes, self.consensus.shape[1])

    def _reversed(self, position: int) -> Self:
        signs = np.where(np.arange(self.consensus.shape[1]) == position, -1, 1)
        return replace(
            super()._reversed(position),
            Xfin=self.Xfin * signs[:, None],
            correlations=NamedList({name: cor * signs for name, cor in self.correlations.items()}),
        )

    def _facts(self) -> dict[str, str]:
        elements = {"individuals": self.consensus.index, "configurations": self.RV.index}
        _, left, total = self.PANOVA.config.iloc[-1]
        return {
            **{kind: f"{len(names):,}: {listed(names, 4)}" for kind, names in elements.items()},
            "consensus": f"{100 * (1 - left / total):.2f}% of the variance",
            "fields": ", ".join(self),
        }


@as_in_r("FactoMineR")
def GPA(
    df: Any,
    tolerance: float = 1e-10,
    nbiteration: int = 200,
    scale: bool = True,
    group: Any = None,
    name_group: Any = None,
    graph: bool = False,
    axes: Sequence[int] = (1, 2),
    seed: int = 0,
) -> GPAResult:
    """Generalised Procrustes analysis, as FactoMineR's `GPA`.

    Several configurations of the same individuals, such as one per judge, are moved, turned and
    stretched until they agree most. Their mean is the consensus.

    Parameters
    ----------
    df
        The configurations, side by side. One may lack whole rows.
    tolerance, nbiteration
        Each of ten starts runs until the fit rises by less than `tolerance`, or for `nbiteration`
        sweeps. The best one goes on, up to 100 times as long, until the configurations settle.
    scale
        Whether each configuration may be stretched.
    group, name_group
        The configurations' numbers of columns, in order, and their names. Or a dict from name
        to columns. By default, the top level of a table with two levels of column names.
    graph, axes
        Whether to draw the map, and on which two axes.
    seed
        Fixes the random starts.

    Returns
    -------
    GPAResult
        The `consensus`, the fitted configurations in `partial`, how alike they are in `RV` and
        `simi`, and the sums of squares in `PANOVA`.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> res = GPA(load_dataset("wine").iloc[:, 2:], group=[5, 3, 10, 9, 2])
    >>> res.scaling.round(2).tolist()
    [1.32, 0.85, 1.12, 0.85, 1.14]
    """
    call = Call.of(GPA, df, tolerance, nbiteration, scale, group, name_group, graph, axes, seed)
    frame, scale = as_frame(df, "df"), check_flag("scale", scale)
    sweeps = check_integer("nbiteration", nbiteration)
    check_fraction("tolerance", tolerance, ends=False)
    generator = np.random.default_rng(check_integer("seed", seed, 0))
    group = titled_groups(top_titles(df), frame.columns, group, "group")
    parts = _read_configurations(frame, group, name_group)
    names, present = pd.Index(list(parts)), _presence(parts)
    tables = [part.to_numpy(dtype=float) for part in parts.values()]
    centred = [rv.centred(table[rows]) for table, rows in zip(tables, present.T, strict=True)]
    dep = _own_axes(centred, present, names)

    filled = np.nan_to_num(dep) / np.nanmax(np.abs(dep))
    filled = filled[:, filled.any(axis=(0, 2))]
    filled *= np.sqrt(len(names)) / np.linalg.norm(filled)
    with progress(sweeps, "Fitting") as advance:
        found = procrustes.fit(filled, present, scale, tolerance, sweeps, generator, advance)
    if found.change > max(tolerance, 1e-13):
        warn(
            f"GPA has not converged: the configurations still move by {found.change:.1e} at each "
            "sweep. Raise nbiteration."
        )
    consensus, placed = _superpose(filled, found, centred, present)

    recipe = call.recipe(df=frame)
    if isinstance(group, Mapping):  # as R takes it: the columns in order, with sizes and names
        sizes = tuple(len(part.columns) for part in parts.values())
        spelled = {"df": pd.concat(parts.values(), axis=1), "group": sizes, "name_group": (*parts,)}
        recipe = replace(recipe, arguments=recipe.arguments | spelled)
    coefficients, scores, similarity = _compare_pairs(dep, present, names)
    result = GPAResult(
        RV=coefficients,
        RVs=scores,
        simi=similarity,
        scaling=named(found.scales, names),
        dep=dep,
        consensus=by_axis(consensus, frame.index),
        Xfin=placed,
        correlations=_correlations_with_axes(tables, names, consensus),
        PANOVA=_panova(consensus, placed, present, frame.index, names),
        _recipe=recipe,
    )
    if check_flag("graph", graph) and consensus.shape[1] > 1:
        result.plot(axes)
    return result


def _read_configurations(
    frame: pd.DataFrame, group: Any, name_group: Any
) -> dict[str, pd.DataFrame]:
    """The columns of each configuration."""
    # Every type passes here, so that a column of text is refused in GPA's own words below.
    blank = pd.DataFrame(np.zeros((0, frame.shape[1])), columns=frame.columns)
    groups = groups_of(blank, group, "c", name_group, prefix="group.")
    if len(groups) < 2:
        raise ValueError("group: GPA compares configurations, so it needs at least two.")
    for each in groups:
        where = f"Configuration {quoted(each.name)}"
        positions = frame.columns.get_indexer(each.columns)
        require_numeric(frame, positions, where, "Correct it, or drop it.")
        Cloud.of(frame, positions).gaps()  # refuses an infinity
    return {each.name: frame[each.columns] for each in groups}


def _presence(parts: dict[str, pd.DataFrame]) -> Mask:
    """Which rows each configuration has."""
    for name, part in parts.items():
        if (partly := part.isna().any(axis=1) & part.notna().any(axis=1)).any():
            warn(
                f"Configuration {quoted(name)} has some values only for "
                f"{listed(part.index[partly.to_numpy()])}: it is taken to lack the whole row."
            )
    present = np.column_stack([part.notna().all(axis=1) for part in parts.values()])
    index, names = next(iter(parts.values())).index, pd.Index(list(parts))
    if (nowhere := ~present.any(axis=1)).any():
        raise ValueError(f"No configuration has {listed(index[nowhere])}. Drop such rows.")
    if (few := present.sum(axis=0) < 2).any():
        raise ValueError(f"A configuration needs at least two whole rows: {listed(names[few])}.")
    if not present.all():
        count, sides = scipy.sparse.csgraph.connected_components(present.T @ present)
        if count > 1:
            raise ValueError(
                f"No row links {listed(names[sides == 0])} to {listed(names[sides > 0])}, so they "
                "can't be fitted to one another. Analyse them apart."
            )
    return present


def _own_axes(centred: list[Floats], present: Mask, names: pd.Index) -> Floats:
    """Each configuration on its principal axes, with 0 on those that only others have."""
    width = max(min(len(table) - 1, table.shape[1]) for table in centred)
    if width * len(names) > _MOST_AXES:
        raise ValueError(
            f"GPA takes up to {_MOST_AXES:,} axes in all, and has "
            f"{counted(len(names), 'configuration')} of up to {width:,}. Reduce each by a PCA."
        )
    dep = np.where(present[:, None], np.zeros((width, 1)), np.nan)
    for at, table in enumerate(centred):
        if not table.any():
            raise ValueError(f"Configuration {quoted(names[at])} is a single point. Drop it.")
        rank = min(len(table) - 1, table.shape[1])
        short = np.linalg.qr(table, mode="r") if len(table) > table.shape[1] else table
        found = spectrum.of_table(short / np.abs(short).max(), rank)
        dep[present[:, at], :rank, at] = table @ spectrum.canonical_vectors(found, rank)
    return dep


def _superpose(
    configurations: Floats, found: procrustes.Superposition, centred: list[Floats], present: Mask
) -> tuple[Floats, Floats]:
    """The consensus and the fitted configurations, on the principal axes of the former.

    Each axis is turned to go with the `centred` columns on the whole.
    """
    turned = np.moveaxis(configurations, 2, 0) @ (found.turns * found.scales[:, None, None])
    consensus = procrustes.pooled(sums := turned.sum(axis=0), present)
    basis = np.linalg.eigh(consensus.T @ sums)[1][:, ::-1]
    scores = consensus @ basis
    links = np.vstack([one.T @ scores[rows] for one, rows in zip(centred, present.T, strict=True)])
    links /= np.abs(links).max()
    basis = basis * spectrum.signs(ratio(links, np.linalg.norm(links, axis=0), 0.0))
    consensus, turned = consensus @ basis, turned @ basis
    turned += (present.T @ consensus / present.sum(axis=0)[:, None])[:, None]
    turned[~present.T] = np.nan
    return consensus, np.moveaxis(turned, 0, 2)


def _compare_pairs(dep: Floats, present: Mask, names: pd.Index) -> list[pd.DataFrame]:
    """RV, standardised RV and Procrustes similarity. NaN for two that share no spread."""
    tables = np.full((3, len(names), len(names)), np.nan)
    known: dict[tuple[int, bytes], rv.Gram | None] = {}

    def gram(at: int, rows: Mask) -> rv.Gram | None:
        if (key := (at, rows.tobytes())) not in known:
            table = rv.centred(dep[rows, :, at])
            found = rv.Gram.of(table) if table.any() else None
            if not np.array_equal(rows, present[:, at]):
                return found
            known[key] = found
        return known[key]

    for i, j in combinations_with_replacement(range(len(names)), 2):
        rows = present[:, i] & present[:, j]
        if rows.any() and (x := gram(i, rows)) and (y := gram(j, rows)):
            value, alike = rv.rv(x, y), procrustes.similarity(x.table, y.table)
            score = rv.standardised(value, *rv.mean_and_variance(x, y))
            tables[:, i, j] = tables[:, j, i] = value, score, alike
    return [pd.DataFrame(table, names, names) for table in tables]


def _correlations_with_axes(
    tables: list[Floats], names: pd.Index, consensus: Floats
) -> NamedList[pd.DataFrame]:
    """Of each column, over the rows that it has. As in R, the columns are numbered from 1."""
    found = {
        f"cor {name}": correlations(consensus, Rows.of(table)).r
        for name, table in zip(names, tables, strict=True)
    }
    if len({len(cor) for cor in found.values()}) == 1:
        found["averagecor"] = np.mean(list(found.values()), axis=0)
    return NamedList({name: by_axis(cor, numbered("", len(cor))) for name, cor in found.items()})


def _panova(
    consensus: Floats, placed: Floats, present: Mask, index: pd.Index, names: pd.Index
) -> Panova:
    """From the configurations in place: rows by axes by configurations, NaN where absent."""
    count, axes = len(names), range(1, consensus.shape[1] + 1)
    unit = 100 / count if present.all() else 1
    fit = unit * consensus**2 * present.sum(axis=1, keepdims=True)
    left, total = _squares(placed - consensus[..., None], unit), _squares(placed, unit)
    by_row = [fit, left.sum(axis=2), total.sum(axis=2)]
    objet = _table_with_sums([part.sum(axis=1) for part in by_row], index, _PARTS)
    own_left, own_total = left.sum(axis=0).T, total.sum(axis=0).T
    if not present.all():  # a configuration's fit is then its product with the consensus
        centred = placed - np.nanmean(placed, axis=0)
        own_total = own_left + np.nansum(centred * consensus[..., None], axis=0).T

    def margins(axis: int) -> list[Floats]:
        return [part.sum(axis=axis) for part in (own_total - own_left, own_left, own_total)]

    if not present.all():
        config = _table_with_sums(margins(1), names, _PARTS)
        dim = _table_with_sums(margins(0), numbered("", len(axes)), _PARTS)
        return Panova(objet, None, None, config, None, None, dim)

    def headed(*patterns: str, by: "range | pd.Index" = axes) -> list[str]:
        return [pattern.format(name) for pattern in patterns for name in by]

    apart = left.sum(axis=1)
    shares = 100 * ratio(apart, apart.sum(axis=1, keepdims=True))
    row_columns = headed("SSfit{}", "SSresidual{}", "SStotal {}")
    apart_columns = headed("SSresidual ratio {}", "SSresidual raw {}", by=names)
    own_columns = headed("SSresidual {} ", "SStotal{}")
    dims = numbered("dim ", len(axes))
    return Panova(
        objet=objet,
        contribindivdim=pd.DataFrame(np.hstack(by_row), index, row_columns, copy=False),
        contibis=_table_with_sums([apart, shares], index, apart_columns),
        config=_table_with_sums([np.zeros(count), *margins(1)[1:]], names, _PARTS),
        contribconfigdim=_table_with_sums([own_left, own_total], names, own_columns),
        dimension=_table_with_sums(margins(0), dims, ["Consensus", "residus", "Total"], "Total"),
        dim=None,
    )


def _table_with_sums(
    parts: list[Floats], rows: pd.Index, columns: list[str], last: str = "sum"
) -> pd.DataFrame:
    values = np.column_stack(parts)
    labels = rows.to_flat_index().append(pd.Index([last]))
    return pd.DataFrame(np.vstack([values, np.nansum(values, axis=0)]), labels, columns, copy=False)


def _squares(values: Floats, unit: float) -> Floats:
    """The squares in this unit, with 0 for a gap."""
    squares = np.square(values)
    squares *= unit
    return np.fmax(squares, 0, out=squares)
