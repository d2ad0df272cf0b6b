"""Our results work in R as R's own do, and R's work here as ours do."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.r.live import session
from pyfactominer.r.live.exchange import from_r, to_r
from tests.parity.check import assert_same
from tests.r.results import MAKERS, assert_identical, made, quietly

ODD = ["l'été", 'say "so"', "back`tick", "two\nlines", "q(); stop('x')"]
iris = fm.load_dataset("iris")
decathlon, tea = fm.load_dataset("decathlon"), fm.load_dataset("tea").iloc[::2]
children, wine = fm.load_dataset("children"), fm.load_dataset("wine").iloc[:, :8]
odd = (
    iris.iloc[::5].set_axis(ODD, axis=1).rename(index=dict(zip(iris.index[::5], ODD, strict=False)))
)
WEIGHTS = 1.0 + np.arange(30) % 3
shared = tea[["breakfast", "Tea", "How", "where"]].assign(
    u=np.where(tea["sex"] == "F", "yes", "no"),
    v=np.where(tea["sugar"] == "sugar", "yes", "no"),
    w=np.where(tea["home"] == "home", "y", "n"),
)

FACTORIAL = {
    "PCA": ("PCA", decathlon, {"ind_sup": R[1:2], "quanti_sup": R[11:12], "quali_sup": R[13]}),
    "odd PCA": ("PCA", odd, {"quali_sup": R[5], "scale_unit": False, "ncp": 3}),
    "CA": ("CA", children.iloc[:14], {"col_sup": R[6:8]}),
    "MCA": ("MCA", tea.iloc[:, 10:21], {"quanti_sup": R[9], "quali_sup": R[10:11]}),
    "FAMD": ("FAMD", wine, {}),
}
MORE = {
    "weighted PCA": ("PCA", iris.iloc[::5, :4], {"row_w": WEIGHTS, "col_w": [1.0, 2, 3, 4]}),
    "CA with rows aside": ("CA", children, {"row_sup": R[15:18], "col_sup": R[6:8]}),
    "MCA with shared levels": ("MCA", shared, {"ind_sup": R[1:3]}),
    "Burt": ("MCA", shared.iloc[:, :4], {"method": "Burt"}),
    "specific MCA": ("MCA", shared.iloc[:, :4], {"excl": R[3]}),
    "FAMD with others": ("FAMD", wine, {"sup_var": R[1, 5]}),
}


def both(name):
    function, table, options = (FACTORIAL | MORE)[name]
    theirs = session.call(function, table, graph=False, **options)
    return getattr(fm, function)(table, **options), theirs, table


def same_in_r(code, ours, theirs, **values):
    """`code` gives in R, for our object as `res`, what it gives for R's own."""
    found, wanted = (session.evaluate(code, res=res, **values) for res in (ours, theirs))
    assert list(session.run("format(all.equal(a, b, tolerance = 1e-7))", a=found, b=wanted)) == [
        "TRUE"
    ], code


def points(ax):
    return np.vstack([each.get_offsets() for each in ax.collections])


def below_call(text):
    return str(text).split("Eigenvalues")[1]


@pytest.fixture(autouse=True)
def _no_figure_left():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", MAKERS)
def test_every_result_survives_a_stay_in_r(name, tmp_path):
    assert_identical(made(name), from_r(to_r(made(name))))
    file = fm.write_rds(made(name), tmp_path / "res.rds")
    session.run("saveRDS(readRDS(file), file, compress = 'bzip2')", file=str(file))
    assert_identical(made(name), fm.read_rds(file))


@pytest.mark.parametrize("name", FACTORIAL)
def test_r_works_on_our_file(name, tmp_path):
    res, theirs, table = both(name)
    ours = session.evaluate("readRDS(file)", file=str(fm.write_rds(res, tmp_path / "res.rds")))
    assert session.run("identical(a, b)", a=ours, b=to_r(res))[0]
    assert below_call(session.printed("summary(res)", res=ours)) == below_call(
        session.printed("summary(res)", res=theirs)
    )
    for code in (
        "class(res)",
        "capture.output(print(res))",
        "predict(res, new[3:6, rownames(if (inherits(res, 'CA')) res$col$coord else t(new))])",
        "h <- HCPC(res, 3, graph = FALSE); list(h$data.clust, h$desc.axes$quanti)",
        "factoextra::get_eig(res)",
        *(["dimdesc(res, 1:2)[1:2]"] if name not in ("CA", "odd PCA") else []),
    ):
        same_in_r(code, ours, theirs, new=table)


