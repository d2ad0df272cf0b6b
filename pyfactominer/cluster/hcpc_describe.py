"""What sets HCPC's clusters apart: their variables, and their most telling rows."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.cluster.hcpc_input import Clustered
from pyfactominer.core.cluster.kmeans import cluster_means
from pyfactominer.core.cluster.tree import distances_to
from pyfactominer.core.cluster.ward import round_to_ties
from pyfactominer.core.types import Floats, Ints
from pyfactominer.descriptions.catdes import Catdes, LevelTables, catdes
from pyfactominer.descriptions.descfreq import Descfreq, descfreq
from pyfactominer.results.blocks import numbered
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.record import Record
from pyfactominer.tables.weights import Weights
from pyfactominer.text.catdes import catdes_printout
from pyfactominer.text.hcpc import by_cluster_sections, rows_printout


class ByCluster(LevelTables):
    """A Series under each cluster's number, as in `para[1]` or `para["1"]`."""

    def _printout(self) -> Printout:
        return Printout(by_cluster_sections(self))


class TellingRows(Printable, Record):
    """Each cluster's paragons and its most specific rows.

    para: the rows nearest to the cluster's centre, with their distance to it.
    dist: the rows furthest from any other centre, with their distance to the nearest of those.
    """

    para: ByCluster
    dist: ByCluster

    def _printout(self) -> Printout:
        return rows_printout(self)


class CountsAndOthers(Catdes):
    """For a CA: the clusters by their counts, in `frequency`, and by supplementary variables."""

    frequency: Descfreq | None = None

    def _printout(self) -> Printout:
        counts = self.frequency._printout().sections if self.frequency else ()
        return Printout([Section("$frequency"), *counts, *catdes_printout(self).sections])


def telling_rows(
    points: Floats, labels: "pd.Index[Any]", cluster: Ints, most: int, metric: str
) -> TellingRows:
    """The `most` paragons and specific rows of each cluster. In a tie, the earlier row."""
    own, other = np.empty(len(points)), np.full(len(points), np.inf)
    columns, members = np.asfortranarray(points), []
    for number, centre in enumerate(cluster_means(columns, cluster)):
        distances, inside = distances_to(centre, columns, metric), cluster == number
        np.copyto(own, distances, where=inside)
        np.minimum(other, distances, out=other, where=~inside)
        members.append(np.flatnonzero(inside))

    def best(values: Floats, sign: int) -> ByCluster:
        found: dict[str, Any] = {}
        for number, rows in enumerate(members, 1):
            first = rows[_least(sign * round_to_ties(values[rows]), most)]
            found[str(number)] = pd.Series(values[first], labels[first])
        return ByCluster(found)

    return TellingRows(best(own, 1), best(other, -1))


def _least(values: Floats, most: int) -> Ints:
    """Where the `most` least values are, in rising order. In a tie, the first."""
    low = np.flatnonzero(values <= np.sort(values)[:most].max(initial=-np.inf))
    return low[np.argsort(values[low], kind="stable")[:most]]


def by_axes(leaves: pd.DataFrame, weights: Weights, proba: float) -> Catdes:
    """Describe the last column of `leaves` by the others, which are the axes."""
    names = [*numbered("Dim.", leaves.shape[1] - 1), "clust"]
    return catdes(leaves.set_axis(names, axis=1), "clust", proba, weights)


def by_variables(
    elements: Clustered, data: pd.DataFrame, rows: Ints, proba: float
) -> Catdes | Descfreq:
    """Describe the column `clust` of `data`, which holds `rows` of the elements' table."""
    weights = elements.weights().take(rows)
    if not elements.of_counts:
        return catdes(data, "clust", proba, weights)
    call, table = elements.analysis.call, data.iloc[:, :-1]
    repeats, others = call._weights().counts, []
    if elements.columns:
        repeats, of_active = np.ones(table.shape[1]), repeats
        repeats[np.array(call.active_rows) - 1] = of_active
    else:
        others = [at - 1 for at in (*(call.quanti_sup or ()), *(call.quali_sup or ()))]
        table = table.drop(columns=table.columns[others])
    if (repeats != 1).any():
        table = table.mul(repeats, axis=1) if elements.columns else table.mul(repeats[rows], axis=0)
    frequency = descfreq(table, data["clust"].array, proba)
    if not others:
        return frequency
    rest = catdes(data.take([*others, -1], axis=1), "clust", proba, weights)
    return CountsAndOthers(**vars(rest), frequency=frequency)
