"""The kinds of column that people bring: dummies, float32, spoilt numbers, two levels of names."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import CA, FAMD, GPA, HMFA, MCA, MFA, PCA, lda
from pyfactominer.tables.formulas.design import fit_formula
from pyfactominer.tables.levels import collation_key
from tests.laws.harness import assert_equal
from tests.laws.methods import METHODS
from tests.r.results import assert_identical

EVENTS = fm.load_dataset("decathlon").iloc[:, :10]
TEA = fm.load_dataset("tea")
DUMMIES = pd.get_dummies(TEA[["Tea", "How", "sugar", "where"]], drop_first=True)
RUNS, REST = EVENTS.iloc[:, :5], EVENTS.iloc[:, 5:]
TITLED = pd.concat({"A": RUNS, "B": REST}, axis=1)
each_method = pytest.mark.parametrize("method", METHODS, ids=str)


def outcome(work):
    """What a call gives or the text of its error, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = work()
        except ValueError as error:
            found = str(error)
    return found, [str(each.message) for each in caught]


def repeated_by_its_script(res):
    names = {}
    exec(res.python_code(), names)
    return names["res"]


# float32


def almost_one(count, dtype="float32"):
    return pd.array(np.where(np.arange(count) % 3, 1, 0.99999994).astype("float32"), dtype)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float[pyarrow]"])
def test_rounding_in_float32_is_no_variable(dtype):
    table = EVENTS.assign(total=almost_one(41, dtype))
    with pytest.warns(UserWarning, match="Constant over the active rows.*'total'"):
        res = PCA(table)
    assert res.eig.iloc[0, 1] == pytest.approx(32.71906, abs=1e-5)
    assert table["total"].nunique() == 2


def test_float32_may_be_constant_over_the_active_rows_only():
    table = EVENTS.assign(total=almost_one(41))
    table.loc["Karpov", "total"], table.loc["CLAY", "total"] = 41, np.nan
    res, said = outcome(lambda: PCA(table, ind_sup="Karpov"))
    assert any("Constant" in each for each in said)
    np.testing.assert_allclose(res.eig.iloc[:10], PCA(EVENTS, ind_sup="Karpov").eig)


@pytest.mark.parametrize(
    "values", [1e7 + np.arange(41), [0] * 30 + [1e-30] * 11, [1] * 40 + [1.0001]]
)
def test_a_small_spread_in_float32_is_kept(values):
    column = np.array(values, dtype="float32")
    assert_equal(PCA(EVENTS.assign(x=column)), PCA(EVENTS.assign(x=column.astype(float))))


@pytest.mark.parametrize("method", [each for each in METHODS if each.numbers], ids=str)
def test_every_method_takes_rounding_for_a_constant(method):
    table = method.table(0)
    name = table.select_dtypes("number").columns[0]
    found, said = outcome(lambda: method.fit(table.assign(**{name: almost_one(len(table))})))
    wanted, expected = outcome(lambda: method.fit(table.assign(**{name: 1.0})))
    assert said == expected
    if isinstance(wanted, str):
        assert found == wanted
    else:
        assert_equal(found, wanted)


def test_float32_may_be_constant_within_groups():
    iris = fm.load_dataset("iris")
    table = iris.assign(x=almost_one(150).to_numpy() * (iris["Species"].cat.codes + 1))
    assert table["x"].dtype == "float32"
    for fit in (lambda: lda(table, "Species"), lambda: lda("Species ~ .", table)):
        with pytest.raises(ValueError, match="Constant within each group: 'x'"):
            fit()


# Spoilt measurements

