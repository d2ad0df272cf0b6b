"""Run a pass over the rows on every core that BLAS may use."""

import contextvars
import functools
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from pyfactominer.core.rows import Block, Rows

Outcome = TypeVar("Outcome")
_RUNS = 8  # not the number of cores, so that sums are made in the same order on any machine
_FEWEST_BLOCKS = 4
_WIDEST = 500  # beyond this, BLAS keeps the cores busy by itself, and each run needs much memory
_IN_USE = threading.Lock()  # the number of BLAS threads belongs to the whole process


@functools.cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def in_runs(work: Callable[[Iterator[Block]], Outcome], rows: Rows) -> list[Outcome]:
    """`work` on each of a few runs of consecutive blocks, with the outcomes in row order.

    A block's products are too small for BLAS to share out well. So each thread takes a run,
    and BLAS is held to one thread meanwhile.
    """
    size = rows.block_size
    if rows.count <= _FEWEST_BLOCKS * size or rows.width > _WIDEST:
        return [work(rows.blocks())]
    step = -(-rows.count // (_RUNS * size)) * size
    runs = [rows.blocks(size, start, start + step) for start in range(0, rows.count, step)]
    if not _IN_USE.acquire(blocking=False):
        return list(map(work, runs))
    try:
        threads = min((library["num_threads"] for library in _blas().info()), default=1)
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            jobs = [pool.submit(contextvars.copy_context().run, work, run) for run in runs]
            return [job.result() for job in jobs]
    finally:
        _IN_USE.release()
