"""R's generic functions. Each calls the method of the same name on the result."""

from typing import Any

from pyfactominer.descriptions.describe import describe
from pyfactominer.tables.blocks import NamedList
from pyfactominer.tables.record import Record


def _method(result: Any, name: str) -> Any:
    if not type(result).__module__.startswith("pyfactominer.") or not hasattr(result, name):
        raise TypeError(
            f"{name}() takes the result of an analysis that has one, such as PCA(X), "
            f"not a {type(result).__name__}."
        )
    return getattr(result, name)


def summary(object: Any, *arguments: Any, **options: Any) -> Any:
    """R's summary of a result or of a table: `print` it, or let a notebook show it."""
    if not isinstance(object, Record | NamedList):
        return describe(object, *arguments, **options)
    return _method(object, "summary")(*arguments, **options)


def plot(x: Any, *arguments: Any, **options: Any) -> Any:
    """Draw a result, and return the matplotlib Axes. See its `plot` method for the options."""
    return _method(x, "plot")(*arguments, **options)


def predict(object: Any, *arguments: Any, **options: Any) -> Any:
    """Place or classify new rows. See the result's `predict` method for the options."""
    return _method(object, "predict")(*arguments, **options)


def reconst(res: Any, ncp: int | None = None) -> Any:
    """The table rebuilt from the first `ncp` axes, by default all those kept."""
    return _method(res, "reconst")(ncp)
