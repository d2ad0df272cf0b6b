"""The bandwidth of a kernel density estimate."""

import numpy as np
import scipy

from pyfactominer.core.types import Floats

_BINS = 1000


def sheather_jones(values: Floats) -> float | None:
    """The Gaussian kernel's standard deviation, by Sheather and Jones's (1991) equation.

    Distances between values are counted in bins. None where the values are too alike to tell.
    """
    if (n := len(values)) < 2:
        return None
    deviation = values.std(ddof=1)
    spread = min(deviation, np.ptp(np.quantile(values, [0.25, 0.75])) / 1.349)
    if not spread > 0:
        return None
    step = 1.01 * np.ptp(values) / _BINS
    cells = np.trunc(values / step)
    counts = np.bincount((cells - cells.min()).astype(int)).astype(float)
    pairs, lags = np.correlate(counts, counts, "full"), np.arange(1 - len(counts), len(counts))
    step /= deviation  # from here on, in standard deviations
    spread /= deviation

    def roughness(order: int, pilot: float) -> float:
        """The integral of the squared derivative of the density, of half that `order`."""
        z = lags * step / pilot
        kernel = scipy.special.eval_hermitenorm(order, z) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
        return float(abs(pairs @ kernel) / (n * (n - 1) * pilot ** (order + 1)))

    ratio = roughness(4, 1.24 * spread * n ** (-1 / 7)) / roughness(
        6, 1.23 * spread * n ** (-1 / 9)
    )

    def excess(h: float) -> float:
        pilot = 1.357 * ratio ** (1 / 7) * h ** (5 / 7)
        return float((2 * np.sqrt(np.pi) * n * roughness(4, pilot)) ** -0.2 - h)

    widest = 1.144 * n**-0.2  # the oversmoothed bandwidth
    if excess(widest / 10) * excess(widest) > 0:
        return None
    return float(deviation * scipy.optimize.brentq(excess, widest / 10, widest))
