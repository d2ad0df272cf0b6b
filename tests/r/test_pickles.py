"""New pickles name one function of ours, and so don't depend on where the classes lie."""

import copy
import enum
import io
import pickle
import subprocess
import sys
import types

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import pyfactominer as fm
from pyfactominer import pickles
from pyfactominer.results.blocks import NamedList
from pyfactominer.results.record import Record
from tests.r.pickled import ESTIMATORS, OTHERS, PARTS, fitted
from tests.r.results import COUNTS, MAKERS, NUMBERS, assert_identical, made
from tests.r.test_rds import LABELS

RESTORE = "pyfactominer.pickles.restore"
# pandas itself names the last two, for its text and its dates.
LIBRARIES = ("builtins.", "numpy.", "pandas.", "scipy.", "pyarrow.", "datetime.")
VALUES = {name: lambda name=name: made(name) for name in MAKERS} | OTHERS | PARTS
VALUES["sparse CA"] = lambda: fm.CA(scipy.sparse.csr_array(COUNTS))


def round_trip(value):
    """The value after pickling, and what its pickle names beyond the libraries."""
    names = set()

    class Spy(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    again = Spy(io.BytesIO(pickle.dumps(value))).load()
    return again, {name for name in names if not name.startswith(LIBRARIES)}


@pytest.mark.parametrize("name", VALUES)
def test_a_pickle_names_one_function_and_comes_back_exactly(name):
    value = VALUES[name]()
    again, names = round_trip(value)
    assert names == {RESTORE}, "A class that a result holds needs a kind in pyfactominer/pickles.py"
    assert type(again) is type(value)
    if name in ("summary", "choose_ncp", "printed choice"):
        assert_identical(vars(value), vars(again))
    else:
        assert_identical(value, again)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_also_names_its_public_class(name):
    estimator = fitted(name)
    again, names = round_trip(estimator)
    assert names == {RESTORE, f"pyfactominer.{name.replace(' ', '.')}"}
    assert_identical(vars(estimator), vars(again))


def test_what_a_user_can_take_out_of_a_result_needs_no_result_around_it():
    def public_parts(value):
        yield value
        if isinstance(value, Record | NamedList):
            value = [value[name] for name in value]
        for item in value if isinstance(value, list | tuple) else ():
            yield from public_parts(item)

    classes = {type(part) for make in VALUES.values() for part in public_parts(make())}
    ours = {cls for cls in classes if cls.__module__.startswith("pyfactominer")}
    assert len(ours) > 80
    assert all(issubclass(cls, pickles.Stored) or "__reduce__" in vars(cls) for cls in ours)


def test_every_kind_has_its_class_and_every_block_its_kind():
    def leaves(cls):
        return set().union(*map(leaves, cls.__subclasses__())) or {cls}

    assert [kind for kind in pickles._PLACES if pickles.find_kind(kind) is None] == []
    assert sum(len(kinds.split()) for kinds in pickles._KINDS.values()) == len(pickles._PLACES)
    assert not set(pickles._PLACES) & set(dir(fm))
    blocks = {cls for cls in leaves(Record) if cls.__module__.startswith("pyfactominer.methods")}
    assert [cls for cls in blocks if not pickles._kind_of(cls)] == []


def test_the_first_pickle_of_a_process_names_no_inner_class():
    code = (
        "import pickle, sys, pyfactominer as fm\n"
        "sys.stdout.buffer.write(pickle.dumps(fm.lda('Species ~ .', fm.load_dataset('iris'))))"
    )
    content = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert content.count(b"pyfactominer") == content.count(b"pyfactominer.pickles") == 1


def test_a_class_can_move_and_be_renamed(monkeypatch):
    content, module = pickle.dumps(made("PCA")), types.ModuleType("elsewhere")
    module.Rows = type("Rows", (type(made("PCA").ind),), {})
    monkeypatch.setitem(sys.modules, "elsewhere", module)
    monkeypatch.setitem(pickles._PLACES, "Individuals", ("elsewhere", "Rows"))
    monkeypatch.delattr("pyfactominer.results.blocks.Individuals")
    again = pickle.loads(content)
    assert type(again.ind) is module.Rows
    assert_identical(again.ind.coord, made("PCA").ind.coord)


def test_a_later_release_gets_a_clear_error(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickles, "VERSION", 99)
        content = pickle.dumps(made("PCA"))
    with pytest.raises(ValueError, match=r"later release .* version 99.* Upgrade pyfactominer"):
        pickle.loads(content)
    with pytest.raises(ValueError, match=r"later release .* this NewResult .* Upgrade"):
        pickles.restore(pickles.VERSION, "NewResult", {})


Month = enum.Enum("Month", list("abcdefghijkl"))


@pytest.mark.parametrize("labels", [*LABELS.values(), pd.Index(list(Month))], ids=[*LABELS, "enum"])
def test_any_label_comes_back(labels):
    res = fm.PCA(NUMBERS.set_axis(labels))
    assert_identical(res, round_trip(res)[0])


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_shared_parts_stay_shared_in_every_protocol(protocol):
    res = made("MFA of counts")
    res, block = pickle.loads(pickle.dumps((res, res.ind), protocol))
    assert res.ind is block
    assert block._fit is res.call._fit


def test_a_copy_shares_its_tables_and_a_deep_one_does_not():
    res = made("PCA")
    for duplicate, shared in ((copy.copy(res), True), (copy.deepcopy(res), False)):
        assert_identical(res, duplicate)
        assert vars(duplicate) is not vars(res)
        assert np.shares_memory(*(vars(each.ind)["coord"] for each in (res, duplicate))) == shared


class Annotated(fm.PCAResult):
    pass


def test_a_subclass_of_the_user_is_pickled_by_its_name():
    res = Annotated(**vars(made("PCA")))
    again, names = round_trip(res)
    assert names == {RESTORE, f"{__name__}.Annotated"}
    assert_identical(res, again)
