"""The wording that errors and warnings share, and the checks of single arguments."""

import difflib
import inspect
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

_PACKAGE = str(Path(__file__).parent.parent / "_")[:-1]
_MOST_COMPARED = 20_000  # names searched for a near match, so that an error comes quickly
Option = TypeVar("Option", bound=str)


def warn(message: str) -> None:
    """Warn, pointing at the user's line rather than at one of ours."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)


def quoted(value: Any) -> str:
    """A label or a cell as the user would type it."""
    return repr(value.item() if isinstance(value, np.generic) else value)


def listed(names: Iterable[Any], most: int = 8) -> str:
    """The first few names, quoted, and a count of the rest."""
    names = list(names)
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """'1 row' or '3 rows'."""
    plural = plural or (noun[:-1] + "ies" if noun.endswith("ry") else noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


def _near(text: str, known: list[str]) -> str | None:
    """The name that `text` misspells, or else the shortest that it cuts short or draws out."""
    alike = 0.75 if len(text) > 3 else 0.66  # one letter in four may be wrong, or one in three
    for name in difflib.get_close_matches(text, known, n=1, cutoff=alike):
        return name
    begun = [name for name in known if len(text) > 2 and name.startswith(text)]
    holding = [name for name in known if len(text) > 3 and text in name]
    extended = [name for name in known if len(name) > 3 and text.startswith(name)]
    return min(begun or holding or extended, key=len, default=None)


def suggest_name(name: Any, known: Iterable[Any]) -> str:
    """A sentence that offers a known name if one is near `name`, and else lists the known ones."""
    names = list(islice(known, _MOST_COMPARED))
    folded = [str(candidate).casefold() for candidate in names]
    if (near := _near(str(name).casefold(), folded)) is not None:
        alike = [known for known, text in zip(names, folded, strict=True) if text == near]
        best = max(alike, key=lambda known: len(set(str(known)) & set(str(name))))
        return f"Did you mean {quoted(best)}?"
    return f"The choices are {listed(names)}." if names else "There is none to choose from."


def too_large(column: Any) -> ValueError:
    """The error for a column whose variance overflows."""
    return ValueError(
        f"Column {quoted(column)} is too large for its squares to be summed. Rescale it."
    )


def all_missing(column: Any) -> ValueError:
    """The error for a column with no value in the active rows."""
    return ValueError(
        f"Column {quoted(column)} has only missing values in the active rows. Drop it."
    )


def report_constant(names: Iterable[Any], *, every: bool = False) -> None:
    """Warn of the active columns that don't vary, or refuse a table where `every` one is so."""
    if every:
        raise ValueError("Every active column is constant, so there is nothing to analyse.")
    if names := list(names):
        warn(f"Constant over the active rows, so not in the axes: {listed(names)}.")


def check_option(argument: str, value: Any, options: Sequence[Option]) -> Option:
    """The option that `value` names, in any letter case, with dots or with underscores."""
    for option in options:
        if str(value).casefold().replace("_", ".") == option.casefold().replace("_", "."):
            return option
    raise ValueError(f"{argument}={quoted(value)} is not an option. {suggest_name(value, options)}")


def check_abbreviated_option(argument: str, value: Any, options: tuple[str, ...]) -> str:
    """The option that `value` names, or the only one that it begins, as R allows."""
    begun = [option for option in options if option.startswith(str(value))]
    return begun[0] if len(begun) == 1 else check_option(argument, value, options)


def check_integer(argument: str, value: Any, least: int = 1) -> int:
    """A count of at least `least`. Infinity, R's way to say 'all', is above any real count."""
    if isinstance(value, float) and (value.is_integer() or value == np.inf):
        value = int(min(value, 2**62))
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{argument} must be a whole number from {least}, not {quoted(value)}.")
    return int(value)


def check_flag(argument: str, value: Any) -> bool:
    """A yes-or-no argument. Text is refused, since 'FALSE' would count as true."""
    if not isinstance(value, (Integral, np.bool_)) or value not in (0, 1):
        raise TypeError(f"{argument} must be True or False, not {quoted(value)}.")
    return bool(value)


def check_positive(argument: str, value: Any) -> float:
    """A finite number above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{argument} must be a number above 0, not {quoted(value)}.")
    return float(value)


def check_not_negative(argument: str, value: Any) -> float:
    """A finite number from 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{argument} must be a number from 0, not {quoted(value)}.")
    return float(value)


def check_fraction(argument: str, value: Any, *, ends: bool = True) -> float:
    """A number from 0 to 1, with or without those two."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1 or (not ends and value in (0, 1)):
        raise ValueError(f"{argument} must be a number between 0 and 1, not {quoted(value)}.")
    return float(value)


def check_percentage(argument: str, value: Any) -> float:
    """A percentage. One of 1 or less is refused, since it was likely meant as a fraction."""
    if not isinstance(value, Real) or not 1 < float(value) <= 100:
        raise ValueError(
            f"{argument} must be a percentage above 1 and up to 100, such as 80, "
            f"not {quoted(value)}."
        )
    return float(value)
