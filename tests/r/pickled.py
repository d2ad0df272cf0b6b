"""What the kept pickle holds: each kind of result, and the other values that users store."""

import pyfactominer as fm
from pyfactominer import sklearn
from tests.r.results import COUNTS, MAKERS, NUMBERS, D

OTHERS = {
    "dist": lambda: fm.dist(NUMBERS),
    "describe": lambda: fm.describe(D),
    "choose_ncp": lambda: fm.choose_ncp(fm.PCA(NUMBERS)),
    "prediction": lambda: MAKERS["PCA"]().predict(D),
    "lda prediction": lambda: MAKERS["lda"]().predict(D),
    "summary": lambda: MAKERS["PCA"]().summary(),
}
ESTIMATORS = {
    "sklearn PCA": (sklearn.PCA, NUMBERS),
    "sklearn CA": (sklearn.CA, COUNTS),
    "sklearn MCA": (sklearn.MCA, D[["A", "B"]]),
    "sklearn FAMD": (sklearn.FAMD, D),
    "sklearn LDA": (sklearn.LDA, NUMBERS),
}


def fitted(name):
    estimator, table = ESTIMATORS[name]
    return estimator().fit(table, D["C"])
