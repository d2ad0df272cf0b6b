"""Worker processes on loopback, one of which dies."""

import logging
import os
from pathlib import Path

import pytest

from pyfactominer import AFD, FAMD
from pyfactominer.lazy import scheduler
from tests.lazy.tables import assert_same, dask, dd, mixed, weights

distributed = pytest.importorskip("distributed")


def dies_on_second_reading(part, folder):
    """Ends its own worker, once, as the second pass reaches the row at 60."""
    if "row60" in part.index:
        with (Path(folder) / "readers").open("a+") as log:
            log.write(f"{os.getpid()}\n")
        if len((Path(folder) / "readers").read_text().split()) == 2:
            os._exit(1)
    return part


def test_a_worker_killed_in_mid_run_changes_nothing(tmp_path):
    lazy = dd.from_pandas(mixed().assign(w=weights()), npartitions=6, sort=False)
    table = lazy.compute()  # with Dask's type for text
    frail = lazy.map_partitions(dies_on_second_reading, str(tmp_path), meta=lazy._meta)
    options = dict(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        local_directory=str(tmp_path), silence_logs=logging.CRITICAL,
    )  # fmt: skip
    with (
        dask.config.set(scheduler=None),
        distributed.LocalCluster(**options) as cluster,
        scheduler(cluster.scheduler_address),
    ):
        ours = FAMD(frail, sup_var="g", row_w="w")
        first, dead, again = (tmp_path / "readers").read_text().split()
        assert dead != again and str(os.getpid()) not in (first, dead, again)
        theirs = FAMD(table.drop(columns="w"), sup_var="g", row_w=weights())
        assert_same(ours.compute(), theirs, skip={"call.call"})
        assert_same(ours.ind.coord, theirs.ind.coord)
        fits = AFD("f ~ a + c + h", lazy), AFD("f ~ a + c + h", table)
        assert_same(*fits, skip={"call"})
