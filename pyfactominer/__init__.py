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
    "biplot": "plots.pca",
    "screeplot": "plots.scree",
    "ldahist": "plots.scores",
    "list_datasets": "io.datasets",
    "CA": "methods.ca",
    "MCA": "methods.mca",
    "FAMD": "methods.famd",
    "tab_disjonctif": "methods.disjunctive",
    "tab_disjonctif_prop": "methods.disjunctive",
    "ellipseCA": "plots.ellipse_ca",
    "rotate": "methods.rotate",
    "AFD": "methods.afd",
    "discrimin": "methods.discrimin",
    "randtest": "methods.discrimin",
    "qda": "methods.qda",
    "confusion": "methods.confusion",
    "GFA": "methods.gfa",
    "choose_ncp": "descriptions.choose_ncp",
    "estim_ncp": "methods.estim_ncp",
    "describe": "descriptions.describe",
    "catdes": "descriptions.catdes",
    "descfreq": "descriptions.descfreq",
    "HCPC": "cluster.hcpc",
    "hclust": "cluster.hclust",
    "cutree": "cluster.hclust",
    "dist": "cluster.hclust",
    "kmeans": "cluster.kmeans",
    "write_rds": "r.rds",
    "read_rds": "r.rds",
    "write_infile": "text.infile",
    "plot_contrib": "plots.bars",
    "plot_cos2": "plots.bars",
    "cos2_heatmap": "plots.heatmap",
    "load_dataset": "io.datasets",
    "read_table": "io.read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"pyfactominer.{_HOMES[name]}"), name)
