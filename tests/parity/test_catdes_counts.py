import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.core.association import exact_log_p
from pyfactominer.r.live import session
from tests.parity.test_catdes import assert_same_description


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("proba", [0.05, 0.3, 1e-4])
def test_descfreq(proba, grouped):
    table = fm.load_dataset("children").iloc[:14, :5]
    by = pd.Categorical(list("bcacbbacabccab"), list("cab")) if grouped else None
    assert_same_description(
        fm.descfreq(table, by, proba), session.call("descfreq", table, by, proba)
    )


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("mean", [30, 1000, 10**7])
def test_descfreq_on_random_counts(mean, whole):
    rng = np.random.default_rng(mean)
    values = rng.poisson(mean + rng.random((7, 6)) * 8 * mean**0.5) + rng.random((7, 6)) * (
        not whole
    )
    table = pd.DataFrame(values, list("abcdefg"), list("uvwxyz"))
    assert_same_description(
        fm.descfreq(table, proba=0.4), session.call("descfreq", table, proba=0.4)
    )


@pytest.mark.parametrize("mid", [True, False])
@pytest.mark.parametrize("size", [3, 40, 5000, 10**6, 10**9])
def test_exact_tails_at_any_size(size, mid):
    rng = np.random.default_rng(size)
    spread = size**0.5 * rng.choice([1, 30], 60)
    a, b, c, d = np.abs(rng.normal(size, spread, (4, 60))).round()
    margins = dict(x=a, m=a + b, n=c + d, k=a + c)
    below, here, above = session.run(
        """list(phyper(x - 1, m, n, k, log.p = TRUE), dhyper(x, m, n, k, log = TRUE),
        phyper(x, m, n, k, lower.tail = FALSE, log.p = TRUE))""",
        **margins,
    )
    tail = np.minimum(below, above) if mid else np.where(a * d > b * c, above, below)
    theirs = np.minimum(np.logaddexp(tail, here - mid * np.log(2)) + np.log(2), 0)
    ours = exact_log_p(a, a + b, a + c, a + b + c + d, mid)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-9)
