"""lda against MASS: whole results, printouts, predictions, and the places where R is wrong."""

import functools

import numpy as np
import pandas as pd
import pytest

from pyfactominer import R, lda, load_dataset
from pyfactominer.r.live import session
from tests.methods.lda_tables import BANK, random_groups
from tests.parity.check import assert_same

METHODS = ["moment", "mle"]
FORMULAS = [
    ("iris", "Species ~ ."),
    ("iris", "Species ~ Sepal.Length"),
    ("iris", "Species ~ . - Sepal.Width + log(Petal.Width) + I(Sepal.Length^2)"),
    ("iris", "Species ~ poly(Petal.Length, 2) + Sepal.Length * Sepal.Width"),
    ("bank", "groupe ~ age + revenu + patrimoine + emprunt"),
    ("decathlon", "Competition ~ . - Rank - Points"),
    ("wine", "Soil ~ Label + Fruity + Spice + Acidity + Intensity"),
    ("wine", "Label ~ Fruity + Flower + Plante + Alcohol"),
    ("tea", "Tea ~ age + sex + how + where + sugar"),
    ("poison", "Sick ~ Age + Sex + Cheese + Mayo"),
    ("MASS::crabs", "sp ~ log(FL) + log(RW) + log(CL) + log(CW) + sex"),
    ("MASS::fgl", "type ~ ."),
    ("MASS::Pima.tr", "type ~ ."),
    ("MASS::synth.tr", "yc ~ xs * ys"),
    ("MASS::Cushings", "Type ~ log(Tetrahydrocortisone) + log(Pregnanetriol)"),
    ("MASS::painters", "School ~ ."),
    ("MASS::birthwt", "factor(race) ~ age + lwt + factor(smoke) + scale(bwt)"),
    ("MASS::Cars93", "Type ~ Price + Horsepower + Length + Weight + Origin + DriveTrain"),
    ("datasets::mtcars", "cyl ~ ."),
    ("datasets::esoph", "alcgp ~ agegp + ncases + ncontrols"),
]


@functools.cache
def table(name):
    if name == "bank":
        return BANK.astype({"groupe": str})
    return session.run(name) if "::" in name else load_dataset(name)


def in_r(text, data, **options):
    words = "".join(f", {name} = {name}" for name in options)
    return session.evaluate(f"lda(as.formula(text), data{words})", text=text, data=data, **options)


def below_call(text):
    return text[text.index("Prior probabilities") :]


def uneven(count):
    return np.arange(1, count + 1) / (count * (count + 1) / 2)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "text"), FORMULAS)
def test_fit_printout_and_prediction(name, text, method):
    data = table(name)
    ours, theirs = lda(text, data, method=method), in_r(text, data, method=method)
    assert_same(ours, theirs)
    assert below_call(str(ours)) == below_call(session.printed("print(fit)", fit=theirs))
    assert_same(ours.coef(), session.call("coef", theirs))
    assert_same(ours.predict(), session.call("predict", theirs, data))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "text"), FORMULAS)
def test_cross_validation(name, text, method):
    data = table(name)
    ours = lda(text, data, method=method, CV=True)
    assert_same(ours, in_r(text, data, method=method, CV=True))


@pytest.mark.parametrize("rule", ["plug-in", "predictive"])
@pytest.mark.parametrize("dimen", [1, 2, 9])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["iris", "MASS::fgl"])
def test_predict_options(name, method, dimen, rule):
    data = table(name)
    text, fitted, new = f"{data.columns[-1]} ~ .", data, data.iloc[1::2].copy()
    new.iloc[:, 1:4] *= 1.01
    ours, theirs = lda(text, fitted, method=method), in_r(text, fitted, method=method)
    for prior in ({}, {"prior": uneven(len(ours.prior))}):
        options = {"dimen": dimen, "method": rule, **prior}
        assert_same(ours.predict(new, **options), session.call("predict", theirs, new, **options))


def test_rs_debiased_rule_counts_axes_for_columns_and_penalises_a_small_group():
    data, text = table("MASS::Pima.tr"), "type ~ ."
    ours, theirs, options = lda(text, data), in_r(text, data), {"prior": [0.5, 0.5]}
    wrong = session.to_python(session.call("predict", theirs, data, method="debiased", **options))

    def odds(posterior):
        return np.log(posterior.Yes / posterior.No).to_numpy()

    plain, gap = odds(ours.predict(**options).posterior), 1 / 68 - 1 / 132
    np.testing.assert_allclose(odds(wrong["posterior"]), plain * (198 - 1 - 1) / 198 - gap)
    found = odds(ours.predict(method="debiased", **options).posterior)
    np.testing.assert_allclose(found, plain * (198 - 7 - 1) / 198 + 7 / 2 * gap)


