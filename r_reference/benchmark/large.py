"""PCA of a Parquet folder too large for the workers: `python -m r_reference.benchmark.large`.

Memory is read from Linux's /proc.
"""

import argparse
import logging
import re
import tempfile
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from pyfactominer import PCA
from pyfactominer.lazy import read_parquet

COLUMNS, PARTITION_ROWS = 50, 250_000
WORKERS, LIMIT = 2, "1.5GiB"


def write_partition(folder: Path, number: int, rows: int) -> None:
    """Seeded rows around five hidden axes."""
    loadings = np.random.default_rng(0).normal(size=(5, COLUMNS))
    draws = np.random.default_rng([1, number])
    values = draws.normal(size=(rows, 5)) @ loadings + draws.normal(size=(rows, COLUMNS))
    table = pd.DataFrame(values).add_prefix("x")
    table.to_parquet(folder / f"part.{number:05}.parquet", compression=None, use_dictionary=False)


def _peak() -> float:
    """This process's highest resident memory so far, in MiB."""
    found = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) / 1024 if found else float("nan")


def _warm() -> None:
    PCA(dd.from_pandas(pd.DataFrame(np.eye(3)), npartitions=WORKERS))


def measure(folder: Path, scratch: Path) -> tuple[float, float, float]:
    """On fresh workers: seconds to fit, seconds to write the coordinates, and the peak in MiB."""
    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=LIMIT,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        local_directory=str(scratch),
        silence_logs=logging.ERROR,
    )
    with cluster, Client(cluster) as client:
        _warm()  # loads the libraries
        workers, start = set(client.nthreads()), time.perf_counter()
        result = PCA(read_parquet(folder))
        fitted = time.perf_counter()
        result.ind.coord.to_parquet(scratch / "coord", overwrite=True)
        written, peaks = time.perf_counter(), client.run(_peak)
        if set(peaks) != workers:
            raise RuntimeError("A worker was restarted, so its peak memory is unknown.")
        return fitted - start, written - fitted, max(peaks.values())


def main() -> None:
    """Print a Markdown table, with a line for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000, help="the largest size")
    most = parser.parse_args().rows
    if most < 100:
        parser.error("--rows must be at least 100")
    print("| rows | table (GiB) | PCA (s) | coordinates to Parquet (s) | peak of a worker (MiB) |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as name:
        scratch, rows, parts = Path(name), 0, 0
        (folder := scratch / "table").mkdir()
        for size in (most // 20, most // 4, most // 2, most):
            while rows < size:
                write_partition(folder, parts, count := min(PARTITION_ROWS, size - rows))
                rows, parts = rows + count, parts + 1
            fit, write, peak = measure(folder, scratch)
            table = rows * COLUMNS * 8 / 2**30
            print(f"| {rows:,} | {table:.2f} | {fit:.1f} | {write:.1f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
