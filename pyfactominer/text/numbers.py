"""Numbers as R's console writes them."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_EXACT_DIGITS = 15  # the decimal digits that a double always holds


def _floats(values: Any) -> NDArray[np.float64]:
    """A flat array, with NaN for every kind of gap."""
    array = np.asarray(values).ravel()
    return (np.where(pd.isna(array), np.nan, array) if array.dtype == object else array).astype(
        float
    )


def _measure(size: float, digits: int) -> tuple[int, int, int]:
    """Of a size cut to `digits`: its power of ten, its digits, and those left of the point."""
    mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
    power = int(exponent)
    significant = len(mantissa.replace(".", "").rstrip("0")) or 1
    # 9996 is 1e+04 to three digits, yet has four places when it is written out.
    shorter = 0 < power <= 27 and size < 10**power - 0.5 / 10 ** max(digits - power, 0)
    return power, significant, max(power + 1 - shorter, 1)


def _notation(finite: NDArray[np.float64], digits: int) -> tuple[str, int]:
    """The format and the width that suit all the numbers: fixed, unless scientific is narrower."""
    if not finite.size:
        return "", 0
    distinct = np.unique(finite)
    power, significant, left = np.array([_measure(abs(x), digits) for x in distinct.tolist()]).T
    minus = distinct < 0
    decimals = max(int((significant - power - 1).max()), 0)
    fixed = int((left + minus).max()) + (decimals and decimals + 1)
    places = int(significant.max()) - 1
    exponent = 5 if max(left.max() - 1, -power.min()) >= 100 else 4
    scientific = int(minus.any()) + 1 + (places and places + 1) + exponent
    return (f".{decimals}f", fixed) if fixed <= scientific else (f".{places}e", scientific)


def format_numbers(values: Any, digits: int = 7, *, missing: str = "NA") -> list[str]:
    """The numbers in one notation and one width, as R's `format` gives them.

    Each shows at least the digits it needs, up to `digits` significant ones. Python has one
    NaN where R has NA and NaN, so `missing` says which to write.

    >>> format_numbers([1.5, -20, float("nan")])
    ['  1.5', '-20.0', '   NA']
    >>> format_numbers([1e-10, 1234.5], digits=3)
    ['1.00e-10', '1.23e+03']
    """
    numbers = _floats(values) + 0.0  # adding zero takes the sign off -0.0
    spec, width = _notation(numbers[np.isfinite(numbers)], digits)
    words = {math.inf: "Inf", -math.inf: "-Inf"}
    texts = [
        format(x, spec) if math.isfinite(x) else words.get(x, missing) for x in numbers.tolist()
    ]
    width = max([width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int = 7, *, missing: str = "NA") -> str:
    """One number, as R's `cat` writes it.

    >>> format_number(2 / 3), format_number(100000)
    ('0.6666667', '1e+05')
    """
    return format_numbers([value], digits, missing=missing)[0].lstrip()


def rounded(values: Any, decimals: int = 0) -> NDArray[np.float64]:
    """R's `round`: the nearer of the two neighbours as doubles, and the even one in a tie.

    >>> rounded([0.15, 0.25, 0.35], 1).tolist()
    [0.1, 0.2, 0.3]
    """
    numbers = _floats(values).reshape(np.shape(values))
    if decimals == 0:
        return np.rint(numbers)
    size = np.abs(numbers)
    with np.errstate(over="ignore", invalid="ignore"):
        scale = np.float64(10) ** decimals
        floor = np.floor(size * scale)
        below, above = floor / scale, np.ceil(size * scale) / scale
        down, up = size - below, above - size
        nearer = np.where((down < up) | ((down == up) & (floor % 2 == 0)), below, above)
    spent = decimals + (np.frexp(size)[1] - 0.5) * math.log10(2) > _EXACT_DIGITS
    return np.where(spent | ~np.isfinite(nearer), numbers, np.copysign(nearer, numbers))
