"""The layout that the summaries of all factor analyses share.

A method's summary is a list of blocks, one per kind of element, handed to `summarise`.
"""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TextIO, TypeAlias

import numpy as np

from pyfactominer.io.write import write_file
from pyfactominer.results.layout import Table, cells_of, escaped, format_numbers, labels_of, rounded
from pyfactominer.results.printout import RULE, Printout, Section
from pyfactominer.tables.messages import check_flag, check_integer, quoted, require_known

Destination: TypeAlias = str | os.PathLike[str] | TextIO | None
Options = ParamSpec("Options")
OPENING = "\nCall:"


@dataclass(frozen=True)
class Shown:
    """How much a summary shows, and where else it goes. The fields are R's options, checked."""

    nb_dec: int
    nbelements: int
    nbind: int
    ncp: int
    align_names: bool
    file: Destination


def shown(
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Shown:
    """nb_dec: the number of decimals.
    nbelements: the most rows in a table. `float("inf")` shows them all.
    nbind: the most individuals, if that is not `nbelements`. 0 leaves them out.
    ncp: the number of axes shown, at most those that the analysis kept.
    align_names: give the names one width in all the tables.
    file: a path or an open text file, which gets the text as well. An earlier summary at the
        path is replaced, and any other file is refused.
    """
    most = check_integer("nbelements", nbelements, least=0)
    return Shown(
        check_integer("nb_dec", nb_dec, least=0),
        most,
        most if nbind is None else check_integer("nbind", nbind, least=0),
        check_integer("ncp", ncp),
        check_flag("align_names", align_names),
        None if file == "" else file,
    )


def summary_method(
    read: Callable[Options, Shown],
) -> Callable[[Callable[[Any, Shown], Printout]], Callable[Concatenate[Any, Options], Printout]]:
    """Turn `layout(res, show)` into a method with the options of `read`, which `help` shows."""

    def decorate(
        layout: Callable[[Any, Shown], Printout],
    ) -> Callable[Concatenate[Any, Options], Printout]:
        @functools.wraps(layout)
        def summary(res: Any, /, *arguments: Options.args, **options: Options.kwargs) -> Printout:
            require_known(options, taken)
            show = read(*arguments, **options)
            printout = layout(res, show)
            if show.file is not None:
                _write(printout, show.file)
            return printout

        own = inspect.signature(layout)
        vars(summary)["__signature__"] = own.replace(
            parameters=[own.parameters["res"], *taken.values()]
        )
        summary.__doc__ = f"{inspect.getdoc(layout)}\n\n{inspect.getdoc(read)}"
        return summary

    taken = inspect.signature(read).parameters
    return decorate


def _write(printout: Printout, file: Any) -> None:
    """Write to an open file, or to a path that is free or holds an earlier summary."""
    text = f"{printout}\n"
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as earlier:
                start = earlier.read(len(OPENING))
            if start not in ("", OPENING):
                raise FileExistsError(
                    f"{quoted(str(path))} exists and is not an earlier summary, so it was left "
                    "as it is. Give file= another name, or delete that file first."
                )
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
        else:
            write_file(path, text.encode(), overwrite=True)
    elif hasattr(file, "write"):
        file.write(text)
    else:
        raise TypeError(f"file must be a path or an open text file, not {quoted(file)}.")


ACTIVE, PASSIVE = ("coord", "contrib", "cos2"), ("coord", "cos2")  # the usual fields of a block
_EIGENVALUE_ROWS = ("Variance", "% of var.", "Cumulative % of var.")
_COLUMN_LABELS = {"contrib": "ctr", "cos2": "cos2", "v_test": "v.test"}
_LEAD_LABELS = {"dist": "Dist", "inertia": "Iner*1000"}
_LEAD_UNITS = {"dist": 1, "inertia": 1000}


@dataclass(frozen=True)
class SummaryTable:
    """One table of a summary.

    elements: the part of a result that it shows. With None, the table is left out.
    fields: the fields shown for each axis. The first is headed by the name of the axis.
    lead: a field with one value per element, shown before the axes.
    singular: the title to use for a single element.
    individuals: `nbind` limits the rows, rather than `nbelements`.
    sets_margin: all its names count when names are aligned, shown or not.
    ruled: a vertical line parts one axis from the next.
    tells_cut: the title says so when rows are left out.
    """

    title: str
    elements: Any
    fields: Sequence[str]
    lead: str | None = None
    singular: str | None = None
    individuals: bool = False
    sets_margin: bool = False
    ruled: bool = True
    tells_cut: bool = True


def sup_block(
    noun: str, elements: Any, fields: Sequence[str] = PASSIVE, **layout: Any
) -> SummaryTable:
    """The table of supplementary elements, whose title is singular if there is just one."""
    title = f"Supplementary {noun}"
    return SummaryTable(f"{title}s", elements, fields, singular=title, **layout)


def table_cells(values: Any, decimals: int) -> list[list[str]]:
    """The columns of a matrix, all in one notation and one width."""
    texts = format_numbers(rounded(values, decimals).T, missing="NaN")
    return [texts[start : start + len(values)] for start in range(0, len(texts), len(values))]


def axis_names(count: int) -> list[str]:
    """As summaries head the axes, whatever the method calls them."""
    return [f"Dim.{axis}" for axis in range(1, count + 1)]


def _longest_name(block: SummaryTable, most: int) -> int:
    """In characters, as R counts here: a table with wider names widens its own margin only."""
    index = getattr(block.elements, block.fields[0]).index
    return max(map(len, labels_of(index if block.sets_margin else index[:most])), default=0)


def _section(block: SummaryTable, most: int, ncp: int, decimals: int, margin: int) -> Section:
    """The first `most` elements of a block, on the first `ncp` axes."""
    tables = [getattr(block.elements, name) for name in block.fields]
    count, axes = len(tables[0]), min(ncp, tables[0].shape[1])
    rows = labels_of(tables[0].index[:most])
    rows[0] += " " * (margin - cells_of(escaped(rows[0])))  # one name widens the whole margin

    values = np.dstack([table.iloc[:most, :axes] for table in tables]).reshape(len(rows), -1)
    others = [_COLUMN_LABELS[name] for name in block.fields[1:]]
    groups = [[axis, *others] for axis in axis_names(axes)]
    if not block.ruled:
        groups = [[label for group in groups for label in group]]
    if block.lead:
        lead = np.asarray(getattr(block.elements, block.lead))[:most] * _LEAD_UNITS[block.lead]
        values = np.column_stack([lead, values])
        groups.insert(0, [_LEAD_LABELS[block.lead]])

    columns = ["", *(label for group in groups for label in [*group, ""])]
    numbers = iter(table_cells(values, decimals))
    cells = [next(numbers) if label else [RULE] * len(rows) for label in columns]
    if not block.ruled:  # R heads these columns on the left
        columns = [label.ljust(len(part[0])) for label, part in zip(columns, cells, strict=True)]
        columns[0] = columns[-1] = ""
    title = block.singular if count == 1 and block.singular else block.title
    cut = f" (the {most} first)" if most < count and block.tells_cut else ""
    return Section(f"\n{title}{cut}", Table(rows, columns, cells))


def summarise(
    res: Any,
    blocks: Sequence[SummaryTable],
    show: Shown,
    *,
    note: str = "",
    aligned_on: Sequence[SummaryTable] = (),
) -> Printout:
    """The call, a line of `note`, the eigenvalues, and then a table for each block.

    The names that set the margin are those of `aligned_on`, by default those of `blocks`.
    """
    named = (block for block in aligned_on or blocks if block.elements is not None)
    margin = max(_longest_name(one, show.nbelements) for one in named) if show.align_names else 0
    eigenvalues = table_cells(res.eig.to_numpy()[:, :3].T, show.nb_dec)
    sections = [
        Section(OPENING, f"{res.call.call} "),
        Section("", f"\n{note}" if note else ""),
        Section("\nEigenvalues", Table(_EIGENVALUE_ROWS, axis_names(len(res.eig)), eigenvalues)),
    ]
    for block in blocks:
        most = show.nbind if block.individuals else show.nbelements
        if most and block.elements is not None:
            sections.append(_section(block, most, show.ncp, show.nb_dec, margin))
    return Printout(sections)
