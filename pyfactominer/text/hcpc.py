"""R's printouts of an HCPC: the list of its parts, and its telling rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyfactominer.results.layout import Table, labels_of, vector_table
from pyfactominer.results.printout import Printout, Section

_ABOUT = "description of the"


def _parts(res: Any) -> Iterator[tuple[str, str]]:
    yield "$data.clust", "dataset with the cluster of the individuals"
    if res.desc_var is not None:
        yield "$desc.var", f"{_ABOUT} clusters by the variables"
    if getattr(res.desc_var, "quanti_var", None) is not None:
        yield "$desc.var$quanti.var", f"{_ABOUT} cluster var. by the continuous var."
        yield "$desc.var$quanti", f"{_ABOUT} clusters by the continuous var."
    if getattr(res.desc_var, "test_chi2", None) is not None:
        yield "$desc.var$test.chi2", f"{_ABOUT} cluster var. by the categorical var."
        yield "$desc.var$category", f"{_ABOUT} clusters by the categories."
    if res.desc_axes is not None:
        yield "$desc.axes", f"{_ABOUT} clusters by the dimensions"
        if res.desc_axes.quanti_var is not None:
            yield "$desc.axes$quanti.var", f"{_ABOUT} cluster var. by the axes"
            yield "$desc.axes$quanti", f"{_ABOUT} clusters by the axes"
    yield "$desc.ind", f"{_ABOUT} clusters by the individuals"
    yield "$desc.ind$para", "parangons of each clusters"
    yield "$desc.ind$dist", "specific individuals"
    yield "$call", "summary statistics"
    yield "$call$t", f"{_ABOUT} tree"


def hcpc_printout(res: Any) -> Printout:
    """The parts of the result, under R's names."""
    cells = [[f'"{text}"' for text in column] for column in zip(*_parts(res), strict=True)]
    table = Table(range(1, len(cells[0]) + 1), ["name", "description"], cells, right=False)
    heading = "**Results for the Hierarchical Clustering on Principal Components**"
    return Printout([Section(heading, table)])


def by_cluster_sections(clusters: Mapping[str, Any]) -> Iterator[Section]:
    """R's print of a `by` list of named vectors."""
    for place, (name, rows) in enumerate(clusters.items()):
        alone = len(rows) == 1 and not rows.iloc[0]  # R holds a lone paragon in a data frame
        table = Table([""], labels_of(rows.index), [["0"]]) if alone else vector_table(rows)
        yield Section(f"{'-' * 60} \n" * bool(place) + f"Cluster: {name}", table)


def rows_printout(rows: Any) -> Printout:
    """The paragons, then the specific rows."""
    return Printout(
        section
        for name in ("para", "dist")
        for section in (Section(f"${name}"), *by_cluster_sections(rows[name]), Section("", ""))
    )
