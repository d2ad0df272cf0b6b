import importlib.util
import os
import shutil

import matplotlib
import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

matplotlib.use("Agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# `pytest -m quick`: definitions, results that R confirmed, laws, and the figures of the courses.
QUICK = (
    "tests/test_definitions.py",
    "tests/r/test_kept_files.py",
    "tests/laws/test_laws.py",
    "tests/test_docs.py::test_examples[course-",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "parity":
            item.add_marker("r")
        if item.nodeid.startswith(QUICK) and not item.get_closest_marker("r"):
            item.add_marker("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("r") and importlib.util.find_spec("rpy2") is None:
        pytest.skip("needs R: run `python -m r_reference pytest`")
    if item.get_closest_marker("browser") and shutil.which("chromium") is None:
        pytest.skip("needs chromium on PATH")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    required = item.get_closest_marker("r") or item.get_closest_marker("browser")
    if report.skipped and required and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"This test may not be skipped when CI is set: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _close_r_pictures(request):
    """R's plots open devices and change the palette, which the next test must not inherit."""
    yield
    if request.node.get_closest_marker("r"):
        from pyfactominer.r.live import session

        session.evaluate("graphics.off(); pdf(NULL); palette('default')")


def pytest_configure():
    if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already fill the cores
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        threadpool_limits(1)
