"""discrimin and randtest against ade4: whole results, signs, printouts, draws, and R's faults."""

import numpy as np
import pytest

from pyfactominer import MCA, PCA, R, discrimin, randtest
from pyfactominer.core.discriminant.canonical import round_breaks
from pyfactominer.r.live import session
from tests.methods.lda_tables import random_groups
from tests.parity.check import assert_same
from tests.parity.test_lda import table

TABLES = {
    "iris": lambda: ("pca", table("iris"), "Species"),
    "one column": lambda: ("pca", table("iris").iloc[:, 3:], "Species"),
    "bank": lambda: ("pca", table("bank"), "groupe"),
    "decathlon": lambda: (
        "pca",
        table("decathlon").drop(columns="Rank").iloc[:, :12],
        "Competition",
    ),
    "fgl": lambda: ("pca", table("MASS::fgl"), "type"),
    "painters": lambda: ("pca", table("MASS::painters"), "School"),
    "skulls": lambda: ("pca", ade4("data(skulls); cbind(skulls, era = gl(5, 30))"), "era"),
    "chazeb": lambda: ("pca", ade4("data(chazeb); cbind(chazeb$tab, cla = chazeb$cla)"), "cla"),
    "meaudret": lambda: (
        "pca",
        ade4("data(meaudret); with(meaudret, cbind(env, design[1]))"),
        "season",
    ),
    "tea": lambda: ("acm", table("tea").iloc[:, [*range(18), 20]], "SPC"),
    "few categories": lambda: ("acm", table("tea")[["Tea", "sugar", "SPC"]], "SPC"),
    "poison": lambda: ("acm", table("poison").iloc[:, [2, *range(4, 14)]], "Sick"),
    "mixed": lambda: ("hillsmith", table("wine")[["Fruity", "Soil", "Spice", "Label"]], "Label"),
}

# Tables on which R's first two signs don't change with the order of the rows.
STEADY = {"iris", "one column", "bank", "decathlon", "chazeb", "poison"}


def ade4(code, **values):
    return session.run(f"library(ade4); {code}", **values)


def in_r(x, groups, kind="pca", nf=2, then="fit", **options):
    """ade4's result, or `then` of it. Its labels are mangled as R's names, and are put back."""
    words = "".join(f", {name.replace('_', '.')} = {name}" for name in options)
    code = f"""library(ade4); dudi <- do.call("dudi.{kind}", list(x, scannf = FALSE{words}))
        fit <- discrimin(dudi, groups, scannf = FALSE, nf = nf)
        typed <- unlist(lapply(names(x), function(name)
            if (is.factor(x[[name]])) paste(name, levels(x[[name]]), sep = ".") else name))
        rownames(fit$fa) <- rownames(fit$va) <- typed; {then}"""
    return session.evaluate(code, x=x, groups=groups, nf=nf, **options)


def below(text, word):
    return text[text.index(word) :]


def assert_same_but_for_signs(ours, theirs):
    """Compare all but the sign of each axis and component, and return which axes have R's."""
    theirs = session.to_python(theirs) if hasattr(theirs, "rclass") else theirs
    agreed = (theirs["gc"].to_numpy() * ours.gc.to_numpy()).sum(axis=0) > 0
    ours = ours.flip(*np.flatnonzero(~agreed) + 1)
    theirs["cp"] = theirs["cp"].mul(np.sign((theirs["cp"] * ours.cp).sum(axis=1)), axis=0)
    assert_same(ours, theirs)
    return agreed


@pytest.mark.parametrize("nf", [1, 9])
@pytest.mark.parametrize("name", TABLES)
def test_fields_signs_and_printout(name, nf):
    kind, data, column = TABLES[name]()
    ours, given = discrimin(data, column, nf), (data.drop(columns=column), data[column], kind, nf)
    agreed = assert_same_but_for_signs(ours, in_r(*given))
    if name in STEADY:
        assert agreed[:2].all()
    text = "\n".join(session.to_python(in_r(*given, then="capture.output(print(fit))")))
    assert below(str(ours), "class:") == below(text, "class:")
    assert str(ours).splitlines()[0] == text.splitlines()[0]


def test_categories_have_ade4s_labels():
    data = table("tea")[["How", "sex", "SPC"]]
    code = "names(dudi.acm(x[1:2], scannf = FALSE)$tab)"
    assert list(discrimin(data, "SPC").fa.index) == list(ade4(code, x=data))


def test_random_tables_with_ade4s_signs_wherever_row_order_leaves_them_alone():
    shuffled = """set.seed(1); sapply(1:20, function(i) {
        rows <- sample(nrow(x)); dudi <- do.call("dudi.pca", list(x[rows, ], scannf = FALSE))
        colSums(discrimin(dudi, groups[rows], scannf = FALSE, nf = 6)$gc * ours) > 0 })"""
    steady = []
    for seed in range(24):
        random = np.random.default_rng(seed)
        rows = 6000 if seed == 0 else 60
        x, groups = random_groups(seed, rows, random.integers(2, 10), random.integers(2, 7))
        assert_same_but_for_signs(ours := discrimin(x, groups, 6), in_r(x, groups, nf=6))
        agreed = np.reshape(ade4(shuffled, x=x, groups=groups, ours=ours.gc.to_numpy()), (-1, 20))
        steady.extend(agreed[np.ptp(agreed, axis=1) == 0, 0])
    assert len(steady) > 20
    assert all(steady)


