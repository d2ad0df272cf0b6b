"""A result's tables as CSV files, written so that no file is lost or left half done."""

import contextlib
import csv
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.results.record import Record
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.messages import check_flag, listed, quoted

_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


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


def as_text(label: Any) -> Any:
    """`label`, after an apostrophe if a spreadsheet would run it as a formula."""
    risky = isinstance(label, str) and _FORMULA.match(label) and not _NUMBER.fullmatch(label)
    return f"'{label}" if risky else label


def _labels(index: pd.Index) -> pd.Index:
    if isinstance(index, pd.MultiIndex):
        levels = [_labels(index.get_level_values(level)) for level in range(index.nlevels)]
        return pd.MultiIndex.from_arrays(levels)
    return (index if is_numeric(index.dtype) else index.map(as_text)).rename(as_text(index.name))


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A table as CSV, in UTF-8 with the mark by which Excel knows it, at full precision.

    Text is quoted, and gets a leading apostrophe where a spreadsheet would run it as a formula.

    >>> csv_bytes(pd.DataFrame({"x": [-1.5]}, index=["=1+1"])).decode("utf-8-sig").split()
    ['"","x"', '"\\'=1+1",-1.5']
    """
    safe = frame.set_axis(_labels(frame.index)).set_axis(_labels(frame.columns), axis=1)
    for position, dtype in enumerate(frame.dtypes):
        if not is_numeric(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(as_text).to_numpy())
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
            f"{folder} already holds {listed(existing, 3)}, so nothing was written. "
            "Choose another folder, or ask to overwrite."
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
        raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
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
def _taking_turns(folder: Path) -> Iterator[None]:
    """Keep other appends out of `folder`, where the system can lock one."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):  # some network drives have no locks
                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def append_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Add to a file, whole or not at all, by replacing it with a longer one."""
    path = require_free(path, overwrite=True).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with _taking_turns(path.parent):
        _replace({path: (path.read_bytes() if path.exists() else b"") + content})
