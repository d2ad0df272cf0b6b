"""FAMD equals R's, whole result, over its options."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import FAMD, R
from pyfactominer.methods.famd import FAMDFactors
from pyfactominer.r.live import session
from tests.methods.mca_tables import d_table, q_table, with_gaps
from tests.parity.check import assert_same, freedom_of
from tests.parity.test_mca import SUMMARIES, estimated, r_prediction, with_weights
from tests.parity.test_summary import below_call, r_summary
from tests.samples import random_table

REAL = {
    "wine": R[31, 1, 4],
    "geomorphology": ["Altitude"],
    "poison": R[4, 1],
    "decathlon": R[11:12],
}
OPTIONS = [
    dict(zip(("ncp", "ind_sup", "weighted"), values, strict=True))
    for values in itertools.product([2, 5], [None, R[7, 2:3]], [False, True])
]

# R leaves the numeric columns unnamed in `centre`. With supplementary rows it gets the cos2 of
# the categories wrong, so those are taken from its own analysis of the active rows alone.
_MENDED = """
names(res$call$centre) <- c(rownames(res$quanti.var$coord), names(res$call$prop))
if (!is.null(ind_sup)) res$quali.var$cos2 <- alone$quali.var$cos2
res"""


def in_r(table, **options):
    return session.call("FAMD", table, **options, graph=False)


def mended(table, ind_sup=None, **options):
    alone = None
    if ind_sup:
        rest, more = np.delete(np.arange(len(table)), np.array(ind_sup.numbers()) - 1), {}
        if "tab_disj" in options:
            more["tab_disj"] = session.evaluate("x[rest, ]", x=options["tab_disj"], rest=rest + 1)
        alone = in_r(table.iloc[rest], **options | more)
    res = in_r(table, ind_sup=ind_sup, **options)
    return session.evaluate(_MENDED, res=res, alone=alone, ind_sup=ind_sup)


def assert_same_famd(table, **options):
    ours, theirs = FAMD(table, **options), mended(table, **options)
    assert_same(ours, theirs, freedom_of(theirs))
    return ours, theirs


@pytest.mark.parametrize(
    ("options", "sup"), [(OPTIONS[4], False), (OPTIONS[2], True), (OPTIONS[7], True)], ids=str
)
@pytest.mark.parametrize("name", REAL)
def test_real_tables(name, options, sup):
    table = fm.load_dataset(name)
    options = with_weights(table, options | dict(sup_var=REAL[name] if sup else None))
    ours, theirs = assert_same_famd(table, **options)
    new = table.iloc[[4, 0, 1]]
    assert_same(ours.predict(new), r_prediction(theirs, new), freedom_of(theirs))


@pytest.mark.parametrize("options", OPTIONS[4::3], ids=str)
@pytest.mark.parametrize("shape", [(30, 4, 4), (25, 20, 6), (900, 12, 6), (50, 330, 9)], ids=str)
def test_random_tables_of_every_shape(shape, options):
    table = random_table(sum(shape), *shape)
    assert_same_famd(table, **with_weights(table, options | dict(sup_var=["x2", "f1", "f3"])))


def test_weights_that_sum_to_one():
    assert_same_famd(random_table(1, 20, 2, 3), row_w=np.random.default_rng(0).dirichlet([5] * 20))


def test_every_axis():
    assert_same_famd(d_table(), ncp=np.inf)
    assert_same_famd(random_table(1, 8, 5, 3), ncp=np.inf)


def test_a_lone_factor_of_y_and_n():
    assert_same_famd(random_table(1, 8, 3).assign(g=list("ynnyyynn")))


def test_a_table_of_factors_alone():
    theirs = session.evaluate("res$quanti.var <- NULL; res", res=mended(q_table()))
    assert session.run("nrow(res$quanti.var$coord)", res=in_r(q_table())) == 0
    assert_same(FAMD(q_table()), theirs, freedom_of(theirs))


@pytest.mark.parametrize("sup_var", [None, "a", ["a", "b"]], ids=str)
@pytest.mark.parametrize(
    "factors",
    [
        dict(a=list("yAAyyAyy"), b=list("NONONNOO"), c=list("12211122"), d=[True, False] * 4),
        dict(a=list("12211122"), b=list("YNYYYNNY")),
        dict(a=list("ynnyyynn"), b=list("ynynnnny")),
        dict(a=pd.Categorical(list("uvvuwwuv"), list("wvu"), ordered=True), b=list("éeEFfzee")),
    ],
    ids=range(4),
)
def test_level_names(factors, sup_var):
    assert_same_famd(d_table().rename(columns=str.upper).assign(**factors), sup_var=sup_var, ncp=3)


@pytest.mark.parametrize("options", OPTIONS[4:], ids=str)
def test_tab_disj(options):
    table = with_gaps(random_table(4, 40, 3, 4), f1=[0, 2], x1=[1, 8, 9], x3=[5], f4=[4])
    options = with_weights(table, options | dict(sup_var=["x3", "f2"]))
    ours = FAMD(table, **options, tab_disj=estimated(table))
    theirs = mended(table, **options, tab_disj=session.call("as.matrix", estimated(table)))
    # R has no correlation ratio for a factor with gaps: its contribution gives it. And R's call
    # holds the supplementary levels as numbers, where ours is as without tab_disj.
    assert session.run('all(is.na(res$var$coord[c("f1", "f4"), ]))', res=theirs)
    theirs = session.to_python(theirs)
    links = theirs["var"]["contrib"] * theirs["eig"]["eigenvalue"].to_numpy() / 100
    theirs["var"]["coord"] = theirs["var"]["coord"].fillna(links)
    theirs["var"]["cos2"] = theirs["var"]["cos2"].fillna(links**2 / 2)
    theirs["call"]["quanti.sup"] = theirs["call"]["quanti.sup"][["x3"]]
    plain = session.to_python(in_r(table.dropna(), sup_var=options["sup_var"]))["call"]["quali.sup"]
    assert list(ours.call.quali_sup) == list(plain)
    factors = FAMDFactors(ours.call.quali_sup.quali_sup)
    assert_same(replace(ours, call=replace(ours.call, quali_sup=factors)), theirs)


@pytest.mark.parametrize("extra", [{}, dict(ind_sup=R[4]), dict(ind_sup=R[3:4], ncp=2)], ids=str)
@pytest.mark.parametrize("name", ["wine", "geomorphology"])
def test_summary(name, extra):
    table = fm.load_dataset(name)
    ours, theirs = assert_same_famd(table, sup_var=REAL[name], **extra)
    for options in [*SUMMARIES, {"nb_dec": 5}]:
        assert below_call(ours.summary(**options)) == r_summary(theirs, **options), options


@pytest.mark.parametrize(
    "long", ["row", "sup row", "level", "variable", "sup level", "number", "sup number"]
)
@pytest.mark.parametrize("late", [False, True])
def test_the_margin_of_a_summary(long, late):
    table, name = random_table(5, 30, 6, 7), "a rather long name"
    old = {"row": ("r1", "r9"), "sup row": ("r28", "r30"), "variable": ("f1", "f4")}
    old |= {"sup number": ("x4", "x6"), "number": ("x1", "x3")}
    old |= {"level": ("a1", "c4"), "sup level": ("a5", "c7")}
    new = {old[long][late]: name}
    table = table.apply(lambda c: c.cat.rename_categories(new) if c.dtype == "category" else c)
    table = table.rename(index=new, columns=new)
    options = dict(ind_sup=R[28:30], sup_var=R[4:6, 11:13])
    ours, theirs = FAMD(table, **options), mended(table, **options)
    for shown in (dict(nbelements=2), dict(nbelements=2, nbind=0), dict(nbelements=2, nbind=9)):
        assert below_call(ours.summary(**shown)) == r_summary(theirs, **shown), shown


@pytest.mark.parametrize("extra", [{}, dict(ind_sup=R[4, 9]), dict(sup_var=R[1, 4])], ids=str)
@pytest.mark.parametrize("name", ["wine", "poison"])
def test_dimdesc(name, extra):
    table = fm.load_dataset(name)
    assert_same(fm.dimdesc(FAMD(table, **extra)), session.call("dimdesc", in_r(table, **extra)))
