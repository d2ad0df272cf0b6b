import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfactominer.core.factorial import rotation
from pyfactominer.core.factorial.rotation import Loadings, best_angle, falling, gain, varimax

seeds = st.integers(0, 2**32 - 1)


def plane(angle):
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def drawn(seed, dim=2, variables=7):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 5, variables)
    return Loadings(rng.normal(size=(sizes.sum(), dim)) / 4, sizes, np.ones(variables))


def numeric(values):
    return Loadings(np.array(values), np.ones(len(values), dtype=int), np.ones(len(values)))


def slope(loadings):
    return tuple(part.item() for part in loadings.slopes(np.array([0]), np.array([1])))


@given(seeds)
def test_the_factored_sums_are_the_papers_sums_over_pairs_of_levels(seed):
    loadings = drawn(seed)
    p, owner = len(loadings.sizes), np.repeat(np.arange(7), loadings.sizes)
    f = np.random.default_rng(seed).uniform(0.01, 0.1, len(owner))
    x, y = (loadings.values / np.sqrt(p * f)[:, None]).T
    weight = np.outer(f, f) * np.where(owner[:, None] == owner, p - 1, -1)
    gamma, delta = np.outer(y, x) + np.outer(x, y), np.outer(x, x) - np.outer(y, y)
    wanted = (weight * delta * gamma).sum(), (weight * (gamma**2 - delta**2)).sum() / 2
    assert slope(loadings) == pytest.approx(wanted, rel=1e-10)


@given(seeds)
def test_the_curve_is_the_criterion_and_the_roots_are_its_ends(seed):
    loadings, angles = drawn(seed), np.linspace(-np.pi, np.pi, 181)
    values = np.array([loadings.turned(plane(angle)).criterion() for angle in angles])
    b, c = slope(loadings)
    np.testing.assert_allclose(loadings.criterion() + gain(b, c, angles), values, atol=1e-14)
    theta = best_angle(b, c)
    assert -np.pi / 4 < theta <= np.pi / 4
    assert loadings.turned(plane(theta)).criterion() >= values.max() - 1e-15
    assert loadings.turned(plane(theta - np.pi / 4)).criterion() <= values.min() + 1e-15
    np.testing.assert_allclose(varimax(loadings).rotation, plane(theta), atol=1e-15)


@given(seeds, st.integers(3, 7))
def test_sweeps_end_where_no_plane_can_gain(seed, dim):
    loadings = drawn(seed, dim, 12)
    found = varimax(loadings)
    assert found.converged
    np.testing.assert_allclose(found.rotation.T @ found.rotation, np.eye(dim), atol=1e-12)
    turned = loadings.turned(found.rotation)
    assert turned.criterion() > loadings.criterion()
    assert np.abs(best_angle(*turned.slopes(*np.triu_indices(dim, 1)))).max() < 1e-11


def test_a_hidden_simple_structure_comes_back():
    rng = np.random.default_rng(0)
    simple = np.repeat(np.eye(5), 4, axis=0) * rng.uniform(0.5, 0.9, (20, 1))
    hidden = numeric(simple @ np.linalg.qr(rng.normal(size=(5, 5)))[0])
    links = hidden.turned(varimax(hidden).rotation).links()
    np.testing.assert_allclose(links[:, links[::4].argmax(axis=1)], simple**2, atol=1e-12)


def test_a_flat_criterion_turns_nothing():
    star = numeric([0.8 * plane(0.3 + k * np.pi / 3)[:, 0] for k in range(3)])
    assert slope(star) == (0, 0)
    found = varimax(star)
    assert found.flat
    assert (found.rotation == np.eye(2)).all()


def test_a_start_at_the_maximum_stays_and_is_not_flat():
    found = varimax(numeric([[0.9, 0], [0, 0.7], [0.6, 0]]))
    assert not found.flat
    assert (found.rotation == np.eye(2)).all()


@pytest.mark.parametrize("noise", [0, 1e-12, -1e-12])
def test_a_start_at_the_minimum_turns_by_an_eighth_always_the_same_way(noise):
    found = varimax(numeric([[0.8, 0.6 + noise], [0.8, -0.6]]))
    np.testing.assert_allclose(found.rotation, plane(np.pi / 4), atol=1e-11)


def test_the_size_of_the_loadings_does_not_matter():
    loadings = drawn(1, 3)
    tiny = loadings.turned(np.eye(3) * 1e-9)
    np.testing.assert_allclose(varimax(tiny).rotation, varimax(loadings).rotation, atol=1e-10)


def test_sweeps_that_run_out_say_so(monkeypatch):
    monkeypatch.setattr(rotation, "MOST_SWEEPS", 1)
    assert not varimax(drawn(0, 4)).converged


def test_equal_variances_are_ordered_by_the_first_variable_that_tells_them_apart():
    links = np.array([[0.1, 0.2, 0.2 + 1e-15], [0.0, 0.7, 0.1]])
    assert falling(np.array([2, 1, 1 + 1e-15]), links).tolist() == [0, 1, 2]
    assert falling(np.array([1, 2, 3.0]), links).tolist() == [2, 1, 0]
