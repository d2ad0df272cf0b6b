"""Writes the API reference in `api/`: a page for each public name, with the classes it returns."""

import dataclasses
import inspect
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docstrings import converted, inline
from sphinx.application import Sphinx

import pyfactominer as fm
import pyfactominer.sklearn
from pyfactominer.app.serving import RunningApp
from pyfactominer.methods.cluster.hcpc import CountsAndOthers
from pyfactominer.methods.describe.dimdesc import CAAxis
from pyfactominer.methods.engine.factorial import OnPlane
from pyfactominer.methods.rotate import RotatedFAMD, RotatedMCA, RotatedPCA
from pyfactominer.results.record import Computed, Record
from pyfactominer.results.result import Repeatable

# A public name that isn't listed here goes under "Other functions".
TOPICS = {
    "Factorial analyses": "PCA CA MCA FAMD GFA rotate",
    "Several tables": "MFA HMFA DMFA GPA CaGalt coeffRV",
    "Using a result": "summary plot predict reconst choose_ncp estim_ncp report",
    "Descriptions": "dimdesc condes catdes descfreq describe",
    "Discriminant analysis": "lda qda confusion AFD discrimin randtest",
    "Clustering": "HCPC dist hclust cutree kmeans",
    "Missing values": "imputePCA imputeMCA imputeFAMD estim_ncpPCA",
    "Pictures": "screeplot biplot plot_contrib plot_cos2 cos2_heatmap plotellipses coord_ellipse "
    "ellipseCA graph_var plotMFApartial plotGPApartial ldahist prefpls",
    "Rows, columns and weights": "R iloc count_weights survey_weights",
    "Tables and files": "read_table load_dataset list_datasets write_infile read_rds write_rds",
    "The app": " ".join(name for name in fm.__all__ if name.endswith("shiny")),
}
# What a function returns, where its annotation doesn't say.
RETURNS = {"rotate": [RotatedPCA, RotatedMCA, RotatedFAMD], "Factoshiny": [RunningApp]}
# Parts of a result that no annotation leads to, by page.
PARTS = {"PCA": OnPlane, "dimdesc": CAAxis, "HCPC": CountsAndOthers}
SHARED = [Repeatable, Record]


def topics() -> dict[str, list[str]]:
    """Every public name, as it is written after `pyfactominer.`, by topic."""
    listed = {title: names.split() for title, names in TOPICS.items()}
    rest = set(fm.__all__).difference(*listed.values())
    return {
        **listed,
        "Other functions": sorted(rest),
        "Live R": [f"r.{name}" for name in fm.r.__all__ if name not in fm.__all__],
        "scikit-learn": [f"sklearn.{name}" for name in pyfactominer.sklearn.__all__],
    }


def heading(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}"


def indented(blocks: list[str]) -> str:
    return textwrap.indent("\n\n".join(blocks), "   ")


def table(rows: list[tuple[str, ...]], options: str) -> str:
    lines = ["* - " + "\n  - ".join(row) for row in rows]
    return f".. list-table::\n   {options}\n\n" + indented(["\n".join(lines)])


def link(cls: type) -> str:
    return f":class:`~{cls.__module__}.{cls.__name__}`"


def type_text(annotation: Any) -> str:
    """An annotation as a reader wants it, with no modules and no dtypes."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"ForwardRef\((.*?)\)", r"\1", text)
    text = re.sub(r"\b(?:\w+\.)+(?=\w)|['\"]", "", text)
    text = re.sub(r"Optional\[(.*)\]", r"\1 | None", text)
    text = re.sub(r"ndarray\[.*dtype\[\w+\]\]|NDArray\[.*\]|\b(Floats|Ints)\b", "ndarray", text)
    return re.sub(r"(Series|Index)\[\w+\]", r"\1", text)


def own_classes() -> dict[str, list[type]]:
    """The package's public classes, by name."""
    found: dict[str, list[type]] = {}
    for name, module in list(sys.modules.items()):
        if re.match(r"pyfactominer\.(?!core|sklearn)", name):
            for cls in vars(module).values():
                if inspect.isclass(cls) and cls.__module__ == name and cls.__name__[0] != "_":
                    found.setdefault(cls.__name__, []).append(cls)
    return found


def returned(function: Any) -> Any:
    return getattr(function, "__annotations__", {}).get("return", "")


def members(cls: type) -> Iterator[tuple[str, Any]]:
    """The public methods and properties, less those that every result has."""
    for name, member in inspect.getmembers_static(cls):
        home = next(base for base in cls.__mro__ if name in vars(base))
        ours = home.__module__.startswith("pyfactominer") and (home is cls or home not in SHARED)
        if ours and name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property)):
            yield name, member


def fields(cls: type) -> Iterator[tuple[str, str, Any, str]]:
    """Each public field's name, its name in R, its type, and its docstring."""
    stored = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    lazy = inspect.getmembers_static(cls, lambda member: isinstance(member, Computed))
    entries = [(entry, entry.type, "") for entry in stored]
    entries += [(each.entry, returned(each.compute), each.__doc__ or "") for _, each in lazy]
    for entry, annotation, says in entries:
        if entry.name[0] != "_":
            r_name = entry.metadata.get("r_name") or entry.name.rstrip("_").replace("_", ".")
            yield entry.name, r_name, annotation, says


