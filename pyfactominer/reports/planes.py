"""The sections that show each plane and say what its axes oppose."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyfactominer.reports import pictures
from pyfactominer.reports.elements import Block, Elements
from pyfactominer.reports.findings import Axis, End, Mark, Opposition
from pyfactominer.reports.language import Language, name
from pyfactominer.reports.page import Html, figure, joined, paragraph, tag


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


def sides(say: Language, upright: bool) -> dict[str, Html]:
    """Where the two ends of an axis are on its map."""
    words = ("top", "bottom") if upright else ("right", "left")
    return {"plus": say(f"side.{words[0]}"), "minus": say(f"side.{words[1]}")}


def axis_titles(say: Language, elements: Elements, plane: Sequence[int]) -> list[str]:
    """The titles of a map's axes."""
    shares = elements.res.eig.to_numpy()[:, 1]
    return [say.plain("picture.axis", k=at + 1, share=say.percent(shares[at])) for at in plane]


def _figures(say: Language, block: Block, mark: Mark) -> str:
    contrib, cos2 = say.percent(mark.contrib), say.number(mark.cos2)
    if block.kind == "variable":
        return say.plain("figures.r", r=say.number(mark.position))
    if block.kind == "group":
        return contrib
    if not np.isnan(mark.v_test):
        key = "figures.v" if np.isnan(mark.contrib) else "figures.ctr_v"
        return say.plain(key, ctr=contrib, v=say.number(mark.v_test, 1))
    key = "figures.cos2" if np.isnan(mark.contrib) else "figures.ctr_cos2"
    return say.plain(key, ctr=contrib, cos2=cos2)


def _end(say: Language, elements: Elements, block: Block, end: End) -> Html:
    named = [
        say.figured(elements.label(block, mark.label), _figures(say, block, mark))
        for mark in end.named
    ]
    return say.listed(named, end.more * (block.kind != "individual"), block.kind)


def _opposition(say: Language, elements: Elements, found: Opposition, upright: bool) -> Html:
    block, where = found.block, sides(say, upright)
    topic = f"{'active' if block.active else 'sup'}.{block.kind}"
    ends = {"plus": found.positive, "minus": found.negative}
    ends = {side: end for side, end in ends.items() if end}
    lists = {side: _end(say, elements, block, end) for side, end in ends.items()}
    if len(ends) == 2:
        return say(f"{topic}_both", positive=lists["plus"], negative=lists["minus"], **where)
    return joined(
        say(f"{topic}_one", names=lists[side], side=where[side], n=len(end.named) + end.more)
        for side, end in ends.items()
    )


def _axis(say: Language, elements: Elements, axis: Axis, upright: bool, firm: int) -> Iterator[Html]:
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
    marked = any(found.marks for found in axis.active)
    yield paragraph(*sentences, "" if marked else say("plane.unmarked"))


def _maps(say: Language, elements: Elements, plane: Sequence[int], axes: Sequence[Axis]) -> Html:
    named: dict[Block, list[Any]] = {}
    for found in (one for axis in axes for one in (*axis.active, *axis.supplementary)):
        named.setdefault(found.block, []).extend(mark.label for mark in found.marks)
    titles, maps = axis_titles(say, elements, plane), {}  # type: ignore[var-annotated]
    for block in (*elements.active, *elements.supplementary):
        together = elements.rows.kind == "row" and block.kind != "variable"
        if block.kind != "group":
            maps.setdefault("row" if together else block.kind, []).append(block)
    if "category" in maps and not maps["category"][0].active:  # they are the means of rows
        maps[elements.rows.kind] += maps.pop("category")
    if len(plane) == 1:
        drawn = [
            pictures.bars(say, say.plain(f"picture.{one.kind}"), one.position.iloc[:, 0], titles[0])
            for one in elements.active
        ]
        return figure(drawn, say("plane.bars"))
    drawn = [
        pictures.factor_map(
            say,
            say.plain("picture.both" if kind == "row" else f"picture.{kind}"),
            [(block, named.get(block, ())) for block in blocks],
            plane,
            titles,
        )
        for kind, blocks in maps.items()
    ]
    hollow = say("plane.hollow") if elements.supplementary else ""
    return figure(drawn, joined([say("plane.caption"), hollow]))


def plane_sections(
    say: Language, elements: Elements, axes: Sequence[Axis], firm: int
) -> Iterator[Html]:
    """A section for each plane, then one for the supplementary elements."""
    upright, shares = set(), elements.res.eig.to_numpy()[:, 1]
    for plane, described in planes(len(axes), elements.kept):
        shown = [axes[at] for at in plane if at < len(axes)]
        if len(plane) == 1:
            yield tag("h2", say("plane.single"))
        else:
            upright.add(plane[1])
            share = say.percent(shares[list(plane)].sum())
            yield tag("h2", say("plane.heading", a=plane[0] + 1, b=plane[1] + 1, share=share))
        yield _maps(say, elements, plane, shown)
        for at in described:
            yield from _axis(say, elements, axes[at], at in upright, firm)
        if len(shown) < len(plane):
            yield paragraph(say("plane.support"))
    yield paragraph(say("plane.key"), class_="note")
    if elements.supplementary:
        yield tag("h2", say("sup.heading"))
        yield paragraph(say("sup.intro"))
        for at, axis in enumerate(axes):
            told = joined(_opposition(say, elements, one, at in upright) for one in axis.supplementary)
            yield paragraph(tag("strong", say("sup.axis", k=axis.number)), told or say("sup.none"))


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