@pytest.mark.parametrize("name", ["PCA", "CA", "MCA", "FAMD"])
def test_r_draws_our_results(name):
    res, theirs, _ = both(name)
    side, other = ("row", "col") if name == "CA" else ("ind", "var")
    drawn = "lapply(ggplot2::ggplot_build({})$data, \\(d) d[names(d) %in% c('x', 'y', 'label')])"
    for code in (
        f"unclass(factoextra::get_{name.lower()}_{side}(res))",
        f"unclass(factoextra::get_{name.lower()}_{other}(res))",
        drawn.format(f"factoextra::fviz_{name.lower()}_{side}(res)"),
        drawn.format(f"factoextra::fviz_contrib(res, '{other}')"),
        drawn.format("plot(res)"),
    ):
        same_in_r(code, to_r(res), theirs)


@pytest.mark.parametrize("name", FACTORIAL | MORE)
def test_we_work_on_rs_results(name, tmp_path):
    ours, theirs, table = both(name)
    res = from_r(theirs)
    assert type(res) is type(ours)
    assert res._recipe is None
    assert below_call(res.summary()) == below_call(session.printed("summary(res)", res=theirs))
    pd.testing.assert_frame_equal(res.svd.V, ours.svd.V)
    pd.testing.assert_frame_equal(res.predict(table[:5]).coord, ours.predict(table[:5]).coord)
    found, wanted = (fm.dimdesc(each, 1) for each in (res, ours))
    assert str(found) == str(wanted)
    found, wanted = (fm.HCPC(each, 3, description=False) for each in (res, ours))
    pd.testing.assert_series_equal(found.data_clust["clust"], wanted.data_clust["clust"])
    np.testing.assert_allclose(points(res.plot()), points(ours.plot()), atol=1e-9)
    assert_identical(res, fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")))


def test_shapes_that_r_drops_or_leaves_out():
    table = children.iloc[:14, :2]
    res, ours = from_r(session.call("CA", table, graph=False)), fm.CA(table)
    pd.testing.assert_frame_equal(res.col.cos2, ours.col.cos2)
    pd.testing.assert_frame_equal(res.predict(table).coord, res.row.coord)
    ours, theirs, _ = both("specific MCA")
    pd.testing.assert_frame_equal(from_r(theirs).excl.coord, ours.excl.coord)
    ours, theirs, _ = both("PCA")
    found = from_r(session.call("HCPC", theirs, 3, description=False, graph=False))
    assert str(found.desc_ind.dist) == str(fm.HCPC(ours, 3).desc_ind.dist)


def test_a_change_made_in_r_comes_back():
    code = "res$ind$coord <- -res$ind$coord; rownames(res$eig) <- letters[1:3]; res"
    res = from_r(session.evaluate(code, res=to_r(made("PCA"))))
    pd.testing.assert_frame_equal(res.ind.coord, -made("PCA").ind.coord)
    assert list(res.eig.index) == ["a", "b", "c"]


@pytest.mark.parametrize("name", ["odd PCA", "MCA", "FAMD"])
def test_r_places_rows_on_rotated_axes(name):
    function, table, options = FACTORIAL[name]
    res = fm.rotate(getattr(fm, function)(table, **options), 2)
    found = session.run("predict(res, new)$coord", res=to_r(res), new=table)
    np.testing.assert_allclose(found, res.ind.coord, atol=1e-9)


flowers = iris.assign(
    f=list("uvw") * 50, o=pd.Categorical(list("abcca") * 30, ordered=True), t=[0, 1] * 75
).rename(columns={"Petal.Length": "l'été `x`"})
flowers.iloc[3, 0] = np.nan
FORMULAS = [
    "Species ~ .",
    "Species ~ log(Sepal.Length) + Petal.Width * f + o",
    "Species ~ poly(Petal.Width, 3) + scale(Sepal.Width) + I(Sepal.Width > 3) + factor(t)",
    "Species ~ f:Petal.Width + I((Sepal.Width - 1)^2 / -2)",
]


@pytest.mark.parametrize(
    ("function", "formula"), [*(("lda", each) for each in FORMULAS), ("qda", FORMULAS[2][:58])]
)
def test_formulas_predict_in_both_directions(function, formula, tmp_path):
    formula, new = formula.rpartition(" +")[0] if function == "qda" else formula, flowers[4::9]
    res = quietly(getattr(fm, function), formula, flowers)
    theirs = session.evaluate(f"{function}({formula}, table)", table=flowers)
    session.evaluate("assign('table', table, globalenv()); NULL", table=flowers)
    wanted = session.run("predict(res, new)$posterior", res=theirs, new=new)
    session.evaluate("rm('table', envir = globalenv())")
    assert_same(session.run("predict(res, new)$posterior", res=to_r(res), new=new), wanted)
    assert_same(res.predict(), session.evaluate("predict(res)", res=to_r(res)))

    fit = from_r(theirs)
    assert_same(fit.predict(new).posterior, wanted)
    assert str(fit).split("Prior")[1] == session.printed("res", res=theirs).split("Prior")[1]
    with pytest.raises(ValueError, match="keeps none of its rows"):
        fit.predict()
    again = fm.read_rds(fm.write_rds(fit, tmp_path / "fit.rds"))
    assert_same(again.predict(new).posterior, wanted)
    assert_same(session.run("predict(res, new)$posterior", res=to_r(fit), new=new), wanted)


@pytest.mark.parametrize("function", ["lda", "qda"])
def test_tables_predict_in_both_directions(function):
    x, groups = iris.iloc[:, :4], iris["Species"]
    res, theirs = getattr(fm, function)(x, groups), session.call(function, x, groups)
    same_in_r("predict(res, x)", to_r(res), theirs, x=x)
    same_in_r("tail(capture.output(res), 8)", to_r(res), theirs)
    assert_same(res.predict(), session.evaluate("predict(res)", res=to_r(res)))
    assert_same(from_r(theirs).predict(x), session.evaluate("predict(res, x)", res=theirs, x=x))
    assert fm.confusion(from_r(theirs), newdata=x, groups=groups).error == fm.confusion(res).error


def test_r_plots_our_lda_and_takes_a_long_formula():
    session.evaluate("plot(res)", res=to_r(fm.lda("Species ~ .", iris)))
    session.evaluate("plot(res)", res=to_r(fm.lda(iris, "Species")))
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(20, 1200))).add_prefix("v")
    res = quietly(fm.lda, "g ~ .", wide.assign(g=list("ab") * 10))
    assert_identical(res.scaling, from_r(to_r(res)).scaling)


