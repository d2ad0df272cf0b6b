"""Values that are equal but for rounding keep the order of the table, in every picture."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.core.ranking import exceeds, falling, first_largest, rising
from pyfactominer.plots.mca import mca_scene
from pyfactominer.plots.pca import pca_scene


def names(labels):
    return [text.get_text() for text in labels]


def shuffled(table, seed):
    """The same rows in another order, which rounds every sum another way."""
    return table.sample(frac=1, random_state=seed)


def test_orders():
    values = np.array([0.3, np.nan, 0.1 + 0.2, np.inf, 1e-17, 0.3 + 1e-8, -np.inf, 0, np.inf])
    assert falling(values).tolist() == [3, 8, 5, 0, 2, 4, 7, 6, 1]
    assert rising(values).tolist() == [6, 4, 7, 0, 2, 5, 3, 8, 1]
    assert falling(values * 1e-200).tolist() == falling(values).tolist()
    assert rising(np.array([])).tolist() == []
    assert first_largest(np.array([[0, 0.3, 0.1 + 0.2], [-2, -3, -1]])).tolist() == [1, 2]
    assert exceeds(np.array([0.1 + 0.2, 0.31, np.nan]), 0.3).tolist() == [False, True, False]


@pytest.mark.parametrize("seed", range(6))
def test_the_two_levels_of_a_variable_have_one_cos2(seed):
    res = fm.MCA(shuffled(fm.load_dataset("tea").iloc[:90, :14], seed))
    levels, cos2 = list(res.var.cos2.index), res.var.cos2.iloc[:, :2].sum(axis=1).round(9)
    wanted = sorted(levels, key=lambda level: -cos2[level])
    assert cos2.duplicated().sum() >= 12
    assert names(fm.plot_cos2(res, axes=(1, 2)).get_xticklabels()) == wanted
    ax = fm.plot_cos2(res, axes=(1, 2), sort_val="asc")
    assert names(ax.get_xticklabels()) == sorted(levels, key=cos2.get)
    ax = fm.cos2_heatmap(res, axes=(1, 2), top=9, sort_val="desc")
    assert names(ax.get_yticklabels()) == wanted[:9]
    for count in range(1, 12):
        (layer,) = mca_scene(res, invisible="ind", selectMod=f"cos2 {count}").layers
        assert set(layer.names[layer.labelled]) == set(wanted[:count])


@pytest.mark.parametrize("seed", range(6))
def test_a_cos2_of_one_reaches_a_limit_of_one(decathlon, seed):
    res = fm.PCA(shuffled(decathlon.iloc[:, seed : seed + 2], seed))
    assert len(pca_scene(res, choix="var", lim_cos2_var=1).layers[0].xy) == 2


def test_lines_of_catdes_with_one_v_test():
    table = fm.load_dataset("iris").assign(inches=lambda x: x["Petal.Length"] / 2.54 + 1)
    lines = {
        tuple(fm.catdes(shuffled(table, seed), "Species").plot(output="dt").index)
        for seed in range(6)
    }
    assert len(lines) == 1
