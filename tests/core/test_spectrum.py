import numpy as np
import pytest

from pyfactominer.core import spectrum


@pytest.mark.parametrize("leading", [[9, 8, 7, 6], [9, 8, 8, 8], [9, 8, 1e-4, 1e-5], [9, 8, 0, 0]])
def test_every_route_gives_the_axes_of_the_svd(leading, monkeypatch):
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(rows, 60)))[0] for rows in (400, 60))
    values = np.append(leading, np.linspace(0.5, 0.1, 56) * leading[-1])
    table = left * values @ right.T
    wanted = spectrum.canonical_vectors(spectrum.Spectrum(values, right), 3)
    for side in (600, 0):
        monkeypatch.setattr(spectrum, "_LARGE_SIDE", side)
        found = spectrum.of_cross(table.T @ table, 3, lambda: np.split(table, 4))
        np.testing.assert_allclose(found.values, values, atol=1e-13)
        np.testing.assert_allclose(spectrum.canonical_vectors(found, 3), wanted, atol=1e-9)
        np.testing.assert_allclose(spectrum.of_table(table.T, 3).values, values, atol=1e-13)