def test_other_contrasts_are_refused_by_name():
    code = "contrasts(d$f) <- contr.sum(3); lda(Species ~ Petal.Width + f, d)"
    with pytest.raises(ValueError, match="contrasts"):
        from_r(session.evaluate(code, d=flowers)).predict(flowers)


events = decathlon.iloc[:, :4]
OTHERS = {
    "hclust(dist(events))": lambda: fm.hclust(fm.dist(events)),
    "kmeans(events, events[1:3, ])": lambda: fm.kmeans(events, events[:3]),
    "condes(decathlon, 12)": lambda: fm.condes(decathlon, R[12]),
    "catdes(wine, 2)": lambda: fm.catdes(wine, R[2]),
    "descfreq(children[1:14, 1:5])": lambda: fm.descfreq(children.iloc[:14, :5]),
    "dimdesc(FAMD(wine, graph = FALSE))": lambda: fm.dimdesc(fm.FAMD(wine)),
    "dimdesc(CA(children[1:14, 1:5], graph = FALSE))": lambda: fm.dimdesc(
        fm.CA(children.iloc[:14, :5])
    ),
    "ade4::discrimin(ade4::dudi.pca(iris[1:4], scannf = FALSE), iris$Species, scannf = FALSE)": (
        lambda: fm.discrimin(iris, "Species")
    ),
}
TABLES = {"events": events, "decathlon": decathlon, "wine": wine, "children": children}


def without_call(text):
    return [
        line for line in str(text).splitlines() if "discrimin(" not in line and "(d" not in line
    ]


