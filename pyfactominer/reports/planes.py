"""The sections that show each plane and say what its axes oppose."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyfactominer.reports import pictures
from pyfactominer.reports.elements import Elements, PointSet
from pyfactominer.reports.findings import Axis, End, Mark, Opposition
from pyfactominer.reports.page import Html, Language, figure, joined, name, paragraph, tag

_FEW_CATEGORIES = 12  # supplementary ones: more get a map of their own


def planes(count: int, kept: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each map's axes, from 0, and those of them that are described under it.

    >>> planes(3, 5)
    [((0, 1), (0, 1)), ((0, 2), (2,))]
    """
    if count == 1:
        return [((0, 1)[:kept], (0,))]
    pairs = [(at, at + 1) for at in range(0, count - 1, 2)]
    last = [((0, count - 1), (count - 1,))] if count % 2 else []
    return [*((pair, pair) for pair in pairs), *last]


def sides(say: Language, upright: bool, rows: str = "individual") -> dict[str, Html]:
    """Where the two ends of an axis are on its map, and who lies there."""
    plus, minus = ("top", "bottom") if upright else ("right", "left")
    return {"plus": say(f"side.{plus}"), "minus": say(f"side.{minus}"), "who": say(f"side.{rows}")}


def axis_titles(say: Language, elements: Elements, plane: Sequence[int]) -> list[str]:
    """The titles of a map's axes."""
    shares = elements.res.eig.to_numpy()[:, 1]
    return [say.plain("picture.axis", k=at + 1, share=say.percent(shares[at])) for at in plane]


def _figures(say: Language, block: PointSet, mark: Mark) -> str:
    if block.kind == "variable":
        return say.plain("figures.r", r=say.number(mark.position))
    if block.kind == "group":
        return say.percent(mark.contrib)
    parts = []
    if np.isfinite(mark.contrib):
        parts.append(say.plain("figures.ctr", ctr=say.percent(mark.contrib)))
    if np.isfinite(mark.v_test):
        parts.append(say.plain("figures.v", v=say.number(mark.v_test, 1)))
    elif np.isfinite(mark.cos2):
        parts.append(say.plain("figures.cos2", cos2=say.number(mark.cos2)))
    return say.plain("figures.between").join(parts) or say.number(mark.position)


def _end(say: Language, elements: Elements, block: PointSet, end: End) -> Html:
    named = [
        say.figured(elements.label(block, mark.label), _figures(say, block, mark))
        for mark in end.named
    ]
    return say.listed(named, end.more * (block.kind != "individual"), block.kind)


def _opposition(say: Language, elements: Elements, found: Opposition, upright: bool) -> Html:
    block, where = found.block, sides(say, upright, elements.rows.kind)
    topic = f"{'active' if block.active else 'sup'}.{block.kind}"
    ends = {"plus": found.positive, "minus": found.negative}
    ends = {side: end for side, end in ends.items() if end}
    lists = {side: _end(say, elements, block, end) for side, end in ends.items()}
    if len(ends) == 2:
        return say(f"{topic}_both", positive=lists["plus"], negative=lists["minus"], **where)
    return joined(
        say(f"{topic}_one", names=lists[side], side=where[side], n=len(end.named), **where)
        for side, end in ends.items()
    )


def _axis(
    say: Language, elements: Elements, axis: Axis, upright: bool, firm: int
) -> Iterator[Html]:
    yield tag("h3", say("plane.axis", k=axis.number, share=say.percent(axis.percent)))
    sentences = [say("plane.tentative")] if axis.number > firm else []
    if elements.uncentred and axis.number == 1:
        sentences.append(say("plane.uncentred"))
    for found in axis.active:
        if not found.marks:
            continue
        if found.size and len(elements.columns) == 1:
            sentences.append(say("plane.size"))
        sentences.append(_opposition(say, elements, found, upright))
        kind, named = found.block.kind, len(found.marks)
        if kind == "variable" and named > 1 and np.isfinite(found.contrib):
            sentences.append(say("plane.together", n=named, share=say.percent(found.contrib, 0)))
    if axis.narrow:
        sentences.append(say("plane.narrow", share=say.percent(axis.narrow, 0)))
    marked = any(found.marks for found in axis.active)
    yield paragraph(*sentences, "" if marked else say("plane.unmarked"))


