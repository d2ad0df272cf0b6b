"""Results whose tables with a row per individual are Dask's.

A fit knows how to give the ordinary result for any few rows (`Fit.on`). Each lazy table is that
one, partition by partition, and summaries and maps are those of the first rows or of a sample.
"""

import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, ClassVar, NoReturn, Self, TypeVar

import dask.dataframe as dd
import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.lazy.source import (
    ACTIVE,
    ASIDE,
    ROLE,
    Source,
    columns_of,
    weights_of,
)
from pyfactominer.lazy.survey import Survey, stacked
from pyfactominer.results.recipe import Recipe
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables.frame import flat_names
from pyfactominer.tables.messages import check_integer

Kind = TypeVar("Kind", bound=Record)
SAMPLE = 10_000
UNFLIPPED = Recipe("", {})


def in_memory(what: str) -> ValueError:
    """The error for a step that needs every row."""
    return ValueError(
        f"{what} needs every row in memory, and this result was fitted on a Dask table. Use "
        "res.compute() if the rows fit in memory, or res.sample(n) for some of them."
    )


class Absent:
    """Takes the place of a private field that holds rows. Reading from it says what to do."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise in_memory("This step")


def recast(record: Record, kind: type[Kind], **more: Any) -> Kind:
    """The fields of `record` in one of its subclasses."""
    stored = {entry.name: vars(record)[entry.name] for entry in fields(record)}  # type: ignore[arg-type]
    return kind(**stored | more)


def with_fields(record: Kind, values: dict[str, Any]) -> Kind:
    """`record` with the fields at dotted paths, such as 'ind.coord', replaced."""
    changes = {path: value for path, value in values.items() if "." not in path}
    for name in {path.partition(".")[0] for path in values if "." in path}:
        below = {p.partition(".")[2]: v for p, v in values.items() if p.startswith(f"{name}.")}
        changes[name] = with_fields(getattr(record, name), below)
    return replace(record, **changes)  # type: ignore[type-var]


def _at(record: Any, path: str) -> Any:
    """The field at a dotted path, or None if a block on the way is absent."""
    for name in filter(None, path.split(".")):
        record = getattr(record, name, None)
    return record


def _tables_in(value: Any, path: str) -> Iterator[str]:
    """The path of a table, or those of the tables of a block."""
    if isinstance(value, Record):
        yield from (f"{path}.{entry.name}".lstrip(".") for entry in fields(value))  # type: ignore[arg-type]
    elif value is not None:
        yield path


@dataclass(frozen=True, eq=False)
class _Table:
    """One table of what `work` makes of a partition."""

    work: Callable[[pd.DataFrame], Any]
    path: str
    empty: Any
    token: str

    def __call__(self, part: pd.DataFrame) -> Any:
        found = _at(self.work(part), self.path) if len(part) else None
        return self.empty if found is None else found

    def __dask_tokenize__(self) -> str:
        return self.token


def lazily(
    table: Any, work: Callable[[pd.DataFrame], Any], example: Kind, paths: Sequence[str] = ("",)
) -> Kind:
    """`example` of what `work` returns, with what is at `paths` (or all) lazy over `table`."""
    found = {}
    for top in paths:
        for path in _tables_in(_at(example, top), top):
            empty = _at(example, path).iloc[:0].copy()
            one = _Table(work, path, empty, uuid.uuid4().hex)
            found[path] = table.map_partitions(one, meta=empty, enforce_metadata=False)
    return with_fields(example, found)


def _drawn(part: pd.DataFrame, ranks: list[Ints]) -> pd.DataFrame:
    role = part[ROLE].to_numpy()
    found = [np.flatnonzero(role == kind)[own] for kind, own in enumerate(ranks)]
    return part.take(np.sort(np.concatenate(found)))


@dataclass(frozen=True, eq=False)
class Fit:
    """`place(figures, rows)` is the ordinary result, restricted to some rows of the table.

    figures: that result for the rows of the survey. Its own recipe only keeps track of flips.
    recipe: from all the rows, what repeats the analysis in memory.
    roles: those of the rows that the result has.
    """

    source: Source
    survey: Survey
    figures: Any
    place: Callable[[Any, pd.DataFrame], Any]
    recipe: Callable[[pd.DataFrame], Recipe]
    roles: tuple[int, ...] = (ACTIVE, ASIDE)

    @property
    def on(self) -> Callable[[pd.DataFrame], Any]:
        """From rows to their result. It holds no Dask table, so that workers can take it."""
        return partial(self.place, self.figures)

    def chosen(self, choose: Callable[[int], Ints]) -> pd.DataFrame:
        """The rows of each role whose ranks are `choose(their number)`.

        Only the partitions that have one of them are read.
        """
        counts = self.survey.counts
        ranks: list[list[Ints]] = [[] for _ in counts]
        for role in self.roles:
            ends, wanted = counts[:, role].cumsum(), choose(self.survey.count(role))
            pieces = np.split(wanted, np.searchsorted(wanted, ends[:-1]))
            for own, piece, start in zip(ranks, pieces, ends - counts[:, role], strict=True):
                own.append(piece - start)
        each = [own if any(map(len, own)) else None for own in ranks]
        return self.source.reduced(_drawn, stacked, each)

    def sample(self, size: Any, seed: Any) -> pd.DataFrame:
        """Up to `size` rows of each role, the same whatever the partitions."""
        draws, size = (
            np.random.default_rng(check_integer("seed", seed, least=0)),
            check_integer("sample", size),
        )
        return self.chosen(lambda count: np.sort(draws.choice(count, min(size, count), False)))

    def note(self, size: int, seed: int) -> str:
        """What a picture of that sample says of it. Nothing if it has every row."""
        counts = [self.survey.count(role) for role in self.roles]
        shown = sum(min(size, count) for count in counts)
        return f"Sample of {shown:,} of {sum(counts):,} rows, seed {seed}" * (shown < sum(counts))


class OnDask(Result):
    """A result fitted on a Dask table. Tables with a row per individual are lazy."""

    rowwise: ClassVar[tuple[str, ...]]
    _fit: Fit = field(kw_only=True)

    @classmethod
    def of(cls, fit: Fit) -> Self:
        """The result of `fit`, with the tables named in `rowwise` lazy."""
        lazy = lazily(fit.source.table, fit.on, fit.figures, cls.rowwise)
        return recast(lazy, cls, _fit=fit, _recipe=Absent())._without_examples()

    def _without_examples(self) -> Self:
        """With nothing left that is of the survey's rows alone."""
        return self

    def compute(self) -> Any:
        """The ordinary result, with every row in memory. It takes one pass."""
        fit, rows = self._fit, self._fit.chosen(np.arange)
        recipe = replace(fit.recipe(rows), flips=fit.figures._recipe.flips)
        return replace(fit.on(rows), _recipe=recipe)

    def sample(self, n: int = SAMPLE, seed: int = 0) -> Any:
        """The ordinary result with only `n` active rows drawn at random, and `n` of `ind_sup`.

        Axes, contributions and every figure about columns are still those of the whole table.
        """
        return replace(self._fit.on(self._fit.sample(check_integer("n", n), seed)), _recipe=None)

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout."""
        return self.of(replace(self._fit, figures=self._fit.figures.flip(*axes)))

    def _predicted(self, newdata: Any, *arguments: Any, **options: Any) -> Any:
        """The ordinary `predict`. Dask rows give lazy tables."""
        predict = partial(_predict, self._fit.figures, arguments, options)
        if not isinstance(newdata, dd.DataFrame):
            return predict(newdata)
        return lazily(newdata, predict, self._example(newdata, predict))

    def _example(self, newdata: Any, predict: Callable[[pd.DataFrame], Any]) -> Any:
        """A prediction with the columns and the kind of index that `newdata` would get."""
        rows = self._fit.survey.rows
        known = columns_of(rows[weights_of(rows) > 0]).iloc[:1]
        row = known.set_axis(newdata._meta_nonempty.index[:1])
        row = row.reindex(columns=flat_names(newdata.columns))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of that row's gaps
            return predict(row)

    def to_excel(self, path: Any, overwrite: bool = False) -> NoReturn:
        """Not available: use `compute` or `sample` first."""
        raise in_memory("to_excel")


def _predict(result: Any, arguments: Any, options: Any, rows: Any) -> Any:
    return result.predict(rows, *arguments, **options)


def noted(picture: Any, note: str) -> Any:
    """A matplotlib or plotly picture, with a line of text in its corner."""
    if note and hasattr(picture, "add_annotation"):
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left"}
        picture.add_annotation(text=note, showarrow=False, yanchor="bottom", **place)
    elif note:
        look = {"ha": "left", "va": "bottom", "color": "#5f6368", "fontsize": "x-small"}
        np.ravel(picture)[-1].annotate(
            note, (0, 0), (4, 4), "axes fraction", "offset points", **look
        )
    return picture
