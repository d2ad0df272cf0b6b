"""What the user asked of a map: its plane, and which elements it shows, in what colours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core.ranking import exceeds
from pyfactominer.core.types import Mask
from pyfactominer.plots.clouds import MapPoints, Plane, kinds, layer, selected
from pyfactominer.plots.habillage import Dress, by_value, plain
from pyfactominer.plots.scene import Legend, Scene
from pyfactominer.tables.messages import require_known

_MOST_SELECTED = 300  # labels, when the user chose them
_ELEMENTS = {
    "ind": "Individuals",
    "ind.sup": "Sup. individuals",
    "row": "Rows",
    "row.sup": "Sup. rows",
    "col": "Columns",
    "col.sup": "Sup. columns",
    "var": "Categories",  # the variables of other methods are arrows, which need no key
    "quali": "Categories",
    "quali.sup": "Sup. categories",
}


def _argument(kind: str) -> str:
    return "col_" + kind.replace(".", "_")


@dataclass(frozen=True, eq=False)
class Request:
    """What the user asked of a map. Kinds of element have R's names, such as 'ind.sup'."""

    plane: Plane
    colours: dict[str, Any]
    palette: Any
    col_hab: Any
    labelled: set[str]
    hidden: set[str]
    unselect: Any

    @classmethod
    def of(
        cls,
        res: Any,
        axes: Any,
        defaults: Mapping[str, Any],
        *,
        label: Any = "all",
        invisible: Any = "none",
        palette: Any = None,
        col_hab: Any = None,
        unselect: Any = 0.7,
        **given: Any,
    ) -> "Request":
        """Read the options. `defaults` has a colour for each kind, and `given` the `col_*`."""
        require_known(given, list(map(_argument, defaults)))
        own = {kind: given.get(_argument(kind)) for kind in defaults}
        return cls(
            Plane.of(res.eig, axes, res._scores().shape[1]),
            {kind: defaults[kind] if one is None else one for kind, one in own.items()},
            palette,
            col_hab,
            kinds("label", label, list(defaults)),
            kinds("invisible", invisible, list(defaults)),
            unselect,
        )

    def plain(self, cloud: MapPoints) -> Dress:
        """The cloud in the colour of its kind."""
        return plain(self.colours[cloud.name], len(cloud.xy), _argument(cloud.name), self.palette)

    def hues(self) -> tuple[Any, str]:
        """The colours that habillage uses, and the argument that gave them."""
        return (self.palette, "palette") if self.col_hab is None else (self.col_hab, "col_hab")

    def by_measure(self, clouds: Sequence[MapPoints], measure: str) -> list[Dress]:
        """One colour scale over the visible clouds that have `measure`. The others are plain."""
        dresses = [self.plain(cloud) for cloud in clouds]
        measured = {
            at: cloud.measures[measure]
            for at, cloud in enumerate(clouds)
            if measure in cloud.measures and cloud.name not in self.hidden
        }
        if measured:
            dress, start = by_value(np.hstack([*measured.values()]), measure, *self.hues()), 0
            for at, values in measured.items():
                dresses[at] = dress.take(slice(start, start := start + len(values)))
        return dresses

    def scene(
        self,
        title: str,
        clouds: Sequence[MapPoints],
        dresses: Sequence[Dress] | None = None,
        chosen: Sequence[Mask] | None = None,
        least_cos2: float = 0,
        **fields: Any,
    ) -> Scene:
        """A map of the visible clouds, with the legend and the colour scale that `dresses` bring.

        By default the clouds are plain and all their elements `chosen`, as `selected` marks them.
        fields: those of `Scene`, such as its lines.
        """
        dresses = list(map(self.plain, clouds)) if dresses is None else dresses
        masks = selected(None, clouds) if chosen is None else chosen
        layers = tuple(
            layer(
                cloud,
                dress,
                labelled=cloud.name in self.labelled,
                chosen=mask,
                unselect=self.unselect,
                shown=~exceeds(least_cos2, cloud.measure("cos2")),
            )
            for cloud, dress, mask in zip(clouds, dresses, masks, strict=True)
            if cloud.name not in self.hidden
        )
        legend = next((dress.legend for dress in dresses if dress.legend), None)
        scale = next((dress.scale for dress in dresses if dress.scale), None)
        return Scene(layers, title, *self.plane.titles, legend=legend, scale=scale, **fields)

    def shown(self, clouds: Sequence[MapPoints], chosen: Sequence[Mask]) -> list[Mask]:
        """The elements that are chosen and not hidden."""
        pairs = zip(clouds, chosen, strict=True)
        return [mask & (cloud.name not in self.hidden) for cloud, mask in pairs]


def with_key(scene: Scene, words: Mapping[str, str] = _ELEMENTS) -> Scene:
    """A scene whose colours stand for kinds of element, with a legend that names them."""
    shown = [one for one in scene.layers if len(one.xy) and one.kind != "arrow"]
    tints = [one.colours[one.labelled] if len(one.labelled) else one.colours for one in shown]
    if scene.legend or scene.scale or len(shown) < 2 or any(np.ptp(t, axis=0).any() for t in tints):
        return scene
    legend = Legend(
        "",
        tuple(words[one.name] for one in shown),
        tuple(tuple(tint[0]) for tint in tints),
        tuple(one.symbols()[0] for one in shown),
        tuple(one.hollow for one in shown),
    )
    return replace(scene, legend=legend)


def with_selection(scene: Scene, *selections: Any) -> Scene:
    """The scene with room for more labels, if the user chose which elements get one."""
    chose = any(one is not None for one in selections)
    return replace(scene, most_labels=_MOST_SELECTED) if chose else scene
