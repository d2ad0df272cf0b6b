"""MFA equals R's, whole result, over its options."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import MFA, R
from pyfactominer.r.live import session
from tests.methods.mfa_tables import WINE, estimated, grouped
from tests.parity.check import assert_same
from tests.parity.hcpc_cases import assert_same_hcpc
from tests.parity.mfa_cases import all_differences, assert_same_mfa, centred, in_r, mended
from tests.parity.test_mca import SUMMARIES
from tests.parity.test_summary import below_call, r_summary

REAL = {
    "wine": WINE | dict(num_group_sup=R[1, 6]),
    "poison": dict(group=[2, 2, 5, 6], type=list("snnn"), num_group_sup=R[1:2]),
    "mortality": dict(group=[9, 9], type=["f", "f"], name_group=["1979", "2006"]),
}
WEIGHTS = np.arange(30) % 3 + 1.0


@pytest.mark.parametrize("name", REAL)
def test_the_examples_of_rs_help_need_no_mending(name):
    table = fm.load_dataset(name)
    ours, theirs = MFA(table, **REAL[name]), in_r(table, **REAL[name])
    assert not all_differences(ours, theirs)
    for options in SUMMARIES:
        assert below_call(ours.summary(**options)) == r_summary(theirs, **options), options
    assert_same(fm.dimdesc(ours), session.call("dimdesc", theirs))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("wine", dict(num_group_sup=None, ind_sup=R[3, 1], ncp=2)),
        ("wine", dict(num_group_sup=R[2], row_w=np.arange(1.0, 22) % 13 + 1, ncp=3)),
        ("poison", dict(ind_sup=R[9], row_w=np.arange(54) % 4 + 1.0)),
        ("mortality", dict(ind_sup=R[60:62], ncp=3)),
    ],
)
def test_real_tables(name, options):
    ours, theirs = assert_same_mfa(fm.load_dataset(name), **REAL[name] | options)
    assert below_call(ours.summary()) == r_summary(theirs)


@pytest.mark.parametrize(
    ("types", "options"),
    [
        ("scnmff", {}),
        ("scnmff", dict(num_group_sup=R[2, 4, 6], ind_sup=R[2], ncp=2)),
        ("cmn", dict(row_w=WEIGHTS[2:], ind_sup=R[9, 4], ncp=3)),
        ("mmn", dict(row_w=WEIGHTS / WEIGHTS.sum(), num_group_sup=R[3], ncp=2)),
        ("ssf", dict(num_group_sup=R[3], ind_sup=R[2])),
        ("nnf", dict(ncp=2)),
        ("nns", dict(num_group_sup=R[3], ncp=3)),
        ("ffs", dict(num_group_sup=R[3])),
        ("sc", dict(ncp=np.inf)),
        ("scf", dict(weight_col_mfa=np.arange(1.0, 10))),
        ("snn", dict(excl=[None, R[2, 5], None], ncp=3)),
        ("snn", dict(excl=[None, R[2, 5], R[1, 9]], num_group_sup=R[3], ncp=3)),
    ],
    ids=lambda value: value if isinstance(value, str) else ",".join(value),
)
def test_groups_of_every_type(types, options):
    table, groups = grouped(types, seed=len(options))
    ours, theirs = assert_same_mfa(centred(table, groups | options), **groups | options)
    assert below_call(ours.summary(ncp=2)) == r_summary(theirs, ncp=2)


@pytest.mark.parametrize(("rows", "width"), [(8, 20), (2500, 3), (30, 1)])
def test_wide_tall_and_narrow_tables(rows, width):
    table, groups = grouped("scs" if width > 3 else "snss", rows=rows, width=width)
    ours, theirs = assert_same_mfa(table, **groups, num_group_sup=R[3], ncp=2)
    assert below_call(ours.summary()) == r_summary(theirs)


@pytest.mark.parametrize("column", ["x1", "f4"])
def test_gaps(column):
    table, groups = grouped("snn")
    table["f7"] = table["f7"].cat.reorder_categories(["c7", "a7", "b7"])
    table.loc["r3", ["x2", column]] = np.nan
    with pytest.warns(UserWarning, match="Filled"):
        assert_same_mfa(table, **groups, ncp=2)


@pytest.mark.parametrize("levels", [["a7", "k", "l"], ["f4", "Not f4", "a+b"]])
def test_level_names(levels):
    table, groups = grouped("snn")
    table["f4"] = table["f4"].cat.rename_categories(levels)
    table["f5"] = pd.Categorical(np.where(table["f5"] == "a5", "y", "n"))
    assert_same_mfa(table, **groups, ncp=2)


@pytest.mark.parametrize(
    ("types", "name", "aside", "label"),
    [("snf", "n7", None, "n7.1"), ("nsf", "x4", None, "x4.1"), ("snf", "n7", R[3], "n7")],
)
def test_a_column_spelled_like_an_earlier_level_is_told_apart(types, name, aside, label):
    table, groups = grouped(types)
    factor = table.select_dtypes("category").columns[0]
    table[factor] = table[factor].cat.rename_categories([name, "k", "l"])
    groups |= dict(num_group_sup=aside, ncp=2)
    ours = MFA(table, **groups)
    found = all_differences(ours, mended(table, **groups))
    repeated = set() if aside else {"$call$XTDC", "$global.pca$call$X"}  # R has the name twice
    assert {line.split(":")[0] for line in found} == repeated
    assert label in ours.quanti_var.coord.index.append((ours.freq or ours.freq_sup).coord.index)
    assert ours.call.group_of[label] == ours.call.group_of[name]


@pytest.mark.parametrize("aside", [None, R[3]])
def test_a_group_of_one_binary_factor(aside):
    table = grouped("ss")[0].assign(kind=["red"] * 12 + ["white"] * 18)
    assert_same_mfa(table, group=[3, 3, 1], type=["s", "s", "n"], num_group_sup=aside)


def test_tab_comp():
    table, groups, disjunctive = estimated()
    call = "list(group.mod = c(3, 12, 12), ind.var = list(1:3, 4:15, 16:27))"
    imputed = session.evaluate(f"list(tab.disj = as.matrix(z), call = {call})", z=disjunctive)
    ours = MFA(table, **groups, ncp=3, tab_comp={"tab.disj": disjunctive})
    found = all_differences(ours, mended(table, **groups, ncp=3, tab_comp=imputed))
    # R then has no factor in its PCA, so no test of a category. Its cos2 is among the differences.
    assert {line.split(":")[0] for line in found if "not in R's" not in line} == {
        "$quali.var$cos2",
        "$global.pca$call$X",
        "$global.pca$quali.var",
    }


def test_predict_and_reconst():
    table, groups = grouped("scs")
    ours, theirs = MFA(table[5:], **groups), in_r(table[5:], **groups)
    assert_same(fm.predict(ours, table[:5]), session.call("predict", theirs, table[:5]))
    for ncp in (2, 5):
        assert_same(fm.reconst(ours, ncp), session.call("FactoMineR::reconst", theirs, ncp))


@pytest.mark.parametrize("extra", [{}, dict(ind_sup=R[2, 5])], ids=str)
def test_hcpc(extra):
    table, options = fm.load_dataset("wine"), REAL["wine"] | extra
    assert_same_hcpc((MFA(table, **options), in_r(table, **options)), nb_clust=3)


@pytest.mark.parametrize("long", ["G7", "G2", "r9", "r28", "x3", "x4", "a10", "n13", "n18"])
def test_the_margin_of_a_summary(long):
    (table, groups), new = grouped("ssnnffs"), {long: "a rather long name"}
    table = table.apply(lambda c: c.cat.rename_categories(new) if c.dtype == "category" else c)
    table = table.rename(index=new, columns=new)
    names = [new.get(f"G{number}", f"G{number}") for number in range(1, 8)]
    groups |= dict(name_group=names, num_group_sup=R[2, 4, 6], ind_sup=R[28:30], ncp=2)
    ours, theirs = MFA(table, **groups), mended(table, **groups)
    for shown in (dict(nbelements=2), dict(nbelements=2, nbind=9)):
        assert below_call(ours.summary(**shown)) == r_summary(theirs, **shown), shown


def test_the_r_script_repeats_groups_given_by_name():
    table, _ = grouped("snn")
    groups = {"b": ["f4", "f5"], "a": R[3, 1], "c": ["f7", "f8"]}
    ours = MFA(table, groups, {"b": "n", "c": "n"}, {"b": ["a4", "b5"]}, num_group_sup="c", ncp=2)
    theirs = session.evaluate(ours.r_code())
    for field in ("eig", "group", "ind", "quali.var"):
        assert_same(ours[field], session.evaluate("res[[field]]", res=theirs, field=field))
