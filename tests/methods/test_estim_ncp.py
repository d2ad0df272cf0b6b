import numpy as np
import pytest

import pyfactominer as fm
from tests.samples import x_table


@pytest.mark.parametrize("method", ["GCV", "Smooth"])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_finds_the_rank(noise, method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 12)) + noise * rng.normal(size=(80, 12))
    assert fm.estim_ncp(X, scale=False, method=method).ncp == 3


def test_criterion_is_indexed_by_the_number_of_axes():
    assert fm.estim_ncp(x_table(), ncp_min=1).criterion.index.tolist() == [1, 2]


def test_no_axis_to_try():
    for found in (fm.estim_ncp(x_table(), ncp_max=0), fm.estim_ncp(x_table()[["a"]])):
        assert (found.ncp, found.criterion.tolist()) == (0, [1])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (x_table(), dict(ncp_min=3), "above the 2 axes this table allows"),
        (x_table(), dict(ncp_min=2, ncp_max=1), "above the 1 axis of ncp_max"),
        (x_table(), dict(method="smoth"), "Did you mean 'Smooth'"),
        (x_table().replace(9, np.nan), {}, "missing value in column 'a', row '6'"),
        (x_table().head(1), {}, "constant"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(ValueError, match=message):
        fm.estim_ncp(table, **options)
