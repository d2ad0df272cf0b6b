import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pyfactominer import (
    CA,
    DMFA,
    FAMD,
    HCPC,
    MCA,
    PCA,
    R,
    cutree,
    lda,
    load_dataset,
    predict,
    rotate,
)

DECATHLON, CHILDREN = load_dataset("decathlon"), load_dataset("children")
EVENTS, COUNTS, TEA = (
    DECATHLON.iloc[:, :10],
    CHILDREN.iloc[:14, :5],
    load_dataset("tea").iloc[:, :8],
)
WINE = load_dataset("wine").iloc[:, :8]
RES = HCPC(PCA(EVENTS))
CASES = {
    "PCA": (PCA, EVENTS),
    "CA": (CA, COUNTS),
    "MCA": (MCA, TEA),
    "FAMD": (FAMD, WINE),
    "rotated": (lambda table: rotate(MCA(table), 3), TEA),
    "table": (lambda table: table, DECATHLON),
}


def clusters(res):
    return res.data_clust["clust"]


def drawn(ax, gid):
    return [artist for artist in (*ax.collections, *ax.texts) if artist.get_gid() == gid]


@pytest.mark.parametrize("options", [{}, dict(consol=False), dict(consol=False, kk=9)], ids=str)
@pytest.mark.parametrize("name", CASES)
def test_predict_gives_each_row_its_cluster_back(name, options):
    analyse, table = CASES[name]
    res = pickle.loads(pickle.dumps(HCPC(analyse(table), 4, **options)))
    pd.testing.assert_series_equal(predict(res, table.iloc[:, ::-1]), clusters(res)[table.index])
    assert res.predict(table.iloc[[3]]).tolist() == [clusters(res)[table.index[3]]]


def test_predict_for_the_columns_of_a_ca():
    ca = CA(CHILDREN, row_sup=R[15:18], col_sup=R[6:8], row_w=np.arange(14) % 3 + 1)
    res = HCPC(ca, 2, cluster_CA="columns")
    np.testing.assert_allclose(res._elements().place(CHILDREN.T[5:]), ca.col_sup.coord)
    assert res.predict(COUNTS.T).equals(clusters(res))


def test_a_new_row_goes_to_the_nearest_centre():
    new = EVENTS + np.random.default_rng(0).normal(size=(41, 10)) * EVENTS.std().to_numpy()
    centres = RES.call.X.groupby("clust", observed=True).mean().to_numpy()
    gaps = RES.call.analysis.predict(new).coord.to_numpy()[:, None] - centres
    assert RES.predict(new).tolist() == ((gaps**2).sum(axis=2).argmin(axis=1) + 1).tolist()


@given(st.integers(0, 10**6), st.sampled_from(list(CASES)), st.sampled_from(["ward", "average"]))
def test_the_order_of_the_rows_changes_nothing(seed, name, method):
    analyse, table = CASES[name]
    shuffled = table.sample(frac=1, random_state=seed)
    plain, moved = (HCPC(analyse(x), method=method, description=False) for x in (table, shuffled))
    assert clusters(moved)[table.index].equals(clusters(plain)[table.index])
    assert (moved.call.t.tree.merge == plain.call.t.tree.merge).all()


@given(st.integers(0, 10**6))
def test_whole_weights_give_the_tree_of_repeated_rows(seed):
    weights = np.random.default_rng(seed).integers(1, 4, 41)
    weighted = HCPC(PCA(EVENTS, row_w=weights), consol=False, description=False)
    repeated = HCPC(
        PCA(EVENTS.take(np.arange(41).repeat(weights))), consol=False, description=False
    )
    np.testing.assert_allclose(weighted.call.t.within, repeated.call.t.within[:40], rtol=1e-9)
    pairs = set(zip(clusters(weighted).repeat(weights), clusters(repeated), strict=True))
    assert len(pairs) == weighted.call.t.nb_clust == repeated.call.t.nb_clust


