"""Pictures for the page and for files, drawn by the library."""

import base64
import io
from collections.abc import Callable
from typing import Any

from pyfactominer.app.maps import Map
from pyfactominer.app.steps import AppStep
from pyfactominer.plots.ca import ca_scene
from pyfactominer.plots.ellipse_ca import ellipse_ca_scene
from pyfactominer.plots.ellipses import ellipse_scenes
from pyfactominer.plots.engine.request import MapPoints, Plane, by_group, layer
from pyfactominer.plots.engine.scene import Scene
from pyfactominer.plots.famd import famd_scene
from pyfactominer.plots.mca import mca_scene
from pyfactominer.plots.mfa import mfa_scene
from pyfactominer.plots.pca import pca_scene

Size = tuple[float, float]  # in pixels
_PER_INCH = 96


def _clusters_scene(res: Any, axes: Any, ind_names: bool = True, **_: Any) -> Scene:
    table = res.call.X
    plane = Plane.of(res.call.t.res.eig, axes, table.shape[1] - 1)
    dress = by_group(table["clust"].array, "cluster", None)
    cloud = MapPoints("ind", "point", plane.part(table), table.index)
    points = layer(cloud, dress, labelled=ind_names)
    return Scene((points,), "Factor map", *plane.titles, legend=dress.legend)


_SCENES: dict[str, Callable[..., Scene]] = {
    "PCA": pca_scene,
    "CA": ca_scene,
    "MCA": mca_scene,
    "FAMD": famd_scene,
    "MFA": mfa_scene,
    "clusters": _clusters_scene,
    "ellipseCA": ellipse_ca_scene,
    "plotellipses": lambda res, **options: ellipse_scenes(res, **options)[0],
}


def scene_of(drawn: Map) -> Scene:
    """What the call of a factorial map draws, as data."""
    step = drawn.step
    kind = "clusters" if drawn.view.picture == "clusters" else drawn.method
    return _SCENES[kind if step.function == "plot" else step.function](
        step.subject.value, **step.values()
    )


def picture_bytes(step: AppStep, form: str, size: Size = (768, 624), dpi: int = 200) -> bytes:
    """A picture as a PNG, SVG or PDF file. No window opens, whatever matplotlib's backend is."""
    from matplotlib.figure import Figure

    inches = (size[0] / _PER_INCH, size[1] / _PER_INCH)
    figure, file = Figure(inches, layout="constrained"), io.BytesIO()
    step.run(ax=figure.add_subplot())
    figure.savefig(file, format=form, dpi=dpi)
    return file.getvalue()


def still(step: AppStep, size: Size) -> dict[str, str]:
    """A picture without hover, for the page."""
    content = picture_bytes(step, "png", size, 2 * _PER_INCH)
    return {"image": f"data:image/png;base64,{base64.b64encode(content).decode()}"}


def filling(figure: Any) -> dict[str, str]:
    """A figure that takes the size of its place on the page."""
    return {"figure": figure.update_layout(width=None, height=None, autosize=True).to_json()}


def map_figure(drawn: Map, size: Size) -> dict[str, str]:
    """The map for the page, with its labels placed for that size."""
    from pyfactominer.plots.interactive import figure

    if drawn.method != "lda":
        return filling(figure(scene_of(drawn), width=size[0], height=size[1]))
    return filling(drawn.step.run(interactive=True)) if drawn.axes > 1 else still(drawn.step, size)
