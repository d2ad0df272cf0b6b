"""Where R's MCA and FAMD are wrong or stop: the fault in live R, then the right answer."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import FAMD, MCA, R
from pyfactominer.r.live import session
from pyfactominer.r.live.session import RError
from tests.methods.mca_tables import d_table, q_table, survey, with_gaps
from tests.parity import test_famd as famd
from tests.parity import test_mca as mca
from tests.parity.check import assert_same, freedom_of
from tests.samples import random_table

approx = pytest.approx


def r_mca(table, **options):
    return session.to_python(mca.in_r(table, **options))


def r_famd(table, **options):
    return session.to_python(famd.in_r(table, **options))


def assert_same_figures(ours, theirs, blocks, freedom=None):
    for block in blocks:
        assert_same(ours[block], theirs[block], freedom)


def test_excl_by_name_after_a_gap():
    table = with_gaps(q_table(), A=[0])
    assert "s" not in r_mca(table, excl="t")["var"]["coord"].index
    ours = MCA(table, excl="t")
    assert list(ours.excl.coord.index) == ["t"]
    assert_same_figures(ours, r_mca(table, excl=R[8]), ["eig", "ind", "var"])


def test_excl_of_a_name_that_is_no_active_category():
    table = q_table()
    assert r_mca(table, excl=["c", "zz"])["call"]["excl"].tolist() == [3]
    with pytest.raises(ValueError, match="no active level 'zz'"):
        MCA(table, excl=["c", "zz"])


def test_predict_after_excl():
    table = q_table()
    theirs = mca.in_r(table, excl=3)
    assert session.run("predict(res, X)$coord[5, 2]", res=theirs, X=table).item() == approx(
        -1.191, abs=1e-3
    )
    assert session.run("res$ind$coord[5, 2]", res=theirs).item() == approx(-0.708, abs=1e-3)
    fitted = session.run("res$ind[c('coord', 'cos2')]", res=theirs)
    assert_same(MCA(table, excl=R[3]).predict(table), fitted, mca.freedom(theirs))


def test_excl_with_burt():
    table = random_table(1, 30, 0, 4)
    with pytest.raises(RError):
        r_mca(table, excl=3, method="Burt")
    ours, plain = MCA(table, np.inf, excl=R[3], method="Burt"), r_mca(table, ncp=8, excl=3)
    assert_same(ours.ind, plain["ind"])
    assert_same(ours.eig["eigenvalue"], plain["eig"]["eigenvalue"] ** 2)
    assert_same(ours.var.coord, plain["var"]["coord"] * plain["svd"]["vs"][:8])
    assert ours.var.cos2.sum(axis=1).tolist() == approx([1] * 11)


def test_ventilation_of_an_ordered_factor():
    grades = np.repeat(list("abcde"), [2, 14, 3, 9, 12])
    table = random_table(1, 40, 0, 2).assign(g=pd.Categorical(grades, ordered=True))
    code = """sapply(1:4, function(seed) {
        set.seed(seed); setTimeLimit(cpu = 2, transient = TRUE); on.exit(setTimeLimit())
        tryCatch(toString(MCA(X, level.ventil = 0.1, graph = FALSE)$call$X$g),
                 error = function(e) paste("stopped", seed))})"""
    assert len(set(session.run(code, X=table))) > 1
    merged = table.assign(g=pd.Categorical(np.repeat(["a+b", "c+d", "e"], [16, 12, 12])))
    ours = MCA(table, level_ventil=0.1)
    assert_same_figures(ours, r_mca(merged), ["eig", "ind", "var"])
    assert_same(ours.predict(table).coord, r_mca(merged)["ind"]["coord"])


def test_supplementary_rows_have_no_part_in_ventilation():
    table = fm.load_dataset("tea").iloc[:, 12:18]

    def first(table, **options):
        session.evaluate("set.seed(0)")
        return r_mca(table, level_ventil=0.1, **options)

    alone = first(table.iloc[50:])
    assert first(table, ind_sup=R[1:50])["eig"].iloc[0, 0] != approx(alone["eig"].iloc[0, 0])
    with pytest.warns(UserWarning, match="placed at the average"):
        ours = MCA(table, ind_sup=R[1:50], level_ventil=0.1)
    assert_same_figures(ours, alone, ["eig", "ind", "var"])


def test_na_method_average():
    table = with_gaps(random_table(2, 30, 0, 5), f1=[0, 7], f2=[7], f4=[3])
    with pytest.raises(RError):
        r_mca(table, na_method="Average")
    shares = session.call("tab.disjonctif.prop", table)
    theirs = mca.in_r(table, quali_sup=5, tab_disj=shares)
    assert_same(MCA(table, quali_sup="f5", na_method="Average"), theirs)


@pytest.mark.parametrize("level", ["rare", None])
def test_a_level_only_in_supplementary_rows(level):
    table = random_table(3, 20, 0, 4).astype(object)
    table.iloc[0, 0] = level
    with pytest.raises(RError):
        r_mca(table, ind_sup=1)
    with pytest.warns(UserWarning, match="No active row has '(rare|f1.NA)' in column 'f1'"):
        ours = MCA(table, ind_sup="r1")
    table.iloc[0, 0] = None
    shares = session.call("tab.disjonctif.prop", table)
    theirs = r_mca(table, ind_sup=1, tab_disj=shares)
    assert_same_figures(ours, theirs, ["eig", "ind", "var", "ind.sup"])


def test_integer_codes():
    table = pd.DataFrame(
        {"a": [1, 2, 1, 2, 10, 10, 1], "b": [0, 0, 1, 1, 1, 0, 1]}, list("ABCDEFG")
    )
    with pytest.raises(RError):
        r_mca(table)
    spelled = table.apply(lambda c: pd.Categorical(c).rename_categories(lambda k: f"{c.name}.{k}"))
    theirs = mca.in_r(spelled)
    assert_same(MCA(table), theirs, mca.freedom(theirs))


def test_predict_with_shared_levels():
    table = survey()[["p", "q", "r"]]
    theirs = mca.in_r(table)
    with pytest.raises(RError):
        session.call("predict", theirs, table)
    fitted = session.run("res$ind[c('coord', 'cos2')]", res=theirs)
    assert_same(MCA(table).predict(table), fitted, mca.freedom(theirs))


def test_predict_with_a_gap():
    table = with_gaps(random_table(3, 20, 0, 4), f2=[1, 5])
    theirs = mca.in_r(table)
    assert session.run("is.na(predict(res, X)$coord[2, 1])", res=theirs, X=table)
    assert_same(MCA(table).predict(table), session.run("res$ind[c('coord', 'cos2')]", res=theirs))


def test_v_tests_with_weights_that_sum_to_one():
    table, shares = random_table(1, 20, 0, 3), np.full(20, 0.05)
    right = r_mca(table)["var"]["v.test"]
    assert not np.allclose(r_mca(table, row_w=shares)["var"]["v.test"], right)
    assert_same(MCA(table, row_w=shares).var.v_test, right)


def test_dimdesc_of_a_weighted_mca():
    table, weights = random_table(1, 20, 0, 4), np.arange(20) % 4 + 1
    repeated = table.loc[table.index.repeat(weights)].reset_index(drop=True)
    right = session.run("dimdesc(res)[[1]]", res=mca.in_r(repeated))
    wrong = session.run("dimdesc(res)[[1]]", res=mca.in_r(table, row_w=weights))
    assert wrong["quali"].iloc[0, 0] != approx(right["quali"].iloc[0, 0], abs=1e-3)
    assert_same(fm.dimdesc(MCA(table, row_w=weights))["Dim 1"], right)


def test_one_axis_keeps_its_labels():
    table = random_table(1, 20, 2, 3)
    assert list(r_mca(table.iloc[:, 2:], ncp=1)["var"]["eta2"].columns) == ["V1"]
    assert_same(
        MCA(table.iloc[:, 2:], ncp=1).var.eta2, r_mca(table.iloc[:, 2:])["var"]["eta2"][["Dim 1"]]
    )
    assert "f1.Dim.1" in r_famd(table, ncp=1)["var"]["coord"].index
    assert_same(FAMD(table, ncp=1).var.coord, r_famd(table)["var"]["coord"][["Dim.1"]])


def test_weighted_shares_in_a_disjunctive_table():
    table, weights = pd.DataFrame({"a": ["u", None, "v", "u"]}), [1, 2, 3, 4]
    theirs = session.run("tab.disjonctif.prop(X, row.w = w)[2, 1]", X=table, w=weights)
    assert theirs.item() == approx(0.65625)
    assert fm.tab_disjonctif_prop(table, row_w=weights).iloc[1, 0] == approx(5 / 8)


def test_famd_category_cos2_with_a_supplementary_row():
    wrong = r_famd(d_table(), ind_sup=1)["quali.var"]["cos2"].iloc[:2, 0]
    assert wrong.tolist() == approx([0.0149, np.nan], abs=1e-4, nan_ok=True)
    ours = FAMD(d_table(), ind_sup=R[1]).quali_var.cos2
    assert ours.iloc[:2, 0].tolist() == approx([0.0212, 0.420], abs=5e-4)
    assert_same(ours, r_famd(d_table().iloc[1:])["quali.var"]["cos2"])


def test_famd_with_shared_levels():
    assert list(r_famd(survey())["quali.var"]["coord"].index[:4]) == ["no", "yes", "no", "yes"]
    renamed = survey().assign(p="p_" + survey()["p"], q="q_" + survey()["q"])
    assert_same_figures(FAMD(survey()), r_famd(renamed), ["eig", "ind", "var", "quali.var"])


def test_famd_with_gaps():
    table = with_gaps(d_table(), x=[0], A=[1, 4])
    for spoilt in (with_gaps(d_table(), x=[0]), with_gaps(d_table(), A=[1])):
        with pytest.raises(RError):
            r_famd(spoilt)
    filled = table.fillna({"x": table["x"].mean(), "A": "A.NA"})
    filled["A"] = pd.Categorical(filled["A"], ["a", "b", "c", "A.NA"])
    with pytest.warns(UserWarning, match="1 missing value .* 'x'"):
        assert_same(FAMD(table), famd.mended(filled))


def test_famd_with_a_gap_in_a_supplementary_factor():
    table = with_gaps(random_table(1, 20, 2, 3), f3=[2])
    ours, theirs = FAMD(table, sup_var="f3"), famd.in_r(table, sup_var="f3")
    assert session.run("all(is.na(res$quali.sup$eta2))", res=theirs)
    known = "apply(res$ind$coord, 2, function(axis) summary(lm(axis ~ X$f3))$r.squared)"
    assert ours.quali_sup.eta2.iloc[0].tolist() == approx(
        session.run(known, res=theirs, X=table).tolist()
    )
    assert_same_figures(
        ours.quali_sup, session.to_python(theirs)["quali.sup"], ["coord", "cos2", "v.test"]
    )


def test_famd_of_numbers_alone_is_a_pca():
    table = random_table(1, 20, 4)
    with pytest.raises(RError):
        r_famd(table)
    ours, pca = FAMD(table), session.to_python(session.call("PCA", table, graph=False))
    assert_same_figures(ours, pca, ["eig", "ind", "svd"])
    assert_same_figures(ours.quanti_var, pca["var"], ["coord", "cos2", "contrib"])
    assert ours.quali_var is None


def test_famd_with_a_level_spelled_like_a_column():
    table = d_table().assign(B=list("xwxwwwxx"))
    table["B"] = pd.Categorical(table["B"], ["x", "w"])
    with pytest.raises(RError):
        r_famd(table)
    ours, theirs = FAMD(table), famd.in_r(d_table())
    assert_same_figures(ours, session.to_python(theirs), ["eig", "ind", "var"], freedom_of(theirs))
    assert list(ours.quali_var.coord.index) == ["a", "b", "c", "x", "w"]
    assert np.allclose(ours.predict(table).coord, ours.ind.coord)


def test_tab_disj_is_analysed_even_if_the_table_has_no_gap():
    whole = fm.load_dataset("wine").iloc[:, :2]
    gappy = whole.copy()
    gappy.iloc[0, 0] = gappy.iloc[5, 1] = None
    estimated = fm.imputeMCA(gappy, ncp=1).tab_disj

    def first_in_r(table, **options):
        code = "MCA(x, tab.disj = if (!is.null(z)) as.matrix(z), graph = FALSE)$eig[1, 1]"
        return session.run(code, x=table, z=options.get("tab_disj"))[0]

    assert first_in_r(whole, tab_disj=estimated) == pytest.approx(first_in_r(whole))
    ours = fm.MCA(whole, tab_disj=estimated).eig.iloc[0, 0]
    assert ours == pytest.approx(first_in_r(gappy, tab_disj=estimated))
    assert ours != pytest.approx(first_in_r(whole))
