"""The rules that turn estimates into densities, against simulated samples of a known law."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.core import quadratic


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


@pytest.mark.parametrize("rule", ["debiased", "predictive"])
def test_the_divisor_of_the_fit_changes_nothing(rule):
    iris = fm.load_dataset("iris").iloc[35:125]
    fits = (fm.qda(iris, "Species", method=method) for method in ("moment", "mle"))
    np.testing.assert_allclose(*(fit.predict(method=rule).posterior for fit in fits), rtol=1e-8)


def test_too_few_rows_have_no_unbiased_estimate():
    iris = fm.load_dataset("iris")
    assert len(fm.qda(iris.iloc[43:], "Species").predict(method="debiased").class_) == 107
    with pytest.raises(ValueError, match=r"three more rows.*too few: 'setosa'"):
        fm.qda(iris.iloc[44:], "Species").predict(method="debiased")
