"""HTML in which text is escaped unless it is known to be markup."""

import base64
import html
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Html(str):
    """Markup. Any other string is text."""


def escaped(value: Any) -> Html:
    """`value` as markup."""
    if isinstance(value, Html):
        return value
    return Html(html.escape(str(value).encode(errors="replace").decode()))


def joined(parts: Iterable[Any], between: str = " ") -> Html:
    """The parts that aren't empty, one after the other."""
    return Html(escaped(between).join(escaped(part) for part in parts if part != ""))


def tag(name: str, /, *content: Any, **attributes: Any) -> Html:
    """An element. An attribute's name may end in an underscore, as in `class_`.

    >>> tag("p", "a < b", tag("em", "!"), class_="note")
    '<p class="note">a &lt; b<em>!</em></p>'
    """
    given = "".join(f' {key.rstrip("_")}="{escaped(value)}"' for key, value in attributes.items())
    end = "" if name in ("img", "meta") else f"{joined(content, '')}</{name}>"
    return Html(f"<{name}{given}>{end}")


def paragraph(*sentences: Any, **attributes: Any) -> Html:
    """A paragraph, or nothing if there is no sentence."""
    text = joined(sentences)
    return tag("p", text, **attributes) if text else text


def table(caption: Any, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Html:
    """A table whose rows start with their names."""
    head = tag("tr", *(tag("th", name, scope="col") for name in header))
    lines = (
        tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells))
        for name, *cells in rows
    )
    whole = tag("table", tag("caption", caption), tag("thead", head), tag("tbody", *lines))
    return tag("div", whole, class_="table")


def figure(pictures: Sequence[tuple[Html, bytes]], caption: Any) -> Html:
    """PNG pictures side by side, each with the words that stand for it."""
    images = (
        tag("img", alt=words, src=f"data:image/png;base64,{base64.b64encode(png).decode()}")
        for words, png in pictures
    )
    return tag("figure", tag("div", *images), tag("figcaption", caption))


def page(language: str, title: Any, body: Iterable[Html]) -> str:
    """The document. Its policy forbids scripts and requests."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", **{"http-equiv": "Content-Security-Policy"}, content=_POLICY),
        tag("title", title),
        tag("style", Html((files(__package__) / "page.css").read_text("utf-8"))),
    )
    whole = tag("html", head, tag("body", tag("main", joined(body, "\n"))), lang=language)
    return f"<!DOCTYPE html>\n{whole}\n"
