"""Share a pass over the rows among every core that BLAS may use."""

import contextvars
import functools
import operator
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from pyfactominer.core.rows import RowBlock, Rows

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")
RUNS = 8  # not the number of cores, so that sums are made in the same order on any machine
_FEWEST_BLOCKS = 4
_WIDEST = 500  # beyond this, BLAS keeps the cores busy by itself, and each run needs much memory
_IN_USE = threading.Lock()  # the number of BLAS threads belongs to the whole process


def _blas() -> Any:
    """scipy has a BLAS of its own, which comes with its linear algebra."""
    return _loaded_blas("scipy.linalg" in sys.modules)


@functools.cache
def _loaded_blas(with_scipy: bool) -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threads() -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]]:
    """A `map` that runs on threads, and gives a list.

    The products of a part are too small for BLAS to share out well, and its idle threads would
    spin on our cores. So it is held to one thread meanwhile.
    """
    if not _IN_USE.acquire(blocking=False):
        yield lambda work, parts: list(map(work, parts))
        return

    def mapped(work: Callable[[Any], Any], parts: Iterable[Any]) -> list[Any]:
        jobs = [pool.submit(contextvars.copy_context().run, work, part) for part in parts]
        return [job.result() for job in jobs]

    try:
        count = min((library["num_threads"] for library in _blas().info()), default=1)
        with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
            yield mapped
    finally:
        _IN_USE.release()


def shared(work: Callable[[Part], Outcome], parts: Sequence[Part]) -> list[Outcome]:
    """`work` on each of `parts`, in threads if they are several, with the outcomes in order."""
    if len(parts) == 1:
        return [work(parts[0])]
    with threads() as mapped:
        return mapped(work, parts)


def in_runs(work: Callable[[Iterator[RowBlock]], Outcome], rows: Rows) -> list[Outcome]:
    """`work` on each of a few runs of consecutive blocks, with the outcomes in row order."""
    size = rows.block_size
    if rows.count <= _FEWEST_BLOCKS * size or rows.width > _WIDEST:
        return [work(rows.blocks())]
    step = -(-rows.count // (RUNS * size)) * size
    starts = range(0, rows.count, step)
    return shared(work, [rows.blocks(size, start, start + step) for start in starts])


def summed(work: Callable[[RowBlock], Sequence[Any]], rows: Rows) -> list[Any]:
    """The total over the blocks of each of the arrays that `work` gives."""

    def added(parts: Iterable[Sequence[Any]]) -> list[Any]:
        return list(functools.reduce(lambda one, other: [*map(operator.add, one, other)], parts))

    return added(in_runs(lambda blocks: added(map(work, blocks)), rows))