HEIGHTS = [f"{150 + 7 * row % 41} cm" for row in range(41)]
SPOILT = [
    (["12", "15", "<5", "22", "31"], "numeric but for '<5' in row 'r2'"),
    ([12, 15, "<5", 22, 31] * 8, "numeric but for '<5' in row 'r2'"),
    (["3", "5", "8", "n.d.", "4", "9"], "numeric but for 'n.d.' in row 'r3'"),
    (["170 cm", "182 cm", "165 cm"], "the unit 'cm', such as '170 cm' in row 'r0'"),
    (HEIGHTS * 3, "the unit 'cm'"),
    ([*map(str, range(150, 190)), "1.8 m"], "numeric but for '1.8 m' in row 'r40'"),
    (["$1,200.50", "$80", "$15.25", "$3,100"], r"the unit '\$'"),
    (["12 %", "7,5 %", "31 %", None, "44 %"], "the unit '%'"),
    (["2", "1,5", "3,5"] * 9, "numbers as text, such as '1,5' in row 'r1'"),
]
CATEGORIES = [
    ["113803", "A/5 21171", "373450", "PC 17599", "330877"] * 3,
    ["1", "2", "Ideal"],
    [1, 2, "Ideal"],
    ["01", "2A", "75"],
    ["2A", "2B", *(f"{number:02}" for number in range(1, 20))],
    ["0", "1", "2", "3+"],
    ["0", "1", "2", ">2"],
    ["15-24", "25-34", "35-44", "+60"],
    [f"{age}-{age + 4}" for age in range(0, 90, 5)],
    ["1 cup", "2 cups", "3 cups"],
    ["10 mg", "20 mg", "50 mg"] * 3,
    ["0.5", "1", "2", "control"] * 3,
    ["<18", "18-65", ">65"],
    [*map(str, range(11)), "don't know"],
    [f"Q{number}" for number in range(1, 20)],
    pd.Categorical(HEIGHTS[:20]),
]


def beside(cells):
    """A table with two numeric columns, a factor and groups, and `cells` as its column x."""
    rows = np.arange(len(cells))
    table = {"u": rows**2 % 7 + 1.0, "v": rows % 5 + 1.0, "f": np.where(rows % 3, "a", "b")}
    table |= {"g": np.where(rows % 2, "yes", "no"), "x": cells}
    return pd.DataFrame(table, [f"r{row}" for row in rows])


AS_CATEGORIES = {
    "PCA": lambda t: PCA(t, quali_sup=["f", "g", "x"]),
    "CA": lambda t: CA(t, quali_sup=["f", "g", "x"]),
    "MCA": lambda t: MCA(t[["f", "g", "x"]]),
    "FAMD": FAMD,
    "MFA": lambda t: MFA(t, [2, 3], ["s", "n"]),
    "mixed MFA": lambda t: MFA(t, [1, 4], ["s", "m"]),
    "HCPC": lambda t: fm.HCPC(t, nb_clust=2),
    "catdes": lambda t: fm.catdes(t, "g"),
    "condes": lambda t: fm.condes(t, "u"),
    "imputeMCA": lambda t: fm.imputeMCA(t[["f", "g", "x"]], ncp=1),
    "imputeFAMD": lambda t: fm.imputeFAMD(t, ncp=1),
}
AS_NUMBERS = {
    "active in PCA": lambda t: PCA(t[["u", "v", "x"]]),
    "counts": lambda t: CA(t[["u", "v", "x"]]),
    "quanti_sup": lambda t: MCA(t[["f", "g", "x"]], quanti_sup="x"),
    "scaled group": lambda t: MFA(t[["u", "v", "x"]], [1, 2]),
    "lda": lambda t: lda(t[["u", "x"]], t["g"]),
    "described": lambda t: fm.condes(t, "x"),
    "imputePCA": lambda t: fm.imputePCA(t[["u", "v", "x"]], ncp=1),
}


@pytest.mark.parametrize("name", [*AS_CATEGORIES, *AS_NUMBERS])
def test_a_spoilt_measurement_is_named_with_its_mend(name):
    for cells, problem in SPOILT:
        with pytest.raises(ValueError, match=f"olumn 'x' .*{problem}.*plain number.*'category'"):
            (AS_CATEGORIES | AS_NUMBERS)[name](beside(cells))


@pytest.mark.filterwarnings("ignore:Each row has its own level")
@pytest.mark.parametrize("cells", CATEGORIES, ids=lambda cells: str(cells[-1]))
def test_real_categories_pass(cells):
    assert len(FAMD(beside(cells)[["u", "x"]]).quali_var.coord) == len(set(cells))
    table = beside(pd.Series(cells).array.take(np.arange(100) % len(cells)))
    declared = table.assign(x=table["x"].astype(str).astype("category"))
    for analysis in AS_CATEGORIES.values():
        found, wanted = analysis(table), analysis(declared)
        assert type(found) is type(wanted)
        if hasattr(found, "eig"):
            np.testing.assert_allclose(found.eig, wanted.eig, atol=1e-10)


