"""The section on the clusters, and the sentences that portray a cluster or a group."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.reports import pictures
from pyfactominer.reports.elements import Elements
from pyfactominer.reports.language import Language, name
from pyfactominer.reports.page import Html, figure, paragraph, tag
from pyfactominer.reports.planes import axis_titles
from pyfactominer.reports.portraits import Trait, Traits, traits

MOST_PORTRAITS = 12


def _trait(say: Language, trait: Trait) -> Html:
    inside, overall = (
        say.percent(value, 0 if min(trait.inside, trait.overall) >= 10 else 1)
        if trait.unit is None
        else say.measure(value, 3 * trait.unit)
        for value in (trait.inside, trait.overall)
    )
    figures = say("figures.trait", inside=inside, overall=overall, v=say.number(trait.v_test, 1))
    return say.figured(trait.label, figures)


def portrait(say: Language, found: Sequence[Traits]) -> Html:
    """A line for each kind of trait."""
    lines = [
        say(
            f"trait.{one.kind}_{'above' if one.above else 'below'}",
            names=say.listed([_trait(say, trait) for trait in one.named], one.more, one.kind),
            n=len(one.named) + one.more,
        )
        for one in found
    ]
    return tag("ul", *(tag("li", line) for line in lines)) if lines else tag("p", say("trait.none"))


def _kind(tree: HCPCResult) -> str:
    elements = tree._elements()
    return "column" if elements.columns else "row" if elements.of_counts else "individual"


def _sizes(tree: HCPCResult) -> Ints:
    """How many members each cluster has, where a count in `row_w` is so many members."""
    repeats = None if _kind(tree) == "column" else Elements(tree.call.analysis).repeats
    return np.bincount(tree._cluster, repeats).astype(np.int64)


def clusters_in_brief(say: Language, tree: HCPCResult) -> Html:
    """The number of clusters and their sizes."""
    sizes = _sizes(tree).tolist()
    if len(sizes) > MOST_PORTRAITS:
        return say("brief.many_clusters", n=len(sizes))
    shown = [say.number(size, 0) for size in sizes[:-1]]
    shown.append(say(f"count.{_kind(tree)}", n=sizes[-1]))
    return say("brief.clusters", n=len(sizes), sizes=say.listed(shown))


def _method(say: Language, tree: HCPCResult) -> Iterator[Html]:
    call, count = tree.call, int(tree._cluster.max()) + 1
    ward = call.t.tree.method.startswith("ward") and call.t.tree.dist_method == "euclidean"
    axes = tree._elements().coord().shape[1]
    members = say(f"count.{_kind(tree)}", n=int(_sizes(tree).sum()))
    yield say("clusters.ward" if ward else "clusters.other", n=axes, members=members)
    if call.kk:
        yield say("clusters.kk", n=call.kk)
    key = "clusters.suggested" if count == call.t.nb_clust else "clusters.cut"
    yield say(key, n=count, least=int(call.min), most=int(call.max))
    yield say(f"clusters.{'un' * (call.bw_after_consol is None)}consolidated")
    if ward:
        between = call.bw_after_consol or call.bw_before_consol
        yield say("clusters.between", n=axes, share=say.percent(100 * between / call.t.within[1]))


def cluster_sections(
    say: Language, elements: Elements, tree: HCPCResult, interpreted: bool
) -> Iterator[Html]:
    """How the clusters were made, their map, and the portrait of each."""
    yield tag("h2", say("clusters.heading"))
    if not interpreted:
        yield paragraph(clusters_in_brief(say, tree), say("clusters.noise"))
        return
    yield paragraph(*_method(say, tree))
    clustered, sizes = tree._elements(), _sizes(tree)
    scores = clustered.coord().iloc[:, :2]
    labels = [say.plain("clusters.label", k=k + 1) for k in range(len(sizes))]
    groups = pd.Categorical.from_codes(tree._cluster, pd.Index(labels))
    titles = axis_titles(say, elements, range(scores.shape[1]))
    weights, title = clustered.weights().counts, say.plain("clusters.heading")
    drawn = [pictures.group_map(say, title, scores, groups, weights, titles)]
    if tree.call.t.tree.method.startswith("ward"):
        drawn.append(pictures.gains(say, tree.call.t.within, len(sizes)))
    yield figure(drawn, say("picture.ellipses") if scores.shape[1] > 1 else "")
    masses = np.bincount(tree._cluster, weights) if _kind(tree) == "individual" else sizes
    for k, size in enumerate(sizes[:MOST_PORTRAITS].tolist(), 1):
        members = say(f"count.{_kind(tree)}", n=size)
        share = say.percent(100 * masses[k - 1] / masses.sum(), 0)
        parts = [tag("h3", say("clusters.one", k=k, members=members, share=share))]
        if tree.desc_var is not None:
            parts.append(portrait(say, traits(tree.desc_var, str(k), elements.factors)))
        typical = [name(label) for label in tree.desc_ind.para[k].index[:3]]  # type: ignore[union-attr]
        key = "clusters.members" if size <= len(typical) else "clusters.typical"
        parts.append(paragraph(say(key, names=say.listed(typical), n=len(typical))))
        yield tag("section", *parts, class_="whole")
    if len(sizes) > MOST_PORTRAITS:
        yield paragraph(say("trait.first", n=MOST_PORTRAITS))
    yield paragraph(say("trait.key"), say("clusters.caution"), class_="note")
