import numpy as np
import pytest

from pyfactominer import AFD, R, lda
from tests.lazy.tables import NUMBERS, assert_same, cut, mixed, weights, with_warnings

SKIP = {"call", "na.action"}
FEW = [0, 0, 1, 42, 45, 120]


def assert_same_fit(ours, theirs):
    assert isinstance(ours, type(theirs))
    assert_same(ours, theirs, skip=SKIP)
    assert_same(ours.cor, theirs.cor)
    assert_same(ours.flip(1).predict(), theirs.flip(1).predict())


@pytest.mark.parametrize(
    "options", [{}, dict(method="mle", prior=[0.1, 0.2, 0.3, 0.4]), dict(subset=R[20:110])]
)
def test_lda_of_columns(options):
    table = mixed()[[*NUMBERS, "f"]]
    assert_same_fit(lda(cut(table), "f", **options), lda(table, "f", **options))


def test_a_subset_may_repeat_rows():
    table, lazy = mixed(), cut(mixed(), FEW)
    drawn = np.sort(np.random.default_rng(0).integers(0, len(table), len(table)))
    for subset in (drawn, table.index[drawn]):
        assert_same_fit(*(lda(each[NUMBERS], table.h, subset=subset) for each in (lazy, table)))
        assert_same_fit(*(lda("h ~ a + c", each, subset=subset) for each in (lazy, table)))


def test_groups_as_a_series_or_a_list():
    table, lazy = mixed(), cut(mixed(), FEW)
    theirs, warned = with_warnings(lda, table[NUMBERS], table.g, subset=table.d < 2)
    for groups in (lazy.g, table.g[::-1], table.g.array):
        ours, said = with_warnings(lda, lazy[NUMBERS], groups, subset=lazy.d < 2)
        assert said == warned
        assert_same_fit(ours, theirs)


@pytest.mark.parametrize(
    "formula",
    ["h ~ .", "f ~ log(d) + c * g + I(b > 0)", "I(c > 0) ~ a + factor(b %% 3) + relevel(f, 'z')"],
)
def test_formulas_drop_rows_with_gaps(formula):
    table = mixed(gaps=True)
    theirs, expected = with_warnings(lda, formula, table)
    ours, warned = with_warnings(lda, formula, cut(table, FEW))
    assert [text.split(",")[0] for text in warned] == [text.split(",")[0] for text in expected]
    assert_same_fit(ours, theirs)
    assert str(ours).split("\n")[2:] == str(theirs).split("\n")[2:]


@pytest.mark.parametrize("scale", [1, 1e-3])
def test_afd_with_weights(scale):
    table, given = mixed()[[*NUMBERS, "f"]], weights() * scale
    lazy, theirs = cut(table.assign(w=given)), AFD(table, "f", given)
    assert_same_fit(AFD(lazy, "f", "w"), theirs)
    ours = AFD("f ~ .", data=lazy.drop(columns="w"), row_w=lazy.w)
    assert_same(ours.compute(), theirs, skip=SKIP)
    assert "120, on Dask" in repr(ours)
    assert str(ours.summary()).split("\n")[2:] == str(theirs.summary()).split("\n")[2:]


@pytest.mark.parametrize("method", [lda, AFD])
def test_collinear_columns(method):
    table = mixed()[["b", "c", "d", "f"]].assign(s=lambda t: t.c + t.d)
    (ours, warned), (theirs, expected) = (
        with_warnings(method, t, "f") for t in (cut(table), table)
    )
    assert warned == expected and "collinear" in warned[0].lower()
    assert_same(ours, theirs, skip=SKIP)


def test_a_column_that_is_constant_within_groups():
    table = mixed()[["c", "d", "h"]].assign(k=lambda t: np.where(t.h == "y", 0.1, 1e7 / 3))
    with pytest.raises(ValueError, match="Constant within each group: 'k'"):
        lda(cut(table), "h")
    with pytest.warns(UserWarning, match="power is 1"):
        assert AFD(cut(table), "h").power.tolist() == [1]


def test_predict_takes_rows_of_either_kind():
    table = mixed()
    ours, theirs = (lda("f ~ a + c + h", each) for each in (cut(table), table))
    new, options = table.drop(columns="f").iloc[:, ::-1], dict(dimen=1, method="debiased")
    assert_same(ours.predict(new, **options), theirs.predict(new, **options))
    assert_same(ours.predict(cut(new, FEW), **options), theirs.predict(new, **options))
