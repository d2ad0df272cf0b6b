"""Where R's MFA is wrong or stops: live R shows the fault, and its right figures prove ours."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import MFA, R
from pyfactominer.r.live import session
from tests.methods.mfa_tables import WINE, grouped, wine
from tests.parity.check import assert_same, differences
from tests.parity.mfa_cases import centred, in_r

WEIGHTS = np.arange(30) % 3 + 1


def part(res, path):
    return session.run(f"res${path}", res=res)


def assert_mended(ours, wrong, right):
    assert differences(ours, wrong)
    assert_same(ours, right)


def test_predict_matches_columns_by_name():
    table, groups = grouped("ss")
    theirs, shuffled = in_r(table, **groups), table.iloc[:4, ::-1]
    wrong, right = (session.call("predict", theirs, new) for new in (shuffled, table[:4]))
    assert_mended(MFA(table, **groups).predict(shuffled), wrong, right)


def test_predict_gives_a_training_row_with_categories_its_position():
    table, groups = grouped("sn")
    theirs = in_r(table, **groups)
    wrong, right = part(session.call("predict", theirs, table), "coord"), part(theirs, "ind$coord")
    assert_mended(MFA(table, **groups).predict(table).coord, wrong, right)


@pytest.mark.parametrize("types", ["sm", "ff"])
def test_predict_takes_every_type(types):
    table, groups = grouped(types)
    with pytest.raises(session.RError):
        session.call("predict", in_r(table[3:], **groups), table[:3])
    placed = part(in_r(table, **groups, ind_sup=R[1:3]), "ind.sup$coord")
    assert_same(MFA(table[3:], **groups).predict(table[:3]).coord, placed)


def test_one_axis():
    table = fm.load_dataset("wine")
    with pytest.raises(session.RError):
        in_r(table, **WINE, ncp=1)
    partial = part(in_r(table, **WINE), "ind$coord.partiel")
    assert_same(wine(ncp=1).ind.coord_partiel, partial[["Dim.1"]])


def test_one_active_group():
    table, groups = grouped("ss")
    with pytest.raises(session.RError):
        in_r(table, **groups, num_group_sup=R[2])
    values = part(session.call("PCA", table.iloc[:, :3], graph=False), "eig")["eigenvalue"]
    assert_same(MFA(table, **groups, num_group_sup=R[2]).eig["eigenvalue"], values / values.max())


def test_a_mixed_group_whose_factors_have_as_many_levels():
    table, groups = grouped("sm")
    table["f6"] = pd.Categorical(np.resize(["k", "l", "m"], 30))
    with pytest.raises(session.RError):
        in_r(table, **groups)
    alone = part(session.call("FAMD", table.iloc[:, 3:], graph=False), "eig")
    ours = MFA(table, **groups)
    assert_same(ours.separate_analyses["Gr2"].eig, alone)
    assert_same(ours.call.col_w.to_numpy()[3:], np.full(7, 1 / alone.iloc[0, 0]))


def test_supplementary_groups_in_any_order():
    table = fm.load_dataset("wine")
    wrong, right = (part(in_r(table, **WINE, num_group_sup=s), "group") for s in (R[6, 2], R[2, 6]))
    assert_mended(wine(num_group_sup=R[6, 2]).group, wrong, right)


def test_partial_categories_beside_an_unscaled_group():
    table, groups = grouped("scn")
    ours = MFA(table, **groups).quali_var
    wrong, right = (part(in_r(t, **groups), "quali.var") for t in (table, centred(table, groups)))
    assert_mended(ours, wrong, right)
    assert_same(ours.coord_partiel.to_numpy().reshape(-1, 3, 5).mean(axis=1), ours.coord.to_numpy())


def test_the_cos2_of_a_mixed_group_does_not_depend_on_ncp():
    table, groups = grouped("sm")
    wrong, right = (part(in_r(table, **groups, ncp=k), "group$cos2[, 1:2]") for k in (2, 9))
    assert_mended(MFA(table, **groups, ncp=2).group.cos2, wrong, right)


def test_the_cos2_of_a_group_with_weight_col_mfa():
    table, groups = grouped("ss")
    theirs = part(in_r(table, **groups, weight_col_mfa=np.arange(1, 7)), "group")
    ours = MFA(table, **groups, weight_col_mfa=np.arange(1, 7)).group.cos2
    assert_mended(ours, theirs["cos2"], (theirs["coord"] ** 2).div(theirs["dist2"], axis=0))


@pytest.mark.parametrize("levels", [["1", "2", "3"], ["n", "y", "z"], ["x1", "k", "l"]])
def test_contributions_do_not_depend_on_the_names_of_levels(levels):
    table, groups = grouped("sn")
    renamed = table.assign(f4=table["f4"].cat.rename_categories(levels))
    wrong, right = (part(in_r(t, **groups), "quali.var$contrib") for t in (renamed, table))
    assert_mended(MFA(renamed, **groups).quali_var.contrib, wrong, right.set_axis(wrong.index))


@pytest.mark.parametrize(("types", "aside"), [("sff", None), ("ssf", R[3])])
def test_row_weights_with_frequencies(types, aside):
    table, groups = grouped(types)
    groups |= dict(num_group_sup=aside, ncp=2)
    repeated = table.loc[table.index.repeat(WEIGHTS)].reset_index(drop=True)
    wrong, right = in_r(table, **groups, row_w=WEIGHTS), in_r(repeated, **groups)
    ours = MFA(table, **groups, row_w=WEIGHTS)
    assert_mended(ours.group, part(wrong, "group"), part(right, "group"))


def test_categories_are_tested_on_the_rows_beside_frequencies():
    table, groups = grouped("nf")
    theirs, ours = in_r(table, **groups), MFA(table, **groups)
    right = session.run(
        """PCA(cbind(res$call$XTDC, x), FALSE, quali.sup = 16:18, row.w = 30 * res$call$row.w,
               col.w = res$call$col.w, graph = FALSE)$quali.sup$v.test""",
        res=theirs,
        x=table.iloc[:, :3],
    )
    assert_mended(ours.quali_var.v_test, part(theirs, "quali.var$v.test"), right)


def test_the_summaries_are_of_the_active_rows():
    table, groups = grouped("sn")
    table.iloc[0, 0] = 1000
    ours, wrong = MFA(table, **groups, ind_sup=R[1]), in_r(table, **groups, ind_sup=R[1])
    for name in ("summary.quanti", "summary.quali"):
        assert_mended(ours[name], part(wrong, name), part(in_r(table[1:], **groups), name))


def test_counts_of_categories_follow_the_weights():
    table, groups = grouped("sn")
    repeated = table.loc[table.index.repeat(WEIGHTS)].reset_index(drop=True)
    wrong, right = in_r(table, **groups, row_w=WEIGHTS), in_r(repeated, **groups)
    ours = MFA(table, **groups, row_w=WEIGHTS).summary_quali
    assert_mended(ours, part(wrong, "summary.quali"), part(right, "summary.quali"))


def test_tab_comp_with_nothing_estimated_changes_no_cos2():
    table, groups = grouped("nn")
    disjunctive = fm.tab_disjonctif(table)
    call = "list(group.mod = c(12, 12), ind.var = list(1:12, 13:24))"
    imputed = session.evaluate(f"list(tab.disj = as.matrix(z), call = {call})", z=disjunctive)
    wrong, right = in_r(table, **groups, tab_comp=imputed), in_r(table, **groups)
    ours = MFA(table, **groups, tab_comp=disjunctive).quali_var.cos2
    assert_mended(ours, part(wrong, "quali.var$cos2"), part(right, "quali.var$cos2"))


def test_no_axis_is_kept_beyond_the_eigenvalues():
    table, groups = grouped("nn", width=1)
    theirs = in_r(table, **groups)
    coord = part(theirs, "ind$coord")
    assert (len(part(theirs, "eig")), coord.shape[1]) == (4, 5)
    assert coord["Dim.5"].abs().max() < 1e-7
    assert_same(MFA(table, **groups).ind.coord, coord.iloc[:, :4])


def test_r_has_half_the_digits_of_an_excluded_category():
    table, groups = grouped("sn")
    groups |= dict(excl=[None, R[2]], ncp=3)
    theirs = part(in_r(table, **groups), "separate.analyses$Gr2")
    ours = MFA(table, **groups).separate_analyses["Gr2"]
    # From R's own rows, which are exact: a category is at the mean of its standardised rows.
    rows = theirs["ind"]["coord"]
    right = (rows / rows.std(ddof=0))[table["f4"] == "b4"].mean().to_numpy()
    assert np.abs(ours.excl.coord.to_numpy() - right).max() < 1e-12
    assert np.abs(np.asarray(theirs["excl"]["coord"]) - right).max() > 1e-10


def test_reconst_beside_categories():
    table, groups = grouped("sn")
    wrong = session.call("FactoMineR::reconst", in_r(table, **groups, ncp=12))
    numbers = session.run("as.matrix(x)", x=table.iloc[:, :3])
    assert_mended(MFA(table, **groups, ncp=12).reconst(), wrong, numbers)
