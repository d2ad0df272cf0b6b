"""Work whose refusals and warnings are kept, for the page to show."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Attempt(Generic[Found]):
    """What a piece of work gave, or why it was refused, and what it warned of."""

    found: Found | None = None
    error: str | None = None
    notes: tuple[str, ...] = ()


def attempt(work: Callable[[], Found]) -> Attempt[Found]:
    """Do some work, and keep the library's refusals and warnings to show them."""
    found = error = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            found = work()
        except (ValueError, TypeError, OSError, MemoryError) as refusal:
            error = str(refusal).removeprefix("X: ") or "There is not enough memory for this."
        except Exception as fault:  # ours to mend, but the user's settings must outlive it
            logging.getLogger(__name__).exception("The app met a fault")
            error = f"This failed unexpectedly. {type(fault).__name__}: {fault}"
    notes = (str(one.message) for one in caught if one.category is UserWarning)
    return Attempt(found, error, tuple(dict.fromkeys(notes)))
