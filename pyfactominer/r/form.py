"""What a result's fields and annotations don't say about its R object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from pyfactominer.io.r_format import RObject

Fields: TypeAlias = dict[str, Any]


def with_fields(block: Any, **more: Any) -> Any:
    """A block that was read, with more fields. That of an object that R made is still a dict."""
    return block | more if isinstance(block, dict) else replace(block, **more)


@dataclass(frozen=True)
class Form:
    """Paths are R's, from the result down, as in 'call$row.w'.

    name: what files call this kind of result. It never changes.
    r_class: R's classes for it. R's own objects are known by the first.
    bare: the vectors and matrices that R leaves without labels, and where ours come from: a path,
        whose row names they are, or two joined by ' + ';
        '#Dim.' for Dim.1, Dim.2...; or '#' for the integers from 1.
        A matrix has one source for its rows and one for its columns.
    frames: the data frames outside `call`. Other numeric tables are matrices.
    hidden: the fields that `shown` changes, whose own values then go in the notes.
    shown: makes the last changes to R's object, given the result.
    adopted: for an object that R made, gives the fields that R lacks or holds in another shape,
        from those that were read, in which plain blocks are still dicts, and from the object.
    rebuilt: gives the private fields that the file doesn't hold, from the recipe if there is one.
    item: for a named list that R made, the class of the item under a name.
    """

    name: str
    cls: type
    r_class: tuple[str, ...] = ()
    bare: Mapping[str, str | tuple[str, str]] = field(default_factory=dict)
    frames: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    shown: Callable[[Any, RObject], RObject] | None = None
    adopted: Callable[[Fields, RObject], Fields] | None = None
    rebuilt: Callable[[Fields, RObject], Fields] | None = None
    item: Callable[[str], Any] | None = None


@dataclass(frozen=True)
class Absent:
    """Stands for the data that R's `function` doesn't keep. Any use of it is a clear error."""

    function: str
    mend: str

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise ValueError(f"R's {self.function} made this result, and keeps no data. {self.mend}")
