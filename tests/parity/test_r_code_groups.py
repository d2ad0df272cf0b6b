"""The R scripts of MFA and its kin reverse everything that a flip does."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.r.live import session
from tests.parity.recipes import CASES, CORRECTED, completed_mfa, mixed
from tests.parity.test_r_code import differences_in_r

FLIPPED = {
    **{name: CASES[name] for name in ("MFA", "DMFA", "CaGalt")},
    "MFA, a group aside": lambda: fm.MFA(mixed(), [2, 1, 3], list("ssn"), num_group_sup=R[3]),
    "HMFA": lambda: fm.HMFA(mixed(), [[2, 1, 3], [2, 1]], list("ssn")),
}


def after(result, path):
    return np.asarray(session.run(f"{result.r_code()}\nres${path}"))


@pytest.mark.parametrize("name", FLIPPED)
def test_a_flip(name):
    plain = FLIPPED[name]()
    flipped = plain.flip(1, 3)
    assert differences_in_r(flipped, flipped.r_code()) == differences_in_r(plain, plain.r_code())
    assert len(differences_in_r(flipped, plain.r_code())) > 3


@pytest.mark.parametrize(
    ("case", "path", "signs"),
    [
        (completed_mfa, "ind$coord.partiel", [1, -1, 1]),
        (CORRECTED["MFA, rows"][0], "ind.sup$coord.partiel", [1, -1, 1, 1, 1]),
        (CORRECTED["GPA"][0], "Xfin[, , 2]", [1, -1]),
        (CORRECTED["GPA"][0], "correlations[[3]]", [1, -1]),
    ],
)
def test_a_flip_where_r_differs_elsewhere(case, path, signs):
    np.testing.assert_array_equal(after(case().flip(2), path), after(case(), path) * signs)
