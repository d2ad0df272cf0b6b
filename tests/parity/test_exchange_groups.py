"""MFA and its kin cross to R and back."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.r.live import session
from pyfactominer.r.live.exchange import from_r, to_r
from pyfactominer.text.script_r import r_literal
from tests.parity.check import assert_same
from tests.parity.recipes import completed_mfa
from tests.parity.test_exchange import below_call, points, same_in_r, shared
from tests.r.results import assert_identical, made

wine, iris = fm.load_dataset("wine").iloc[:, :10], fm.load_dataset("iris").iloc[::3]
counts, health = fm.load_dataset("mortality").iloc[:25], fm.load_dataset("health")
words = health.iloc[:, :20][health.iloc[:, :20].sum(axis=1) > 0]
WINE = {"group": [2, 3, 2, 3], "type": list("nsss")}
MFAS = {
    "plain": (wine, WINE),
    "aside": (wine, WINE | {"ind_sup": R[2, 5], "num_group_sup": R[1, 3], "ncp": 3}),
    "weighted": (
        wine.iloc[:, 2:],
        {"group": [5, 3], "type": list("cs"), "row_w": 1.0 + np.arange(21) % 3},
    ),
    "mixed": (wine, {"group": [4, 3, 3], "type": list("mss"), "ncp": 3}),
    "shared levels": (shared.iloc[:, 1:6], {"group": [3, 2], "type": list("nn"), "ncp": 3}),
    "excluded": (wine, WINE | {"excl": [R[2], None, None, None]}),
    "counts": (counts, {"group": [9, 9], "type": list("ff")}),
}
OTHERS = {
    "HMFA": ((wine,), {"H": [[2, 3, 2, 3], [2, 2]], "type": list("nsss")}),
    "DMFA": ((iris,), {"num_fact": R[5]}),
    "CaGalt": ((words, health.loc[words.index].iloc[:, 115:]), {"type": "n", "nb_ellip": 4}),
    "GPA": ((wine.iloc[:8, 2:8],), {"group": [3, 3]}),
}
DRAWN = "lapply(ggplot2::ggplot_build({})$data, \\(d) d[names(d) %in% c('x', 'y', 'label')])"


def both(function, tables, options):
    ours = getattr(fm, function)(*tables, **options)
    names = {f"table{at}": table for at, table in enumerate(tables)}
    words = [f"{name.replace('_', '.')} = {r_literal(v)}" for name, v in options.items()]
    code = f"set.seed(0); {function}({', '.join([*names, *words])}, graph = FALSE)"
    return ours, session.evaluate(code, **names)


def mfas(name):
    table, options = MFAS[name]
    return *both("MFA", (table,), options), table


def through_a_file(res, folder):
    again = fm.read_rds(fm.write_rds(res, folder / "res.rds"))
    assert_identical(res, again)
    assert_identical(res, pickle.loads(pickle.dumps(again)))
    return again


@pytest.mark.parametrize("name", ["plain", "aside", "weighted", "counts"])
def test_r_works_on_our_mfa(name):
    res, theirs, table = mfas(name)
    ours = to_r(res)
    summaries = (session.printed("summary(res)", res=each) for each in (ours, theirs))
    assert len(set(map(below_call, summaries))) == 1
    for code in (
        "list(class(res), sort(names(res)), sort(names(res$call)))",
        "capture.output(print(res))",
        "h <- HCPC(res, 3, graph = FALSE); list(h$data.clust, h$desc.axes$quanti)",
        "dimdesc(res, 1:2)[1:2]",
        *["predict(res, new[3:6, ])"] * (name in ("plain", "weighted")),  # R stops on the others
    ):
        same_in_r(code, ours, theirs, new=table)


def test_r_draws_our_mfa():
    res, theirs, _ = mfas("plain")
    ours = to_r(res)
    for code in (
        "plot(res, partial = 'all')",
        *(f"plot(res, choix = '{choix}')" for choix in ("var", "group")),
        "factoextra::fviz_mfa_ind(res, partial = 'all')",
        *(
            f"factoextra::fviz_mfa_var(res, '{kind}')"
            for kind in ("quanti.var", "quali.var", "group")
        ),
    ):
        same_in_r(DRAWN.format(code), ours, theirs)
    res, theirs, _ = mfas("weighted")  # in which no group has an axis with a free sign
    for code in ("plot(res, choix = 'axes')", "factoextra::fviz_mfa_axes(res)"):
        same_in_r(DRAWN.format(code), to_r(res), theirs)


@pytest.mark.parametrize("name", MFAS)
def test_we_work_on_rs_mfa(name, tmp_path):
    ours, theirs, table = mfas(name)
    res = through_a_file(from_r(theirs), tmp_path)
    assert res._recipe is None
    assert below_call(res.summary()) == below_call(session.printed("summary(res)", res=theirs))
    for path in ("ind$coord.partiel", "ind$within.inertia", "global.pca$var$contrib"):
        found = res
        for part in path.split("$"):
            found = found[part]
        np.testing.assert_allclose(found, session.run(f"res${path}", res=theirs), atol=1e-7)
    for group, own in ours.separate_analyses.items():
        pd.testing.assert_frame_equal(res.separate_analyses[group].eig, own.eig)
    pd.testing.assert_frame_equal(res.flip(2).ind.coord_partiel, ours.flip(2).ind.coord_partiel)
    if name == "counts":
        with pytest.raises(ValueError, match="To place new frequencies, fit it again"):
            res.predict(table)
    else:
        pd.testing.assert_frame_equal(res.predict(table[:5]).coord, ours.predict(table[:5]).coord)
    assert str(fm.dimdesc(res, 1)) == str(fm.dimdesc(ours, 1))
    found, wanted = (fm.HCPC(each, 3, description=False) for each in (res, ours))
    pd.testing.assert_series_equal(found.data_clust["clust"], wanted.data_clust["clust"])
    for options in ({"partial": "all"}, {"choix": "group"}, {"choix": "axes"}):
        drawn = (np.abs(points(each.plot(**options))) for each in (res, ours))
        np.testing.assert_allclose(*drawn, atol=1e-7)


def test_rs_mfa_of_a_completed_table(tmp_path):
    ours = completed_mfa()
    theirs = session.evaluate(f"{ours.r_code()}\nres")
    res = through_a_file(from_r(theirs), tmp_path)
    assert_same(res.ind, session.run("res$ind", res=theirs))
    assert_same(res.summary_quanti, session.run("res$summary.quanti", res=theirs))
    assert "Categories" in str(res.summary())
    np.testing.assert_allclose(points(res.plot()), points(ours.plot()), atol=1e-7)


def test_rs_hcpc_of_an_mfa_is_read():
    ours, theirs, table = mfas("aside")
    found, wanted = from_r(session.call("HCPC", theirs, 3, graph=False)), fm.HCPC(ours, 3)
    assert list(found.data_clust["clust"]) == list(wanted.data_clust["clust"])
    assert str(found.predict(table)) == str(wanted.predict(table))


def test_an_axis_reversed_in_r_takes_the_computed_fields_with_it():
    code = "res$ind$coord[, 1] <- -res$ind$coord[, 1]; res"
    res = from_r(session.evaluate(code, res=to_r(made("MFA"))))
    pd.testing.assert_frame_equal(res.ind.coord_partiel, made("MFA").flip(1).ind.coord_partiel)


def test_rs_mfa_whose_table_does_not_give_its_axes_is_refused():
    theirs = session.evaluate("res$call$X[1, 3] <- 9; res", res=mfas("plain")[1])
    with pytest.raises(ValueError, match="don't follow from its table"):
        from_r(theirs)


PICTURES = {
    "HMFA": ["ind", "var", "group"],
    "DMFA": ["ind", "var", "group"],
    "CaGalt": ["ind", "freq", "quali.var"],
}


@pytest.mark.parametrize("function", OTHERS)
def test_r_prints_and_draws_the_kin_of_mfa(function):
    res, theirs = both(function, *OTHERS[function])
    ours = to_r(res)
    calls = [f"plot(res, choix = '{choix}')" for choix in PICTURES.get(function, ())]
    for code in calls or ["plot(res, partial = 'all')"]:
        session.evaluate(f"print({code}); graphics.off(); pdf(NULL)", res=ours)
    for code in {
        "HMFA": [
            "dimdesc(res, 1)[1]",
            "res$partial",
            DRAWN.format("factoextra::fviz_hmfa_ind(res)"),
        ],
        "DMFA": ["lapply(c(res$Xc, res$Cov, res$var.partiel), \\(x) x[, ])", "dimdesc(res, 1)[1]"],
        "CaGalt": ["capture.output(summary(res))"],
        "GPA": ["dimnames(res$Xfin)", "res$RV"],
    }[function] + ["list(class(res), sort(names(res)))"]:
        same_in_r(code, ours, theirs)
    if function != "DMFA":  # for which R has no print method
        same_in_r("capture.output(print(res))", ours, theirs)


@pytest.mark.parametrize("function", OTHERS)
def test_we_work_on_rs_kin_of_mfa(function, tmp_path):
    ours, theirs = both(function, *OTHERS[function])
    res = through_a_file(from_r(theirs), tmp_path)
    assert type(res) is type(ours)
    assert repr(res).split("fields")[0] == repr(ours).split("fields")[0]
    if function == "GPA":
        np.testing.assert_array_equal(res.Xfin, session.run("res$Xfin", res=theirs))
        assert list(res.scaling.index) == list(res.partial) == list(ours.partial)
        assert np.isin(res.consensus.iloc[:, :2], points(res.plot(partial="all"))).all()
        return
    for choix in PICTURES[function]:
        drawn = (np.ravel(each.flip(2).plot(choix=choix))[0] for each in (res, ours))
        found, wanted = (sorted(text.get_text() for text in ax.texts) for ax in drawn)
        assert found == wanted
    if function != "DMFA":
        assert below_call(res.summary()) == below_call(ours.summary())
    if function == "CaGalt":
        found, wanted = (each.flip(2).ellip.freq.iloc[:, :-1] for each in (res, ours))
        np.testing.assert_allclose(found, wanted, atol=1e-9)
        with pytest.raises(ValueError, match="keeps no data"):
            fm.HCPC(res, 3)
        return
    assert str(fm.dimdesc(res, 1)) == str(fm.dimdesc(ours, 1))
    if function == "HMFA":
        for found, wanted in zip(res.flip(2).partial, ours.flip(2).partial, strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-9)
        with pytest.raises(ValueError, match="keeps no data"):
            res.predict(wine)


def test_r_analyses_our_imputations():
    table = wine.iloc[:, :5].mask(np.eye(21, 5, dtype=bool))
    numbers = fm.imputePCA(table.iloc[:, 2:], 1)
    found = session.run("PCA(res$completeObs, graph = FALSE)$eig", res=to_r(numbers))
    assert_same(fm.PCA(numbers.completeObs).eig, found)
    for name, part in (("MCA", table.iloc[:, :2]), ("FAMD", table)):
        res = getattr(fm, f"impute{name}")(part, 1)
        code = f"{name}(X, tab.disj = res$tab.disj, graph = FALSE)$eig"
        wanted = getattr(fm, name)(part, tab_disj=res.tab_disj).eig
        assert_same(wanted, session.run(code, res=to_r(res), X=part))


def test_permutation_tests_and_bootstrap_means_cross():
    code = """assign("flowers", X, globalenv()); set.seed(1); ade4::randtest(ade4::discrimin(
        ade4::dudi.pca(flowers[1:4], scannf = FALSE), flowers[[5]], scannf = FALSE), 19)"""
    theirs, ours = (
        session.evaluate(code, X=iris),
        fm.randtest(fm.discrimin(iris.iloc[:, :4], iris["Species"]), 19),
    )
    session.evaluate("rm('flowers', envir = globalenv())")
    same_in_r("plot(res); list(class(res), tail(capture.output(res), 8))", to_r(ours), theirs)
    assert str(from_r(theirs)).split("Observation")[1] == str(ours).split("Observation")[1]
    table = iris.iloc[:, [4, 0, 1]]
    found = from_r(session.evaluate("set.seed(1); simule(X, 3)", X=table))
    np.testing.assert_allclose(found.simul.iloc[:, 1:], fm.simule(table, 3).simul.iloc[:, 1:])