@pytest.mark.filterwarnings("ignore:Dropped 1 of 5 rows")
def test_a_formula_follows_the_same_rule():
    for cells, problem in SPOILT:
        with pytest.raises(ValueError, match=rf"column 'x' .*{problem}.*factor\(x\)"):
            lda("g ~ u + x", beside(cells))
    for cells in CATEGORIES:
        assert fit_formula("g ~ x", beside(cells)).matrix.shape[1] == len(set(cells)) - 1


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["170 cm", "182 cm", "165 cm"] * 10, "the unit 'cm'"),
        ([*"12345" * 6, "?"], "numeric but for '[?]'"),
    ],
)
def test_a_few_values_that_repeat_are_categories_only_in_a_role_for_categories(cells, problem):
    table = beside(cells)
    with pytest.raises(ValueError, match=problem):
        FAMD(table)
    assert len(PCA(table, quali_sup=["f", "g", "x"]).quali_sup.eta2) == 3


def test_many_whole_numbers_as_text_are_codes_only_in_a_role_for_categories():
    table = beside([str(year) for year in range(1990, 2020)] * 2)
    assert len(PCA(table, quali_sup=["f", "g", "x"]).quali_sup.coord) == 34
    with pytest.raises(ValueError, match="'x' holds numbers as text"):
        FAMD(table)


def test_a_long_spoilt_measurement_is_not_taken_for_an_identifier():
    with pytest.raises(ValueError, match="numeric but for '<5' in row 'r3000'"):
        FAMD(beside([*(f"{row}.5" for row in range(3000)), "<5"]))


# Booleans

