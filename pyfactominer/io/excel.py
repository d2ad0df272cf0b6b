"""A result as an Excel workbook, with a sheet for each block.

The XML is written here, a column at a time, since openpyxl drops the 17th digit of a number
and makes an object of every cell.
"""

import html
import io
import math
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.write import is_call, require_free, tables_below, write_file
from pyfactominer.results.record import Record
from pyfactominer.tables.messages import quoted

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 2**20, 2**14, 32_767  # Excel's limits
_BLOCK_CELLS = 100_000
_PLAIN, _TEXT, _HEADING, _COLUMN, _FIXED, _SCIENTIFIC = range(6)  # places in cellXfs
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_STYLES = (
    f'<styleSheet {_MAIN}><numFmts count="1"><numFmt numFmtId="164" formatCode="0.0000"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="2"><border/><border><bottom style="thin"/></border></borders>'
    '<cellStyleXfs count="1"><xf fontId="0"/></cellStyleXfs><cellXfs count="6"><xf xfId="0"/>'
    '<xf xfId="0" quotePrefix="1"/><xf xfId="0" fontId="1" applyFont="1" quotePrefix="1"/>'
    '<xf xfId="0" fontId="1" borderId="1" applyFont="1" applyBorder="1" applyAlignment="1" '
    'quotePrefix="1"><alignment horizontal="right"/></xf>'
    '<xf xfId="0" numFmtId="164" applyNumberFormat="1"/>'
    '<xf xfId="0" numFmtId="11" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
NOT_XML = "\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
_ESCAPED = re.compile(f"[{NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}_)")


@dataclass(frozen=True)
class Band:
    """Tables with the same rows, side by side under their titles, after one set of row labels."""

    tables: list[tuple[str, pd.DataFrame]]

    @property
    def index(self) -> pd.Index:
        """The row labels."""
        return self.tables[0][1].index

    @property
    def depth(self) -> int:
        """The number of rows of column labels."""
        return max(table.columns.nlevels for _, table in self.tables)

    @property
    def height(self) -> int:
        """The number of rows, with the titles and the column labels."""
        return 1 + self.depth + len(self.index)

    @property
    def width(self) -> int:
        """The number of columns, with the row labels and a blank one between two tables."""
        return self.index.nlevels + sum(table.shape[1] + 1 for _, table in self.tables) - 1

    def columns(self) -> Iterator[tuple[list[Any], "pd.Series[Any] | None"]]:
        """For each column of the sheet, its headings and its values, if it isn't blank."""
        for level, name in enumerate(self.index.names):
            yield [None] * self.depth + [name], pd.Series(self.index.get_level_values(level))
        for number, (title, table) in enumerate(self.tables):
            if number:
                yield [None] * (1 + self.depth), None
            for position, (label, values) in enumerate(table.items()):
                labels = list(label) if table.columns.nlevels > 1 else [label]  # type: ignore[call-overload]
                padding = [None] * (self.depth - len(labels))
                yield [None if position else title, *padding, *labels], values


def _escaped(text: str) -> str:
    return html.escape(_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def _cell(value: Any, text: int = _TEXT, number: int = _PLAIN) -> str:
    """What follows a cell's address, in the style `text` or `number`. Never a formula."""
    if not isinstance(value, str):
        if pd.isna(value) is True:
            return "/>"
        if isinstance(value, bool | np.bool_):
            return f' s="{number}" t="b"><v>{int(value)}</v></c>'
        if isinstance(value, int | np.integer):
            if abs(int(value)) < 10**15:  # a longer one is text, or it would lose its last digits
                return f' s="{number}"><v>{value}</v></c>'
        elif isinstance(value, Real):
            if math.isfinite(value):
                return f' s="{number}"><v>{float(value)!r}</v></c>'
            value = "-Inf" if value < 0 else "Inf"
    if len(value := str(value)) > MOST_CHARACTERS:
        raise ValueError(
            f"The text {quoted(value[:30])}... has {len(value):,} characters, and a cell holds "
            f"{MOST_CHARACTERS:,}. Shorten it."
        )
    return f' s="{text}" t="inlineStr"><is><t xml:space="preserve">{_escaped(value)}</t></is></c>'


def _style(values: "pd.Series[Any] | None") -> int:
    """Four decimals, or scientific notation where they would hide a p-value or every value."""
    if values is None or values.dtype.kind != "f":
        return _PLAIN
    sizes = np.abs(values.to_numpy(dtype=float, na_value=np.nan))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if (sizes == sizes.round()).all():
        return _PLAIN
    tested = str(values.name).casefold() in ("p.value", "p-value", "pvalue")
    hidden = (sizes.min() if tested else sizes.max()) < 1e-3
    return _SCIENTIFIC if hidden or sizes.max() >= 1e7 else _FIXED


def _cells(values: "pd.Series[Any]", style: int) -> list[str]:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "f":
        return [
            f' s="{style}"><v>{x!r}</v></c>' if x - x == 0 else _cell(x) for x in values.tolist()
        ]
    return [_cell(value, number=style) for value in values.tolist()]


def _rows(band: Band, first: int) -> Iterator[str]:
    """The XML of a band that starts on row `first`, a few rows at a time."""
    from openpyxl.utils import get_column_letter

    columns = [
        (get_column_letter(place), headings, values, _style(values))
        for place, (headings, values) in enumerate(band.columns(), 1)
        if values is not None
    ]
    for line in range(1 + band.depth):
        style, row = _COLUMN if line else _HEADING, first + line
        cells = (f'<c r="{at}{row}"{_cell(each[line], style, style)}' for at, each, *_ in columns)
        yield f'<row r="{row}">{"".join(cells)}</row>'
    first, size = first + 1 + band.depth, max(_BLOCK_CELLS // len(columns), 50)
    slots = "".join(f'<c r="{at}{{0}}"{{{n}}}' for n, (at, *_) in enumerate(columns, 1))
    template = f'<row r="{{0}}">{slots}</row>'
    for start in range(0, len(band.index), size):
        parts = [_cells(values.iloc[start : start + size], style) for *_, values, style in columns]
        rows = map(str, range(first + start, first + start + size))
        yield "".join(map(template.format, rows, *parts))


def _widths(bands: Sequence[Band]) -> dict[int, int]:
    """Room for the labels and the text of each column, by its place from 1."""
    widths: dict[int, int] = {}
    for band in bands:
        for place, (headings, values) in enumerate(band.columns(), 1):
            texts, least = [label for label in headings[1:] if label is not None], 2
            if values is not None:
                least = 14 if values.dtype.kind in "iuf" else 8
                texts += [] if values.dtype.kind in "iuf" else values.iloc[:1000].tolist()
            needed = max((len(str(text)) + 2 for text in texts), default=0)
            widths[place] = max(widths.get(place, 0), least, min(needed, 80))
    return widths


def _sheet(bands: Sequence[Band]) -> Iterator[str]:
    # Column labels stay in view only where they hold for the whole sheet.
    left, top = bands[0].index.nlevels, 1 + bands[0].depth if len(bands) == 1 else 0
    yield (
        f'{_PROLOG}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        f'<pane xSplit="{left}" ySplit="{top}" topLeftCell="{chr(65 + min(left, 25))}{top + 1}" '
        f'activePane="{"bottomRight" if top else "topRight"}" state="frozen"/>'
        "</sheetView></sheetViews><cols>"
    )
    for place, width in _widths(bands).items():
        yield f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
    yield "</cols><sheetData>"
    first = 1
    for band in bands:
        yield from _rows(band, first)
        first += band.height + 1
    yield "</sheetData></worksheet>"


def _links(targets: Mapping[str, str]) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(targets.items(), 1)
    )
    space = f"{_SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'


def _package(names: Sequence[str]) -> dict[str, str]:
    """Every part of the file but the sheets."""
    parts = {f"worksheets/sheet{n + 1}.xml": "worksheet" for n in range(len(names))}
    parts["styles.xml"] = "styles"
    types = "".join(
        f'<Override PartName="/xl/{part}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    sheets = "".join(
        f'<sheet name="{_escaped(name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _links({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _links(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


def xlsx_bytes(sheets: Mapping[str, Sequence[Band]]) -> bytes:
    """A workbook of these sheets, whose names are legal, each with its bands one below another."""
    for name, bands in sheets.items():
        rows, columns = sum(band.height + 1 for band in bands) - 1, max(b.width for b in bands)
        if rows > MOST_ROWS or columns > MOST_COLUMNS:
            raise ValueError(
                f"The sheet {quoted(name)} would have {rows:,} rows and {columns:,} columns, and "
                f"Excel allows {MOST_ROWS:,} and {MOST_COLUMNS:,}. Write its tables with to_csv."
            )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _package(list(sheets)).items():
            archive.writestr(name, _PROLOG + text)
        for number, bands in enumerate(sheets.values(), 1):
            large = sum(band.height * band.width for band in bands) > 10**7  # may pass 2 GiB
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=large) as part:
                for text in _sheet(bands):
                    part.write(text.encode())
    return file.getvalue()


_UNSAFE_IN_NAME = re.compile(rf"[{NOT_XML}\t\n:\\/?*\[\]]|^'|'$")
_LONGEST_NAME = 31


def _tabulated(value: Any) -> Any:
    """An array or a single value as a table. Its rows count from 1, as in R."""
    if isinstance(value, np.ndarray) and value.ndim == 3:  # a matrix for each group
        return dict(enumerate(np.moveaxis(value, -1, 0), 1))
    if isinstance(value, np.ndarray | list | tuple) and np.ndim(value) in (1, 2):
        table = pd.Series(value) if np.ndim(value) == 1 else pd.DataFrame(value)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))
    return pd.Series([value], [None]) if np.isscalar(value) else value


