"""Results whose tables with a row per individual are Dask's.

A `DaskFit` can give the ordinary result for any few rows. Each lazy table is that one, partition by
partition, and summaries and maps are those of the first rows or of a sample.
"""

import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar

import dask.dataframe as dd
import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.lazy.source import ACTIVE, ASIDE, ROLE, Source, columns_of, weights_of
from pyfactominer.lazy.survey import Survey, stack_rows
from pyfactominer.results.recipe import Recipe
from pyfactominer.results.record import Absent, Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables.frame import flat_names
from pyfactominer.tables.messages import check_integer

Block = TypeVar("Block", bound=Record)
Ordinary = TypeVar("Ordinary", bound=Result)
SAMPLE = 10_000
UNFLIPPED = Recipe("", {})  # the recipe that `DaskFit.figures` start with


def needs_every_row(what: str) -> ValueError:
    """The error for a step that needs every row."""
    return ValueError(
        f"{what} needs every row in memory, and this result was fitted on a Dask table. Use "
        "res.compute() if the rows fit in memory, or res.sample(n) for some of them."
    )


NO_ROWS = Absent(str(needs_every_row("This step")))  # for a private field that holds rows


@dataclass(frozen=True, eq=False)
class DaskFit(Generic[Ordinary]):
    """A fit without its rows: all that a result on Dask is made from, and all that is pickled.

    figures: the ordinary result, with the survey's rows alone. Its recipe only records flips.
    place: from `figures` and some rows, the result with those rows. None if it would have none.
    recipe: from all the rows, what repeats the analysis in memory.
    roles: those of the rows that the result has.
    """

    source: Source
    survey: Survey
    figures: Ordinary
    place: Callable[[Ordinary, pd.DataFrame], Ordinary | None]
    recipe: Callable[[pd.DataFrame], Recipe]
    roles: tuple[int, ...] = (ACTIVE, ASIDE)

    @property
    def task(self) -> Callable[[pd.DataFrame], Ordinary | None]:
        """From a partition to its result. It holds no Dask table, so that workers can take it."""
        return partial(self.place, self.figures)

    def result_for(self, rows: pd.DataFrame) -> Ordinary:
        """The ordinary result with these rows alone, some of which are active."""
        result = self.task(rows)
        assert result is not None
        return result

    def fetch_rows(self, choose: Callable[[int], Ints]) -> pd.DataFrame:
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
        return self.source.reduce(_rows_of_rank, stack_rows, each)

    def sample(self, size: int, seed: int) -> pd.DataFrame:
        """Up to `size` rows of each role, the same whatever the partitions."""
        draws = np.random.default_rng(check_integer("seed", seed, least=0))
        size = check_integer("sample", size)
        return self.fetch_rows(lambda count: np.sort(draws.choice(count, min(size, count), False)))

    def note(self, size: int, seed: int) -> str:
        """What a picture of that sample says of it. Nothing if it has every row."""
        counts = [self.survey.count(role) for role in self.roles]
        shown = sum(min(size, count) for count in counts)
        return f"Sample of {shown:,} of {sum(counts):,} rows, seed {seed}" * (shown < sum(counts))