ON_DUMMIES = {
    "PCA": lambda t: PCA(t, quanti_sup="sugar_sugar"),
    "CA": lambda t: CA(t[t.to_numpy(float)[:, 1:].any(axis=1)], col_sup=t.columns[:1]),
    "lda": lambda t: lda(t, TEA["sex"]),
    "lda by name": lambda t: lda(t.assign(sex=TEA["sex"]), "sex"),
    "MFA": lambda t: MFA(t, [2, 3, 3], ["s", "c", "s"]),
    "GPA": lambda t: GPA(t.iloc[:40, [0, 1, 3, 5]], group=[2, 2]),
    "imputePCA": lambda t: fm.imputePCA(t),
}
FORMS = [bool, "boolean", object, pd.SparseDtype(bool, False)]


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize("name", ON_DUMMIES)
def test_booleans_are_0_and_1_where_numbers_are_needed(name, form, tmp_path):
    table = DUMMIES.astype(form)
    res, wanted = ON_DUMMIES[name](table), ON_DUMMIES[name](DUMMIES.astype(float))
    assert table.equals(DUMMIES.astype(form))
    assert_equal(res, wanted)
    assert_equal(repeated_by_its_script(res), res)
    assert_identical(res, fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")))
    if hasattr(res, "predict"):
        assert_equal(res.predict(table.iloc[1:2]), wanted.predict(DUMMIES.iloc[1:2].astype(int)))


@pytest.mark.r
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("name", [name for name in ON_DUMMIES if name != "imputePCA"])
def test_r_gets_the_same_0_and_1(name, sparse):
    report = fm.r.compare(ON_DUMMIES[name](DUMMIES.astype(FORMS[-1] if sparse else bool)))
    assert report.ok, str(report)


def test_what_follows_a_pca_of_dummies_sees_numbers():
    res, wanted = PCA(DUMMIES), PCA(DUMMIES.astype(float))
    assert_equal(fm.dimdesc(res)["Dim.1"], fm.dimdesc(wanted)["Dim.1"])
    assert fm.dimdesc(res)["Dim.1"].quali is None


def test_booleans_may_come_where_a_formula_was_fitted_on_0_and_1():
    fit = lda("sex ~ .", DUMMIES.astype(int).assign(sex=TEA["sex"]))
    assert_equal(fit.predict(DUMMIES), fit.predict())


def test_booleans_may_be_quantities_beside_a_ca():
    table = fm.load_dataset("children").iloc[:14, :5].assign(b=[True, False] * 7)
    assert_equal(CA(table, quanti_sup="b"), CA(table.astype(int), quanti_sup="b"))


def test_a_gap_among_booleans_takes_the_mean():
    table = DUMMIES.astype("boolean")
    table.iloc[0, 0] = pd.NA
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        assert PCA(table).call.X.iloc[0, 0] == pytest.approx(DUMMIES.iloc[1:, 0].mean())


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_booleans_stay_categories_where_a_method_takes_those(form):
    table, name = DUMMIES.astype(form), "sugar_sugar"
    assert len(MCA(table).var.coord) == len(FAMD(table).quali_var.coord) == 16
    assert_equal(MCA(table).predict(table), MCA(DUMMIES).predict(DUMMIES))
    assert list(PCA(table, quali_sup=name).quali_sup.coord.index) == ["FALSE", "TRUE"]
    assert len(MFA(table, [5, 3], ["s", "n"]).quali_var.coord) == 6
    fit = lda("sex ~ .", table.assign(sex=TEA["sex"]))
    np.testing.assert_allclose(fit.predict(table).x, lda(DUMMIES, TEA["sex"]).predict().x)


def test_describe_takes_sparse_columns():
    table = pd.DataFrame({"n": [0, 0, 3, 1], "gap": [np.nan, 2, 0, 7], "b": [True, False] * 2})
    sparse = table.apply(pd.arrays.SparseArray)
    assert all(isinstance(dtype, pd.SparseDtype) for dtype in sparse.dtypes)
    assert str(fm.describe(sparse)) == str(fm.describe(table))


# Several levels of names


@each_method
def test_every_method_reads_two_levels_of_column_names(method):
    table = method.table(0)
    arguments = (table.drop(columns="group"), table["group"]) if method.grouped else (table,)
    arguments = method.arguments(table) if method.arguments else arguments
    titled = [
        pd.concat({"all": each}, axis=1) if isinstance(each, pd.DataFrame) else each
        for each in arguments
    ]
    res = method.function(*titled, **method.options)
    assert_equal(res, method.example())
    assert_equal(repeated_by_its_script(res), res)


@each_method
def test_every_method_keeps_two_levels_of_row_names(method, tmp_path):
    table = method.table(0)
    index = pd.MultiIndex.from_arrays([np.arange(len(table)) % 2, table.index])
    res = method.fit(table.set_axis(index))
    for name in {"eig", "scaling"} & set(res):
        np.testing.assert_allclose(res[name], method.example()[name], atol=1e-9)
    assert_identical(res, fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")))
    assert_equal(repeated_by_its_script(res), res)
    assert not hasattr(res, "summary") or str(res.summary())


def test_a_name_is_joined_to_its_title_only_if_it_repeats():
    table = pd.concat({"A": RUNS, "B": REST.rename(columns={"Discus": "100m"})}, axis=1)
    res = PCA(table, quanti_sup=["B.100m", "Javeline"])
    assert list(res.var.coord.index[:2]) == ["A.100m", "Long.jump"]
    for rows in (table, table.iloc[:, ::-1], table.drop(columns=[("B", "100m")])):
        np.testing.assert_allclose(res.predict(rows).coord, res.ind.coord)


def test_columns_may_still_be_chosen_and_weighed_by_both_names():
    wanted = PCA(EVENTS, quanti_sup=REST.columns)
    for chosen in (TITLED[["B"]].columns, list(TITLED.columns[5:])):
        assert_equal(PCA(TITLED, quanti_sup=chosen), wanted)
    assert_equal(PCA(TITLED, col_w=TITLED.var().iloc[::-1]), PCA(EVENTS, col_w=EVENTS.var()))


def test_a_column_with_one_name_keeps_it():
    table = TITLED.copy()
    table["best", ""] = EVENTS.max(axis=1) ** 2
    table["Unnamed: 11_level_0", "rank"] = np.arange(41)
    assert list(PCA(table).var.coord.index[-2:]) == ["best", "rank"]
    with pytest.raises(ValueError, match="'rank' has no title above it"):
        MFA(table)


def test_the_titles_are_the_groups():
    named = dict(group=[5, 5], name_group=["A", "B"])
    mixed_up = TITLED.iloc[:, [0, 5, 1, 6, 2, 7, 3, 8, 4, 9]]
    for function in (MFA, GPA):
        wanted = function(EVENTS, **named)
        for res in (function(TITLED), function(TITLED, group=[5, 5]), function(mixed_up)):
            assert_equal(res, wanted)
            assert_equal(repeated_by_its_script(res), wanted)
        with pytest.raises(TypeError, match="group is needed"):
            function(EVENTS)
    assert MFA(TITLED, [3, 7]).call.name_group == ("Gr1", "Gr2")
    assert MFA(TITLED, name_group=["x", "y"]).call.name_group == ("x", "y")
    weights = np.arange(41) % 3 + 1
    weighted = pd.concat({"A": RUNS.assign(n=weights), "B": REST}, axis=1)
    assert_equal(MFA(weighted, row_w="n"), MFA(EVENTS, **named, row_w=weights))
    assert list(MFA(TITLED, type={"A": "c"}, num_group_sup="B").group.coord_sup.index) == ["B"]


def nested():
    two = {"x": slice(0, 2), "y": slice(2, 5)}
    days = {
        day: pd.concat({name: part.iloc[:, at] for name, at in two.items()}, axis=1)
        for day, part in (("A", RUNS), ("B", REST))
    }
    return pd.concat(days, axis=1)


def test_the_titles_are_the_hierarchy():
    table = nested()
    names = [["A.x", "A.y", "B.x", "B.y"], ["A", "B"]]
    wanted = HMFA(EVENTS, [[2, 3, 2, 3], [2, 2]], name_group=names)
    for res in (HMFA(table), HMFA(table.iloc[:, [0, 5, 1, 6, 2, 7, 3, 8, 4, 9]])):
        assert_equal(res, wanted)
        assert_equal(repeated_by_its_script(res), wanted)
    assert list(HMFA(TITLED, [None, [2]]).group.coord[0].index) == ["A", "B"]
    np.testing.assert_allclose(HMFA(TITLED).eig, MFA(TITLED).eig)


def crossed():
    return pd.crosstab([TEA["sex"], TEA["Tea"]], [TEA["sugar"], TEA["where"]])


def test_a_cross_table_of_several_factors(tmp_path):
    res = CA(crossed(), row_sup=[("F", "green")], col_sup="sugar.tea shop")
    assert res.row.coord.index[0] == ("F", "black")
    assert res.col.coord.index[0] == "No.sugar.chain store"
    assert "F, black" in str(res.summary())
    assert_equal(res.predict(crossed().loc[[("F", "green")]]), res.row_sup)
    assert len(fm.dimdesc(res)["Dim 1"].row) == 6
    assert len(fm.HCPC(res, nb_clust=2, max=3, min=2).data_clust) == 5
    assert res.plot().has_data()
    assert res.to_excel(tmp_path / "res.xlsx").exists()


@pytest.mark.r
@pytest.mark.parametrize(
    "fit", [lambda: MFA(TITLED), lambda: HMFA(nested()), lambda: GPA(TITLED), lambda: CA(crossed())]
)
def test_r_gets_the_flat_names_and_the_groups(fit):
    report = fm.r.compare(fit())
    assert report.ok, str(report)


def test_descriptions_and_formulas_go_by_the_lower_name():
    iris = fm.load_dataset("iris")
    table = pd.concat({"size": iris.iloc[:, :4], "kind": iris[["Species"]]}, axis=1)
    for work in (
        lambda t: fm.catdes(t, "Species"),
        lambda t: fm.condes(t, "Petal.Width"),
        lambda t: lda("Species ~ Petal.Width + Sepal.Width", t).predict(t),
        lambda t: lda(t, "Species").predict(t),
        lambda t: fm.imputeFAMD(t),
        lambda t: fm.HCPC(t),
        fm.describe,
    ):
        assert_equal(work(table), work(iris))


# The order of levels


def test_signs_sort_before_letters_and_a_curly_quote_as_a_straight_one():
    levels = ["«oui»", "<5", "≤5", "≥5", "$5", "€5", "5", "J'adore", "J’aime", "J'ignore"]
    assert sorted(set(levels), key=collation_key) == levels


@pytest.mark.r
@pytest.mark.parametrize("locale", ["en_US", "fr_FR"])
def test_signs_sort_as_in_a_desktop_r(locale):
    from pyfactominer.r.live import session

    codes = [*range(32, 127), *range(161, 173), *range(174, 183), *range(184, 192)]
    signs = [*map(chr, codes), *"×÷–—‐‘’‚“”„‹›•…‰†€₹₩−≤≥≠≈∞√←→↑↓★✓😀éÉèàçñöß\u00a0"]
    rng = np.random.default_rng(0)
    words = sorted({"".join(rng.choice(signs, rng.integers(1, 4))) for _ in range(3000)})
    words += [f"{sign}{letter}" for sign in signs for letter in "az" if sign + letter not in words]
    code = 'icuSetCollate(locale = place); on <- sort(words); icuSetCollate(locale = "en_US"); on'
    assert sorted(words, key=collation_key) == list(session.run(code, words=words, place=locale))
