"""The layout that the summaries of all factor analyses share.

A method's summary is a list of blocks, one per kind of element, handed to `summarise`.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.tables.messages import flag, quoted, whole
from pyfactominer.text.labels import cells_of, escaped, labels_of
from pyfactominer.text.numbers import format_numbers, rounded
from pyfactominer.text.printout import RULE, Printout, Section
from pyfactominer.text.tables import Table

Destination: TypeAlias = str | os.PathLike[str] | TextIO | None

_OPENING = "\nCall:"
_EIGENVALUE_ROWS = ("Variance", "% of var.", "Cumulative % of var.")
_COLUMN_LABELS = {"contrib": "ctr", "cos2": "cos2", "v_test": "v.test"}
_LEAD_LABELS = {"dist": "Dist", "inertia": "Iner*1000"}
_LEAD_UNITS = {"dist": 1, "inertia": 1000}


@dataclass(frozen=True)
class Block:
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


def table_cells(values: Any, decimals: int) -> list[list[str]]:
    """The columns of a matrix, all in one notation and one width."""
    texts = format_numbers(rounded(values, decimals).T, missing="NaN")
    return [texts[start : start + len(values)] for start in range(0, len(texts), len(values))]


def axis_names(count: int) -> list[str]:
    """As summaries head the axes, whatever the method calls them."""
    return [f"Dim.{axis}" for axis in range(1, count + 1)]


def _longest_name(block: Block, most: int) -> int:
    """In characters, as R counts here: a table with wider names widens its own margin only."""
    index = getattr(block.elements, block.fields[0]).index
    return max(map(len, labels_of(index if block.sets_margin else index[:most])), default=0)


def _section(block: Block, most: int, ncp: int, decimals: int, margin: int) -> Section:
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


def write_summary(printout: Printout, file: Destination) -> None:
    """Write to an open file, or to a path that is free or holds an earlier summary."""
    text = f"{printout}\n"
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as earlier:
                start = earlier.read(len(_OPENING))
            if start not in ("", _OPENING):
                raise FileExistsError(
                    f"{quoted(str(path))} exists and is not an earlier summary, so it was left "
                    "as it is. Give file= another name, or delete that file first."
                )
        path.write_text(text, encoding="utf-8")
    elif file is not None and hasattr(file, "write"):
        file.write(text)
    else:
        raise TypeError(f"file must be a path or an open text file, not {quoted(file)}.")


def summarise(
    call: str,
    eig: pd.DataFrame,
    blocks: Iterable[Block],
    nb_dec: int,
    nbelements: float,
    nbind: float | None,
    ncp: float,
    align_names: bool,
    file: Destination,
    *,
    note: str = "",
    aligned_on: Sequence[Block] = (),
) -> Printout:
    """The call, a line of `note`, the eigenvalues, and then a table for each block.

    The names that set the margin are those of `aligned_on`, by default those of `blocks`.
    """
    decimals, axes = whole("nb_dec", nb_dec, least=0), whole("ncp", ncp)
    elements = whole("nbelements", nbelements, least=0)
    individuals = elements if nbind is None else whole("nbind", nbind, least=0)
    blocks = [block for block in blocks if block.elements is not None]
    aligned = flag("align_names", align_names)
    widest = (_longest_name(one, elements) for one in aligned_on or blocks if one.elements)
    margin = max(widest) if aligned else 0

    eigenvalues = Table(
        _EIGENVALUE_ROWS, axis_names(len(eig)), table_cells(eig.to_numpy().T, decimals)
    )
    sections = [
        Section(_OPENING, f"{call} "),
        Section("", f"\n{note}" if note else ""),
        Section("\nEigenvalues", eigenvalues),
    ]
    for block in blocks:
        if most := individuals if block.individuals else elements:
            sections.append(_section(block, most, axes, decimals, margin))
    printout = Printout(sections)
    if file is not None and file != "":
        write_summary(printout, file)
    return printout
