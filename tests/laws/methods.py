"""The methods that the laws run over. A method joins by one line."""

import functools

import pyfactominer as fm
from tests.laws.harness import Method


def rotated(function):
    return functools.wraps(function)(
        lambda *table, **options: fm.rotate(function(*table, **options))
    )


METHODS = [
    Method("PCA", fm.PCA, numbers=5, scaled=True),
    Method("unscaled PCA", fm.PCA, numbers=5, options=dict(scale_unit=False)),
    Method("wide PCA", fm.PCA, numbers=45, scaled=True),
    Method("GFA", fm.GFA, numbers=5, exempt=("gaps",)),
    Method("CA", fm.CA, numbers=5, counts=True),
    Method("wide CA", fm.CA, numbers=45, counts=True),
    Method("MCA", fm.MCA, factors=5),
    Method("Burt MCA", fm.MCA, factors=4, options=dict(method="Burt")),
    Method("FAMD", fm.FAMD, numbers=3, factors=3, scaled=True),
    Method("rotated PCA", rotated(fm.PCA), numbers=5, scaled=True, exempt=("ncp",)),
    Method("rotated MCA", rotated(fm.MCA), factors=5, exempt=("ncp",)),
    Method("rotated FAMD", rotated(fm.FAMD), numbers=3, factors=3, scaled=True, exempt=("ncp",)),
    Method("lda", fm.lda, numbers=4, scaled=True, grouped=True),
    Method("Student lda", fm.lda, numbers=4, scaled=True, grouped=True, options=dict(method="t")),
    Method("qda", fm.qda, numbers=3, scaled=True, grouped=True),
    Method("AFD", fm.AFD, numbers=4, grouped=True),
    Method("discrimin", fm.discrimin, numbers=2, factors=2, scaled=True, grouped=True),
]
