"""Quality and contribution of a result's elements on a plane."""

from typing import Any

import pandas as pd

from pyfactominer.core.factorial.axes import plane_contrib, plane_cos2
from pyfactominer.core.types import Floats
from pyfactominer.results.blocks import NamedList, named
from pyfactominer.results.printout import overview_html, overview_text
from pyfactominer.results.record import Record


class OnPlane(Record):
    """One kind of element on a plane. Supplementary elements have no `contrib`."""

    cos2: "pd.Series[float] | None"
    contrib: "pd.Series[float] | None"


class PlaneView(NamedList[OnPlane]):
    """An `OnPlane` under the name of each block of a result, such as `ind` and `var`."""

    def __init__(self, result: Record, positions: list[int], eigenvalues: Floats) -> None:
        blocks = {name: _on_plane(result[name], positions, eigenvalues) for name in result}
        super().__init__({name: block for name, block in blocks.items() if block.keys()})
        self._title = f"Plane of axes {positions[0] + 1} and {positions[1] + 1}"

    def _facts(self) -> dict[str, str]:
        return {name.replace(".", "_"): ", ".join(block) for name, block in self.items()}

    def __repr__(self) -> str:
        return overview_text(self._title, self._facts())

    def _repr_html_(self) -> str:
        return overview_html(self._title, self._facts())


def _on_plane(block: Any, positions: list[int], eigenvalues: Floats) -> OnPlane:
    cos2 = contrib = None
    if isinstance(block, Record):
        if (table := getattr(block, "cos2", None)) is not None:
            cos2 = named(plane_cos2(table.to_numpy()[:, positions]), table.index)
        if (table := getattr(block, "contrib", None)) is not None:
            contrib = named(plane_contrib(table.to_numpy()[:, positions], eigenvalues), table.index)
    return OnPlane(cos2, contrib)
