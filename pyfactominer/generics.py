"""R's generic functions. Each calls the method of the same name on the result."""

from typing import Any

from pyfactominer.methods.describe.describe import describe
from pyfactominer.tables.messages import checks_names


def _method(result: Any, name: str) -> Any:
    kind = type(result).__name__
    if not type(result).__module__.startswith("pyfactominer."):
        raise TypeError(f"{name}() takes the result of an analysis, such as PCA(X), not a {kind}.")
    if not hasattr(result, name):
        mend = " Print it instead." if name == "summary" else ""
        raise TypeError(f"This kind of result, {kind}, has no {name}().{mend}")
    return checks_names(getattr(result, name))


def summary(object: Any, *arguments: Any, **options: Any) -> Any:
    """R's summary of a result or of a table: `print` it, or let a notebook show it."""
    if not type(object).__module__.startswith("pyfactominer."):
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
