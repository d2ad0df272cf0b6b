"""Options that several functions take, and that are declared once."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from pyfactominer.tables.messages import offer


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    """Refuse the name of an option that isn't `known`, and offer the nearest."""
    for name in names:
        if name not in known:
            raise TypeError(f"There is no option {name!r}. {offer(name, known)}")


def by_name(
    function: Callable[..., Any], arguments: Sequence[Any], options: Mapping[str, Any]
) -> dict[str, Any]:
    """The value of each parameter of `function` in this call, given or by default.

    >>> by_name(lambda x, axes=(1, 2), title=None: None, [3], {"title": "Map"})
    {'x': 3, 'axes': (1, 2), 'title': 'Map'}
    """
    signature = inspect.signature(function)
    require_known(options, signature.parameters)
    bound = signature.bind(*arguments, **options)
    bound.apply_defaults()
    return bound.arguments
