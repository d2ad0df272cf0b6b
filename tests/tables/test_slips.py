"""Arguments as people type them by habit: each works, or gets a message with the mend."""

from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

from pyfactominer import MCA, PCA, R, cutree, dist, hclust, load_dataset, reconst, summary

IRIS = load_dataset("iris").iloc[::10]
X = IRIS.iloc[:, :4]


def test_weights_may_be_a_table_of_one_column():
    expected = PCA(X, row_w=X["Petal.Width"]).eig
    assert PCA(X, row_w=X[["Petal.Width"]].iloc[::-1]).eig.equals(expected)
    assert PCA(X, row_w=X[["Petal.Width"]].to_numpy()).eig.equals(expected)


def test_cutree_takes_a_range_of_r():
    tree = hclust(dist(X))
    assert cutree(tree, R[2:4]).equals(cutree(tree, [2, 3, 4]))


def test_summary_takes_a_flat_array():
    assert summary(np.array([1, 2, 6])).numeric["Mean"].tolist() == [3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PCA(X, row_w="Petal.Width"), "the weights themselves"),
        (lambda: PCA(X, row_w=X), "one column of weights"),
        (lambda: PCA(PCA(X)), r"a PCAResult\. Give one of its tables"),
        (lambda: PCA(Path("iris.csv")), "read_table"),
        (lambda: PCA(scipy.sparse.csr_array(X.to_numpy())), r"a csr_array\..*toarray"),
        (lambda: summary(dist(X)), r"Dist, has no summary\(\)\. Print it"),
        (lambda: reconst(MCA(IRIS[["Species"]])), r"MCAResult, has no reconst\(\)"),
    ],
)
def test_the_message_names_the_mend(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
