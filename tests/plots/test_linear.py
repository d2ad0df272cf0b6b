"""A PCA's pictures and summary serve any result with its main blocks."""

from types import SimpleNamespace

import pytest

from pyfactominer import GFA, graph_var
from pyfactominer.methods.engine.factorial import Linear
from pyfactominer.plots.pca import pca_scene
from pyfactominer.text.summaries import summary_pca


class Bare(Linear):
    acronym = "XYZ"
    ind: object
    var: object
    svd: object
    call: object


@pytest.fixture(scope="module")
def gfa(decathlon):
    return GFA(decathlon.iloc[:8, :4])


@pytest.fixture(scope="module")
def bare(gfa):
    """No supplementary block, no scale_unit and no correlations."""
    call = SimpleNamespace(X=gfa.call.X, call=gfa.call.call)
    blocks = {name: gfa[name] for name in ("eig", "ind", "var", "svd")}
    return Bare(**blocks, call=call)


@pytest.mark.parametrize("choix", ["ind", "var", "biplot"])
def test_titles_name_the_method(bare, choix):
    scene = pca_scene(bare, choix=choix, habillage="cos2")
    assert scene.title.startswith("XYZ ")
    assert not scene.lines


def test_there_is_no_circle_without_correlations(bare):
    with pytest.raises(ValueError, match="a XYZ has none"):
        pca_scene(bare, choix="varcor")
    assert all(len(line.get_xdata()) == 2 for line in graph_var(bare).lines)


def test_the_summary_needs_no_supplementary_block(gfa, bare):
    assert str(summary_pca(bare)) == str(gfa.summary())
