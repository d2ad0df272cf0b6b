"""The tests behind the report's verdicts, against live R."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.core.association import agreement_p, grubbs_p, wilks_p
from pyfactominer.r.live.session import run


@pytest.mark.parametrize(("columns", "groups"), [(3, 3), (5, 3), (4, 5)])
def test_wilks_test_of_the_last_axis_is_an_f_test(columns, groups):
    """The first is compared with `manova` in test_report.py."""
    rows, group = 40, np.arange(40) % groups
    table = np.random.default_rng(columns).normal(size=(rows, columns)) + 0.3 * group[:, None]
    power = fm.lda(table, group).power.to_numpy()
    code = """r <- cancor(X, model.matrix(~ factor(g))[, -1])$cor; k <- length(r)
    p <- ncol(X) - k + 1; q <- max(g) - k + 1; within <- nrow(X) - 1 - ncol(X) - max(g) + k
    pf(r[k]^2 / (1 - r[k]^2) * within / (p * q), p * q, within, lower.tail = FALSE)"""
    found = wilks_p(power, rows, columns, groups)
    np.testing.assert_allclose(found[-1], run(code, X=table, g=group), rtol=1e-9)


@pytest.mark.parametrize("table", [[[9, 3], [4, 14]], [[0, 5], [7, 0]], [[5, 1, 2]] * 3])
def test_agreement_is_a_binomial_test(table):
    code = """chance <- sum(rowSums(X) * colSums(X)) / sum(X)^2
    binom.test(sum(diag(X)), sum(X), chance, "greater")$p.value"""
    table = np.array(table, dtype=float)
    np.testing.assert_allclose(agreement_p(table), run(code, X=table), rtol=1e-9)


@pytest.mark.parametrize("rows", [5, 12, 200])
def test_grubbs_test_is_that_of_the_studentised_residuals(rows):
    values = np.append(np.random.default_rng(rows).normal(size=rows - 1), 6)
    code = "n <- length(x); unname(2 * n * pt(-abs(rstudent(lm(x ~ 1))), n - 2))"
    found = grubbs_p((values - values.mean()) ** 2 / values.var(), rows)
    np.testing.assert_allclose(found, run(code, x=values), rtol=1e-9)
