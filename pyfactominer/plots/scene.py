"""What a map shows, as plain data that any renderer can draw."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pandas as pd

from pyfactominer.core.types import Floats, Ints

Rgba: TypeAlias = tuple[float, float, float, float]
Limits: TypeAlias = tuple[float, float]
Kind: TypeAlias = Literal["point", "centre", "arrow"]


@dataclass(frozen=True, eq=False)
class Layer:
    """One kind of element, such as the supplementary individuals.

    xy, names, colours (RGBA) and shapes (a number from 0) have a row per element.
    labelled: the positions of the elements that ask for a label, the most telling first.
    """

    name: str
    kind: Kind
    xy: Floats
    names: "pd.Index[Any]"
    colours: Floats
    shapes: Ints
    labelled: Ints
    supplementary: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    """A path through `xy`: an ellipse, the unit circle, or segments parted by rows of NaN."""

    xy: Floats
    colour: Rgba
    filled: bool = False


@dataclass(frozen=True)
class Legend:
    """Categories, each with its colour and shape."""

    title: str
    names: tuple[str, ...]
    colours: tuple[Rgba, ...]
    shapes: tuple[int, ...]


@dataclass(frozen=True)
class Scale:
    """A run of colours, evenly spaced between two values."""

    title: str
    limits: Limits
    colours: tuple[Rgba, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    """A map with equal units on both axes. Layers are drawn in order.

    most_labels: a layer that asks for more gets labels on its most telling elements only.
    """

    layers: tuple[Layer, ...]
    title: str
    xlabel: str
    ylabel: str
    lines: tuple[Line, ...] = ()
    legend: Legend | None = None
    scale: Scale | None = None
    most_labels: int = 80
