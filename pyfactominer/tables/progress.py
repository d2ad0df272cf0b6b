"""A progress bar for long work, shown only where somebody is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

DELAY = 2.0  # seconds of work before a bar appears


@contextmanager
def progress(total: int, what: str, unit: str = "it") -> Iterator[Callable[[int], object]]:
    """Give a function to call with the number of steps just done, out of `total`.

    The bar appears on a terminal or in a notebook, once the work has lasted two seconds, and
    goes when it ends. The core takes the function as a plain callback.

    >>> with progress(3, "Counting") as advance:
    ...     _ = advance(3)
    """
    from tqdm import tqdm

    # With disable=None, tqdm draws only on a terminal, which a notebook's stream is not.
    hidden = False if "ipykernel" in sys.modules else None
    with tqdm(total=total, desc=what, unit=unit, delay=DELAY, leave=False, disable=hidden) as bar:
        yield bar.update
