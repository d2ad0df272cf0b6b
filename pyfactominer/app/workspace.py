"""Everything that one tab holds, as a frozen value, and how each control changes it."""

from dataclasses import dataclass, field, replace
from typing import Any

from pyfactominer.app import sources
from pyfactominer.app.analysis import Clustering, retyped
from pyfactominer.app.maps import MapChoice
from pyfactominer.app.opening import Opening
from pyfactominer.app.settings import Settings, count_of, proposed
from pyfactominer.app.sources import File, TableSource
from pyfactominer.app.steps import attempt
from pyfactominer.tables.typed import read_typed

COLUMNS_PER_PAGE = 40
_SETTINGS = ("method", "response", "scale", "ncp", "impute", "rotate", "kept")
_VIEW = ("picture", "across", "up", "colour", "cos2", "ellipses", "labels")


@dataclass(frozen=True)
class Refusal:
    """Why a control's value wasn't taken, and the value, which stays in its field."""

    control: str
    message: str
    typed: str = ""


@dataclass(frozen=True)
class Leaf:
    """Which of a tab's tables is open, on which page, and sorted by which column."""

    title: str = ""
    page: int = 0
    by: int | None = None
    falling: bool = True


@dataclass(frozen=True)
class Workspace:
    """One tab.

    file, reading: the last file given, and the options typed for it, even if it was refused.
    notes: the warnings of the reading.
    search, page: which columns are listed.
    axis: the one that is described.
    """

    source: TableSource | None = None
    settings: Settings | None = None
    clustering: Clustering = field(default_factory=Clustering)
    view: MapChoice = field(default_factory=MapChoice)
    file: File | None = None
    reading: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    search: str = ""
    page: int = 0
    axis: int = 1
    leaves: tuple[tuple[str, Leaf], ...] = ()
    refusal: Refusal | None = None

    def leaf(self, tab: str) -> Leaf:
        """What is open of a tab's tables."""
        return dict(self.leaves).get(tab, Leaf())

    def matching(self) -> list[int]:
        """The positions of the columns whose names hold the searched text."""
        columns, text = self.settings.columns if self.settings else (), self.search.casefold()
        return [at for at, column in enumerate(columns) if text in column.name.casefold()]

    def listed(self) -> list[int]:
        """Those of them that are on the page."""
        return self.matching()[self.page * COLUMNS_PER_PAGE :][:COLUMNS_PER_PAGE]


def opened(opening: Opening) -> Workspace:
    """A new tab."""
    space = Workspace(opening.source, opening.settings, opening.clustering)
    return with_file(space, opening.file) if opening.file else space


def _with_source(space: Workspace, source: TableSource) -> Workspace:
    """A table with the same columns, such as a corrected file, keeps the settings."""
    old, settings = space.source, space.settings
    if old is None or settings is None or not old.table.columns.equals(source.table.columns):
        return Workspace(source, proposed(source.table), file=space.file, reading=space.reading)
    before, after = proposed(old.table).columns, proposed(source.table).columns
    columns = tuple(
        chosen if was.kind == now.kind else now
        for chosen, was, now in zip(settings.columns, before, after, strict=True)
    )
    rows = settings.sup_rows if old.table.index.equals(source.table.index) else ()
    settings = replace(settings, columns=columns, sup_rows=rows).changed("method", settings.method)
    return replace(space, source=source, settings=settings)


def _read(space: Workspace, file: File) -> Workspace:
    done = attempt(lambda: sources.read(file, sources.reading_options(dict(space.reading))))
    if done.found is None:
        return replace(space, refusal=Refusal("file", str(done.error)))
    return replace(_with_source(space, done.found), notes=done.notes, refusal=None)


def with_file(space: Workspace, file: File) -> Workspace:
    """The tab with a new file, or with the reason why it can't be read and all else as it was."""
    same = space.file is not None and space.file.name == file.name
    return _read(replace(space, file=file, reading=space.reading if same else ()), file)


def _with_leaf(space: Workspace, tab: str, name: str, value: Any) -> Workspace:
    leaf = space.leaf(tab)
    if name == "sheet":
        leaf = Leaf(str(value))
    elif name == "turn":
        leaf = replace(leaf, page=count_of(value, 0))
    elif leaf.by == int(value) and not leaf.falling:
        leaf = Leaf(leaf.title)
    else:
        leaf = Leaf(leaf.title, 0, int(value), leaf.by != int(value))
    return replace(space, leaves=tuple((dict(space.leaves) | {tab: leaf}).items()))


def _changed(space: Workspace, name: str, part: str, value: Any) -> Workspace:
    if name == "dataset":
        return _with_source(replace(space, file=None, reading=(), notes=()), sources.bundled(value))
    if name == "file":  # the page's word that a file is too large to send
        raise ValueError(
            f"{value} is over the limit of {sources.MOST_MEGABYTES} MB for an upload. "
            "Start the app on it instead: pyfactominer app FILE"
        )
    if name == "reading" and space.file:
        reading = dict(space.reading) | {part: str(value)}
        return _read(replace(space, reading=tuple(reading.items())), space.file)
    if space.source is None or space.settings is None:
        return space
    table, settings = space.source.table, space.settings
    if name in ("kept", "method"):  # which drop the options of a result, its clusters' too
        space = replace(space, clustering=Clustering(space.clustering.count))
    if name in _SETTINGS:
        return replace(space, settings=settings.changed(name, value))
    if name in _VIEW:
        return replace(space, view=space.view.changed(name, value))
    if name in ("kind", "role", "group"):
        chosen = space.matching() if part == "all" else [int(part)]
        settings = settings.with_columns(chosen, name, str(value))
        if name == "kind":
            retyped(table, settings)  # which refuses text that isn't numbers
        return replace(space, settings=settings)
    if name == "rows":
        rows = tuple(sorted(set(read_typed([value], table.index, "Sup. rows", "row"))))
        return replace(space, settings=replace(settings, sup_rows=rows))
    if name == "clusters":
        count = -1 if value == "-1" else count_of(value, 0)
        view = replace(space.view, picture="clusters") if not space.clustering.count else space.view
        return replace(space, clustering=replace(space.clustering, count=count), view=view)
    if name == "search":
        return replace(space, search=str(value).strip(), page=0)
    if name == "page":
        return replace(space, page=count_of(value, 0))
    if name == "axis":
        return replace(space, axis=count_of(value, 1))
    if name in ("sheet", "turn", "sort"):
        return _with_leaf(space, part, name, value)
    raise ValueError(f"There is no control {name!r}.")


def changed(space: Workspace, control: str, value: Any) -> Workspace:
    """The tab after a control, such as `ncp` or `role-3`, was given a value.

    A value that is refused changes nothing but the message.
    """
    name, _, part = control.partition("-")
    done = attempt(lambda: _changed(replace(space, refusal=None), name, part, value))
    return done.found or replace(space, refusal=Refusal(control, str(done.error), str(value)))
