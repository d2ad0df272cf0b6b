"""The rules that turn estimates into densities, against simulated samples of a known law."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.core.discriminant import quadratic


@pytest.mark.parametrize("unbiased", [True, False])
@pytest.mark.parametrize(("rows", "columns"), [(10, 4), (25, 2)])
def test_the_debiased_log_density_has_the_true_mean(rows, columns, unbiased):
    samples = np.random.default_rng(0).normal(size=(40_000, rows, columns))
    means, counts = samples.mean(axis=1, keepdims=True), np.full((len(samples), 1), float(rows))
    spreads = (samples - means).transpose(0, 2, 1) @ (samples - means) / (rows - unbiased)
    gaps = np.full(columns, 2 / np.sqrt(columns)) - means  # the true squared distance is 4
    distances = (gaps @ np.linalg.solve(spreads, gaps.transpose(0, 2, 1)))[:, 0]
    found = quadratic.debiased(distances, counts, counts - unbiased, columns)[:, 0]
    assert np.mean(found - np.linalg.slogdet(spreads)[1] / 2) == pytest.approx(-2, abs=0.04)


def test_the_debiased_log_odds_of_lda_have_the_true_mean():
    random, groups, found = np.random.default_rng(0), np.repeat(["a", "b"], [4, 16]), []
    for _ in range(600):
        fit = fm.lda(random.normal(size=(20, 4)) + 0.5 * (groups == "b")[:, None], groups)
        odds = np.log(fit.predict(np.zeros((1, 4)), [0.5, 0.5], method="debiased").posterior)
        found.append(odds.a - odds.b)
    assert np.mean(found) == pytest.approx(0.5, abs=0.1)  # half the squared distance of the means


@pytest.mark.parametrize(
    ("method", "rule"), [(fm.qda, "debiased"), (fm.qda, "predictive"), (fm.lda, "debiased")]
)
def test_the_divisor_of_the_fit_changes_nothing(method, rule):
    iris = fm.load_dataset("iris").iloc[35:125]
    fits = (method(iris, "Species", method=divisor) for divisor in ("moment", "mle"))
    np.testing.assert_allclose(*(fit.predict(method=rule).posterior for fit in fits), rtol=1e-8)


def test_too_few_rows_have_no_unbiased_estimate():
    iris = fm.load_dataset("iris")
    assert len(fm.qda(iris.iloc[43:], "Species").predict(method="debiased").class_) == 107
    with pytest.raises(ValueError, match=r"three more rows.*too few: 'setosa'"):
        fm.qda(iris.iloc[44:], "Species").predict(method="debiased")
    with pytest.raises(ValueError, match="two more rows than there are columns and groups"):
        fm.lda(iris.iloc[::20], "Species").predict(method="debiased")
