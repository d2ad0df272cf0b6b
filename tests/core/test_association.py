"""The one-pass sums keep their digits under an offset, in any number of blocks."""

from dataclasses import replace
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pyfactominer.core import rows as rows_module
from pyfactominer.core.association import correlations, level_spreads
from pyfactominer.core.rows import Rows

cases = given(
    seed=st.integers(0, 1000),
    offset=st.sampled_from([0, 2.0**30]),
    weighted=st.booleans(),
    size=st.integers(1, 200),
)


def sample(seed, weighted):
    """Multiples of 1/64, to which the offset is added exactly."""
    rng = np.random.default_rng(seed)
    values = np.rint(rng.normal(size=(200, 5)) * 64) / 64
    return values, rng.integers(0, 4, 200).astype(float) if weighted else None


def in_blocks_of(size):
    sizes = dict(_FEWEST_BLOCK_ROWS=size, _BLOCK_CELLS=0, _MOST_BLOCK_CELLS=0)
    return mock.patch.multiple(rows_module, **sizes)


@cases
def test_correlations(seed, offset, weighted, size):
    values, weights = sample(seed, weighted)
    with in_blocks_of(size):
        found = correlations(values[:, :2] + offset, Rows.of(values[:, 2:] + offset, weights))
    covariance = np.cov(values.T, aweights=weights, bias=True)
    deviation = np.sqrt(covariance.diagonal())
    np.testing.assert_allclose(found.deviation, deviation[2:], rtol=1e-12)
    wanted = (covariance / np.outer(deviation, deviation))[2:, :2]
    np.testing.assert_allclose(found.r, wanted, rtol=1e-12, atol=1e-14)


@cases
def test_the_spread_in_each_level(seed, offset, weighted, size):
    (values, weights), count = sample(seed, weighted), 3 + 37 * (seed % 2)  # dense, or sparse
    codes, each = np.arange(200) % count, np.ones(200) if weights is None else weights + 1
    rows = Rows.of(values + offset, each if weighted else None)
    with in_blocks_of(size):
        found, _, deviations = level_spreads(replace(rows, codes=[codes], sizes=[count]))
    for level in range(count):
        own, by = values[codes == level], each[codes == level]
        mean = np.average(own, 0, by)
        gaps = mean - np.average(values, 0, each)
        np.testing.assert_allclose(found.gaps[level], gaps, atol=1e-13)
        variance = np.average((own - mean) ** 2, 0, by)
        np.testing.assert_allclose(deviations[level] ** 2, variance, atol=1e-13)
