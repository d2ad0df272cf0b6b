"""The fits on Dask that `0.2.0.pickle.xz` holds. Each is a function of a table and of `counts`.

Release 0.2.0 took plain weights for counts, or for shares if they added up to under 3. It wrote the
file, under Dask 2025.1 and pandas 2.2: by name, the pickle of the fit and that of its `compute()`.
"""

import numpy as np

import pyfactominer as fm
from tests.lazy.tables import FACTORS, NUMBERS, dd, mixed

ROWS = 30
COUNTS = 100.5 + np.arange(ROWS) % 5 * 100
FITS = {
    "PCA": lambda t, _: fm.PCA(t[NUMBERS], ncp=2),
    "PCA with every role": lambda t, counts: fm.PCA(
        t.assign(w=t.b.abs() * 100),
        ncp=2,
        ind_sup=t.b > 10,
        quanti_sup="d",
        quali_sup=FACTORS,
        row_w=counts("w"),
    ).flip(2),
    "PCA of shares": lambda t, _: fm.PCA(t[["a", "b", "h"]], quali_sup="h", row_w=t.b.abs() / 1000),
    "PCA of weights in memory": lambda t, counts: fm.PCA(
        t[["a", "b"]], row_w=counts(COUNTS), ind_sup=["row3"]
    ),
    "MCA": lambda t, counts: fm.MCA(
        t[["b", *FACTORS]], 2, t.b > 10, "b", "h", row_w=counts(t.b.abs() + 0.5)
    ).flip(1),
    "FAMD": lambda t, counts: fm.FAMD(
        t, 2, sup_var=["d", "g"], ind_sup=t.b > 10, row_w=counts(t.b.abs() + 0.5)
    ),
    "lda": lambda t, _: fm.lda(t[["a", "b"]], t.h, [0.3, 0.7]),
    "lda of a formula": lambda t, _: fm.lda("g ~ c + log(d) + h", t, subset=t.b < 15).flip(1),
    "AFD": lambda t, counts: fm.AFD(t[["a", "b", "h"]], "h", counts(t.b.abs() * 100)).flip(1),
    "AFD of shares": lambda t, _: fm.AFD("g ~ a + c", t, t.b.abs() / 1000),
}


def table():
    return dd.from_pandas(mixed(gaps=True).iloc[:ROWS], npartitions=2, sort=False)
