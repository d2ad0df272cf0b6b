"""Hand a call with a Dask table to `pyfactominer.lazy`, without importing either beforehand."""

import functools
import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

from pyfactominer.tables.frame import is_dask

Analysis = TypeVar("Analysis", bound=Callable[..., Any])


def also_on_dask(analysis: Analysis) -> Analysis:
    """With a Dask argument, run the function of the same name in `pyfactominer.lazy.analyses`."""

    @functools.wraps(analysis)
    def dispatch(*arguments: Any, **options: Any) -> Any:
        if not any(map(is_dask, (*arguments, *options.values()))):
            return analysis(*arguments, **options)
        given = inspect.signature(analysis).bind(*arguments, **options)
        given.apply_defaults()
        lazy = import_module("pyfactominer.lazy.analyses")
        return getattr(lazy, analysis.__name__)(**given.arguments)

    return cast(Analysis, dispatch)
