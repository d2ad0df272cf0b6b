"""lda without R: the course's figures, laws, the forms of its input, and its errors."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer import R, lda, load_dataset, plot, predict, summary
from tests.methods.lda_tables import BANK, random_groups

SEEDS = st.integers(0, 10**6)


@pytest.fixture
def iris():
    return load_dataset("iris")


def assert_close(found, wanted, tolerance=1e-9):
    np.testing.assert_allclose(
        found, wanted, rtol=0, atol=tolerance * np.abs(wanted).max(axis=None)
    )


def test_the_bank_example_gives_the_figures_of_the_course():
    fit = lda("groupe ~ age + revenu + patrimoine + emprunt", BANK).flip(2)
    assert fit.prior.tolist() == [0.3, 0.3, 0.4]
    assert str(fit).endswith("0.8451 0.1549 ")
    first = [0.048261265, 0.025594479, -0.011352863, -0.005286007]
    second = [-2.169801e-01, 5.976213e-04, 1.724238e-04, -5.039816e-05]
    np.testing.assert_allclose(fit.scaling.T, [first, second], rtol=5e-7)
    scores, columns = fit.predict().x, BANK.iloc[:, :4]
    correlations = [columns.corrwith(scores[axis]) for axis in scores]
    assert_close(correlations[0], [-0.03673802, -0.13640214, -0.96159782, 0.23596443], 1e-8)
    assert_close(correlations[1], [-0.9991592, -0.5627526, -0.1540505, -0.4321157], 1e-7)
    assert (fit.svd**2 * 2 / (fit.svd**2 * 2 + 7)).round(2).tolist() == [0.93, 0.72]


@settings(max_examples=80)
@given(SEEDS, st.integers(1, 12), st.integers(2, 7))
def test_row_order_units_and_offsets_change_nothing_not_even_signs(seed, columns, groups):
    random = np.random.default_rng(seed)
    x, grouping = random_groups(seed, 60, columns, groups)
    moved = (x + random.uniform(-1e3, 1e3, columns)) * 10.0 ** random.integers(-18, 19, columns)
    found = lda(moved.sample(frac=1, random_state=seed), grouping).predict()
    wanted = lda(x, grouping).predict()
    assert_close(found.x.sort_index(), wanted.x)
    assert_close(found.posterior.sort_index(), wanted.posterior)


def test_a_long_table_keeps_its_precision_with_groups_far_apart():
    x, grouping = random_groups(0, 70_000, 4, 40)
    x = (x * 64).round() / 64  # so that adding a large number is exact
    far = x.add(grouping.str[1:].astype(int) * 2.0**30, axis=0)
    scaling = lda(far, grouping).scaling
    residuals = (x - x.groupby(grouping).transform("mean")) @ scaling
    assert_close(residuals.T @ residuals / (70_000 - 40), np.eye(scaling.shape[1]))


@pytest.mark.filterwarnings("ignore:A group's only row")
@pytest.mark.parametrize("method", ["moment", "mle"])
@pytest.mark.parametrize("oddity", ["none", "lone group", "outlier"])
def test_cross_validation_equals_refits(method, oddity):
    x, grouping = random_groups(3, 18, 3, 3)
    if oddity == "lone group":
        grouping[17] = "lone"
    if oddity == "outlier":
        x.iloc[17, 0] = 1e8
    found, prior = lda(x, grouping, method=method, CV=True), grouping.value_counts(normalize=True)
    for row in x.index:
        kept = prior[grouping.drop(row).unique()]
        fit = lda(x.drop(row), grouping.drop(row), kept / kept.sum(), tol=0, method=method)
        wanted = fit.predict(x.loc[row]).posterior.reindex(columns=found.posterior.columns)
        assert_close(found.posterior.loc[[row]], wanted.fillna(0), 1e-8)


def test_cross_validation_and_predict_span_blocks():
    x, grouping = random_groups(4, 70_000, 3, 3)
    fit, found = lda(x, grouping), lda(x, grouping, CV=True)
    refit = lda(x[:-1], grouping[:-1], fit.prior)
    assert_close(found.posterior[-1:], refit.predict(x[-1:]).posterior)
    assert_close(fit.predict().posterior[-5:], fit.predict(x[-5:]).posterior)


def test_every_way_to_give_the_input(iris):
    x, grouping, wanted = iris.iloc[:, :4], iris.Species, lda("Species ~ .", iris).scaling
    polars = pl.DataFrame({name: column.tolist() for name, column in iris.items()})
    shuffled = iris.reset_index(drop=True).sample(frac=1, random_state=0)
    for fit in (
        lda(formula="Species ~ .", data=iris),
        lda("Species ~ .", data=polars),
        lda(x=x, grouping=grouping.tolist()),
        lda(x, grouping.array),
        lda(x, iris[["Species"]]),
        lda(x, grouping.sample(frac=1, random_state=1)),  # matched by label
        lda(shuffled.iloc[:, :4].to_numpy(), shuffled.Species),  # an array has no labels
        lda(x.to_numpy(), grouping.cat.codes.to_numpy()[:, None]),
        lda(polars.drop("Species"), polars["Species"]),
        *(lda(iris, column) for column in ("Species", ["Species"], 4, -1, R[5])),
    ):
        assert_close(fit.scaling, wanted)


def test_every_way_to_give_a_subset(iris):
    wanted = lda("Species ~ .", iris.iloc[::2])
    mask = np.arange(150) % 2 == 0
    for subset in (mask, range(0, 150, 2), iris.index[mask], R[range(1, 150, 2)]):
        for fit in (lda("Species ~ .", iris, subset=subset), lda(iris, R[5], subset=subset)):
            assert_close(fit.scaling, wanted.scaling)
            assert fit.predict().x.index.equals(iris.index[mask])


@pytest.mark.parametrize("values", [BANK.groupe, BANK.groupe * 1.0, BANK.groupe == 3], ids=range(3))
def test_classes_compare_with_the_users_own_values(values):
    data = BANK.assign(groupe=values)
    for fit in (lda("groupe ~ .", data), lda("factor(groupe) ~ .", data), lda(data, "groupe")):
        assert (fit.predict().class_ == values).mean() >= 0.9
    prior = values.value_counts(normalize=True)
    assert lda(data, "groupe", prior.to_dict()).prior.equals(fit.prior)
    assert lda(data, "groupe", prior).prior.equals(fit.prior)


@pytest.mark.parametrize("first", ["Species ~ log(Petal.Width) + .", None])
def test_a_fit_pickles_and_outlives_changes_to_its_input(iris, first):
    fit = lda(first, iris) if first else lda(iris, "Species")
    wanted, row, text = fit.predict(), iris.iloc[70].copy(), str(fit)
    iris.iloc[:, :4] *= 2
    iris.iloc[0, 0], iris.iloc[:9, 4] = 0, "virginica"
    edited = fit.scaling
    edited.iloc[0, 0] = 9
    for each in (fit, pickle.loads(pickle.dumps(fit))):
        assert str(each) == text
        assert each.predict().posterior.equals(wanted.posterior)
        assert_close(each.predict(row).x, wanted.x.iloc[[70]])


def test_flip_reverses_the_scores_and_nothing_else(iris):
    fit = lda("Species ~ .", iris)
    assert_close(fit.flip(2).predict().x, fit.predict().x * [1, -1])
    assert_close(fit.flip(1, 2).predict().posterior, fit.predict().posterior)
    with pytest.raises(ValueError, match="no axis 3"):
        fit.flip(3)


def test_fields_and_displays(iris):
    fit = lda("Species ~ .", iris.rename(columns={"Sepal.Width": "<b>"}))
    assert fit.terms == "Species ~ Sepal.Length + `<b>` + Petal.Length + Petal.Width"
    assert str(summary(fit)) == str(fit)
    assert str(fit).startswith("Call:\nlda(formula='Species ~ .', data=<150 x 5 DataFrame>)\n\n")
    assert "99.12%, 0.88%" in repr(fit) and len(repr(fit).splitlines()) == 6
    assert "&lt;b&gt;" in fit._repr_html_() and "<b>" not in fit._repr_html_()
    assert predict(fit)["class"].equals(fit.predict().class_)


def test_plots(iris):
    fit = lda("Species ~ .", iris)
    assert plot(fit).get_xlabel() == "LD1 (99.12%)"
    assert fit.plot(axes=(2, 1)).get_xlabel() == "LD2 (0.88%)"
    assert len(fit.plot(dimen=1, type="both")) == 3


def cell(table, value, column=1):
    table = table.copy()
    table.iloc[6, column] = value
    return table


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda d: lda(cell(d, np.nan), "Species"),
            "missing value in column 'Sepal.Width', row '7'",
        ),
        (lambda d: lda(cell(d, np.nan, 4), "Species"), "grouping has a missing value in row '7'"),
        (
            lambda d: lda(cell(d, np.inf), "Species"),
            "'Sepal.Width' has an infinite value in row '7'",
        ),
        (lambda d: lda("Species ~ log(Sepal.Width)", cell(d, 0)), "log.*infinite value in row '7'"),
        (lambda d: lda(cell(d, 1e200), "Species"), "'Sepal.Width' is too large"),
        (lambda d: lda(d.assign(year=2004.1), "Species"), "Constant within each group: 'year'"),
        (lambda d: lda(d.assign(c=d.Species.cat.codes / 10), "Species"), "within each group: 'c'"),
        (lambda d: lda(d[:50], "Species"), "single group, 'setosa'"),
        (lambda d: lda(d.iloc[:, :4], d.index), "150 rows is a group of its own"),
        (lambda d: lda(d.iloc[:, :4], d.Species[1:]), "149 values, and x has 150 rows"),
        (lambda d: lda(d.iloc[:, :4], d.iloc[:, 3:]), "one column"),
        (lambda d: lda(d, d.Species), "'Species' is not numeric.*use a formula"),
        (lambda d: lda(d, "species"), "Did you mean 'Species'"),
        (lambda d: lda(d, 5), r"R\[5\]"),
        (lambda d: lda(d[["Species"]], "Species"), "no column but the grouping"),
        (lambda d: lda("Species ~ .", d[:0]), "data is empty"),
        (lambda d: lda("Species ~ .", d, subset=[]), "subset chooses no row"),
        (lambda d: lda(d, "Species", [0.5, 0.5]), "one number for each of the groups 'setosa'"),
        (lambda d: lda(d, "Species", "abc"), "one number for each"),
        (lambda d: lda(d, "Species", [1, 1, 1]), "sum to 1, not 3"),
        (lambda d: lda(d, "Species", [1, 0.5, -0.5]), "probabilities, not -0.5"),
        (lambda d: lda(d, "Species", [1, 0, np.nan]), "probabilities, not nan"),
        (lambda d: lda(d, "Species", [1, 0, 0]), "at least two groups"),
        (lambda d: lda(d, "Species", {"Setosa": 1}), "Did you mean 'setosa'"),
        (lambda d: lda(d, "Species", {"setosa": 1}), "name each of the groups"),
        (lambda d: lda(d, "Species", tol=-1), "tol must be"),
        (lambda d: lda(d, "Species", method="mom"), "Did you mean 'moment'"),
        (lambda d: lda(d[::22], "Species", CV=True), "7 rows, 4 columns and 3 groups"),
        (lambda d: lda([[0.1], [0.5], [0.2], [0.4]], list("aabb")), "same means"),
        (lambda d: lda(d, "Species").predict(d.iloc[:, 1:]), "lacks the column 'Sepal.Length'"),
        (lambda d: lda(d, "Species").predict(cell(d, -np.inf)), "infinite value in row '7'"),
        (lambda d: lda(d, "Species").predict(dimen=0), "dimen must be"),
        (lambda d: lda(d, "Species").predict(prior=[1, 1, 1]), "sum to 1"),
        (lambda d: lda(d, "Species").predict(method="plugin"), "Did you mean 'plug-in'"),
    ],
)
def test_bad_input_names_its_cause(iris, call, message):
    with pytest.raises(ValueError, match=message):
        call(iris)


def test_the_two_forms_do_not_mix(iris):
    for arguments in ({}, {"x": iris}, {"x": "Species ~ ."}, {"x": iris, "data": iris}):
        with pytest.raises(TypeError, match="a formula and data"):
            lda(**arguments)


@pytest.mark.skipif(pd.__version__ < "3", reason="before pandas 3, a fit keeps a copy of its table")
@pytest.mark.parametrize("formula", [False, True])
@pytest.mark.parametrize("subset", [None, range(90_000)])
def test_a_fit_does_not_copy_the_table(formula, subset):
    x, grouping = random_groups(0, 100_000, 40, 5)
    data = x.assign(g=grouping)
    tracemalloc.start()
    lda("g ~ .", data, subset=subset) if formula else lda(data, "g", subset=subset)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.memory_usage().sum() / 3
