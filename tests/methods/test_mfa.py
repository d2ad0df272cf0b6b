"""What holds of an MFA, whatever R says, and what it refuses."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import MFA, R
from pyfactominer.core import spectrum
from pyfactominer.core.factorial import covariances
from tests.laws.harness import assert_close, assert_contains, figures
from tests.methods.mfa_tables import estimated, grouped, wine

TYPES = st.text("scnmf", min_size=2, max_size=4)


@settings(max_examples=12)
@given(types=TYPES, seed=st.integers(0, 999))
def test_groups_are_balanced_and_points_are_the_means_of_their_partial_points(types, seed):
    table, groups = grouped(types, seed)
    res = MFA(table, **groups, ncp=np.inf)
    values = res.eig["eigenvalue"].to_numpy()
    assert 1 - 1e-9 <= values[0] <= len(types)
    np.testing.assert_allclose(res.group.coord.sum(), values, atol=1e-10)
    np.testing.assert_allclose(res.group.Lg.loc["MFA", "MFA"], ((values / values[0]) ** 2).sum())
    for name, alone in res.separate_analyses.items():
        own = np.asarray(alone.svd.vs) ** 2
        np.testing.assert_allclose(res.group.dist2[name], ((own / own[0]) ** 2).sum())
    for block in filter(None, [res.ind, res.quali_var]):
        partial = block.coord_partiel.to_numpy().reshape(len(block.coord), len(types), -1)
        np.testing.assert_allclose(partial.mean(axis=1), block.coord, atol=1e-9)
    assert_close(res.predict(table.iloc[::-1, ::-1]).coord, res.ind.coord)


@settings(max_examples=4)
@given(types=TYPES, seed=st.integers(0, 999))
def test_whole_weights_are_repeated_rows(types, seed):
    table, groups = grouped(types + "nf", seed)
    groups |= dict(num_group_sup=[-1], ncp=2)
    weights = np.random.default_rng(seed).integers(1, 4, len(table))
    weighted = figures(MFA(table, **groups, row_w=weights))
    repeated = figures(MFA(table.loc[table.index.repeat(weights)], **groups))
    by_row = ("$ind$", "$svd$U")
    assert_contains(
        repeated, {k: v for k, v in weighted.items() if not any(p in k for p in by_row)}
    )


@pytest.mark.parametrize("rows", [8, 30])
def test_every_route_to_the_covariances_agrees(rows, monkeypatch):
    table, groups = grouped("scs", rows=rows, width=9)
    wanted = figures(MFA(table, **groups, num_group_sup="Gr2"))
    monkeypatch.setattr(spectrum, "_SMALL_CELLS", 0)
    monkeypatch.setattr(covariances, "_SLAB_CELLS", 100)
    res = MFA(table, **groups, num_group_sup="Gr2")
    assert_contains(figures(res), wanted)
    first, second = (part.to_numpy() for part in (table.iloc[:, :9], table.iloc[:, -9:]))
    left, right = (z @ z.T for z in ((x - x.mean(0)) / x.std(0) for x in (first, second)))
    rv = (left * right).sum() / np.linalg.norm(left) / np.linalg.norm(right)
    assert res.group.RV.loc["Gr1", "Gr3"] == pytest.approx(rv)


def test_a_supplementary_group_moves_nothing():
    table, groups = grouped("snfm")
    without = MFA(table.iloc[:, :6], [3, 3], ["s", "n"])
    res = MFA(table, **groups, num_group_sup=["Gr4", "Gr3"])
    for field in ("eig", "ind", "quanti.var", "quali.var", "inertia.ratio"):
        assert_contains(figures(res[field]), figures(without[field]))
    assert_close(res.predict(table.iloc[:2, :6]).coord, res.ind.coord[:2])


def test_groups_by_name_leave_out_the_other_columns():
    table, _ = grouped("sns")
    res = MFA(table, {"late": ["x9", "x7"], "words": R[4:5]}, {"words": "n"}, {"words": "b4"})
    same = MFA(
        table[["x7", "x9", "f4", "f5"]],
        [2, 2],
        ["s", "n"],
        [None, R[2]],
        name_group=["late", "words"],
    )
    assert_contains(figures(res), figures(same))
    assert res.call.group_of.to_dict() == dict(x7="late", x9="late", f4="words", f5="words")
    assert "b4" not in res.quali_var.coord.index


def test_a_flip_reaches_the_fields_that_are_computed_when_read():
    table, groups = grouped("snfsnf")
    res = MFA(table, **groups, num_group_sup=R[4:6], ind_sup=["r2"], ncp=2)
    before, after = figures(res), figures(pickle.loads(pickle.dumps(res.flip(2))))
    for path, part in before.items():
        signed = path.endswith(("coord", "cor", "v.test", "coord.partiel", "$U", "$V"))
        if signed and not path.startswith(("$separate", "$group")):
            part = part * [1, -1]
        assert_close(after[path], part, path)
    assert_close(res.flip(2).predict(table).coord, res.ind.coord * [1, -1])


def test_later_changes_to_the_table_do_not_reach_the_fields_computed_when_read():
    table, groups = grouped("ss", rows=3000)
    ind, wanted = MFA(table, **groups).ind, MFA(table, **groups).ind.coord_partiel
    table.iloc[:, :] = 0.0
    pd.testing.assert_frame_equal(ind.coord_partiel, wanted)


def test_estimated_gaps():
    table, groups, disjunctive = estimated()
    options = dict(tab_comp=disjunctive, ind_sup=["r5"], ncp=2)
    res = MFA(table, **groups, **options)
    members = disjunctive.drop(index="r5").iloc[:, 3:]
    assert_close(res.quali_var.coord, (members / members.sum()).T @ res.ind.coord)
    assert_close(res.predict(table.loc[["r5"]]).coord, res.ind_sup.coord)
    mixed = MFA(table, [5, 4], ["m", "n"], **options)
    first = mixed.separate_analyses["Gr1"].eig.iloc[0, 0]
    assert mixed.call.col_w.iloc[0] == pytest.approx(1 / first)


def test_an_empty_row_or_column_of_frequencies_has_no_part():
    table, groups = grouped("sff", width=4)
    table.iloc[0, 4:], table["n6"] = 0, 0.0
    with pytest.warns(UserWarning, match="'r1'|'n6'") as caught:
        res = MFA(table, **groups, ncp=2)
    assert len(caught) == 2
    without = MFA(table[1:].drop(columns="n6"), [4, 3, 4], groups["type"], ncp=2)
    assert_contains(figures(res.ind), figures(without.ind))
    assert_close(res.separate_analyses["Gr2"].ind.coord, without.separate_analyses["Gr2"].ind.coord)


def test_a_level_of_supplementary_rows_alone_has_no_point():
    table, groups = grouped("sn")
    table["f4"] = ["new", *table["f4"][1:]]
    with pytest.warns(UserWarning, match="No active row has 'new' in column 'f4'"):
        res = MFA(table, **groups, ind_sup=["r1"])
    assert_contains(figures(res), figures(MFA(table[1:], **groups)))
    assert np.isfinite(res.ind_sup.coord_partiel.to_numpy()).all()


def test_a_factor_of_one_level_is_constant_in_a_tall_weighted_table():
    table, groups = grouped("sn", rows=3000)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(table))
    res = MFA(table.assign(f4="same"), **groups, row_w=weights)
    without = MFA(table.drop(columns="f4"), [3, 2], groups["type"], row_w=weights)
    assert_contains(figures(res.ind), figures(without.ind))
    assert not res.quali_var.coord.loc["same"].any()
    with pytest.raises(ValueError, match="Group 'Gr2' is the same in every active row"):
        MFA(table.assign(f4="a", f5="b", f6="c"), **groups, row_w=weights)


def test_counts_of_categories_are_whole_or_keep_their_digits():
    table, groups = grouped("sn")
    for weights, tolerance in ((np.ones(30), 0), (np.arange(1, 31) / 70, 1e-14)):
        counts = MFA(table, **groups, row_w=fm.count_weights(weights)).summary_quali["effectif"]
        wanted = weights @ fm.tab_disjonctif(table.iloc[:, 3:]).to_numpy()
        np.testing.assert_allclose(counts, wanted, rtol=tolerance)


def test_weight_col_mfa_says_where_it_does_not_apply():
    table, groups = grouped("sn")
    with pytest.warns(UserWarning, match="doesn't apply .*'f5'"):
        MFA(table, **groups, weight_col_mfa=[1, 2, 3, 1, 2, 1])


@pytest.mark.parametrize(("types", "ncp", "count"), [("snf", 2, 7), ("ss", 2, 5), ("sn", 1, 1)])
def test_graph_draws_rs_pictures(types, ncp, count):
    table, groups = grouped(types, rows=12)
    plt.close("all")
    MFA(table, **groups, ncp=ncp, graph=True)
    assert len(plt.get_fignums()) == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(group=[2, 5, 3, 10, 9, 1]), "add up to 30, and there are 31 .*'ens' takes 1, with 2"),
        (dict(group=[2, 5, 30, 10, 9, 2]), "'vis' takes 30, with 24 left"),
        (dict(group=[2, 0, 8, 10, 9, 2]), "size of group 'olf' must be a whole number from 1"),
        (dict(group=[], name_group=None), "group is empty"),
        (dict(type=None), "'orig' has the type 's', .* 'Label' .* the type 'n'"),
        (dict(type="n"), "'olf' has the type 'n', .* is numeric"),
        (dict(type={"orig": "n", "vis": "q"}), "'vis' has the type 'q'. The types are"),
        (dict(type={"origin": "n"}), "Did you mean 'orig'"),
        (dict(type=["n", "s"]), "type has 2 entries, and needs one for each of the 6"),
        (dict(name_group=list("abcdea")), "Two groups are named 'a'"),
        (dict(name_group=["a"]), "1 name for 6 groups"),
        (dict(num_group_sup="olfa"), "Did you mean 'olf"),
        (dict(num_group_sup=[1, 6]), r"R\[1, 6\]"),
        (dict(num_group_sup=R[1:6]), "No active group"),
        (dict(excl={"vis": "Nuance"}), "in group 'vis': only a group of type 'n'"),
        (dict(excl={"orig": "Saumure"}), "in group 'orig'.*Did you mean 'Saumur'"),
        (dict(excl={"orig": R[1:7]}), "every category is left out"),
        (dict(weight_col_mfa=[1] * 30 + [0]), "is 0 for 'Typical'"),
        (dict(group={"a": R[3:5], "b": R[5:6]}, name_group=None), "in group 'a' and in group 'b'"),
        (dict(group={"a": R[3:5], "b": []}, name_group=None), "'b' has no column"),
        (dict(group={"a": ["Nuances"]}, name_group=None), "Group 'a'.*Did you mean 'Nuance'"),
        (dict(group={"a": 2, "b": 29}, name_group=None), "Give sizes as a list"),
    ],
)
def test_bad_groups(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        wine(**options)


@pytest.mark.parametrize(
    ("cells", "value", "message"),
    [
        ((2, 4), -1, "'Gr2' holds frequencies, and column 'n5' has -1 in row 'r3'"),
        ((2, 4), np.nan, "column 'n5' has a gap in row 'r3'"),
        ((2, 1), np.inf, "'x2' has an infinite value in row 'r3'"),
        ((slice(None), slice(3)), 7, "Group 'Gr1' is the same in every active row"),
        ((slice(None), slice(3, 6)), 7, "Group 'Gr2' is the same in every active row"),
    ],
)
def test_bad_cells(cells, value, message):
    table, groups = grouped("sf")
    table.iloc[cells] = value
    with pytest.raises(ValueError, match=message):
        MFA(table, **groups)


def test_counts_in_the_same_proportions_in_every_row_are_no_axis():
    table, groups = grouped("sf")
    table.iloc[:, 3:] = np.outer(np.arange(3, 33), [1, 3, 7])
    with pytest.raises(ValueError, match="Group 'Gr2' is the same in every active row"):
        MFA(table, **groups)


def test_reconst_needs_numbers():
    table, groups = grouped("nf")
    with pytest.raises(ValueError, match="no active group has any"):
        fm.reconst(MFA(table, **groups))
