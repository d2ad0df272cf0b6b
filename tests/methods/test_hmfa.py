"""What holds of an HMFA, whatever R says, and what it refuses."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import HMFA
from tests.laws.harness import assert_close
from tests.methods.mfa_tables import grouped

H = [[3, 3, 3, 3, 3], [2, 1, 2], [1, 2]]


@settings(max_examples=8)
@given(types=st.text("scnm", min_size=5, max_size=5), seed=st.integers(0, 999))
def test_each_point_is_the_mean_of_those_below_it(types, seed):
    table, _ = grouped(types, seed)
    res = HMFA(table, H, list(types)).flip(2)
    for block in filter(None, [res.ind, res.quali_var]):
        first, second, third = res.partial if block is res.ind else block.partial
        np.testing.assert_allclose(first[..., 3:].mean(axis=2), second[..., 2], atol=1e-10)
        np.testing.assert_allclose(second[..., 1:].mean(axis=2), third[..., 1], atol=1e-10)
        np.testing.assert_allclose(third.mean(axis=2), block.coord, atol=1e-10)
    np.testing.assert_allclose(res.group.coord[-1].sum(), res.eig.iloc[:5, 0])
    assert_close(res.predict(table.iloc[:, ::-1]).coord, res.ind.coord)


def test_editing_a_field_leaves_the_result_whole():
    res = HMFA(grouped("sssss")[0], H)
    coord = res.group.coord[0]
    coord.iloc[0, 0] = 9
    assert res.group.coord[0].iloc[0, 0] < 1
    with pytest.raises(ValueError, match="read-only"):
        res.partial[0][0, 0, 0] = 9


def test_summary_clusters_and_pictures():
    table, groups = grouped("snsss")
    table["f4"] = table["f4"].cat.rename_categories({"a4": "x1"})
    plt.close("all")
    res = HMFA(table, H, groups["type"], graph=True, name_group=[None, None, ["left", "right"]])
    assert len(plt.get_fignums()) == 3
    lines = str(res.summary(ncp=1, align_names=False)).split("\n")
    left = lines[lines.index("Groups of level 3") + 2]
    assert left == f"left  | {res.group.coord[2].iloc[0, 0]:.3f} |"
    assert {"x1", "x1.1"} <= set(fm.dimdesc(res, proba=1)["Dim.1"]["quanti"].index)
    assert fm.HCPC(res, nb_clust=3).data_clust["clust"].nunique() == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(H=[3, 3, 3]), "a list of sizes for each level"),
        (dict(H=[[3, 3, 2], [2, 1]]), "level 1: the sizes add up to 8, .* 9 columns.*'L1.G3'"),
        (dict(H=[[3, 3, 3], [2, 2]]), "level 2: the sizes add up to 4, .* 3 groups.*'L2.G2'"),
        (dict(H=[[3, 3, 3], []]), "level 2 is empty"),
        (dict(H=[[3, 3, 3], {"a": [0, 1], "b": [2]}]), "level 2 must count groups"),
        (dict(type=["s", "f", "s"]), "'L1.G2' has the type 'f'"),
        (dict(name_group=[["a", "b", "c"]]), "each of H's 2 levels"),
    ],
)
def test_bad_hierarchies(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        HMFA(grouped("sfs")[0], **dict(H=[[3, 3, 3], [2, 1]]) | options)
