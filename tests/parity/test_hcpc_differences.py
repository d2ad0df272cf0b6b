"""Where R's HCPC is wrong, crashes, or leaves the answer to rounding noise."""

import numpy as np
import pandas as pd
import pytest

from pyfactominer import CA, HCPC, PCA, load_dataset
from pyfactominer.r.live import session
from tests.parity.check import assert_same, differences
from tests.parity.hcpc_cases import analysed, assert_same_partition, in_r, table_of

EVENTS = load_dataset("decathlon").iloc[:, :10]
WEIGHTS = np.arange(41) % 7 + 1


def catdes_of_repeated_rows(table, weights):
    code = "catdes(x[rep(seq_along(w), round(w)), ], ncol(x))[c('quanti.var', 'quanti')]"
    return session.run(code, x=table, w=np.asarray(weights))


def numeric_part(description):
    return {"quanti.var": description.quanti_var, "quanti": description.quanti}


def test_the_cut_follows_the_inertia_and_gains_are_wards_heights():
    ours, theirs = analysed("decathlon")
    t = HCPC(ours).call.t
    heights = session.run("hclust(dist(res$ind$coord), 'ward.D2')$height", res=theirs)
    assert_same(t.inert_gain, heights[::-1] ** 2 / (2 * 41))
    assert t.nb_clust == (t.within / t.within.shift()).loc[3:10].idxmin() == 4


def test_three_clear_blobs_are_three_clusters():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(90, 3)) + 12 * np.eye(3).repeat(30, axis=0))
    table = table.rename(columns="x{}".format)
    ours = HCPC(table)
    assert ours.data_clust["clust"].value_counts().tolist() == [30, 30, 30]
    assert_same_partition(ours, in_r(table))


def test_the_axes_of_a_ca_are_described_with_each_rows_own_weight():
    ours, theirs = analysed("children")
    ours, theirs = HCPC(ours, 3), in_r(theirs, nb_clust=3)
    assert theirs["desc.axes"]["quanti"]["1"].loc["Dim.2", "v.test"] == pytest.approx(
        -20.5, abs=0.02
    )
    assert ours.desc_axes.quanti[1].loc["Dim.2", "v.test"] == pytest.approx(5.86, abs=0.005)
    rows = theirs["call"]["X"]
    counts = load_dataset("children").iloc[:, :5].sum(axis=1)[rows.index]
    assert_same(numeric_part(ours.desc_axes), catdes_of_repeated_rows(rows, counts))


def test_weighted_rows_are_described_as_repeated_rows():
    ours = HCPC(PCA(EVENTS, row_w=WEIGHTS), 4)
    theirs = in_r(session.call("PCA", EVENTS, row_w=WEIGHTS, graph=False), nb_clust=4)
    rows = theirs["call"]["X"]
    right = catdes_of_repeated_rows(rows, pd.Series(WEIGHTS, EVENTS.index)[rows.index])
    assert differences(ours.desc_axes.quanti, theirs["desc.axes"]["quanti"])
    assert_same(numeric_part(ours.desc_axes), right)
    assert_same(numeric_part(ours.desc_var), catdes_of_repeated_rows(theirs["data.clust"], WEIGHTS))


@pytest.fixture(scope="module")
def mortality():
    table = load_dataset("mortality").iloc[:, :9]
    return CA(table), session.call("CA", table, graph=False)


def test_the_inertia_between_clusters_is_under_the_total(mortality):
    ours, theirs = HCPC(mortality[0], 3), in_r(mortality[1], nb_clust=3)
    total = mortality[0].eig.iloc[:, 0].sum()
    assert theirs["call"]["bw.after.consol"][0] == pytest.approx(0.788, abs=5e-4)
    assert total == pytest.approx(0.474, abs=5e-4)
    right = session.run(
        "w <- res$call$marge.row; x <- res$row$coord; g <- clust[match(rownames(x), rows)]\n"
        "sum(rowsum(x * w, g)^2 / c(rowsum(w, g)))",
        res=mortality[1],
        clust=theirs["data.clust"]["clust"].to_numpy(dtype=str),
        rows=theirs["data.clust"].index.to_numpy(dtype=str),
    )
    assert_same(ours.call.bw_after_consol, right)
    assert ours.call.bw_after_consol == pytest.approx(0.332, abs=5e-4)


def test_kk_keeps_the_weights(mortality):
    theirs = in_r(mortality[1], nb_clust=3, kk=61, seed=1)
    assert theirs["call"]["t"]["within"][0] == pytest.approx(0.247, abs=5e-4)
    ours = HCPC(mortality[0], 3, kk=61, consol=False)
    assert_same(ours.call.t.within[1], in_r(mortality[1])["call"]["t"]["within"][:1])


def test_with_kk_each_centre_is_listed_with_the_cluster_of_its_rows():
    ours, theirs = analysed("decathlon")
    ours, theirs = HCPC(ours, 3, kk=8, consol=False), in_r(theirs, nb_clust=3, kk=8, seed=1)
    sizes = ours.call.row_w.to_numpy()
    right = theirs["data.clust"]["clust"].value_counts(sort=False).tolist()
    assert np.bincount(ours.call.X["clust"].array.codes, sizes).tolist() == right
    assert np.bincount(theirs["call"]["X"]["clust"].array.codes, sizes).tolist() != right


def test_with_five_rows_r_takes_the_ratio_of_two_clusters_for_four():
    ours, theirs = analysed("children")
    theirs = in_r(theirs, cluster_CA="columns")["call"]
    within = theirs["t"]["within"]
    assert (theirs["max"], theirs["t"]["nb.clust"]) == (2, 4)
    assert_same(theirs["t"]["quot"][1], within[1:2] / within[0])
    assert HCPC(ours, cluster_CA="columns").call.t.nb_clust == 3


