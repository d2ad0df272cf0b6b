"""qda, and the Student fits of lda and qda, against MASS."""

import numpy as np
import pandas as pd
import pytest
import scipy

from pyfactominer import R, confusion, lda, qda
from pyfactominer.r.live import session
from tests.methods.lda_tables import random_groups
from tests.parity.check import assert_same
from tests.parity.test_lda import FORMULAS as LDA_FORMULAS
from tests.parity.test_lda import below_call, table, uneven

FORMULAS = [
    ("iris", "Species ~ ."),
    ("iris", "Species ~ Sepal.Length + Sepal.Width"),
    ("iris", "Species ~ poly(Petal.Length, 2) + Sepal.Length * Sepal.Width"),
    ("decathlon", "Competition ~ . - Rank - Points"),
    ("MASS::crabs", "sp ~ log(FL) + log(RW) + log(CL) + log(CW) + sex"),
    ("MASS::Pima.tr", "type ~ ."),
    ("MASS::Cushings", "Type ~ log(Tetrahydrocortisone) + log(Pregnanetriol)"),
    ("MASS::birthwt", "factor(race) ~ age + lwt + factor(smoke) + scale(bwt)"),
]


def in_r(text, data, function="qda", **options):
    """R's `predict` reads the method from the text of the call, and its Student fit prints."""
    words = "".join(
        f", {name} = {value!r}" if name == "method" else f", {name} = {name}"
        for name, value in options.items()
    )
    code = f"capture.output(fit <- {function}(as.formula(text), data{words})); fit"
    return session.evaluate(code, text=text, data=data, **options)


@pytest.mark.parametrize("method", ["moment", "mle", "t"])
@pytest.mark.parametrize(("name", "text"), FORMULAS)
def test_fit_printout_and_predictions(name, text, method):
    data = table(name)
    ours, theirs = qda(text, data, method=method), in_r(text, data, method=method)
    assert_same(ours, theirs)
    assert below_call(str(ours)) == below_call(session.printed("print(fit)", fit=theirs))
    assert_same(ours.predict(), session.call("predict", theirs, data))
    prior = uneven(len(ours.prior))
    assert_same(ours.predict(data, prior), session.call("predict", theirs, data, prior))


@pytest.mark.parametrize("method", ["moment", "mle"])
@pytest.mark.parametrize(("name", "text"), FORMULAS)
def test_cross_validation(name, text, method):
    data = table(name)
    ours = qda(text, data, method=method, CV=True)
    assert_same(ours, in_r(text, data, method=method, CV=True))


@pytest.mark.parametrize("method", ["moment", "mle"])
def test_predict_leaves_one_out(method):
    ours = qda("Species ~ .", table("iris"), method=method)
    code = f"predict(qda(Species ~ ., iris, method = '{method}'), method = 'looCV', prior = 1:3/6)"
    assert_same(ours.predict(prior=uneven(3), method="looCV"), session.evaluate(code))


@pytest.mark.parametrize("CV", [False, True])
@pytest.mark.parametrize(
    "options",
    [{}, {"prior": [0.6, 0.3, 0.1]}, {"prior": [0.5, 0, 0.5]}, {"subset": R[140:101, 1:30, 60:95]}],
    ids=str,
)
def test_options_in_both_forms(options, CV):
    iris = table("iris")
    theirs = session.call("qda", iris.iloc[:, :4], iris.Species, CV=CV, **options)
    assert_same(qda(iris, "Species", CV=CV, **options), theirs)
    theirs = in_r("Species ~ .", iris, CV=CV, **options)
    assert_same(qda("Species ~ .", iris, CV=CV, **options), theirs)


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_with_rs_signs(seed):
    x, grouping = random_groups(seed, [90, 9000][seed % 2], seed + 1, 3)
    assert_same(qda(x, grouping), session.call("qda", x, grouping))


def test_r_crashes_on_a_student_fit_to_one_column():
    iris, text = table("iris"), "Species ~ Sepal.Length"
    with pytest.raises(session.RError, match="two dimensions"):
        in_r(text, iris, method="t")
    ours, setosa = qda(text, iris, method="t"), iris["Sepal.Length"][:50]
    _, centre, scale = scipy.stats.t.fit(setosa, fdf=5)
    assert ours.means.iloc[0, 0] == pytest.approx(centre, rel=1e-3)
    assert abs(1 / ours.scaling[0, 0, 0]) == pytest.approx(scale, rel=1e-2)


def test_gaps():
    data = table("MASS::biopsy").drop(columns="ID")
    with pytest.warns(UserWarning, match="Dropped 16 of 699"):
        ours = qda("class ~ .", data)
    assert_same(ours, theirs := in_r("class ~ .", data))
    with pytest.warns(UserWarning, match="No class for 16 rows.*'V6'"):
        assert_same(ours.predict(data), session.call("predict", theirs, data))


