"""What sets each cluster or group apart, from `catdes` or `descfreq`."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyfactominer.core.ranking import falling
from pyfactominer.methods.cluster.hcpc import HCPC, HCPCResult
from pyfactominer.methods.describe.catdes import Descfreq
from pyfactominer.reports.elements import Elements, category_label
from pyfactominer.reports.findings import MOST_NAMED, V_TEST, labelled_rows

LEAST_GAP, LEAST_POINTS = 0.2, 5  # in standard deviations, and in percentage points
_FEWEST_ROWS, _MANY_ROWS, _MOST_WORK = 6, 10_000, 10_000_000


@dataclass(frozen=True)
class Trait:
    """A mean or a percentage, inside a cluster and overall. `unit` is a standard deviation."""

    label: Any
    inside: float
    overall: float
    v_test: float
    unit: float | None = None


@dataclass(frozen=True)
class Traits:
    """Those of one `kind` ('variable', 'category' or 'column') on one side of the average."""

    kind: str
    above: bool
    named: tuple[Trait, ...]
    more: int


def too_large(elements: Elements) -> bool:
    """Whether the tree, whose time grows with rows and with axes, would hold up the report."""
    rows = len(elements.rows.position)
    return rows > max(_MANY_ROWS, _MOST_WORK / max(elements.kept, 5) ** 2)


def clustered(elements: Elements) -> HCPCResult | None:
    """HCPC's clusters, or two if the third adds little. None if there are too few rows."""
    res, weighing = elements.res, elements.res._weights().values > 0
    first = elements.rows.position.iloc[:, 0][weighing]
    if len(first) < _FEWEST_ROWS or (first / first.abs().max()).round(9).nunique() < 3:
        return None
    consol = len(first) <= _MANY_ROWS  # k-means seldom converges on many more
    found = HCPC(res, consol=consol)
    within, suggested = found.call.t.within, found.call.t.nb_clust
    if within[2] < within[1] / 2 and within[suggested] > within[suggested - 1] * 3 / 4:
        return HCPC(res, nb_clust=2, consol=consol)
    return found


def traits(description: Any, level: str, factors: Any = ()) -> list[Traits]:
    """What stands out in one level. `factors` are the names of the categorical columns."""
    counts = description if isinstance(description, Descfreq) else None
    sources = {
        "column": getattr(description, "frequency", counts),
        "variable": getattr(description, "quanti", None),
        "category": getattr(description, "category", None),
    }
    found = []
    for kind, tables in sources.items():
        if tables is None or (table := tables[level]) is None:
            continue
        table = _standing_out(kind, table)
        for above in (True, False):
            side = table[(table["v_test"] > 0) == above]
            if kind == "category" and not above:  # as a rule they only mirror the frequent ones
                told = {_parts(label, factors)[0] for label in table.index[table["v_test"] > 0]}
                side = side[[_parts(label, factors)[0] not in told for label in side.index]]
            if len(side):
                shown = side.head(MOST_NAMED + (len(side) == MOST_NAMED + 1))
                if kind == "category":
                    shown = shown.rename(index=lambda one: category_label(*_parts(one, factors)))
                named = tuple(Trait(label, **figures) for label, figures in labelled_rows(shown))
                found.append(Traits(kind, above, named, len(side) - len(named)))
    return found


def _parts(label: str, factors: Any) -> tuple[str, str]:
    """The variable and the level in catdes's 'variable=level'."""
    names = (str(name) for name in factors if label.startswith(f"{name}="))
    variable = max(names, key=len, default=label.partition("=")[0])
    return variable, label[len(variable) + 1 :]


def _standing_out(kind: str, table: pd.DataFrame) -> pd.DataFrame:
    names = {
        "column": {"Intern %": "inside", "glob %": "overall"},
        "category": {"Mod/Cla": "inside", "Global": "overall"},
        "variable": {"Mean in category": "inside", "Overall mean": "overall", "Overall sd": "unit"},
    }[kind] | {"v.test": "v_test"}
    table = table[list(names)].rename(columns=names)
    least = LEAST_GAP * table["unit"] if "unit" in table else LEAST_POINTS * (kind == "category")
    clear = (table["inside"] - table["overall"]).abs() >= least
    table = table[clear & (table["v_test"].abs() >= V_TEST)]
    return table.take(falling(table["v_test"].abs().to_numpy(float)))
