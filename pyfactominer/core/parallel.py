"""Share a pass over the rows among every core that BLAS may use."""

import contextvars
import functools
import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from pyfactominer.core.rows import Block, Rows

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")
RUNS = 8  # not the number of cores, so that sums are made in the same order on any machine
_FEWEST_BLOCKS = 4
_WIDEST = 500  # beyond this, BLAS keeps the cores busy by itself, and each run needs much memory
_IN_USE = threading.Lock()  # the number of BLAS threads belongs to the whole process


@functools.cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def shared(work: Callable[[Part], Outcome], parts: Sequence[Part]) -> list[Outcome]:
    """`work` on each of `parts`, in threads, with the outcomes in order.

    The products of a part are too small for BLAS to share out well, so it is held to one thread.
    """
    if len(parts) == 1 or not _IN_USE.acquire(blocking=False):
        return list(map(work, parts))
    try:
        threads = min((library["num_threads"] for library in _blas().info()), default=1)
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            jobs = [pool.submit(contextvars.copy_context().run, work, part) for part in parts]
            return [job.result() for job in jobs]
    finally:
        _IN_USE.release()


def in_runs(work: Callable[[Iterator[Block]], Outcome], rows: Rows) -> list[Outcome]:
    """`work` on each of a few runs of consecutive blocks, with the outcomes in row order."""
    size = rows.block_size
    if rows.count <= _FEWEST_BLOCKS * size or rows.width > _WIDEST:
        return [work(rows.blocks())]
    step = -(-rows.count // (RUNS * size)) * size
    starts = range(0, rows.count, step)
    return shared(work, [rows.blocks(size, start, start + step) for start in starts])


def summed(work: Callable[[Block], Sequence[Any]], rows: Rows) -> list[Any]:
    """The total over the blocks of each of the arrays that `work` gives."""

    def added(parts: Iterable[Sequence[Any]]) -> list[Any]:
        return list(functools.reduce(lambda one, other: [*map(operator.add, one, other)], parts))

    return added(in_runs(lambda blocks: added(map(work, blocks)), rows))