def test_rs_signs_change_with_the_order_of_the_rows_and_ours_do_not():
    def turned(fit, x, groups):
        return ((fit(x, groups) * fit(x[::-1], groups[::-1])).sum() < 0).any()

    tables = [random_groups(seed, 60, 6, 4) for seed in range(20)]
    assert any(
        turned(lambda x, g: session.to_python(in_r(x, g, then="fit$fa")), *t) for t in tables
    )
    assert not any(turned(lambda x, g: discrimin(x, g).fa, *t) for t in tables)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("collinear", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_pca_result(scale, collinear, weighted):
    x, groups = random_groups(3, 60, 5, 4)
    x = x.assign(total=x.x1 + 2 * x.x3) if collinear else x
    weights = np.random.default_rng(0).dirichlet(np.full(60, 3.0))
    options = {"row_w": weights, "col_w": np.arange(1.0, x.shape[1] + 1)} if weighted else {}
    ours = discrimin(PCA(x, scale, ncp=2, **options), groups, 3)
    assert_same_but_for_signs(ours, in_r(x, groups, nf=3, scale=scale, **options))


@pytest.mark.parametrize("options", [{}, {"method": "Burt"}, {"row_w": np.arange(300) % 3 + 1.0}])
def test_an_mca_result(options):
    tea = table("tea")
    res = MCA(tea, quanti_sup="age", quali_sup=R[20:36], ind_sup=R[1:9], **options)
    weights = options.get("row_w", np.ones(300))[9:]
    ours = discrimin(res, "SPC", 3)
    theirs = in_r(tea.iloc[9:, :18], tea.SPC[9:], "acm", 3, row_w=weights / weights.sum())
    theirs = session.to_python(theirs)
    for name in ("fa", "va"):
        theirs[name].index = res.var.coord.index
    assert_same_but_for_signs(ours, theirs)


def test_a_group_of_one_row_and_collinear_columns():
    data = table("iris").iloc[:101]
    x = data.iloc[:, :4].assign(total=data.iloc[:, :2].sum(axis=1))
    assert_same_but_for_signs(discrimin(x, data.Species), in_r(x, data.Species))


def test_more_columns_than_rows():
    x, groups = random_groups(2, 12, 30, 2)
    with pytest.warns(UserWarning, match="12 rows in 2 groups are too few for 30 columns"):
        ours = discrimin(x, groups)
    assert_same_but_for_signs(ours, in_r(x, groups))


@pytest.mark.parametrize("output", ["light", "full"])
@pytest.mark.parametrize(
    ("name", "nrepet", "seed"),
    [("iris", 999, 1), ("bank", 99, 7), ("skulls", 499, -3), ("tea", 250, 42), ("mixed", 9, 0)],
)
def test_randtest_draws_what_r_draws(name, nrepet, seed, output):
    kind, data, column = TABLES[name]()
    ours = randtest(discrimin(data, column), nrepet, seed, output)
    then = f"set.seed({seed}); randtest(fit, {nrepet}, output = '{output}')"
    theirs = in_r(data.drop(columns=column), data[column], kind, then=then)
    assert_same(ours, theirs)
    assert below(str(ours), "\nObs") == below(session.printed("print(t)", t=theirs), "\nObs")


def test_randtest_of_weighted_rows():
    x, groups = random_groups(5, 50, 3, 3)
    weights = np.random.default_rng(0).dirichlet(np.full(50, 3.0))
    ours = randtest(discrimin(PCA(x, row_w=weights), groups), 199, output="full")
    then = "set.seed(1); randtest(fit, 199, output = 'full')"
    assert_same(ours, in_r(x, groups, then=then, row_w=weights))


def test_breaks_are_those_of_hist():
    ends = np.sort(np.random.default_rng(0).lognormal(-3, 2, (200, 2)))
    theirs = session.run("apply(ends, 1, pretty, n = 10, simplify = FALSE)", ends=ends)
    assert_same([round_breaks(*pair, 10) for pair in ends], theirs)


def test_r_loses_an_axis_to_a_large_unit():
    iris = table("iris")
    x = iris.iloc[:, :4] * [1e4, 1, 1, 1]
    assert session.to_python(in_r(x, iris.Species, scale=False))["eig"].round(3).tolist() == [0.619]
    ours = discrimin(PCA(x, scale_unit=False), iris.Species)
    assert_same(ours.eig, in_r(iris.iloc[:, :4], iris.Species, then="fit$eig"))


def test_r_crashes_on_an_empty_level():
    data = table("iris").iloc[50:]
    with pytest.raises(session.RError):
        in_r(data.iloc[:, :4], data.Species)
    with pytest.warns(UserWarning, match="no row: 'setosa'"):
        ours = discrimin(data, "Species")
    assert_same_but_for_signs(
        ours, in_r(data.iloc[:, :4], data.Species.cat.remove_unused_categories())
    )


def test_r_lets_rounding_break_the_ties_of_randtest():
    then, missed = "set.seed(1); randtest(fit, 999, output = 'full')", 0
    for seed in range(20):
        x, groups = random_groups(seed, 6, 2, 3)
        theirs = session.to_python(in_r(x, groups, then=then))
        reached = (np.count_nonzero(theirs["sim"] > theirs["obs"] - 1e-10) + 1) / 1000
        assert randtest(discrimin(x, groups)).pvalue == reached
        missed += theirs["pvalue"][0] < reached
    assert missed
