"""The sizes, scales and colours of the pictures of trees and partitions."""

import pytest

from pyfactominer import HCPC, PCA, R, dist, hclust, kmeans, load_dataset

FLOWERS = load_dataset("iris").iloc[:, :4]


@pytest.mark.parametrize(
    ("table", "columns", "aspect"),
    [
        (FLOWERS, None, 1),
        (FLOWERS, ["Sepal.Width", "Petal.Length"], 1),
        (FLOWERS * 30, "Petal.Length", "auto"),
        (FLOWERS.iloc[:, :2] * [1, 1000], None, "auto"),
    ],
)
def test_kmeans_has_equal_units_where_they_can_be_read(table, columns, aspect):
    assert kmeans(table, 3).plot(columns).get_aspect() == aspect


def test_a_tree_without_names_is_narrower():
    tree = hclust(dist(FLOWERS))
    assert tree.plot(labels=False).figure.get_figwidth() < tree.plot().figure.get_figwidth() / 2


def test_no_two_branches_of_the_cut_share_a_colour(decathlon):
    res = PCA(decathlon, quanti_sup=R[11:12], quali_sup=R[13], ind_sup=R[3, 9])
    boxes = HCPC(res, nb_clust=3).plot(choice="tree").patches
    assert len({box.get_facecolor() for box in boxes}) == 3
