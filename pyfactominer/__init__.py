"""R's French-school data analysis in Python: the same numbers, signs, labels and printouts."""

from importlib import import_module
from typing import Any

_HOMES = {
    "PCA": "methods.pca",
    "R": "tables.selectors",
    "lda": "methods.lda",
    "svd_triplet": "methods.svd_triplet",
    "condes": "descriptions.condes",
    "dimdesc": "descriptions.dimdesc",
    "summary": "generics",
    "plot": "generics",
    "predict": "generics",
    "reconst": "generics",
    "plotellipses": "plots.ellipses",
    "coord_ellipse": "plots.ellipses",
    "load_dataset": "io.datasets",
    "read_table": "io.read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"pyfactominer.{_HOMES[name]}"), name)
