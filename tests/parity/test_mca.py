"""MCA equals R's, whole result, over its options."""

import itertools

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import MCA, R
from pyfactominer.r.checking.comparer import Comparer
from pyfactominer.r.live import session
from tests.methods.mca_tables import q_table, survey, with_gaps
from tests.parity.check import assert_same, freedom_of
from tests.parity.test_summary import below_call, r_summary
from tests.samples import random_table

REAL = {
    "tea": dict(quanti_sup=R[19], quali_sup=R[20:36]),
    "poison": dict(quanti_sup=R[2, 1], quali_sup=R[4, 3]),
    "hobbies": dict(quanti_sup="nb.activitees", quali_sup=R[19:22]),
}
OPTIONS = [
    dict(zip(("method", "ncp", "ind_sup", "weighted"), values, strict=True))
    for values in itertools.product(["Indicator", "Burt"], [2, 5], [None, R[7, 2:3]], [False, True])
]
SUMMARIES = [
    {},
    {"nbelements": np.inf, "nbind": 3},
    {"nbind": 0, "ncp": 1},
    {"nbelements": 1, "nbind": 20, "ncp": 9},
    {"nbelements": 3, "align_names": False},
    {"nb_dec": 1},
]


def real(name):
    table = fm.load_dataset(name)
    return table.iloc[::20] if name == "hobbies" else table


def in_r(table, **options):
    return session.call("MCA", table, **options, graph=False)


def freedom(theirs):
    return freedom_of(theirs, "res$call$marge.col")


def assert_same_mca(table, **options):
    ours, theirs = MCA(table, **options), in_r(table, **options)
    assert_same(ours, theirs, freedom(theirs))
    return ours, theirs


def with_weights(table, options):
    options = dict(options)
    if options.pop("weighted"):
        active = len(table) - len((options["ind_sup"] or R[()]).numbers())
        options["row_w"] = np.random.default_rng(1).integers(1, 5, active)
    return options


def r_prediction(theirs, new):
    """R renumbers or alters the names of the new rows, which we keep."""
    named = (
        "function(part) if (is.matrix(part)) `rownames<-`(part, rownames(new)) else unname(part)"
    )
    return session.evaluate(f"lapply(predict(fit, new), {named})", fit=theirs, new=new)


@pytest.mark.parametrize("options", OPTIONS[::5], ids=str)
@pytest.mark.parametrize("name", REAL)
def test_real_tables(name, options):
    table = real(name)
    assert_same_mca(table, **with_weights(table, options | REAL[name]))


def test_all_the_hobbies():
    assert_same_mca(fm.load_dataset("hobbies"), **REAL["hobbies"])


@pytest.mark.parametrize("options", [OPTIONS[n] for n in (0, 7, 11, 12)], ids=str)
@pytest.mark.parametrize("shape", [(30, 5, 3), (25, 14, 3), (900, 8, 4), (110, 55, 3)], ids=str)
def test_random_tables_of_every_shape(shape, options):
    rows, factors, levels = shape
    table = random_table(sum(shape), rows, 2, factors, levels)
    options = options | dict(quanti_sup=["x1", "x2"], quali_sup=R[5, 3])
    ours, theirs = assert_same_mca(table, **with_weights(table, options))
    new = table.iloc[[4, 0, 1]]
    assert_same(ours.predict(new), r_prediction(theirs, new), freedom(theirs))


def test_ties_a_single_variable_and_a_constant_one():
    design = pd.DataFrame(itertools.product("ab", "cd", "efg"), columns=list("uvw"))
    assert_same_mca(design.assign(t=design["u"] + design["v"]), ncp=np.inf)
    assert_same_mca(q_table()[["A"]].assign(A=list("yynnkkyn")))
    assert_same_mca(random_table(1, 20, 0, 3).assign(K="k"))


LEVELS = [
    dict(a=list("yAAyyAyy"), b=list("NONONNOO"), c=list("12211122"), d=[True, False] * 4),
    dict(a=list("ynnyyynn"), b=list("ynynnnny"), c=list("kkklllkl")),
    dict(a=list("uvvuwwuv"), b=list("uxxxuuxx"), c=list("éaBAbzaa")),
    dict(a=pd.Categorical(list("uvvuuuvv"), list("vwu")), b=list("wxxxwwxx")),
    dict(a=pd.Categorical(list("uvvuwwuv"), list("wvu"), ordered=True), b=list("YNYYYNNY")),
]


