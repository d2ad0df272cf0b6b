"""The text of the call that made a result, shown at the top of its printout."""

import functools
import inspect
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 120
_signature = functools.cache(inspect.signature)


def _shown(value: Any) -> str:
    shape = getattr(value, "shape", ())
    return (
        f"<{' x '.join(map(str, shape))} {type(value).__name__}>" if shape else _SHORT.repr(value)
    )


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (isinstance(value, str | int | float) and value == default)


def call_text(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """A call of `function` with those of `arguments`, its `locals()`, that aren't the default."""
    words = []
    for name, parameter in _signature(function).parameters.items():
        if parameter.default is parameter.empty:
            words.append(name)
        elif not _is_default(arguments[name], parameter.default):
            words.append(f"{name}={_shown(arguments[name])}")
    return f"{function.__name__}({', '.join(words)})"
