"""Results as .rds files, which R's `readRDS` opens. Neither direction needs R."""

import os
import zlib
from pathlib import Path

from pyfactominer.io import r_format, source
from pyfactominer.io.write import require_free, write_file
from pyfactominer.r.rds.loading import result_of
from pyfactominer.r.rds.saving import r_object
from pyfactominer.results.result import AnyResult


def write_rds(res: AnyResult, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
    """Keep a result in a file, which R opens as its own kind of object.

    Parameters
    ----------
    res
        The result of an analysis. The file also holds its table.
    path
        The file to write.
    overwrite
        Replace a file that exists. It stays whole if the writing fails.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> import tempfile
    >>> from pyfactominer import PCA, load_dataset
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = write_rds(PCA(load_dataset("iris").iloc[:, :4]), Path(folder, "pca.rds"))
    >>> file.name
    'pca.rds'
    """
    file = require_free(source.file_path(path), overwrite)
    packer, size, pieces = zlib.compressobj(1, wbits=31), 0, []  # gzip, at its fastest
    for piece in r_format.serialized(r_object(res)):
        size += len(piece)
        pieces.append(packer.compress(piece))
    content = b"".join([*pieces, packer.flush()])
    if size > r_format.MOST_EXPANDED or len(content) > source.MOST_BYTES:
        raise ValueError(
            f"The file would take {len(content) / 2**30:.1f} GiB, and {size / 2**30:.1f} once "
            "expanded, which is more than read_rds opens. Keep the tables that you need instead."
        )
    return write_file(file, content, overwrite)


def read_rds(path: str | os.PathLike[str]) -> AnyResult:
    """Read the result in a file from `write_rds`, or from R's `saveRDS`.

    Parameters
    ----------
    path
        The file. Nothing in it is run.

    Returns
    -------
    result
        Of the class that our own function gives, such as `PCAResult`.

    Examples
    --------
    >>> import tempfile
    >>> from pyfactominer import PCA, load_dataset
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = write_rds(PCA(load_dataset("iris").iloc[:, :4]), Path(folder, "pca.rds"))
    ...     read_rds(file).eig.iloc[:, 0].round(2).tolist()
    [2.92, 0.91, 0.15, 0.02]
    """
    file = source.file_path(path)
    try:
        value, several = r_format.unserialized(source.file_bytes(file))
        if several:
            raise ValueError(
                "R's save wrote this file. Write the result with saveRDS, or for a table use "
                "read_table."
            )
        return result_of(value)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from error.__cause__
