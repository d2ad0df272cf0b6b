import pytest

from pyfactominer import PCA, R, load_dataset


@pytest.fixture(scope="session")
def decathlon():
    return load_dataset("decathlon")


@pytest.fixture(scope="session")
def res(decathlon):
    return PCA(decathlon, quanti_sup=R[11:12], quali_sup=R[13])