@pytest.mark.parametrize("code", OTHERS)
def test_other_results_in_both_directions(code, tmp_path):
    ours, theirs = OTHERS[code](), session.evaluate(code, iris=iris, **TABLES)
    same_in_r("class(res)", to_r(ours), theirs)
    assert_same(ours, to_r(ours))
    if not code.startswith(("hclust", "ade4")):  # descfreq has no print method to hide attributes
        shown = "res[-1]" if code.startswith("descfreq") else "res"
        same_in_r(f"capture.output(print({shown}))", to_r(ours), theirs)
    res = from_r(theirs)
    assert type(res) is type(ours)
    assert_same(res, theirs)
    if not code.startswith("ade4"):
        assert without_call(res) == without_call(ours)
    assert_identical(res, fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")))


def test_r_cuts_and_draws_our_clusters():
    code, tree = "hclust(dist(events))", to_r(fm.hclust(fm.dist(events)))
    same_in_r("plot(res); cutree(res, 2:4)", tree, session.evaluate(code, **TABLES))
    fit = fm.kmeans(events, 3)
    assert_same(fit.fitted().to_numpy(), session.run("unname(fitted(res))", res=to_r(fit)))
    session.evaluate("plot(res)", res=to_r(fm.discrimin(iris, "Species")))


def test_what_r_does_not_keep_is_named():
    with pytest.raises(ValueError, match="keeps no data"):
        from_r(session.evaluate("kmeans(events, 2)", **TABLES)).plot()
    with pytest.raises(ValueError, match="keeps no data"):
        from_r(session.evaluate(list(OTHERS)[-1], iris=iris)).plot()
    with pytest.raises(ValueError, match="class 'lm', not a result"):
        from_r(session.evaluate("lm(Shot.put ~ High.jump, events)", **TABLES))
    with pytest.raises(TypeError, match="not a DataFrame"):
        from_r(iris)


@pytest.mark.parametrize("name", ["PCA", "CA", "MCA", "FAMD"])
def test_hcpc_in_both_directions(name, tmp_path):
    first, theirs, table = both(name)
    ours, theirs = fm.HCPC(first, 3), session.call("HCPC", theirs, 3, graph=False)
    for code in (
        "plot(res, choice = 'map'); plot(res, choice = 'tree'); plot(res); class(res)",
        "capture.output(print(res), res$desc.ind$dist, res$desc.var)",
        "d <- factoextra::fviz_cluster(res)$data; d[sort(rownames(d)), -1]",
    ):
        same_in_r(code, to_r(ours), theirs)
    res = from_r(theirs)
    pd.testing.assert_series_equal(res.data_clust["clust"], ours.data_clust["clust"])
    assert str(res.desc_ind.dist) == str(ours.desc_ind.dist)
    assert str(res.desc_var) == str(ours.desc_var)
    pd.testing.assert_series_equal(res.call.t.quot, ours.call.t.quot)
    for choice in ("tree", "map", "3D.map"):
        res.plot(choice=choice)
    if name != "CA":
        pd.testing.assert_series_equal(res.predict(table), ours.predict(table))
    assert_identical(res, fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")))


TABLE = r"""
latin <- iconv("d\u00e9j\u00e0", "UTF-8", "latin1")
d <- data.frame(
    n = 1:3, x = c(1.5, NA, Inf), gap = c(NA, 2L, 3L), ok = c(TRUE, NA, FALSE),
    f = factor(c("z", NA, "a"), c("z", "unused", "a")), o = ordered(c(2, 1, 2), 2:1),
    s = c(latin, NA, "NA"), late = as.character(c(7L, 100000L, NA)), sorted = sort(c(3, 1, 2)),
    day = as.Date(c("2020-02-29", NA, "1900-01-01")),
    at = as.POSIXct("2020-06-01 12:00", tz = "Europe/Paris"),
    row.names = c("\u6771", "a\nb", "'"))
d$m <- matrix(1:6, 3)
helper <- compiler::cmpfun(function(x, ...) { for (i in x) if (i > 1) stop(sum(i)); \(y) y[, 1] })
others <- list(new.env(), asNamespace("stats"), sum, as.raw(1:3), 1i, y ~ x, getClass("numeric"))
"""


@pytest.mark.parametrize(
    "code",
    [
        "saveRDS(d, file)",
        "saveRDS(d, file, version = 2, compress = FALSE)",
        "save(helper, others, d, file = file, compress = 'xz')",
    ],
)
def test_read_table_reads_what_r_saves(code, tmp_path):
    late = session.run(f"{TABLE}{code}; d$late", file=str(tmp_path / "table"))
    wanted = {
        "n": [1, 2, 3],
        "x": [1.5, np.nan, np.inf],
        "gap": [np.nan, 2, 3],
        "ok": pd.array([True, None, False]),
        "f": pd.Categorical(["z", None, "a"], ["z", "unused", "a"]),
        "o": pd.Categorical(["2", "1", "2"], ["2", "1"], ordered=True),
        "s": ["déjà", None, "NA"],
        "late": list(late),
        "sorted": [1.0, 2, 3],
        "day": pd.DatetimeIndex(["2020-02-29", None, "1900-01-01"]).as_unit("us"),
        "at": pd.DatetimeIndex(["2020-06-01 12:00"] * 3, tz="Europe/Paris").as_unit("us"),
        "m.V1": [1, 2, 3],
        "m.V2": [4, 5, 6],
    }
    pd.testing.assert_frame_equal(
        fm.read_table(tmp_path / "table"), pd.DataFrame(wanted, ["東", "a\nb", "'"])
    )


def test_read_table_reads_rs_own_data(tmp_path):
    file = str(tmp_path / "work.RData")
    session.run("data(tea); t2 <- table(tea$Tea, tea$How); save(tea, t2, file = file)", file=file)
    assert_same(fm.read_table(file, name="tea"), session.run("tea"))
    assert_same(fm.read_table(file, name="t2"), session.run("unclass(table(tea$Tea, tea$How))"))
    session.run("saveRDS(iris, file, ascii = TRUE)", file=file)
    with pytest.raises(ValueError, match="ascii=FALSE"):
        fm.read_table(file)
