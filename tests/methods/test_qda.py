"""qda and confusion without R: leave-one-out against refits, awkward tables, error rates."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pyfactominer import AFD, confusion, discrimin, lda, load_dataset, qda
from tests.methods.lda_tables import BANK, random_groups

IRIS = load_dataset("iris")


@pytest.mark.parametrize("method", ["moment", "mle"])
@pytest.mark.parametrize("outlier", [0, 1e6])
def test_leave_one_out_is_a_refit(method, outlier):
    x, grouping = random_groups(0, 30, 3, 2)
    x.iloc[7, 0] += outlier
    found = qda(x, grouping, [0.3, 0.7], method, CV=True).posterior
    for row in x.index[:12]:
        fit = qda(x.drop(row), grouping.drop(row), [0.3, 0.7], method)
        assert_allclose(found.loc[[row]], fit.predict(x.loc[[row]]).posterior, atol=1e-8)


def test_a_row_that_alone_spans_a_dimension_of_its_group_leaves_it():
    flag = (np.arange(150) % 2) * (np.arange(150) >= 50) + (np.arange(150) == 0)
    found = qda(IRIS.assign(flag=flag), "Species", CV=True).posterior
    assert found.setosa.iloc[:2].tolist() == [0, pytest.approx(1)]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (IRIS[:101], {}, "too few: 'virginica'"),
        (IRIS[:105], {"CV": True}, "one more: 'virginica'"),
        (IRIS.assign(z=np.arange(150) // 60), {}, "Constant within group 'setosa': 'z'"),
        (IRIS.assign(z=IRIS["Sepal.Width"] * 2), {}, "Collinear.*'setosa': 'Sepal.Width', 'z'"),
        (IRIS.assign(z=[np.nan, *range(149)]), {}, "missing value in column 'z', row '1'"),
        (IRIS, {"method": "t", "CV": True}, "no closed form"),
        (IRIS, {"method": "t", "nu": 2}, "nu must be"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ValueError, match=message):
        qda(data, "Species", **options)


@pytest.mark.parametrize("function", [lda, qda])
def test_student_fits_resist_an_outlier(function):
    data = IRIS.copy()
    data.iloc[0, 0] = 510
    assert function(data, "Species", method="t").means.iloc[0, 0] == pytest.approx(5, abs=0.3)


@pytest.mark.parametrize("function", [lda, qda, AFD])
def test_confusion_by_every_road(function):
    x, grouping = random_groups(1, 80, 2, 3)
    data = x.assign(g=grouping)
    fit = function("g ~ .", data)
    classes = fit.predict().class_
    found = confusion(fit)
    assert_allclose(found.table, pd.crosstab(grouping, classes))
    assert found.error == (classes != grouping).mean() > 0
    assert_allclose(found.errors, (classes != grouping).groupby(grouping).mean())
    for other in (
        confusion(fit, newdata=data[::-1]),
        confusion(fit, newdata=x, groups=grouping[::-1]),
        confusion(fit, newdata=x.assign(h=grouping), groups="h"),
        confusion(function(data, "g"), newdata=data),
        confusion(function("factor(g) ~ .", data), newdata=data),
        confusion(fit.predict(), groups=list(grouping)),
    ):
        assert other.table.equals(found.table)
    assert confusion(fit, newdata=x[:1], groups=["g0"]).table.to_numpy().sum() == 1


@pytest.mark.parametrize("function", [lda, qda])
def test_confusion_leaves_one_out_with_the_options_of_the_fit(function):
    x, grouping = random_groups(1, 80, 2, 3)
    options = {"prior": [0.7, 0.2, 0.1], "method": "mle", "subset": range(60)}
    wanted = confusion(function(x, grouping, CV=True, **options))
    assert confusion(function(x, grouping, **options), CV=True).table.equals(wanted.table)
    assert wanted.source == "leave-one-out"


def test_confusion_of_afd_leaves_one_out():
    classes = [AFD(BANK.drop(at), "groupe").predict(BANK.loc[[at]]).class_[at] for at in BANK.index]
    found = confusion(AFD(BANK, "groupe"), CV=True)
    assert_allclose(found.table, pd.crosstab(BANK.groupe, np.array(classes)))


def test_confusion_counts_weights():
    weights = np.arange(150) % 3 + 1
    repeated = IRIS.loc[IRIS.index.repeat(weights)]
    fit = AFD(IRIS, "Species", weights)
    assert str(confusion(fit)) == str(confusion(AFD(repeated, "Species")))
    shares = confusion(AFD(IRIS, "Species", np.full(150, 1 / 150)))
    assert_allclose(shares.table, confusion(AFD(IRIS, "Species")).table)
    with pytest.raises(ValueError, match="equal weight"):
        confusion(fit, CV=True)


def test_confusion_with_gaps_absent_groups_and_bad_input():
    fit, new = lda(IRIS, "Species"), IRIS[:60].astype({"Species": object})
    new.iloc[0, 4] = None
    with pytest.warns(UserWarning, match="Left out 1 row"):
        found = confusion(fit, newdata=new)
    assert found.table.sum(axis=1).tolist() == [49, 10, 0]
    assert np.isnan(found.errors["virginica"])
    for arguments, message in [
        ({"newdata": new.assign(Species="Setosa")}, "Did you mean 'setosa'"),
        ({"newdata": new.iloc[:, :4]}, "no column with the true groups"),
        ({"newdata": new, "CV": True}, "not both"),
        ({"groups": IRIS.Species}, "goes with newdata"),
    ]:
        with pytest.raises(ValueError, match=message):
            confusion(fit, **arguments)
    with pytest.raises(ValueError, match="true group of each row"):
        confusion(fit.predict())
    with pytest.raises(TypeError, match="lda, qda, AFD"):
        confusion(discrimin(IRIS, "Species"))