def test_one_cluster_is_not_taken_for_the_suggested_cut():
    ours, theirs = analysed("decathlon")
    assert in_r(theirs, nb_clust=1)["data.clust"]["clust"].nunique() == 4
    with pytest.raises(ValueError, match="nb_clust"):
        HCPC(ours, 1)


def test_the_printout_names_parts_that_are_there():
    ours, theirs = analysed("geomorphology")
    for options, part in (({}, "$desc.axes$category"), ({"description": False}, "$desc.ind")):
        found = session.call("HCPC", theirs, nb_clust=3, graph=False, **options)
        assert f'"{part}"' in session.printed("print(h)", h=found)
        assert session.run(f"h{part}", h=found) is None
        mine = HCPC(ours, 3, **options)
        for path in {word.strip('"') for word in str(mine).split() if word.startswith('"$')}:
            part = mine
            for name in path.split("$")[1:]:
                part = part[name]
            assert part is not None


def test_the_consolidation_goes_on_where_rs_runs_out_of_steps():
    table = pd.DataFrame({"x": np.arange(2500) ** 1.1})
    theirs = session.evaluate(
        """tree <- cutree(hclust(dist(x), 'ward.D2'), 13)
        kmeans(x, rowsum(as.matrix(x), tree) / tabulate(tree), 10)""",
        x=table,
    )
    assert session.run("k$ifault", k=theirs) == 4

    def misplaced(clusters):
        clusters, x = np.asarray(clusters, dtype=int) - 1, table["x"].to_numpy()
        centres = np.bincount(clusters, x) / np.bincount(clusters)
        return np.count_nonzero(np.abs(x[:, None] - centres).argmin(axis=1) != clusters)

    analysis = session.call("PCA", table.assign(y=table["x"]), graph=False)
    assert misplaced(in_r(analysis, nb_clust=13, description=False)["data.clust"]["clust"])
    ours = HCPC(PCA(table.assign(y=table["x"])), 13, description=False).data_clust["clust"]
    assert not misplaced(ours)


def test_a_gap_in_a_table_doesnt_take_its_column_from_a_whole_cluster():
    table = EVENTS.iloc[:, :4].copy()
    table.loc["BERNARD", "Shot.put"] = np.nan
    right = in_r(table.fillna(table.mean()))["desc.ind"]["para"]
    assert differences(in_r(table)["desc.ind"]["para"], right)
    with pytest.warns(UserWarning, match="Shot.put"):
        assert_same(HCPC(table).desc_ind.para, right)


@pytest.mark.parametrize(
    ("x", "same"),
    [
        (EVENTS.to_numpy()[:, :3], EVENTS.iloc[:, :3]),
        (EVENTS["Discus"].to_numpy(), EVENTS[["Discus"]]),
        (load_dataset("decathlon").iloc[:, [0, 1, 2, 12]], EVENTS.iloc[:, :3]),
    ],
    ids=["a matrix", "a vector", "a table with a factor"],
)
def test_inputs_on_which_r_crashes(x, same):
    with pytest.raises(session.RError):
        in_r(x, nb_clust=3)
    right = in_r(same, nb_clust=3)["data.clust"]["clust"]
    assert_same(HCPC(x, 3).data_clust["clust"].array, right.array)


@pytest.mark.parametrize(("rows", "clusters"), [(3, 2), (4, 3)])
def test_very_few_rows(rows, clusters):
    table = EVENTS.iloc[:rows, :4]
    with pytest.raises(session.RError):
        in_r(table)
    right = session.run("cutree(hclust(dist(x), 'ward.D2'), k)", x=table, k=clusters)
    assert_same(pd.factorize(HCPC(table).data_clust["clust"])[0] + 1, right.to_numpy())


def test_kk_above_the_number_of_rows():
    ours, theirs = analysed("decathlon")
    with pytest.raises(session.RError):
        in_r(theirs, kk=100)
    assert_same_partition(HCPC(ours, kk=100), in_r(theirs))


def test_rounding_settles_rs_ties_and_not_ours():
    table, rng = table_of("footsize"), np.random.default_rng(0)
    ours, theirs = [], []
    for _ in range(24):
        shuffled = table.iloc[rng.permutation(len(table))]
        ours.append(HCPC(PCA(shuffled, quali_sup="sex"), description=False).call.t.tree)
        found = in_r(session.call("PCA", shuffled, quali_sup="sex", graph=False), description=False)
        theirs.append(found["call"]["t"]["tree"]["height"])
    assert any(differences(heights, theirs[0]) for heights in theirs)
    assert not all(differences(ours[0].height, heights) for heights in theirs)
    for tree in ours:
        assert_same(tree.height, ours[0].height)
        assert (tree.merge == ours[0].merge).all()


def test_rounding_orders_rs_tied_paragons_and_not_ours():
    table, rng = table_of("wine").iloc[:, 2:], np.random.default_rng(0)
    ours, theirs = set(), set()
    for _ in range(8):
        shuffled = table.iloc[rng.permutation(len(table))]
        ours.add(tuple(HCPC(PCA(shuffled)).desc_ind.para[1].index))
        found = in_r(session.call("PCA", shuffled, graph=False))
        theirs.add(tuple(found["desc.ind"]["para"]["1"].index))
    assert len(theirs) == 2 and len(ours) == 1 and ours < theirs
