import pytest


@pytest.fixture(autouse=True)
def _one_thread():
    with pytest.importorskip("dask").config.set(scheduler="synchronous"):
        yield
