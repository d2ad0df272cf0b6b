"""Run R code on Python values. Data and names reach R as values, never pasted into code."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.levels import factor, is_numeric
from pyfactominer.tables.selectors import Positions

# A desktop's console and sort order, whatever the locale, and no window or file for pictures.
_SETTINGS = """options(width = 80, device = function(...) pdf(NULL)); pdf(NULL)
if (capabilities("ICU")) icuSetCollate(locale = "en_US")"""
_PACKAGES = "suppressMessages({library(MASS); library(FactoMineR)})"
_started = False


class RError(RuntimeError):
    """R stopped with an error."""


@dataclass(frozen=True)
class Language:
    """A call or a formula in an R result, as text."""

    text: str


@functools.cache
def embedded() -> Any:
    """rpy2's low-level interface to this process's R, with none of that R's settings changed."""
    try:
        import rpy2.rinterface as rinterface
    except ImportError as error:
        raise ImportError(
            "R objects need R and rpy2 in this Python: install R, then pip install rpy2. "
            "write_rds and read_rds need neither."
        ) from error
    rinterface.initr()
    return rinterface


def start(packages: bool = True) -> None:
    """Set this process's R up for comparisons, once. It then draws nowhere."""
    global _started
    if not _started:
        embedded().evalr(f"{_SETTINGS}; {_PACKAGES * packages}")
        _started = True


def _r() -> Any:
    start()
    return embedded()


def _base(name: str) -> Any:
    return _r().baseenv[name]


def _vector(values: Any) -> Any:
    r, array = _r(), np.asarray(values)
    if array.dtype.kind == "b":
        return r.BoolSexpVector(array.tolist())
    if array.dtype.kind in "iuf":
        numbers = r.FloatSexpVector.from_memoryview(memoryview(np.array(array, dtype=float)))
        gaps = _base("is.nan")(numbers)
        return _base("[<-")(numbers, gaps, r.FloatSexpVector([r.NA_Real]))
    return r.StrSexpVector([str(value) for value in array])


def _column(column: "pd.Series[Any]") -> Any:
    if is_numeric(column.dtype):
        return _vector(column.to_numpy(dtype=float, na_value=np.nan))
    r, values = _r(), factor(column, keep_unused=True)
    codes = r.IntSexpVector([int(code) + 1 if code >= 0 else r.NA_Integer for code in values.codes])
    codes.do_slot_assign("levels", r.StrSexpVector([str(level) for level in values.categories]))
    codes.rclass = r.StrSexpVector(["ordered", "factor"] if values.ordered else ["factor"])
    return codes


def _named(vector: Any, names: Any) -> Any:
    return _base("names<-")(vector, _r().StrSexpVector([str(name) for name in names]))


def to_r(value: Any) -> Any:
    """A Python value as an R one.

    Text columns become factors with our level order, so that R's locale doesn't matter.
    """
    r = _r()
    if isinstance(value, r.Sexp):
        return value
    if value is None:
        return r.NULL
    if isinstance(value, Positions):
        return _vector(value.numbers())
    if isinstance(value, pd.DataFrame):
        columns = r.ListSexpVector([_column(column) for _, column in value.items()])
        frame = _named(columns, value.columns)
        frame.do_slot_assign("row.names", r.StrSexpVector([str(row) for row in value.index]))
        frame.rclass = r.StrSexpVector(["data.frame"])
        return frame
    if isinstance(value, pd.Series):
        return _named(_column(value), value.index)
    if isinstance(value, pd.Categorical):
        return _column(pd.Series(value))
    if isinstance(value, Mapping):
        return _named(r.ListSexpVector([to_r(item) for item in value.values()]), value)
    array = np.asarray(value)
    vector = _vector(array.ravel(order="F"))
    return _base("dim<-")(vector, _vector(array.shape)) if array.ndim > 1 else vector


def _texts(vector: Any) -> list[Any] | None:
    if vector is _r().NULL or vector.typeof == _r().RTYPES.NILSXP:
        return None
    return [None if text is _r().NA_Character else text for text in _base("as.character")(vector)]


def _values(vector: Any) -> Any:
    if "factor" in vector.rclass:
        codes = np.nan_to_num(_values(_base("as.integer")(vector)), nan=0).astype(int) - 1
        levels = _texts(_base("levels")(vector)) or []
        return pd.Categorical.from_codes(codes, pd.Index(levels), "ordered" in vector.rclass)
    if vector.typeof == _r().RTYPES.STRSXP:
        return np.array(_texts(vector), dtype=object)
    numbers = _base("as.double")(vector)
    array = np.array(numbers.memoryview()) if len(numbers) else np.empty(0)
    return np.where(np.isnan(array), np.nan, array)


def to_python(value: Any) -> Any:
    """An R value as plain Python: dicts, lists, arrays, and pandas wherever R has labels."""
    kinds = _r().RTYPES
    if value.typeof == kinds.NILSXP:
        return None
    if value.typeof in (kinds.LANGSXP, kinds.SYMSXP):
        return Language(_base("as.character")(_r().ListSexpVector([value]))[0])
    names = _texts(_base("names")(value))
    if "data.frame" in value.rclass:
        rows = _texts(_base("row.names")(value))
        frame = pd.DataFrame(dict(enumerate(map(_values, value))), index=rows)
        return frame.set_axis(names or [], axis=1)
    if value.typeof == kinds.VECSXP:
        items = [to_python(item) for item in value]
        return items if names is None else dict(zip(names, items, strict=True))
    values, shape = _values(value), _texts(_base("dim")(value)) or []
    if len(shape) < 2:
        return values if names is None else pd.Series(values, index=names)
    values = values.reshape([int(size) for size in shape], order="F")
    if len(shape) > 2 or _texts(labels := _base("dimnames")(value)) is None:
        return values
    return pd.DataFrame(values, index=_texts(labels[0]), columns=_texts(labels[1]))


# FactoMineR's descriptions change the contrasts, and don't put them back if they stop.
_EVALUATE = """function(code, values) {
    contrasts <- options("contrasts"); on.exit(options(contrasts))
    tryCatch(
        list(suppressMessages(suppressWarnings(eval(parse(text = code), values, globalenv())))),
        error = conditionMessage)
}"""


def evaluate(code: str, /, **values: Any) -> Any:
    """The R value of `code`, in which each keyword names its value."""
    outcome = _r().evalr(_EVALUATE)(_vector([code]), to_r(values))
    if outcome.typeof == _r().RTYPES.STRSXP:
        raise RError(outcome[0])
    return outcome[0]


def run(code: str, /, **values: Any) -> Any:
    """The value of `code`, as plain Python."""
    return to_python(evaluate(code, **values))


def printed(code: str, /, **values: Any) -> str:
    """What R's console shows for `code`."""
    return "\n".join(run(f"capture.output({{{code}}})", **values))


def call(function: str, /, *arguments: Any, **options: Any) -> Any:
    """The R value of a call with our arguments, whose underscores become dots."""
    values = {f"value{number}": value for number, value in enumerate(arguments)}
    words = [*values, *(f"{name.replace('_', '.')} = {name}" for name in options)]
    return evaluate(f"{function}({', '.join(words)})", **values, **options)
