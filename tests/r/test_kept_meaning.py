"""Results that release 0.2.0 stored keep their meaning, though the same call now has another.

It took all weights for counts, but for shares and in an imputation, and analysed totals, blank rows
and spoiled measurements. It sorted symbols otherwise.
Each file holds `MAKERS[name]` called with plain weights. It is never written again.
"""

import functools

import numpy as np
import pytest

import pyfactominer as fm
from tests.r.pickled import FOLDER, kept_pickle
from tests.r.results import COUNTS, GAPS, NUMBERS, D, quietly
from tests.r.test_kept_files import assert_close

WHOLE = np.arange(1, 13) * 100
HALVES = WHOLE + 0.5
MAKERS = {
    "PCA": lambda counts: fm.PCA(D.iloc[:, :5], quali_sup="A", row_w=counts(HALVES)),
    "PCA of shares": lambda _: fm.PCA(D.iloc[:, :5], quali_sup="A", row_w=WHOLE / WHOLE.sum()),
    "MCA": lambda counts: fm.MCA(D.iloc[:, 4:], row_w=counts(WHOLE)),
    "FAMD": lambda counts: fm.FAMD(D, row_w=counts(HALVES)),
    "CA": lambda counts: fm.CA(D.iloc[:, 1:5], quali_sup="A", row_w=counts(HALVES)),
    "MFA": lambda counts: fm.MFA(D, [2, 2, 3], list("ssn"), row_w=counts(WHOLE)),
    "HCPC": lambda counts: fm.HCPC(fm.PCA(NUMBERS, row_w=counts(WHOLE)), 3),
    "AFD": lambda counts: fm.AFD(NUMBERS, D["A"], row_w=counts(HALVES)),
    "condes": lambda counts: fm.condes(D, "x", counts(HALVES)),
    "catdes": lambda counts: fm.catdes(D, "A", row_w=counts(WHOLE)),
    "imputePCA": lambda _: fm.imputePCA(GAPS.iloc[:, :4], 1, row_w=HALVES),
}
BLANK = D.mask(np.outer(np.arange(12) == 0, np.ones(7, dtype=bool)))
TOTAL = COUNTS.rename(index=str).T.assign(Total=COUNTS.sum()).T
SPOILED = D.assign(A=[*map(str, range(11, 22)), "<5"])[["x", "y", "A", "B"]]
QUOTES = D[["x", "y", "A", "B"]].replace(dict(a="J'adore", b="J’aime", c="J'ignore", y="€", n="≤"))
WITH_EVERY_ROW = {
    "MFA with a blank row": lambda: fm.MFA(BLANK, [2, 2, 3], list("ssn")),
    "MFA with a total": lambda: fm.MFA(TOTAL, [1, 2]),
    "MFA with a spoiled column": lambda: fm.MFA(SPOILED.iloc[6:], [2, 2], list("sn")),
    "HMFA with a spoiled column": lambda: fm.HMFA(SPOILED.iloc[6:], [[2, 2], [2]], list("sn")),
    "lda with symbols": lambda: fm.lda("A ~ x + B", QUOTES),
    "MFA with symbols": lambda: fm.MFA(QUOTES, [2, 2], list("sn"), excl=[None, ["J'ignore"]]),
    "discrimin with a unit": lambda: fm.discrimin(
        D.assign(A=[f"{k % 6} cm" for k in range(12)])[["x", "A"]], D["C"]
    ),
}


@functools.cache
def pickled():
    return kept_pickle("0.2.0-meaning")


def from_rds(name):
    return fm.read_rds(FOLDER / f"0.2.0-meaning-{name.replace(' ', '-')}.rds")


kept_as = pytest.mark.parametrize(
    "kept", [from_rds, lambda name: pickled()[name]], ids=["rds", "pickle"]
)


@kept_as
@pytest.mark.parametrize("name", MAKERS)
def test_weights_keep_their_kind(name, kept):
    old, new = kept(name), MAKERS[name](fm.count_weights)
    assert old.python_code() == new.python_code()
    for field in set(new) - {"call", "global.pca", "separate.analyses"}:
        pair = old[field], new[field]
        if name == "condes":  # lines whose p-value is 0 were stored in another order
            pair = [table.sort_index() for table in pair]
        assert_close(*pair)
    if hasattr(new, "eig"):
        assert_close(fm.dimdesc(old.flip(1), proba=1), fm.dimdesc(new.flip(1), proba=1))
    if name == "AFD":
        assert_close(fm.confusion(old), fm.confusion(new))


@pytest.mark.parametrize("name", WITH_EVERY_ROW)
def test_what_would_now_be_set_aside_or_refused_opens_as_it_was(name):
    old, read = pickled()[name], from_rds(name)
    assert_close(read, old)
    assert "ind.sup" not in read.keys()  # noqa: SIM118
    assert_close(quietly(read.flip, 1), old.flip(1))
    if "symbols" in name:
        assert_close(read.predict(QUOTES), old.predict(QUOTES))
