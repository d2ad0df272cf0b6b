"""What a command prints, and the files that `--out` writes."""

import io
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pyfactominer as fm
from pyfactominer.io.write import csv_bytes, result_tables

_MAPS = {
    "pca": {"individuals": "ind", "variables": "var"},
    "ca": {"map": "CA"},
    "mca": {"map": "ind", "variables": "var"},
    "famd": {"individuals": "ind", "variables": "var", "quanti": "quanti", "quali": "quali"},
}


@dataclass(frozen=True)
class _Part:
    """One result: its text, a result whose tables are written, and how to draw its pictures."""

    text: str
    tables: Any
    pictures: dict[str, Callable[[], Any]] = field(default_factory=dict)


def _maps(result: Any, arguments: Namespace) -> dict[str, Callable[[], Any]]:
    maps: dict[str, Callable[[], Any]] = {"eigenvalues": partial(fm.screeplot, result)}
    if result._scores().shape[1] > 1:
        for name, choix in _MAPS[arguments.command].items():
            if (choix != "quanti" or result.quanti_var) and (choix != "quali" or result.quali_var):
                maps[name] = partial(result.plot, axes=arguments.axes, choix=choix)
        if vars(arguments).get("habillage"):
            maps["individuals"] = partial(maps["individuals"], habillage=arguments.habillage)
    return maps


def _factorial_parts(result: Any, arguments: Namespace) -> Iterator[_Part]:
    summary = result.summary(nbelements=arguments.nbelements)
    yield _Part(str(summary), result, _maps(result, arguments))
    if arguments.dimdesc:
        described = fm.dimdesc(result)
        axes = {axis: found for axis, found in described.items() if axis != "call"}
        yield _Part(str(described), {"dimdesc": axes})
    if arguments.hcpc is not None:
        found = fm.HCPC(result, nb_clust=arguments.hcpc)
        pictures = {"tree": partial(found.plot, choice="tree")}
        if result._scores().shape[1] > 1:
            pictures["clusters"] = partial(found.plot, choice="map", axes=arguments.axes)
        tables = {"clusters": found.data_clust, "desc": found.desc_var}
        yield _Part(str(found.summary()), tables, pictures)


def _lda_parts(fit: Any, arguments: Namespace) -> Iterator[_Part]:
    yield _Part(str(fit), fit, {"scores": fit.plot})
    yield _Part("", {"predict": fit.predict()})
    if arguments.cv:
        found = fm.confusion(fit, CV=True)
        yield _Part(str(found), {"cv": found})


def _png(draw: Callable[[], Any]) -> bytes:
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    figure, buffer = np.ravel(draw())[0].figure, io.BytesIO()
    figure.savefig(buffer, dpi=150)
    plt.close(figure)
    return buffer.getvalue()


def outputs_of(result: Any, arguments: Namespace) -> tuple[str, dict[str, bytes]]:
    """The text to print and, if there is a folder for them, the files by name."""
    parts = list(
        (_lda_parts if arguments.command == "lda" else _factorial_parts)(result, arguments)
    )
    text = "\n\n".join(part.text for part in parts if part.text)
    if not arguments.out:
        return text, {}
    files = {"summary.txt": f"{text}\n".encode()}
    for part in parts:
        tables: dict[str, pd.DataFrame] = result_tables(part.tables)
        files |= {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        files |= {f"{name}.png": _png(draw) for name, draw in part.pictures.items()}
    return text, files