@pytest.mark.parametrize(
    ("quali_sup", "gaps"),
    [(None, {}), (None, dict(a=[1])), ("a", dict(B=[0, 5], b=[2])), (["a", "b"], dict(a=[1]))],
    ids=str,
)
@pytest.mark.parametrize("factors", LEVELS, ids=range(len(LEVELS)))
def test_level_names_and_order(factors, quali_sup, gaps):
    table = q_table().assign(**factors)
    table["A"] = pd.Categorical(table["A"], list("cab"))
    assert_same_mca(with_gaps(table, **gaps), quali_sup=quali_sup, ncp=3)


def test_the_survey_with_a_gap():
    assert_same_mca(with_gaps(survey()[["p", "q", "r"]], r=[1]))


def test_gaps_in_a_supplementary_number_take_the_mean():
    with pytest.warns(UserWarning, match="2 missing values .* 'x1'"):
        assert_same_mca(with_gaps(random_table(1, 30, 2, 4), x1=[0, 4]), quanti_sup=R[1:2])


_EXCLUDED = """
res$svd$vs[res$svd$vs < 1e-7] <- 0
has <- as.matrix(res$call$Xtot)[rownames(res$ind$coord), res$call$excl, drop = FALSE]
has <- has * res$call$row.w
sizes <- colSums(has); n <- sum(res$call$row.w)
coord <- t(has) %*% res$svd$U / sizes
colnames(coord) <- colnames(res$ind$coord)
cos2 <- coord^2 * sizes / (n - sizes)
res$excl <- list(coord = coord, cos2 = cos2, v.test = sign(coord) * sqrt(cos2 * (n - 1)))
res$svd$V[res$call$excl, ] <- sweep(coord, 2, res$svd$vs[1:ncol(coord)], "/")
res"""


@pytest.mark.parametrize(("ind_sup", "weighted"), [(None, False), (R[7, 2:3], True)], ids=str)
@pytest.mark.parametrize("excl", [R[3], R[9, 1], R[4, 5, 14], "b3", ["c4", "a2"], R[1:4]], ids=str)
def test_specific_mca(excl, ind_sup, weighted):
    table = random_table(2, 60, 1, 6, 4)
    options = dict(excl=excl, ind_sup=ind_sup, weighted=weighted, quanti_sup="x1", quali_sup="f6")
    options = with_weights(table, options)
    ours, theirs = MCA(table, **options), in_r(table, **options)
    # R gives an excluded category the weight 1e-15. So a null singular value reads 3e-8, and the
    # category's own figures have only 7 digits: they are held to R's supplementary formulas too.
    mended = session.evaluate(_EXCLUDED, res=theirs)
    assert_same(ours, mended, freedom(theirs))
    rough = session.run("lapply(res$excl, rbind, deparse.level = 0)", res=theirs)
    assert not list(Comparer(tolerance=1e-6).walk(ours.excl, rough))
    assert below_call(ours.summary()) == r_summary(theirs)


@pytest.mark.parametrize(("seed", "weighted"), [(0, False), (12, True)])
@pytest.mark.parametrize("level", [0.03, 0.1, 0.3, 0.9])
def test_ventilation_after_set_seed(level, weighted, seed):
    table = with_gaps(fm.load_dataset("tea").iloc[:, [*range(12, 18), 20, 23]], How=[3, 9])
    options = dict(level_ventil=level, quali_sup=R[7, 1], weighted=weighted, ind_sup=None)
    options = with_weights(table, options)
    session.evaluate("set.seed(seed)", seed=seed)
    theirs = in_r(table, **options)
    assert_same(MCA(table, **options, seed=seed), theirs, freedom(theirs))


def estimated(table):
    """The disjunctive table, with random memberships in its gaps."""
    parts = [
        fm.tab_disjonctif_prop(column, seed=3) if column.dtype == "category" else column.fillna(1.5)
        for _, column in table.items()
    ]
    return pd.concat(parts, axis=1)


