"""The argument `graph`, which the factorial methods share."""

import subprocess
import sys

import pytest

import pyfactominer as fm


def test_a_fit_that_draws_nothing_loads_no_drawing_code():
    script = (
        "import sys, pyfactominer as fm; fm.PCA([[1, 2], [3, 5], [4, 4]]); "
        "print([name for name in sys.modules if name.startswith('pyfactominer.plots')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("method", [fm.PCA, fm.CA, fm.MCA, fm.FAMD])
def test_graph_must_be_true_or_false(method):
    with pytest.raises(TypeError, match="graph must be True or False"):
        method([[1, 2], [3, 5], [1, 5], [3, 2]], graph="FALSE")
