"""A written interpretation of a result, as one self-contained page, in English or French."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it imports matplotlib, which only writing a report should load
    from pyfactominer.reports.assembly import Reported

__all__ = ["report", "report_html"]


def report_html(
    res: "Reported",
    language: str = "en",
    title: str | None = None,
    *,
    clusters: bool = True,
    ncp: int | None = None,
    data: str = "data",
    seed: int = 0,
) -> str:
    """The page that `report` writes, as text.

    Parameters
    ----------
    res, language, title, clusters, ncp, data, seed
        As for `report`.

    Returns
    -------
    str
        The HTML, with its pictures inside it.

    Examples
    --------
    >>> from pyfactominer import lda, load_dataset
    >>> "<h1>Iris</h1>" in report_html(lda("Species ~ .", load_dataset("iris")), "fr", "Iris")
    True
    """
    from pyfactominer.reports.assembly import assemble_page

    return assemble_page(res, language, title, clusters, ncp, data, seed)


def report(
    res: "Reported",
    path: str | os.PathLike[str],
    language: str = "en",
    title: str | None = None,
    overwrite: bool = False,
    *,
    clusters: bool = True,
    ncp: int | None = None,
    data: str = "data",
    seed: int = 0,
) -> Path:
    """Write an interpretation of `res` to an HTML file.

    Parameters
    ----------
    res
        The result of a factorial analysis, of `HCPC`, or of `lda`, `qda`, `AFD` or `discrimin`.
    path
        The file, which is written whole or not at all.
    language, title
        "en" or "fr", and the page's heading, by default the name of the method.
    overwrite
        Whether the file may replace another.
    clusters
        Whether the rows of a factorial analysis are also clustered, by `HCPC`.
    ncp
        How many axes to describe. By default, those that stand out from noise.
    data
        The name that the table has in the closing code. The table itself is never in the page.
    seed
        For the noise tables and the resamples that judge the axes.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from pyfactominer import lda, load_dataset
    >>> with TemporaryDirectory() as folder:
    ...     report(lda("Species ~ .", load_dataset("iris")), f"{folder}/iris.html").name
    'iris.html'
    """
    from pyfactominer.io.write import require_free, write_file

    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must name a file, such as 'out.html', not a {type(path).__name__}.")
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"A report is a web page, so path must end in .html, and is {os.fspath(path)!r}. "
            "For a PDF, print the page from a browser."
        )
    require_free(path, overwrite)
    page = report_html(res, language, title, clusters=clusters, ncp=ncp, data=data, seed=seed)
    return write_file(path, page.encode(), overwrite)