@pytest.mark.parametrize("options", OPTIONS[::5], ids=str)
def test_tab_disj(options):
    table = with_gaps(random_table(4, 40, 1, 5), f1=[0, 2], f3=[1, 8, 9], f5=[4])
    options = with_weights(table, options | dict(quanti_sup="x1", quali_sup="f3"))
    ours = MCA(table, **options, tab_disj=estimated(table))
    matrix = session.call("as.matrix", estimated(table))
    assert_same(ours, in_r(table, **options, tab_disj=matrix))


def test_tab_disj_with_a_gap_in_a_supplementary_number():
    table = with_gaps(random_table(4, 40, 1, 4), f1=[0, 2], x1=[3])
    ours = MCA(table, quanti_sup="x1", tab_disj=estimated(table))
    matrix = session.call("as.matrix", estimated(table))
    assert_same(ours, in_r(table, quanti_sup="x1", tab_disj=matrix))


@pytest.mark.parametrize("name", ["tea", "poison"])
@pytest.mark.parametrize("extra", [{}, dict(ind_sup=R[4]), dict(method="Burt", ind_sup=R[13:24])])
def test_summary(name, extra):
    ours, theirs = MCA(real(name), **REAL[name], **extra), in_r(real(name), **REAL[name], **extra)
    for options in SUMMARIES:
        assert below_call(ours.summary(**options)) == r_summary(theirs, **options), options


def test_a_summary_with_many_decimals():
    table = random_table(5, 30, 0, 4)
    assert below_call(MCA(table).summary(5)) == r_summary(in_r(table), nb_dec=5)


@pytest.mark.parametrize(
    "long", ["row", "sup row", "level", "variable", "sup level", "sup variable", "number"]
)
@pytest.mark.parametrize("late", [False, True])
def test_the_margin_of_a_summary(long, late):
    table, name = random_table(5, 30, 3, 7), "a rather long name"
    old = {"row": ("r1", "r9"), "sup row": ("r28", "r30"), "variable": ("f1", "f4")}
    old |= {"sup variable": ("f5", "f7"), "number": ("x1", "x3")}
    old |= {"level": ("a1", "c4"), "sup level": ("a5", "c7")}
    new = {old[long][late]: name}
    table = table.apply(lambda c: c.cat.rename_categories(new) if c.dtype == "category" else c)
    table = table.rename(index=new, columns=new)
    options = dict(ind_sup=R[28:30], quanti_sup=R[1:3], quali_sup=R[8:10])
    ours, theirs = MCA(table, **options), in_r(table, **options)
    for shown in (dict(nbelements=2), dict(nbelements=2, nbind=0), dict(nbelements=2, nbind=9)):
        assert below_call(ours.summary(**shown)) == r_summary(theirs, **shown), shown


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("tea", {}),
        ("poison", dict(ind_sup=R[4, 9])),
        ("poison", dict(method="Burt")),
        ("poison", dict(excl=R[2, 5])),
    ],
    ids=str,
)
def test_dimdesc(name, extra):
    ours, theirs = MCA(real(name), **REAL[name], **extra), in_r(real(name), **REAL[name], **extra)
    assert_same(fm.dimdesc(ours), session.call("dimdesc", theirs))


TABLES = [
    q_table(),
    with_gaps(q_table().assign(g=list("ynnyyynn"), h=list("ynynnnnk")), A=[1], g=[0, 4]),
    survey(),
    q_table().assign(g=list("nnnyyyzz"), h=list("YAYYAAYY")),
    q_table()[["A"]].assign(A=list("ynnyyynn")),
    q_table().assign(A=pd.Categorical(list("aabbccab"), list("czab")), t=[True, False] * 4),
]


@pytest.mark.parametrize("table", TABLES, ids=range(len(TABLES)))
def test_disjunctive_tables(table):
    assert_same(fm.tab_disjonctif(table), session.call("tab.disjonctif", table))
    for seed in (None, 1, 7):
        theirs = session.call("tab.disjonctif.prop", table, seed=seed)
        assert_same(fm.tab_disjonctif_prop(table, seed=seed), theirs)
