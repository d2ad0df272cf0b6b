import numpy as np
import pytest

import pyfactominer as fm
from tests.plots.reading import colour_at, drawn_faults, names, rings


def test_a_contour_is_where_a_variable_has_that_quality(decathlon):
    table = decathlon[["Shot.put", "Discus", "High.jump"]]
    scaled = ((table - table.mean()) / table.std()).to_numpy()
    spot = table.corr().to_numpy()[2, :2]
    quality = np.corrcoef(scaled[:, :2] @ spot, scaled[:, 2])[0, 1]
    ax = fm.prefpls(table, levels=quality)
    assert np.nanmin(np.hypot(*(rings(ax)[1] - spot).T)) < 0.003
    assert drawn_faults(ax) == []


@pytest.mark.parametrize("asp", [1, 0.02, None])
def test_the_scatter_plot_is_framed_on_its_points(decathlon, asp):
    ax = fm.prefpls(decathlon, "Rank", "Points", choix="ind", asp=asp)
    assert ax.get_aspect() == (asp or "auto")
    assert 6000 < ax.get_ylim()[0] < decathlon["Points"].min()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"lastvar": None}, "Set firstvar and lastvar"),
        ({}, {"var2": "100m"}, "make no plane"),
        ({}, {"firstvar": "Points"}, "after lastvar"),
        ({}, {"levels": [50]}, "levels"),
        ({"Discus": np.nan}, {}, "'Discus' is missing"),
        ({"Discus": 1}, {}, "'Discus' is constant"),
    ],
)
def test_prefpls_refuses(decathlon, change, options, message):
    with pytest.raises(ValueError, match=message):
        fm.prefpls(decathlon.assign(**change), **{"lastvar": "1500m"} | options)


def test_graph_var(res, decathlon):
    ax = fm.graph_var(res, label="none", col_sup="red", col_var="blue")
    assert names(ax) == []
    assert colour_at(ax, "quanti.sup", res.quanti_sup.coord.iloc[0, :2]) == (1, 0, 0, 1)
    assert colour_at(ax, "var", res.var.coord.iloc[0, :2]) == (0, 0, 1, 1)
    assert names(fm.graph_var(fm.FAMD(decathlon), draw="Points")) == ["Points"]
    assert fm.graph_var(res, interactive=True).layout.title.text == "Variables factor map (PCA)"
    with pytest.raises(ValueError, match="Did you mean 'Points'"):
        fm.graph_var(res, draw=["var", "Point"])
    with pytest.raises(ValueError, match="MCA has none"):
        fm.graph_var(fm.MCA(fm.load_dataset("tea").iloc[:, :4]))
    with pytest.raises(TypeError, match="not a DataFrame"):
        fm.graph_var(decathlon)


@pytest.mark.parametrize(("title", "shown"), [(None, "GFA graph of individuals"), ("PCA", "PCA")])
def test_an_interactive_gfa(decathlon, title, shown):
    figure = fm.GFA(decathlon.iloc[:, :4]).plot(interactive=True, title=title)
    assert figure.layout.title.text == shown
