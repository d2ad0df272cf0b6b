"""PCA, MCA, FAMD, lda and AFD of a Dask DataFrame, which those functions hand over by themselves.

`source` gives each row its weight and role. A first pass finds counts, means, and a few rows that
show every level (`survey`). A second reduces the table to moments (`joint`) or to the statistics of
groups. The ordinary recipes run on those few rows, which name the levels, and on those moments,
which give every figure about columns (`factorial`, `lda_afd`). Tables with a row per individual
stay lazy (`fit`).
"""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

__all__ = ["read_parquet", "scheduler"]
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


def _import_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            "This needs Dask. Install pyfactominer with its extra 'dask', or run: "
            'pip install "dask[dataframe,distributed]"'
        ) from error


def read_parquet(path: str | os.PathLike[str]) -> Any:
    """A local Parquet file, or a folder of them, as a Dask DataFrame. No row is read yet.

    Parameters
    ----------
    path
        The file or folder. A column that names subfolders, as in 'year=2020', becomes categories.

    Returns
    -------
    dask.dataframe.DataFrame
        A table that `PCA`, `MCA`, `FAMD`, `lda` and `AFD` take.
    """
    found = Path(path).expanduser().absolute()
    if not found.exists():
        raise FileNotFoundError(errno.ENOENT, "There is no such Parquet file or folder", str(path))
    if found.is_dir() and not any(file.suffix in PARQUET_SUFFIXES for file in found.rglob("*")):
        raise ValueError(f"The folder {str(path)!r} holds no Parquet file (*.parquet).")
    for folder in found.rglob("*=__HIVE_DEFAULT_PARTITION__"):
        raise ValueError(
            f"The folder {str(path)!r} is partitioned on {folder.name.rpartition('=')[0]!r}, which "
            "has missing values, and Dask can't read those. Fill them, and write the folder again."
        )
    suffixes = PARQUET_SUFFIXES if found.is_dir() else None
    read = _import_extra("dask.dataframe").read_parquet
    # Folders named 'column=level' give categories. Dask fails if pandas says so and Arrow doesn't.
    levels = _import_extra("pyarrow.dataset").HivePartitioning.discover(infer_dictionary=True)
    return read(str(found), parquet_file_extension=suffixes, dataset={"partitioning": levels})


@contextmanager
def scheduler(address: str | None = None) -> Iterator[None]:
    """Choose where Dask computes, within a `with` block.

    Parameters
    ----------
    address
        That of a cluster's scheduler, such as 'tcp://127.0.0.1:8786'. None computes on this
        process's threads, which opens no port.

    Examples
    --------
    >>> import dask
    >>> with scheduler(None):
    ...     dask.config.get("scheduler")
    'threads'
    """
    if address is None:
        with _import_extra("dask").config.set(scheduler="threads"):
            yield
    else:
        with _import_extra("distributed").Client(address):
            yield