def _by_map(elements: Elements) -> tuple[list[list[PointSet]], list[list[PointSet]]]:
    """The blocks of each map of a plane, and of each map of supplementary elements alone."""
    maps: dict[str, list[PointSet]] = {}
    apart: dict[str, list[PointSet]] = {}
    for block in (*elements.active, *elements.supplementary):
        kind = block.kind
        if kind != "variable" and elements.rows.kind == "row":
            kind = "row"
        elif kind == "category" and not block.active and kind not in maps:
            kind = "individual"  # they are the means of rows
        crowded = block.kind == "category" and len(block.position) > _FEW_CATEGORIES
        if not block.active and (crowded or kind not in maps):
            apart.setdefault(block.kind, []).append(block)
        elif kind != "group":
            maps.setdefault(kind, []).append(block)
    return list(maps.values()), list(apart.values())


def _maps(
    say: Language,
    elements: Elements,
    maps: Sequence[Sequence[PointSet]],
    plane: Sequence[int],
    axes: Sequence[Axis],
) -> list[pictures.Picture]:
    named: dict[PointSet, list[Any]] = {}
    for axis in axes:
        for found in (*axis.active, *axis.supplementary):
            named.setdefault(found.block, []).extend(mark.label for mark in found.marks)
    return [
        pictures.factor_map(
            say,
            say.plain("picture.both" if blocks[0].kind == "row" else f"picture.{blocks[0].kind}"),
            [(block, named.get(block, ())) for block in blocks],
            plane,
            axis_titles(say, elements, plane),
        )
        for blocks in maps
    ]


def _bars(say: Language, elements: Elements) -> Html:
    (below,) = axis_titles(say, elements, [0])
    drawn = [
        pictures.bars(say, say.plain(f"picture.{one.kind}"), one.position.iloc[:, 0], below)
        for one in elements.active
    ]
    return figure(drawn, say("plane.bars"))


def plane_sections(
    say: Language, elements: Elements, axes: Sequence[Axis], firm: int
) -> Iterator[Html]:
    """A section for each plane, then one for the supplementary elements."""
    shares, (maps, apart) = elements.res.eig.to_numpy()[:, 1], _by_map(elements)
    shown = planes(len(axes), elements.kept)
    upright = {plane[1] for plane, _ in shown if len(plane) > 1}
    hollow = "" if all(block.active for one in maps for block in one) else say("plane.hollow")
    for plane, described in shown:
        if len(plane) == 1:
            yield from (tag("h2", say("plane.single")), _bars(say, elements))
        else:
            share = say.percent(shares[list(plane)].sum())
            yield tag("h2", say("plane.heading", a=plane[0] + 1, b=plane[1] + 1, share=share))
            caption = joined([say("plane.caption"), hollow]) if plane == (0, 1) else ""
            yield figure(_maps(say, elements, maps, plane, [axes[at] for at in described]), caption)
        for at in described:
            yield from _axis(say, elements, axes[at], at in upright, firm)
        if max(plane) >= len(axes):
            yield paragraph(say("plane.support"))
        if plane is shown[0][0]:
            yield paragraph(say("plane.key"), class_="note")
    if not elements.supplementary:
        return
    yield from (tag("h2", say("sup.heading")), paragraph(say("sup.intro")))
    for plane, described in shown:
        marked = {one.block for at in described for one in axes[at].supplementary if one.marks}
        if len(plane) > 1 and (telling := [one for one in apart if marked.intersection(one)]):
            caption = say("sup.caption", a=plane[0] + 1, b=plane[1] + 1)
            yield figure(
                _maps(say, elements, telling, plane, [axes[at] for at in described]), caption
            )
        for at in described:
            found = axes[at].supplementary
            told = joined(_opposition(say, elements, one, at in upright) for one in found)
            yield paragraph(tag("strong", say("sup.axis", k=at + 1)), told or say("sup.none"))
    yield paragraph(say("sup.key"), class_="note")


def in_brief(say: Language, elements: Elements, axis: Axis) -> Html:
    """An axis in one line, by the three strongest columns or categories at each end."""
    marks = [
        (mark, elements.label(found.block, mark.label))
        for found in axis.active
        if found.block is not elements.rows and found.block.kind != "group"
        for mark in found.marks
    ]
    marks.sort(key=lambda pair: -np.nan_to_num(pair[0].contrib))
    plus, minus = (
        say.listed([name(label) for mark, label in marks if sign * mark.position > 0][:3])
        for sign in (1, -1)
    )
    values = {"k": axis.number, "share": say.percent(axis.percent)}
    if plus and minus:
        return say("brief.opposes", positive=plus, negative=minus, **values)
    return say("brief.follows", names=plus or minus, **values) if marks else Html()
