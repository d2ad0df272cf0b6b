"""Hand a call with a Dask table to `pyfactominer.lazy`, without importing either beforehand."""

import functools
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, TypeVar, cast

from pyfactominer.methods.study import Study
from pyfactominer.tables.frame import is_dask
from pyfactominer.tables.messages import by_name

Method = TypeVar("Method", bound=Callable[..., Any])


def study_of(function: Callable[..., Any], arguments: Mapping[str, Any], name: str) -> Study:
    """The `Study` of a call, from its `locals()` on entry: Dask's, if an argument is on Dask."""
    on_dask = any(map(is_dask, arguments.values()))
    kind = import_module("pyfactominer.lazy.steps").DaskStudy if on_dask else Study
    return kind(function, arguments, name)


def also_on_dask(method: Method) -> Method:
    """With a Dask argument, run the function of the same name in `lazy/discriminant.py`."""

    @functools.wraps(method)
    def dispatch(*arguments: Any, **options: Any) -> Any:
        if not any(map(is_dask, (*arguments, *options.values()))):
            return method(*arguments, **options)
        lazy = import_module("pyfactominer.lazy.discriminant")
        return getattr(lazy, method.__name__)(**by_name(method, arguments, options))

    return cast(Method, dispatch)
