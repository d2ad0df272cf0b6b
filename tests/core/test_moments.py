import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer.core.factorial.axes import Metric, project
from pyfactominer.core.moments import merged
from pyfactominer.core.rows import Rows


@settings(max_examples=60)
@given(
    seed=st.integers(0, 1000),
    numbers=st.integers(0, 3),
    sizes=st.lists(st.sampled_from([1, 3, 70]), min_size=1, max_size=3),
    weighted=st.booleans(),
    size=st.integers(1, 50),
)
def test_blocks_of_numbers_and_codes_give_what_the_dense_table_gives(
    seed, numbers, sizes, weighted, size
):
    rng = np.random.default_rng(seed)
    values, codes = rng.normal(5, size=(numbers, 50)), [rng.integers(-1, k, 50) for k in sizes]
    weights = rng.integers(0, 3, 50).astype(float) if weighted else None
    rows = Rows(50, list(values), codes, sizes, weights=weights)
    dense = np.hstack(
        [values.T, *(c[:, None] == np.arange(k) for c, k in zip(codes, sizes, strict=True))]
    )
    covariance = np.atleast_2d(np.cov(dense.T, aweights=weights, bias=True))

    full, diagonal = merged(rows.blocks(size)), merged(rows.blocks(size), full=False)
    np.testing.assert_allclose(full.mean, np.average(dense, axis=0, weights=weights), atol=1e-13)
    np.testing.assert_allclose(full.about(full.mean), covariance, atol=1e-13)
    np.testing.assert_allclose(diagonal.variance, covariance.diagonal(), atol=1e-13)

    metric = Metric(full.mean, *rng.uniform(1, 2, (2, rows.width)))
    vectors, scaled = rng.normal(size=(rows.width, 2)), (dense - full.mean) / metric.scale
    points = project(rows, metric, vectors)
    np.testing.assert_allclose(points.coord, scaled * metric.weights @ vectors, atol=1e-12)
    np.testing.assert_allclose(points.dist2, scaled**2 @ metric.weights, atol=1e-12)