def test_a_row_of_weight_0_is_placed_afterwards():
    res, without = HCPC(PCA(EVENTS, row_w=[0] * 3 + [1] * 38)), HCPC(PCA(EVENTS, ind_sup=R[1:3]))
    assert clusters(res).equals(without.predict(EVENTS))
    pd.testing.assert_frame_equal(res.call.X, without.call.X)
    assert str(res.desc_var) == str(without.desc_var)


def test_the_weights_of_a_ca_count_in_its_description():
    weights = np.arange(14) % 3 + 1
    weighted = HCPC(CA(COUNTS, row_w=weights), 3)
    assert str(weighted.desc_var) == str(HCPC(CA(COUNTS.mul(weights, axis=0)), 3).desc_var)


def test_a_rotation_of_all_the_axes_of_a_table_keeps_the_rows_apart():
    turned = rotate(PCA(EVENTS), 3)
    res = HCPC(turned, 4)
    pd.testing.assert_frame_equal(res.call.X.loc[EVENTS.index].iloc[:, :5], turned.ind.coord)
    assert res.call.t.within[1] == pytest.approx(turned.ind.coord.var(ddof=0).sum())


@pytest.mark.parametrize("side", ["rows", "columns"])
def test_a_sparse_ca(side):
    dense, thin = (
        HCPC(CA(make(COUNTS.to_numpy())), 3, cluster_CA=side)
        for make in (np.array, sparse.csr_array)
    )
    assert clusters(thin).tolist() == clusters(dense).tolist()
    assert str(thin.desc_var) == str(dense.desc_var)


def test_few_distinct_rows():
    res = HCPC([1.0, 5.0, 5.0, 1.0, 1.0, 5.0, 1.0, 1.0])
    assert clusters(res).tolist() == [1, 2, 2, 1, 1, 2, 1, 1] and res.call.vec
    assert res.predict([6, 0, 2]).tolist() == [2, 1, 1]
    assert clusters(HCPC(np.arange(400) % 4, kk=50)).value_counts().tolist() == [100] * 4


def test_repeated_row_names_and_a_column_named_clust():
    table = RES.data_clust.set_axis(["same"] * 41)
    with pytest.warns(UserWarning, match="clust.1"):
        res = HCPC(PCA(table, quali_sup="clust"))
    assert list(res.data_clust.columns[-2:]) == ["clust.1", "clust"]
    assert clusters(res).tolist() == clusters(RES).tolist()
    assert list(table.columns[-1:]) == ["clust"]


def test_the_seed_and_the_warning_of_kk():
    with pytest.warns(UserWarning, match="not consolidated"):
        first = HCPC(EVENTS, kk=15)
    assert first.call.X.equals(HCPC(EVENTS, kk=15, consol=False).call.X)
    assert not first.call.X.equals(HCPC(EVENTS, kk=15, consol=False, seed=2).call.X)


def test_a_consolidation_that_is_cut_short_says_so():
    with pytest.warns(UserWarning, match="iter_max"):
        HCPC(np.random.default_rng(0).normal(size=(500, 4)), 8, iter_max=1)


def test_the_tree_can_be_cut_again():
    res = HCPC(PCA(EVENTS), 5, consol=False)
    assert len(set(zip(cutree(res.call.t.tree, 5), res.call.X["clust"], strict=True))) == 5