class Writer:
    """Describes each class once, on the first page that leads to it."""

    def __init__(self) -> None:
        self.classes, self.seen, self.waiting = own_classes(), set(SHARED), []

    def linked(self, annotation: Any, where: Any) -> str:
        """An annotation, with links to the package's classes, which then wait to be described."""
        words = re.split(r"(\w+)", type_text(annotation))
        for at, word in enumerate(words):
            if homonyms := self.classes.get(word):
                near = vars(sys.modules[where.__module__]).get(word)
                words[at] = rf"\ {self.awaited(near if near in homonyms else homonyms[0])}\ "
            else:
                words[at] = word.replace("|", "or")
        return re.sub(r"^\\ |\\ $", "", "".join(words))

    def awaited(self, cls: type) -> str:
        if cls not in self.seen:
            self.seen.add(cls)
            self.waiting.append(cls)
        return link(cls)

    def returns(self, function: Any) -> list[str]:
        """A line that links to the result, if it is one of the package's classes."""
        text = self.linked(returned(function), function)
        text = " or ".join(map(self.awaited, RETURNS.get(function.__name__, []))) or text
        return [f"Returns {text}."] if ":class:" in text else []

    def described(self, cls: type, module: str, signature: str = "") -> str:
        body = [converted(inspect.cleandoc(cls.__doc__ or ""))]
        if cls.__doc__ and cls.__doc__.startswith(f"{cls.__name__}("):  # a dataclass's default
            body = []
        rows = []
        for name, r_name, annotation, says in fields(cls):
            alias = f', or ``["{r_name}"]``' * (r_name.replace(".", "_") != name)
            kind = self.linked(annotation, cls)
            rows.append((f"``{name}``{alias}", f"{kind}. {inline(says)}" if says else kind))
        if rows:
            body.append(table([("field", "type"), *rows], ":header-rows: 1"))
        if issubclass(cls, Repeatable) and cls not in SHARED:
            body.append("It also has :doc:`what every result has <results>`.")
        for name, member in members(cls):
            kind = "property" if isinstance(member, property) else "method"
            body.append(f".. auto{kind}:: {module}::{cls.__name__}.{name}")
            body.append(indented(self.returns(getattr(member, "fget", member))))
        return f".. py:class:: {cls.__name__}{signature}\n   :module: {module}\n\n{indented(body)}"

    def page(self, name: str, value: Any) -> str:
        module = f"pyfactominer.{name}".rpartition(".")[0]
        blocks = [heading(name, "=")]
        if inspect.isfunction(value):
            blocks += [f".. autofunction:: pyfactominer.{name}", indented(self.returns(value))]
        elif inspect.isclass(value):
            blocks.append(self.described(value, module, parameters(value)))
        else:
            text = converted(inspect.getdoc(value) or "")
            blocks += [f".. py:data:: {name}\n   :module: {module}", indented([text])]
        if name in PARTS:
            self.awaited(PARTS[name])
        while self.waiting:
            cls = self.waiting.pop(0)
            blocks.append(self.described(cls, cls.__module__))
        return "\n\n".join(blocks) + "\n"

    def shared(self) -> str:
        intro = (
            "A field is an attribute, ``res.quali_sup``, and is also found in brackets under R's "
            'name, ``res["quali.sup"]``. A result is made by its function, never by its class.'
        )
        return "\n\n".join(
            [
                heading("Every result", "="),
                intro,
                *(self.described(c, c.__module__) for c in SHARED),
            ]
        )


def parameters(cls: type) -> str:
    """The arguments of a class, without their annotations."""
    if issubclass(cls, Exception):
        return ""
    given = inspect.signature(cls).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in given]))


def value_of(name: str) -> Any:
    module, _, last = name.rpartition(".")
    return getattr(getattr(fm, module) if module else fm, last)


def write_pages(app: Sphinx) -> None:
    values = {name: value_of(name) for names in topics().values() for name in names}
    writer = Writer()
    pages = {name: writer.page(name, value) for name, value in values.items()}
    index = [
        heading("API reference", "="),
        "Every name is imported from ``pyfactominer``. A function's page also describes its "
        "result, which has :doc:`a few methods in common <results>` with the others.",
    ]
    for title, names in topics().items():
        summaries = [(inspect.getdoc(values[name]) or "").split("\n\n")[0] for name in names]
        rows = [(f":doc:`{n}`", inline(text)) for n, text in zip(names, summaries, strict=True)]
        index += [heading(title, "-"), table(rows, ":widths: 1 3")]
    index.append(".. toctree::\n   :hidden:\n\n" + indented(["\n".join([*pages, "results"])]))
    pages |= {"results": writer.shared(), "index": "\n\n".join(index)}

    folder = Path(app.srcdir, "api")
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    for name, text in pages.items():
        (folder / f"{name}.rst").write_text(text + "\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", write_pages)
    return {"parallel_read_safe": True}
