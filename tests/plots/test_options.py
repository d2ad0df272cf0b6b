"""Every `plot` method shows its options, in R's order, and passes each one on."""

import inspect
import pydoc

import pytest

from pyfactominer import biplot
from pyfactominer.plots.interactive import figure
from pyfactominer.plots.pca import pca_scene
from pyfactominer.plots.render import render
from tests.plots import fits, mfa_fits


def test_help_shows_the_options_with_their_defaults(res):
    shown = inspect.signature(res.plot).parameters
    assert list(shown)[:6] == ["axes", "choix", "ellipse", "xlim", "ylim", "habillage"]
    usual = {"axes": (1, 2), "col_ind": None, "unselect": 0.7, "cex": 1, "interactive": False}
    assert {name: shown[name].default for name in usual} == usual
    assert "unselect: Any = 0.7" in pydoc.render_doc(res.plot)


def test_options_go_by_position(res):
    ax = res.plot((2, 3), "var", None, (-2, 3))
    assert (ax.get_xlabel()[:5], ax.get_xlim()) == ("Dim 2", (-2, 3))
    with pytest.raises(TypeError, match="multiple values for argument 'axes'"):
        res.plot((2, 3), axes=(1, 2))
    with pytest.raises(TypeError, match="too many positional"):
        mfa_fits.hierarchy("two").plot((1, 2), "var")


def test_an_unknown_option_is_refused_with_the_nearest(res):
    with pytest.raises(TypeError, match=r"no option 'habilage'\. Did you mean 'habillage'"):
        res.plot(habilage="cos2")
    with pytest.raises(TypeError, match="no option 'selectRow'"):
        res.plot(selectRow="cos2 3")
    for renderer in (render, figure):
        with pytest.raises(TypeError, match=r"no option 'titel'\. Did you mean 'title'"):
            renderer(pca_scene(res), titel="Map")


def test_a_biplot_is_of_a_numeric_table():
    with pytest.raises(TypeError, match="PCA or GFA, not a CAResult"):
        biplot(fits.fit("children"))