@pytest.mark.parametrize(
    ("res", "options", "words"),
    [
        (EVENTS, dict(nb_clust=41), "40 at most"),
        (EVENTS, dict(nb_clust=2.5), "nb_clust"),
        ([1, 1, 2, 2, 3, 3], dict(nb_clust=4), "3 of them distinct"),
        (EVENTS[:2], {}, "three rows"),
        (EVENTS, dict(min=1), "min must"),
        (EVENTS, dict(min=5, max=3), "min=5"),
        (EVENTS, dict(kk=2), "kk must"),
        (EVENTS, dict(method="wald"), "'ward'"),
        (EVENTS, dict(metric="manhatan"), "'manhattan'"),
        (EVENTS, dict(cluster_CA="columns"), "result of a CA"),
        (EVENTS, dict(consol="FALSE"), "consol"),
        (EVENTS, dict(proba=5), "proba"),
        (TEA, {}, "MCA"),
        (EVENTS.assign(Discus=EVENTS["Discus"].astype(str)), {}, "'Discus' holds numbers as text"),
        (lda("Species ~ .", load_dataset("iris")), {}, "result of PCA"),
        (np.arange(20_001.0), dict(method="average"), "kk"),
        (np.arange(20_001.0), dict(metric="manhattan"), "kk"),
    ],
)
def test_bad_input(res, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        HCPC(res, **options)


def test_the_tree_picture():
    ax, tree = RES.plot(choice="tree", max_plot=6), RES.call.t.tree
    names = drawn(ax, "leaf")
    assert [text.get_text() for text in names] == list(tree.labels[tree.order - 1])
    assert len({(clusters(RES)[t.get_text()], tuple(t.get_color())) for t in names}) == 4
    assert len(ax.patches) == 4
    assert [bar.get_height() for bar in ax.child_axes[0].patches] == RES.call.t.inert_gain[
        :6
    ].tolist()
    bare = RES.plot(choice="tree", rect=False, tree_barplot=False, ind_names=False, title="Mine")
    assert (
        not (bare.patches or bare.child_axes or drawn(bare, "leaf")) and bare.get_title() == "Mine"
    )
    rooted = HCPC(PCA(EVENTS), graph_scale="sqrt-inertia").plot(choice="tree")
    assert drawn(rooted, "tree")[0].get_segments()[-1][-1, 1] == np.sqrt(tree.height[-1])


def test_the_bars():
    bars = RES.plot(choice="bar").patches
    assert [bar.get_height() for bar in bars] == RES.call.t.inert_gain[:15].tolist()
    assert [bar.get_facecolor() == bars[0].get_facecolor() for bar in bars].count(True) == 3


def test_the_map():
    ax = RES.plot((1, 3), "map", centers_plot=True, t_level="centers", ind_names=False)
    (points,), (branches,), X = drawn(ax, "ind"), drawn(ax, "tree"), RES.call.X
    np.testing.assert_allclose(points.get_offsets(), X[["Dim.1", "Dim.3"]])
    assert len(np.unique(points.get_facecolors(), axis=0)) == 4
    centres = X.groupby("clust", observed=True)[["Dim.1", "Dim.3"]].mean()
    np.testing.assert_allclose(drawn(ax, "centres")[0].get_offsets(), centres)
    assert len(branches.get_segments()) == 6
    np.testing.assert_allclose(branches.get_segments()[-1][-1], 0, atol=1e-12)
    assert not drawn(RES.plot(choice="map", draw_tree=False), "tree")


def test_in_3d_the_tree_stands_on_its_rows():
    ax = RES.plot(angle=60)
    ax.figure.canvas.draw()
    points, branches = (
        drawn(ax, "ind")[0].get_offsets(),
        np.array(drawn(ax, "tree")[0].get_segments()),
    )
    assert np.abs(points[:, None] - branches[:, 0]).sum(axis=2).min(axis=1).max() < 1e-12
    assert (branches[:, 0, 0] == branches[:, 1, 0]).all()
    assert not np.allclose(drawn(RES.plot(), "ind")[0].get_offsets(), points)
    with pytest.raises(ValueError, match="angle"):
        RES.plot(angle=0)


def test_graph_draws_three_pictures_and_a_large_tree_its_top():
    HCPC(np.random.default_rng(0).normal(size=(1000, 2)), consol=False, graph=True)
    pictures = [plt.figure(number).axes[0] for number in plt.get_fignums()]
    assert [len(drawn(ax, "tree")[0].get_segments()) for ax in pictures] == [98] * 3


def test_columns_with_two_levels_of_names():
    table = EVENTS.set_axis(pd.MultiIndex.from_product([["a", "b"], range(5)]), axis=1)
    assert clusters(HCPC(PCA(table))).equals(clusters(RES))


def test_predict_needs_an_analysis_that_places_new_rows():
    iris = load_dataset("iris")
    with pytest.raises(ValueError, match="can't be placed on the axes of a DMFAResult"):
        HCPC(DMFA(iris, "Species")).predict(iris)