def _bands(tables: Iterable[tuple[str, pd.DataFrame]]) -> list[Band]:
    """Tables go side by side while they have the same rows, and the sheet has room."""
    bands: list[Band] = []
    for title, table in tables:
        if not table.shape[1]:
            continue
        for band in bands:
            if band.index.equals(table.index) and band.width + table.shape[1] < MOST_COLUMNS:
                band.tables.append((title, table))
                break
        else:
            bands.append(Band([(title, table)]))
    return bands


def _sheet_name(name: str, taken: set[str]) -> str:
    """A name that Excel accepts, and that isn't in `taken`, to which it is added."""
    count, suffix = 1, ""
    while True:
        # Excel counts a name's length in UTF-16 units.
        units = name.encode("utf-16-le", "replace")[: 2 * (_LONGEST_NAME - len(suffix))]
        legal = (_UNSAFE_IN_NAME.sub("_", units.decode("utf-16-le", "ignore")) or "_") + suffix
        if legal.casefold() not in taken:
            taken.add(legal.casefold())
            return legal
        count += 1
        suffix = f" ({count})"


def _call(call: Any) -> dict[str, Any]:
    """The call as text, and the options that are single values."""
    if not isinstance(call, Record):
        return {"call": call}
    options = {name: value for name, value in vars(call).items() if np.isscalar(value)}
    return {"call": options.pop("call", None)} | options