@pytest.mark.parametrize("CV", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prior": [0.6, 0.3, 0.1]},
        {"prior": [0.5, 0, 0.5]},
        {"prior": [0.2, 0.2, 0.6], "method": "mle", "tol": 0.05},
        {"subset": R[140:101, 1:30, 60:95]},
    ],
    ids=str,
)
def test_options_in_both_forms(options, CV):
    iris = table("iris")
    x, grouping = iris.iloc[:, :4], iris.Species
    theirs = session.call("lda", x, grouping, CV=CV, **options)
    assert_same(lda(x, grouping, CV=CV, **options), theirs)
    assert_same(lda(iris, "Species", CV=CV, **options), theirs)
    assert_same(
        lda("Species ~ .", iris, CV=CV, **options), in_r("Species ~ .", iris, CV=CV, **options)
    )


def test_tol_drops_dimensions_and_axes():
    iris = table("iris")
    with pytest.warns(UserWarning, match="3 dimensions for 4 columns"):
        ours = lda("Species ~ .", iris, tol=0.5)
    scaled = iris.assign(**iris.iloc[:, :4] * 100)  # or R would call the columns constant
    theirs = in_r("Species ~ .", scaled, tol=0.5)
    assert len(ours.svd) == 1
    assert_same(ours.scaling / 100, session.run("fit$scaling", fit=theirs))


def test_random_tables_with_rs_signs_nearly_always():
    agreed, tables = 0, 120
    for seed in range(tables):
        random = np.random.default_rng(seed)
        rows = int(random.choice([40, 150, 3000]))
        x, grouping = random_groups(seed, rows, random.integers(1, 13), random.integers(2, 8))
        options = {"method": METHODS[seed % 2]}
        if seed % 3 == 0:
            options["prior"] = random.dirichlet(np.full(grouping.nunique(), 5.0))
        ours, theirs = lda(x, grouping, **options), session.call("lda", x, grouping, **options)
        their_axes = session.run("fit$scaling", fit=theirs)
        opposite = np.flatnonzero((ours.scaling * their_axes).sum() < 0) + 1
        assert_same(ours.flip(*opposite), theirs)
        agreed += len(opposite) == 0
        if rows < 1000:
            ours = lda(x, grouping, CV=True, **options).posterior
            theirs = session.call("lda", x, grouping, CV=True, **options)
            assert_same(ours, session.run("cv$posterior", cv=theirs))
    assert agreed >= 0.92 * tables  # about 96% of such tables: R's signs can turn on rounding


@pytest.mark.parametrize("CV", [False, True])
def test_a_formula_drops_rows_with_gaps(CV):
    data = table("MASS::biopsy").drop(columns="ID")
    with pytest.warns(UserWarning, match="Dropped 16 of 699 rows.*'V6'"):
        assert_same(lda("class ~ .", data, CV=CV), in_r("class ~ .", data, CV=CV))


def test_new_rows_with_gaps_get_no_class():
    data = table("MASS::biopsy").drop(columns="ID")
    ours, theirs = lda("class ~ .", data.dropna()), in_r("class ~ .", data.dropna())
    with pytest.warns(UserWarning, match="No class for 16 rows.*'V6'"):
        assert_same(ours.predict(data), session.call("predict", theirs, data))


@pytest.mark.parametrize("CV", [False, True])
@pytest.mark.parametrize("rows", [60, 5000])
def test_collinear_columns(rows, CV):
    x, grouping = random_groups(1, rows, 4, 3)
    x["sum"] = x.x1 + 2 * x.x3
    with pytest.warns(UserWarning, match="Collinear within groups: 'x1', 'x3', 'sum'\\."):
        ours = lda(x, grouping, CV=CV)
    assert_same(ours.posterior if CV else ours, _part(session.call("lda", x, grouping, CV=CV), CV))


def _part(theirs, CV):
    return session.run("cv$posterior", cv=theirs) if CV else theirs


@pytest.mark.parametrize("shape", [(12, 30), (40, 900)])
def test_more_columns_than_rows(shape):
    x, grouping = random_groups(2, *shape, 3)
    with pytest.warns(UserWarning, match=f"span only {shape[0] - 3} dimensions"):
        ours = lda(x, grouping)
    theirs = session.call("lda", x, grouping)
    assert_same(ours, theirs)
    assert_same(ours.predict(), session.call("predict", theirs, x))


def test_an_empty_level_stays_among_the_classes():
    iris = table("iris")
    with pytest.warns(UserWarning, match="no row: 'setosa'"):
        ours = lda("Species ~ .", iris, subset=R[51:150])
    theirs = in_r("Species ~ .", iris, subset=R[51:150])
    assert_same(ours, theirs)
    assert_same(ours.predict(iris), session.call("predict", theirs, iris))


def test_a_group_of_one_row():
    data = table("iris").iloc[:101]
    assert_same(lda("Species ~ .", data), in_r("Species ~ .", data))
    with pytest.warns(UserWarning, match="only row.*'virginica'"):
        ours = lda("Species ~ .", data, CV=True)
    theirs = session.to_python(in_r("Species ~ .", data, CV=True))["posterior"]
    assert theirs.iloc[-1].isna().all()
    assert_same(ours.posterior.iloc[:-1], theirs.iloc[:-1])
    assert ours.class_.iloc[-1] == "versicolor"