@pytest.mark.parametrize("nu", [3, 5, 30])
@pytest.mark.parametrize(("name", "text"), [LDA_FORMULAS[at] for at in (0, 1, 4, 5, 10, 12, 15)])
def test_lda_of_student_groups(name, text, nu):
    data = table(name)
    ours, theirs = lda(text, data, method="t", nu=nu), in_r(text, data, "lda", method="t", nu=nu)
    assert_same(ours, theirs)
    assert_same(ours.predict(), session.call("predict", theirs, data))


def test_student_options():
    iris, options = table("iris"), {"method": "t", "nu": 2.5, "prior": [0.2, 0.5, 0.3]}
    options["subset"] = R[1:30, 60:140]
    assert_same(qda("Species ~ .", iris, **options), in_r("Species ~ .", iris, **options))
    assert_same(lda("Species ~ .", iris, **options), in_r("Species ~ .", iris, "lda", **options))


@pytest.mark.parametrize("function", [lda, qda])
def test_confusion_is_rs_table(function):
    data, text = table("MASS::Pima.tr"), "type ~ ."
    theirs = in_r(text, data, function.__name__, CV=True)
    counts = session.run("unclass(table(data$type, cv$class))", data=data, cv=theirs)
    assert_same(confusion(function(text, data), CV=True).table, counts)


@pytest.mark.parametrize("method", ["mle", "t"])
def test_predictive_with_groups_of_one_size(method):
    iris = table("iris")
    ours, theirs = qda("Species ~ .", iris, method=method), in_r("Species ~ .", iris, method=method)
    theirs = session.call("predict", theirs, iris, method="predictive")
    assert_same(ours.predict(method="predictive"), theirs)


def test_rs_predictive_density_changes_with_the_divisor():
    iris = table("iris")
    wrong, right = (
        session.run("predict(fit, x, method = 'predictive')$posterior", fit=fit, x=iris)
        for fit in (in_r("Species ~ .", iris, method=method) for method in ("moment", "mle"))
    )
    assert np.abs(wrong - right).max(axis=None) > 1e-3
    assert_same(qda("Species ~ .", iris).predict(method="predictive").posterior, right)


def test_r_shrinks_the_debiased_distances_too_little():
    """With groups of one size, that factor is all that sets R's odds apart."""
    iris, rows, columns = table("iris"), 50, 4
    ours, theirs = qda("Species ~ .", iris), in_r("Species ~ .", iris)
    wrong = session.run("predict(fit, x, method = 'debiased')$posterior", fit=theirs, x=iris)

    def of_distances(posterior):
        odds = np.log(posterior.virginica / posterior.versicolor).to_numpy()
        return odds + (ours.ldet.virginica - ours.ldet.versicolor) / 2

    found = of_distances(ours.predict(method="debiased").posterior)
    np.testing.assert_allclose(of_distances(wrong) / found, (rows - columns) / (rows - columns - 2))


def test_r_debiases_the_determinant_over_the_groups_in_place_of_the_columns():
    x, grouping = random_groups(0, 40_000, 6, 2)
    kept = (grouping == "g0") | (x.index < 10_000)
    x, grouping = x[kept], grouping[kept]
    ours, theirs = qda(x, grouping), session.call("qda", x, grouping)
    close = x[(ours.predict().posterior.g0 - 0.5).abs() < 0.01]

    def odds(posterior):
        return (posterior.g1 / posterior.g0).to_numpy()

    # With thousands of rows in each group, no bias is left to correct.
    np.testing.assert_allclose(odds(ours.predict(close, method="debiased").posterior), 1, 0.06)
    wrong = session.run("predict(fit, x, method = 'debiased')$posterior", fit=theirs, x=close)
    assert len(close) and (odds(wrong) > 10).all()


@pytest.mark.parametrize("method", ["moment", "mle"])
def test_r_leaves_out_the_constant_of_the_predictive_density(method):
    data = table("MASS::Pima.tr")
    ours, theirs = qda("type ~ .", data, method=method), in_r("type ~ .", data, method="mle")
    x, densities = data.drop(columns="type"), {}
    for level, own in x.groupby(data.type, observed=True):
        (size, width), spread = own.shape, own.cov(ddof=0)
        law = scipy.stats.multivariate_t(
            own.mean(), spread * (size + 1) / (size - width), size - width
        )
        densities[level] = law.pdf(x) * size
    right = pd.DataFrame(densities, data.index)
    right = right.div(right.sum(axis=1), axis=0)
    assert_same(ours.predict(method="predictive").posterior, right)
    wrong = session.to_python(session.call("predict", theirs, data, method="predictive"))
    odds = (wrong["posterior"].Yes / wrong["posterior"].No) / (right.Yes / right.No)
    np.testing.assert_allclose(odds, 11.6, rtol=0.01)


def test_r_refuses_an_empty_level():
    iris = table("iris")
    with pytest.raises(session.RError, match="too small"):
        in_r("Species ~ .", iris, subset=R[51:150])
    with pytest.warns(UserWarning, match="no row: 'setosa'"):
        ours = qda("Species ~ .", iris, subset=R[51:150])
    right = session.run("qda(Species ~ ., droplevels(iris[51:150, ]))$scaling")
    assert_same(ours.scaling, right)
