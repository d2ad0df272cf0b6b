"""Fits on Dask that were pickled open whole. If this fails, mend `lazy/old_fits.py`."""

import functools
import io
import lzma
import pickle
from pathlib import Path

import pytest

import pyfactominer as fm
from tests.lazy.kept import FITS, table
from tests.lazy.tables import assert_same, dask, mixed, with_warnings
from tests.r.test_kept_files import assert_close

each_fit = pytest.mark.parametrize("name", FITS)
same_dask = pytest.mark.skipif(
    not dask.__version__.startswith("2025.1."),
    reason="Dask pickles its expressions by the position of their operands, which has changed.",
)


@functools.cache
def kept():
    return pickle.loads(lzma.decompress(Path(__file__).with_name("0.2.0.pickle.xz").read_bytes()))


@functools.cache
def made(name):
    return with_warnings(FITS[name], table(), fm.count_weights)[0]


def assert_works_as(res, new):
    rows = mixed().iloc[50:60]
    assert repr(res) == repr(new)
    assert str(res.summary()).split("\n")[3:] == str(new.summary()).split("\n")[3:]
    assert_same(res.predict(rows), new.predict(rows))
    assert_close(res.flip(1).compute().predict(rows), new.flip(1).predict(rows))
    assert res.compute().python_code() == new.compute().python_code()
    if "eig" in new:
        assert_same(fm.dimdesc(res, proba=1), fm.dimdesc(new, proba=1))
        assert_same(res.sample(5).ind, new.sample(5).ind)
    else:
        assert_same(res.predict(), new.compute().predict())


@same_dask
@each_fit
def test_a_released_fit_gives_what_it_gave_and_works_as_a_new_one(name):
    old, gave = map(pickle.loads, kept()[name])
    for res in (old, pickle.loads(pickle.dumps(old))):
        assert_same(res, gave)
        assert_same(res.compute(), gave, skip=())
        assert_works_as(res, made(name))


@each_fit
def test_a_released_fit_once_computed_opens_under_any_dask(name):
    old, new, scope = pickle.loads(kept()[name][1]), made(name).compute(), {}
    with_warnings(exec, old.python_code(), scope)
    for field in set(new) - {"call"}:  # which has gained the kind of the weights
        assert_close(old[field], new[field])
        assert_close(old[field], scope["res"][field])
    assert str(old.summary()).split("\n")[3:] == str(new.summary()).split("\n")[3:]


@each_fit
def test_a_new_fit_pickles(name):
    res = pickle.loads(pickle.dumps(made(name)))
    assert_same(res, made(name).compute())
    assert_works_as(res, made(name))


def test_what_a_new_pickle_names_stays_where_it_is():
    """Users' files hold these names. One that moves needs a line in `lazy/old_fits.py`."""
    named = {}

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("pyfactominer.lazy."):
                named.setdefault(module.rpartition(".")[2], set()).add(name)
            return super().find_class(module, name)

    Reader(io.BytesIO(pickle.dumps([made(name) for name in FITS]))).load()
    assert {module: " ".join(sorted(names)) for module, names in named.items()} == {
        "factorial": "DaskFAMDResult DaskMCAResult DaskPCAResult FactorialFit Placer "
        "factorial_recipe",
        "joint": "Coder Joint",
        "lda_afd": "DaskAFDResult DaskLDAResult DiscriminantFit FormulaVariables Grouper "
        "discriminant_recipe with_fitted_rows",
        "source": "Source _Shown _with_aligned_column _with_piece _with_weight_and_role",
        "survey": "Survey _set_blanks_aside",
    }