def test_r_refuses_a_small_unit():
    iris = table("iris")
    small = iris.assign(**{"Sepal.Length": iris["Sepal.Length"] * 1e-4})
    with pytest.raises(session.RError, match="constant within groups"):
        in_r("Species ~ .", small)
    assert_same(lda("Species ~ .", small).svd, session.run("lda(Species ~ ., iris)$svd"))


def test_r_loses_an_outlier_in_cross_validation():
    data = table("iris").copy()
    data.iloc[0, 0] = 51
    theirs = session.to_python(in_r("Species ~ .", data, CV=True))
    assert theirs["posterior"].iloc[0].isna().all()
    ours = lda("Species ~ .", data, CV=True)
    assert (ours.class_.iloc[0], ours.posterior.iloc[0, 0]) == ("setosa", pytest.approx(1))
    refit = "predict(lda(Species ~ ., data[-1, ], prior = rep(1, 3) / 3), data[1, ])$posterior"
    assert_same(ours.posterior.iloc[:1], session.run(refit, data=data))


def test_r_draws_lots_between_nearly_tied_groups():
    x, grouping = pd.DataFrame({"x": [-3.0, -2, -1, 1, 2, 3]}), pd.Series(list("aaabbb"))
    new = pd.DataFrame({"x": np.full(100, 1e-7)})
    theirs = session.run("set.seed(1); predict(lda(x, g), new)$class", x=x, g=grouping, new=new)
    assert set(theirs) == {"a", "b"}
    assert set(lda(x, grouping).predict(new).class_) == {"b"}


def test_r_ignores_the_names_of_a_prior():
    iris = table("iris")
    prior = pd.Series({"virginica": 0.6, "setosa": 0.3, "versicolor": 0.1})
    assert session.to_python(in_r("Species ~ .", iris, prior=prior))["prior"]["setosa"] == 0.6
    right = in_r("Species ~ .", iris, prior=[0.3, 0.1, 0.6])
    assert_same(lda("Species ~ .", iris, prior=prior), right)
    assert_same(lda("Species ~ .", iris, prior=prior.to_dict()), right)


def test_r_ignores_the_names_of_new_columns():
    iris = table("iris")
    x = iris.iloc[:, :4]
    theirs = session.call("lda", x, iris.Species)
    right, wrong = (
        session.to_python(session.call("predict", theirs, new)) for new in (x, x.iloc[:, ::-1])
    )
    assert (wrong["class"] != right["class"]).mean() > 0.5
    assert_same(lda(x, iris.Species).predict(x.iloc[:, ::-1]), right)


def test_r_keeps_the_prior_of_an_empty_group_out_of_the_sum():
    iris, options = table("iris"), {"subset": R[51:150], "prior": [0.5, 0.25, 0.25]}
    assert len(session.to_python(in_r("Species ~ .", iris, **options))["svd"]) == 2  # for 2 groups
    with pytest.warns(UserWarning, match="no row"):
        ours = lda("Species ~ .", iris, **options)
    assert_same(ours, in_r("Species ~ .", iris, subset=R[51:150], prior=[0, 0.5, 0.5]))


def test_r_refuses_an_unused_level_of_a_predictor():
    wine = table("wine")
    data = wine[wine.Soil != "Env4"]
    with pytest.raises(session.RError, match="constant within groups"):
        in_r("Label ~ Soil + Fruity", data)
    right = in_r(
        "Label ~ Soil + Fruity", data.assign(Soil=data.Soil.cat.remove_unused_categories())
    )
    assert_same(lda("Label ~ Soil + Fruity", data), right)


def test_r_loses_a_row_that_alone_has_a_level_in_cross_validation():
    data, text = table("poison"), "Sick ~ Age + Sex + Fish + Mayo"
    lone = (data.Fish == "Fish_n").to_numpy()
    assert lone.sum() == 1
    ours = lda(text, data, CV=True).posterior
    theirs = session.to_python(in_r(text, data, CV=True))["posterior"]
    assert_same(ours[~lone], theirs[~lone])
    prior = lda(text, data).prior.to_numpy()
    refit = in_r("Sick ~ Age + Sex + Mayo", data[~lone], prior=prior)
    right = session.run("predict(fit, row)$posterior", fit=refit, row=data[lone])
    assert_same(ours[lone], right)
    assert not np.allclose(theirs[lone], right, atol=1e-3)


def test_rs_signs_change_with_an_offset_and_ours_do_not():
    def turned(fit, x, grouping):
        return ((fit(x, grouping) * fit(x + 1000, grouping)).sum() < 0).any()

    tables = [random_groups(seed, 60, 10, 6) for seed in range(25)]
    assert any(turned(lambda x, g: session.run("lda(x, g)$scaling", x=x, g=g), *t) for t in tables)
    assert not any(turned(lambda x, g: lda(x, g).scaling, *t) for t in tables)
