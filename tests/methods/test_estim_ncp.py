import numpy as np
import pytest

import pyfactominer as fm
from tests.samples import random_table, x_table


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


def test_the_last_smoothed_criterion_keeps_its_digits():
    # With one axis left, a cell's residual is its score times the loading, whose square is what
    # the other axes leave of the column. Here that is 7e-10 for one of them.
    table = random_table(2, 7000, 20)
    centred = (table - table.mean()).to_numpy()
    left, values, right = np.linalg.svd(centred, full_matrices=False)
    by_row = left[:, -1] * values[-1] / (1 - 1 / 7000 - (left[:, :-1] ** 2).sum(axis=1))
    wanted = np.mean(by_row**2) * np.mean(right[-1] ** -2)
    found = fm.estim_ncp(table, scale=False, method="Smooth").criterion[19]
    assert found == pytest.approx(wanted, rel=1e-8)
