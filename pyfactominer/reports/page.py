"""What a report is written with: escaped HTML, and sentences in one language."""

import base64
import functools
import html
import math
import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
LANGUAGES = ("en", "fr")
_LONGEST_NAME = 80
_AGREEING = re.compile(r"\[([^][|]*)\|([^][|]*)\]")
_UNBROKEN = re.compile(r" (?=[:;?%=<≥»])|(?<=[=<≥«]) ")
_MARKS = {
    "en": str.maketrans({"-": "−"}),
    "fr": str.maketrans({"-": "−", ".": ",", ",": "\N{NO-BREAK SPACE}"}),
}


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
    element = tag("table", tag("caption", caption), tag("thead", head), tag("tbody", *lines))
    return tag("div", element, class_="table")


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
    element = tag("html", head, tag("body", tag("main", joined(body, "\n"))), lang=language)
    return f"<!DOCTYPE html>\n{element}\n"


@functools.cache
def phrases() -> dict[str, dict[str, str]]:
    """Each phrase in each language, under a key such as 'axes.heading'."""
    found = tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))
    return {
        f"{topic}.{name}".removeprefix("page."): phrase
        for topic, entries in found.items()
        for name, phrase in entries.items()
    }


def text_of(label: Any) -> str:
    """A label as one line of text, cut if it is very long."""
    text = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    text = "".join(
        char if char.isprintable() else " " for char in text.strip()[: _LONGEST_NAME + 1]
    )
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def name(label: Any) -> Html:
    """One of the user's names, set apart from the sentence around it."""
    return tag("bdi", text_of(label))


class Language:
    """Call it with a phrase's key and values. `[one|many]` in a phrase agrees with `n`.

    >>> Language("fr")("count.variable", n=1200).split()
    ['1', '200', 'variables']
    """

    def __init__(self, code: str) -> None:
        self.code = code

    def __contains__(self, key: str) -> bool:
        return key in phrases()

    def __call__(self, key: str, **values: Any) -> Html:
        shown = {field: escaped(self._shown(value)) for field, value in values.items()}
        return Html(escaped(self._form(key, values)).format(**shown))

    def plain(self, key: str, **values: Any) -> str:
        """A phrase as text, for a picture."""
        return self._form(key, values).format(**{k: self._shown(v) for k, v in values.items()})

    def _form(self, key: str, values: dict[str, Any]) -> str:
        count = values.get("n", 1)
        many = count > 1 or (count == 0 and self.code == "en")
        form = _AGREEING.sub(lambda found: found[1 + many], phrases()[key][self.code])
        return _UNBROKEN.sub("\N{NO-BREAK SPACE}", form)

    def _shown(self, value: Any) -> Any:
        return self.number(value, 0) if isinstance(value, int) else value

    def digits(self, text: str) -> str:
        """A number as Python formats it, with this language's marks."""
        return text.translate(_MARKS[self.code])

    def number(self, value: float, decimals: int = 2) -> str:
        """A number with so many decimals."""
        return self.digits(f"{value:z,.{decimals}f}") if math.isfinite(value) else "–"

    def measure(self, value: float, unit: float | None = None) -> str:
        """A number in the user's unit, to the third digit of `unit`, by default its own size."""
        unit = abs(value if unit is None else unit)
        if not 0 < unit < math.inf or not math.isfinite(value):
            return self.number(value, 0)
        if not 1e-5 < unit < 1e12:
            return self.digits(f"{value:.3e}")
        return self.number(value, max(0, 2 - math.floor(math.log10(unit))))

    def percent(self, value: float, decimals: int = 1) -> str:
        """A percentage, given out of 100."""
        return self.plain("percent", value=self.number(value, decimals))

    def p_value(self, p: float) -> str:
        """'p = 0.032' or 'p < 0.001'."""
        sign, shown = ("<", 0.001) if p < 0.001 else ("=", p)
        return f"p {sign} {self.number(shown, 3)}".replace(" ", "\N{NO-BREAK SPACE}")

    def listed(self, items: Sequence[Any], more: int = 0, kind: str = "") -> Html:
        """'a, b and c', with a count of the `more` elements of this `kind` that aren't named."""
        items = [*items, self(f"more.{kind}", n=more)] if more else list(items)
        if len(items) < 2:
            return joined(items)
        return self("and", first=joined(items[:-1], ", "), last=items[-1])

    def figured(self, label: Any, figures: Any) -> Html:
        """A name with its figures in brackets."""
        return joined([name(label), tag("small", "(", figures, ")")])
