import numpy as np
import pytest

from pyfactominer.core.random import RRandom
from pyfactominer.r.live import session


@pytest.mark.parametrize("seed", [0, 1, 42, -7, 2**31 - 1, 123.0, np.int64(5)])
def test_mixed_calls_follow_one_stream(seed):
    theirs = session.run(
        """set.seed(seed); list(runif(700), sample(10) - 1, rnorm(500), sample(1) - 1,
        sample(6, 50, TRUE) - 1, rnorm(1), sample(150, 3) - 1, runif(2))""",
        seed=seed,
    )
    r = RRandom(seed)
    ours = [r.runif(700), r.sample(10), r.rnorm(500), r.sample(1)]
    ours += [r.sample(6, 50, True), r.rnorm(1), r.sample(150, 3), r.runif(2)]
    for mine, reference in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, reference, rtol=1e-13)


def assert_same_draws(n, size, replace, prob=None):
    drawn, after = session.run(
        "set.seed(3); list(sample.int(n, size, replace, prob) - 1, runif(1))",
        n=n,
        size=size,
        replace=replace,
        prob=prob,
    )
    ours = RRandom(3)
    assert ours.sample(n, size, replace, prob).tolist() == drawn.tolist()
    assert ours.runif(1) == after


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    ("n", "size"),
    [
        *[(n, n) for n in (1, 2, 3, 64, 65, 5000, 70_000)],
        *[(n, 40) for n in (2**15, 2**15 + 1, 2**16, 2**16 + 1, 10**6)],
        (5, 0),
        (10**7 + 1, 20_000),
        (2**33, 10),
    ],
)
def test_sample(n, size, replace):
    assert_same_draws(n, size, replace)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("kind", ["real", "tied", "equal"])
@pytest.mark.parametrize(("n", "size"), [(4, 1), (9, 4), (200, 90), (600, 1), (600, 300)])
def test_sample_with_probabilities(n, size, kind, replace):
    rng = np.random.default_rng(n)
    prob = {"real": rng.random(n), "tied": rng.integers(0, 4, n), "equal": np.ones(n)}[kind]
    assert_same_draws(n, size, replace, prob)


@pytest.mark.parametrize("seed", [None, "42", 1.5, True, 2**31, np.nan, np.inf])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be a whole number"):
        RRandom(seed)


@pytest.mark.parametrize(
    "arguments", [(3, 4), (0, 1, True), (3, 2, False, [1, 0, 0]), (3, 1, True, [1, -1, 1])]
)
def test_an_impossible_draw_is_refused(arguments):
    with pytest.raises(ValueError, match=r"draw|prob"):
        RRandom(1).sample(*arguments)
