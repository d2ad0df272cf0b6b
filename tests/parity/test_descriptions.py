import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.methods.describe.condes import NO_LINK
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table


def assert_same_description(ours, theirs):
    assert_same(ours, theirs)
    assert str(ours) == (session.printed("print(x)", x=theirs) or NO_LINK.heading)


def weights_for(kind, count):
    return {
        "none": None,
        "whole": np.random.default_rng(0).integers(1, 4, count),
        "real": np.random.default_rng(0).uniform(0.5, 2, count),
        "survey": np.random.default_rng(0).uniform(500, 2000, count),
        "shares": np.full(count, 1 / count),
    }[kind]


@pytest.mark.parametrize("proba", [0.05, 0.6, 1e-30])
@pytest.mark.parametrize("kind", ["none", "whole", "real", "survey", "shares"])
@pytest.mark.parametrize(
    ("name", "column"),
    [("decathlon", 3), ("wine", 30), ("tea", 19), ("geomorphology", 1), ("iris", 2)],
)
def test_condes(name, column, kind, proba):
    table = fm.load_dataset(name)
    ours = theirs = weights_for(kind, len(table))
    if kind == "real":
        ours = fm.count_weights(theirs)
    elif kind == "survey":
        theirs = ours / ours.mean()
    assert_same_description(
        fm.condes(table, R[column], ours, proba),
        session.call("condes", table, column, weights=theirs, proba=proba),
    )


@pytest.mark.parametrize("kind", ["none", "whole"])
@pytest.mark.parametrize("seed", range(4))
def test_condes_with_gaps(seed, kind):
    table = random_table(seed, 60, 4, factors=3)
    table = table.mask(np.random.default_rng(seed).random(table.shape) < 0.08)
    options = dict(weights=weights_for(kind, 60), proba=0.7)
    assert_same_description(
        fm.condes(table, "x2", **options), session.call("condes", table, 2, **options)
    )


@pytest.mark.parametrize("asked", [{}, dict(axes=[4, 1], proba=0.3), dict(axes=2, proba=1e-9)])
@pytest.mark.parametrize("kind", ["none", "whole", "shares"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("decathlon", dict(quanti_sup=R[11:12], quali_sup=R[13])),
        (
            "decathlon",
            dict(quanti_sup=R[11:12], quali_sup=R[13], ind_sup=R[5, 1], scale_unit=False),
        ),
        ("wine", dict(quali_sup=R[1:2])),
        ("milk", {}),
    ],
)
def test_dimdesc(name, options, kind, asked):
    table = fm.load_dataset(name)
    options = options | dict(row_w=weights_for(kind, len(table) - 2 * ("ind_sup" in options)))
    theirs = session.call("dimdesc", session.call("PCA", table, **options, graph=False), **asked)
    assert_same_description(fm.dimdesc(fm.PCA(table, **options), **asked), theirs)