class OnDask(Result):
    """A result fitted on a Dask table. Tables with a row per individual are lazy."""

    rowwise: ClassVar[tuple[str, ...]]  # the paths of those tables, or of their blocks
    _fit: DaskFit[Any] = field(kw_only=True)

    @classmethod
    def of(cls, fit: DaskFit[Any]) -> Self:
        """The result of `fit`, with the tables named in `rowwise` lazy."""
        lazy = with_lazy_tables(fit.source.table, fit.task, fit.figures, cls.rowwise)
        return recast(lazy, cls, _fit=fit, _recipe=NO_ROWS)._without_survey_rows()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the fit alone, as the lazy tables are made again from it without a pass."""
        return self.of, (self._fit,)

    def _without_survey_rows(self) -> Self:
        """Without the fields that describe the survey's few rows, and can't be lazy."""
        raise NotImplementedError

    def compute(self) -> Result:
        """Bring every row into memory, in one pass.

        Returns
        -------
        Result
            The ordinary result, of the class that a pandas table gives.
        """
        fit, rows = self._fit, self._fit.fetch_rows(np.arange)
        recipe = replace(fit.recipe(rows), flips=fit.figures._recipe.flips)
        return replace(fit.result_for(rows), _recipe=recipe)

    def sample(self, n: int = SAMPLE, seed: int = 0) -> Result:
        """Bring some rows into memory, drawn at random, in one pass.

        Parameters
        ----------
        n
            The most active rows to draw, and the most rows of `ind_sup`.
        seed
            The same seed draws the same rows, whatever the partitions.

        Returns
        -------
        Result
            The ordinary result with those rows alone. Axes, contributions and every figure about
            columns are still those of the whole table.
        """
        rows = self._fit.sample(check_integer("n", n), seed)
        return replace(self._fit.result_for(rows), _recipe=None)

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout."""
        return self.of(replace(self._fit, figures=self._fit.figures.flip(*axes)))

    def _predict_new(self, newdata: Any, **options: Any) -> Record:
        """The ordinary `predict`. Dask rows give lazy tables."""
        predict = partial(self._fit.figures.predict, **options)
        if not isinstance(newdata, dd.DataFrame):
            return predict(newdata)
        # One known row, with the columns and index type of `newdata`, shows Dask what to expect.
        rows = self._fit.survey.rows
        known = columns_of(rows[weights_of(rows) > 0]).iloc[:1]
        row = known.set_axis(newdata._meta_nonempty.index[:1])
        row = row.reindex(columns=flat_names(newdata.columns))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of that row's gaps
            example = predict(row)
        return with_lazy_tables(newdata, predict, example)

    def to_excel(self, path: Any, overwrite: bool = False) -> NoReturn:
        """Not available: use `compute` or `sample` first."""
        raise needs_every_row("to_excel")


def recast(record: Record, kind: type[Block], **more: Any) -> Block:
    """The fields of `record` in one of its subclasses."""
    stored = {entry.name: vars(record)[entry.name] for entry in fields(record)}  # type: ignore[arg-type]
    return kind(**stored | more)


def replace_fields(record: Block, values: dict[str, Any]) -> Block:
    """`record` with the fields at dotted paths, such as 'ind.coord', replaced."""
    changes = {path: value for path, value in values.items() if "." not in path}
    for name in {path.partition(".")[0] for path in values if "." in path}:
        below = {p.partition(".")[2]: v for p, v in values.items() if p.startswith(f"{name}.")}
        changes[name] = replace_fields(getattr(record, name), below)
    return replace(record, **changes)  # type: ignore[type-var]


def _field_at(record: Record | None, path: str) -> Any:
    """The field at a dotted path, or None if a block on the way is absent."""
    for name in filter(None, path.split(".")):
        record = getattr(record, name, None)
    return record


def _table_paths(value: Any, path: str) -> Iterator[str]:
    """The path of a table, or those of the tables of a block."""
    if isinstance(value, Record):
        yield from (f"{path}.{entry.name}".lstrip(".") for entry in fields(value))  # type: ignore[arg-type]
    elif value is not None:
        yield path


@dataclass(frozen=True, eq=False)
class _TableOfPartition:
    """A task for Dask: the table at `path` in what `work` makes of a partition, or else `empty`."""

    work: Callable[[pd.DataFrame], Record | None]
    path: str
    empty: Any
    token: str

    def __call__(self, part: pd.DataFrame) -> Any:
        found = _field_at(self.work(part), self.path) if len(part) else None
        return self.empty if found is None else found

    def __dask_tokenize__(self) -> str:
        return self.token


def with_lazy_tables(
    table: Any,
    work: Callable[[pd.DataFrame], Record | None],
    example: Block,
    paths: Sequence[str] = ("",),
) -> Block:
    """`example`, which `work` returned for a few rows, with lazy tables for every row of `table`.

    `paths` name the tables and blocks to replace: by default, all.
    """
    found = {}
    for top in paths:
        for path in _table_paths(_field_at(example, top), top):
            empty = _field_at(example, path).iloc[:0].copy()
            one = _TableOfPartition(work, path, empty, uuid.uuid4().hex)
            found[path] = table.map_partitions(one, meta=empty, enforce_metadata=False)
    return replace_fields(example, found)


def _rows_of_rank(part: pd.DataFrame, ranks: list[Ints]) -> pd.DataFrame:
    """For each role, the rows of `part` that have these ranks among those of that role."""
    role = part[ROLE].to_numpy()
    found = [np.flatnonzero(role == kind)[own] for kind, own in enumerate(ranks)]
    return part.take(np.sort(np.concatenate(found)))


def add_note(picture: Any, note: str) -> Any:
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
