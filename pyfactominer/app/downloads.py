"""The files that a tab can save."""

import gzip
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer.app.maps import picture_bytes
from pyfactominer.app.sources import TABLE_FILE, TableSource
from pyfactominer.app.steps import AppStep, Code
from pyfactominer.io.excel import workbook_bytes
from pyfactominer.io.r_format import RObject, serialized, strings, vector
from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.reports import report_html
from pyfactominer.reports.assembly import Reported
from pyfactominer.results.result import Result
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.text.script_r import row_names


@dataclass(frozen=True)
class Download:
    """A line of the menu, under its heading. The file is made when it is asked for."""

    heading: str
    title: str
    name: str
    content: Callable[[], bytes]


def _r_column(column: "pd.Series[Any]") -> RObject:
    if is_numeric(column.dtype):
        return vector(column.to_numpy(dtype=float, na_value=float("nan")))
    values = factor(column)
    kind = strings(["ordered", "factor"] if values.ordered else ["factor"])
    codes = RObject("integer", pd.Series(values.codes + 1.0).replace(0, -(2**31)).to_numpy(int))
    return codes.having(levels=strings(level_names(values.categories)), class_=kind)


def table_for_r(table: pd.DataFrame) -> bytes:
    """A table as an .rds file, whose text columns are factors with our order of levels."""
    frame = RObject("list", [_r_column(column) for _, column in table.items()]).having(
        names=strings(table.columns),
        class_=strings(["data.frame"]),
        row_names=strings(row_names(table.index)),
    )
    return gzip.compress(b"".join(serialized(frame)), 1)


def _rds(res: Result) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return fm.write_rds(res, Path(folder, "res.rds")).read_bytes()


def _report(res: Reported, language: str) -> bytes:
    return report_html(res, language=language, data="X").encode()


def _workbook(res: Result, clusters: HCPCResult | None) -> bytes:
    if clusters is None:
        return workbook_bytes(res)
    found = {"clusters": clusters.data_clust["clust"], "desc.var": clusters.desc_var}
    return workbook_bytes({**{name: res[name] for name in res}, **found})


def downloads_of(
    source: TableSource,
    res: Reported | None,
    clusters: HCPCResult | None,
    picture: AppStep | None,
    code: Code,
) -> dict[str, Download]:
    """What there is to save, by key. `picture` draws what is on screen."""
    stem = re.sub(r"[^\w.-]+", "-", Path(source.name).stem).strip(".-") or "table"
    found = {}

    def add(key: str, heading: str, title: str, ending: str, content: Callable[[], bytes]) -> None:
        found[key] = Download(heading, title, stem + ending, content)

    if picture:
        for form in ("png", "svg", "pdf"):
            add(form, "Picture", form.upper(), f".{form}", partial(picture_bytes, picture, form))
    if res is not None:
        reported = res if clusters is None else clusters
        add("xlsx", "Results", "Workbook (.xlsx)", ".xlsx", lambda: _workbook(res, clusters))
        add("rds", "Results", "Result for R (.rds)", "-res.rds", lambda: _rds(res))
        if clusters is not None:
            add("hcpc", "Results", "Clusters for R (.rds)", "-clusters.rds", lambda: _rds(clusters))
        add("en", "Report", "In English", "-report.html", lambda: _report(reported, "en"))
        add("fr", "Report", "En français", "-rapport.html", lambda: _report(reported, "fr"))
    add("py", "Code", "Python script", ".py", f"{code.python}\n".encode)
    add("r", "Code", "R script", ".R", f"{code.r}\n".encode)
    found["table"] = Download("Code", "Table for R", TABLE_FILE, lambda: table_for_r(source.table))
    return found
