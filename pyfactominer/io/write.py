"""A result's tables as CSV or as one text file, and writing that leaves no file half done."""

import contextlib
import csv
import functools
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from pyfactominer.results.blocks import SVD
from pyfactominer.results.layout import format_number, rounded
from pyfactominer.results.record import Record
from pyfactominer.tables.frame import as_frame, is_dask, numeric_mask
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.messages import check_flag, check_integer, listed, quoted
from pyfactominer.tables.wording import Advice

_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_SEPARATOR = re.compile(r"""[^\w.=+\-@"'\r\n]+""")
_format_number = functools.lru_cache(maxsize=4096)(format_number)


def is_call(owner: Record | Mapping[Any, Any], name: Any) -> bool:
    """Whether `name` is the call of a result, rather than a user's label that reads "call"."""
    return name == "call" and (isinstance(owner, Record) or isinstance(owner[name], Record))


def tables_below(
    value: Any, path: tuple[str, ...], convert: Callable[[Any], Any] = lambda value: value
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The tables in `value`, titled by their path. `convert` can make tables of other fields."""
    if isinstance(value, tuple) and value and isinstance(value[0], pd.DataFrame | np.ndarray):
        value = dict(enumerate(value, 1))  # R's list of matrices or arrays
    value = convert(value)
    if isinstance(value, pd.Series):
        value = value.to_frame(path[-1] if value.name is None else value.name)
    if isinstance(value, pd.DataFrame):
        yield ".".join(path), value
    elif isinstance(value, Record | Mapping):
        for name in value:
            if not is_call(value, name):
                yield from tables_below(value[name], (*path, str(name)), convert)


def result_tables(record: Record | Mapping[Any, Any]) -> dict[str, pd.DataFrame]:
    """Every table of a result but those of `call`, under names that can name a file.

    >>> list(result_tables({"ind": {"dist": pd.Series([1.0])}, "N": 3}))
    ['ind.dist']
    """
    tables: dict[str, pd.DataFrame] = {}
    taken: set[str] = set()
    for title, table in tables_below(record, ()):
        name = _UNSAFE_IN_NAME.sub("_", title)
        while name.casefold() in taken:  # some file systems ignore case
            name += "_"
        taken.add(name.casefold())
        tables[name] = table
    return tables


def _defuse_formula(label: Any) -> Any:
    """`label`, after an apostrophe if a spreadsheet would run it as a formula."""
    risky = isinstance(label, str) and _FORMULA.match(label) and not _NUMBER.fullmatch(label)
    return f"'{label}" if risky else label


def _defuse_labels(index: pd.Index) -> pd.Index:
    if isinstance(index, pd.MultiIndex):
        levels = [_defuse_labels(index.get_level_values(level)) for level in range(index.nlevels)]
        return pd.MultiIndex.from_arrays(levels)
    return (index if is_numeric(index.dtype) else index.map(_defuse_formula)).rename(
        _defuse_formula(index.name)
    )


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A table as CSV, in UTF-8 with the mark by which Excel knows it, at full precision.

    Text is quoted, and gets a leading apostrophe where a spreadsheet would run it as a formula.

    >>> csv_bytes(pd.DataFrame({"x": [-1.5]}, index=["=1+1"])).decode("utf-8-sig").split()
    ['"","x"', '"\\'=1+1",-1.5']
    """
    safe = frame.set_axis(_defuse_labels(frame.index)).set_axis(
        _defuse_labels(frame.columns), axis=1
    )
    for position, dtype in enumerate(frame.dtypes):
        if not is_numeric(dtype):
            safe.isetitem(
                position, frame.iloc[:, position].astype(object).map(_defuse_formula).to_numpy()
            )
    return safe.to_csv(lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def write_files(
    folder: str | os.PathLike[str], files: Mapping[str, bytes], overwrite: bool = False
) -> list[Path]:
    """Write `files` into `folder`, which is made if need be, and return their paths.

    Nothing is written if one of them exists and `overwrite` is false. All are written under
    temporary names first, so a full disk leaves the folder's files as they were.
    """
    folder, overwrite = Path(folder), check_flag("overwrite", overwrite)
    for name in files:
        if _UNSAFE_IN_NAME.search(name) or not name.strip("."):
            raise ValueError(f"{quoted(name)} is not a plain file name.")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, not a folder. Choose another name.")
    targets = [folder / name for name in files]
    if folders := [target.name for target in targets if target.is_dir()]:
        raise IsADirectoryError(f"In {folder}, a folder is in the way of {listed(folders)}.")
    existing = [target.name for target in targets if os.path.lexists(target)]
    if existing and not overwrite:
        raise FileExistsError(
            f"{folder} already holds {listed(existing, 3)}, so nothing was written. Choose "
            "another folder, or " + Advice("overwrite", "ask to overwrite") + "."
        )
    folder.mkdir(parents=True, exist_ok=True)
    _replace(dict(zip(targets, files.values(), strict=True)))
    return targets


def _replace(files: Mapping[Path, bytes]) -> None:
    """Write drafts, then move them into place. A file that is replaced keeps its permissions."""
    drafts = {target: target.with_name(f".{secrets.token_hex(8)}.part") for target in files}
    try:
        for target, draft in drafts.items():
            draft.touch()
            if target.is_file():
                shutil.copymode(target, draft)
            draft.write_bytes(files[target])
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def require_free(path: str | os.PathLike[str], overwrite: bool) -> Path:
    """`path`, if a file may be written there."""
    path, overwrite = Path(path).expanduser(), check_flag("overwrite", overwrite)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file.")
    if os.path.lexists(path) and not overwrite:
        raise FileExistsError(
            f"{path} exists. Choose another name, or "
            + Advice("overwrite", "pass overwrite=True")
            + "."
        )
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not an ordinary file. Choose another name.")
    if path.exists() and not os.access(path, os.W_OK):  # moving a draft over it would succeed
        raise PermissionError(f"{path} is read-only. Choose another name.")
    return path


def write_file(path: str | os.PathLike[str], content: bytes, overwrite: bool = False) -> Path:
    """Write one file, whole or not at all, making its folder if need be. A link is followed."""
    path = require_free(path, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    _replace({path.resolve(): content})
    return path


@contextlib.contextmanager
def _lock_folder(folder: Path) -> Iterator[None]:
    """Keep other appends out of `folder`, where the system can lock one."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):  # some network drives have no locks
                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def _append_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Add to a file, whole or not at all, by replacing it with a longer one."""
    path = require_free(path, overwrite=True).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with _lock_folder(path.parent):
        _replace({path: (path.read_bytes() if path.exists() else b"") + content})


@dataclass(frozen=True)
class _InfileWriter:
    """Makes the lines of `write_infile`, laid out as R's."""

    sep: str
    nb_dec: int

    def cell(self, value: Any, digits: int = 7) -> str:
        if isinstance(value, float | np.floating):
            if 1e-3 <= abs(float(value)) < 99_999:  # here R's notation is C's
                return f"{value:.{digits}g}"
            return _format_number(float(value), digits) if value == value else "NA"
        if isinstance(value, bool | np.bool_):
            return str(value).upper()
        text = "NA" if pd.isna(value) is True else _defuse_formula(str(value))
        if any(mark in text for mark in (self.sep, '"', "\n", "\r")):
            return '"' + text.replace('"', '""') + '"'
        return text

    def line(self, values: Iterable[Any], digits: int = 7) -> str:
        return "".join([self.cell(value, digits) + self.sep for value in values])

    def matrix(self, values: Any, index: Iterable[Any], columns: Iterable[Any]) -> Iterator[str]:
        if values.dtype.kind == "f":
            values = rounded(values, self.nb_dec)
        digits = 7 if self.nb_dec <= 4 else 15  # R's 7 would cut the decimals that were asked for
        yield f"   {self.sep}{self.line(columns, 15)}"
        for label, row in zip(index, values, strict=True):
            yield self.cell(label, 15) + self.sep + self.line(row.tolist(), digits)
        yield ""

    def frame(self, table: pd.DataFrame) -> Iterator[str]:
        yield f"  {self.sep}{self.line(table.columns, 15)}"
        for row in table.itertuples(name=None):
            yield self.line(row, 15).removesuffix(self.sep)
        yield ""

    def lines(self, value: Any, in_result: bool = False) -> Iterator[str]:
        """A result's numeric tables are matrices in R, and a user's are data frames."""
        if isinstance(value, Record | Mapping):
            for name, item in _items(value):
                yield self.cell(name)
                yield from self.lines(item, in_result or not isinstance(value, dict))
        elif isinstance(value, pd.DataFrame):
            if in_result and numeric_mask(value).all():
                yield from self.matrix(value.to_numpy(dtype=float), value.index, value.columns)
            else:
                yield from self.frame(value)
        elif isinstance(value, np.ndarray) and value.ndim == 2:
            yield from self.matrix(value, [""] * len(value), ())
        elif isinstance(value, np.ndarray) and value.ndim == 3:
            yield from self.lines(list(np.moveaxis(value, -1, 0)))
        elif isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value)):
            yield from self.lines(dict(enumerate(value, 1)), in_result)
        elif is_dask(value):
            raise ValueError(
                "write_infile needs every row in memory, and X is or holds a Dask table. Use "
                ".compute() if the rows fit in memory, or write a part such as res.var."
            )
        elif value is None:
            yield from ("format non affichable", "")
        elif np.isscalar(value):
            yield self.line([value])
        elif hasattr(value, "to_pandas") and hasattr(value, "columns"):
            yield from self.frame(as_frame(value))
        elif np.ndim(value) == 1:
            yield self.line(value)
        else:
            raise TypeError(
                "X must be a result, a table, a vector, or a dict or list of those. It is or holds "
                f"a {type(value).__name__}, which can't be written."
            )


def _items(value: Record | Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    """The parts that R's object has, as it has them, less the call."""
    fields = value._fields() if isinstance(value, Record) else {}
    for name in value:
        if not is_call(value, name) and (not fields or fields[name].metadata.get("in_r", True)):
            yield name, value[name].to_numpy() if isinstance(value, SVD) else value[name]


def write_infile(
    X: Any,
    file: str | os.PathLike[str] | TextIO,
    sep: str = ";",
    append: bool = False,
    nb_dec: int = 4,
    *,
    overwrite: bool = False,
) -> None:
    """Write a result or a table to a text file in UTF-8, as FactoMineR's `write.infile`.

    Parameters
    ----------
    X
        A result, a table, a vector, or a dict or list of those.
    file
        A path, or a file that is open for text.
    sep
        What parts the cells. A label that contains it is quoted.
    append
        Whether to add to an existing file.
    nb_dec
        The decimals of a result's tables and of 2-D arrays. As in R, vectors and a DataFrame
        of your own aren't rounded.
    overwrite
        Whether to replace an existing file. Without this or `append`, it is refused.

    Examples
    --------
    >>> import sys
    >>> write_infile({"sizes": [1.5, 2], "label": "=1+1"}, sys.stdout)
    sizes
    1.5;2;
    label
    '=1+1;
    """
    if not isinstance(sep, str) or not _SEPARATOR.fullmatch(sep):
        raise ValueError(f"sep={quoted(sep)} can't part cells. Use ';', ',', '|' or a tab.")
    append, overwrite = check_flag("append", append), check_flag("overwrite", overwrite)
    if append and overwrite:
        raise ValueError("append adds to the file and overwrite replaces it. Give only one.")
    lines = (
        f"{line}\n" for line in _InfileWriter(sep, check_integer("nb_dec", nb_dec, 0)).lines(X)
    )
    if not isinstance(file, str | os.PathLike):
        if not hasattr(file, "write"):
            raise TypeError(f"file must be a path or an open file, not a {type(file).__name__}.")
        file.write("".join(lines))
    elif append:
        _append_file(file, "".join(lines).encode())
    else:
        write_file(file, "".join(lines).encode(), overwrite)