def workbook_bytes(res: Record | Mapping[Any, Any]) -> bytes:
    """The .xlsx file that `to_excel` writes.

    >>> import io
    >>> content = workbook_bytes({"eig": pd.Series([1.5, 0.5])})
    >>> pd.ExcelFile(io.BytesIO(content), engine="openpyxl").sheet_names
    ['call', 'eig']
    """
    if not isinstance(res, Record | Mapping):
        raise TypeError(f"res must be a result or a dict of tables, not a {type(res).__name__}.")
    facts = {"result": getattr(type(res), "title", type(res).__name__)}
    sheets, taken = {}, {"call", "history"}  # Excel keeps "History" for itself
    for name in res:
        if is_call(res, name):
            facts |= _call(res[name])
        elif np.isscalar(value := res[name]):
            facts[str(name)] = value
        elif bands := _bands(tables_below(value, (str(name),), _tabulated)):
            sheets[_sheet_name(str(name), taken)] = bands
    about = pd.Series(facts, dtype=object).dropna().to_frame("value")
    return xlsx_bytes({"call": [Band([("call", about)])], **sheets})


def to_excel(
    res: Record | Mapping[Any, Any], path: str | os.PathLike[str], overwrite: bool = False
) -> Path:
    """Write a result to an .xlsx file: its call, then a sheet for each block. Returns the path.

    Numbers keep every digit, and labels are text, never formulas. An existing file is replaced
    only with `overwrite=True`, and stays whole if the writing fails.
    """
    if Path(path).suffix.casefold() != ".xlsx":
        raise ValueError(f"path must end in .xlsx for Excel to open it: {quoted(os.fspath(path))}.")
    require_free(path, overwrite)
    return write_file(path, workbook_bytes(res), overwrite)
