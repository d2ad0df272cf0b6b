"""What `compare` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from pyfactominer.r.comparer import TOLERANCE
from pyfactominer.r.pinned import FACTOMINER
from pyfactominer.results.layout import escaped
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.tables.messages import counted

Status = Literal["unexplained", "verified", "documented", "arbitrary", "stopped", "unchecked"]
_HEADINGS: dict[Status, str] = {
    "unexplained": "Differences that nothing explains",
    "stopped": "R stopped, so nothing was compared",
    "unchecked": "R is known to be wrong throughout on such input, so these prove nothing",
    "verified": "Corrections of R, verified: R agrees on an equivalent input",
    "documented": "Documented differences, in fields that R can't confirm",
    "arbitrary": "Signs and axes that R leaves to chance",
}
_MOST_SHOWN = 8


@dataclass(frozen=True)
class Finding:
    """One difference from R: where it is, what it is, how it stands, and why if known."""

    field: str
    problem: str
    status: Status
    cause: str = ""


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Printable):
    """A result against R's.

    findings: every difference, with its status and cause.
    largest: the largest difference in each numeric field, relative to its largest value in R.
        After a verified correction, it is measured against R's run on the equivalent input.
    flip: the axes to give `res.flip` to get R's signs.
    versions: of R, of its packages and of pyfactominer.
    """

    function: str
    findings: tuple[Finding, ...]
    largest: "pd.Series[float]"
    flip: tuple[int, ...]
    versions: Mapping[str, str]

    @property
    def ok(self) -> bool:
        """Whether R gave a result that can confirm ours, and every difference is explained."""
        return not self._has("unexplained", "stopped", "unchecked")

    def _has(self, *statuses: Status) -> bool:
        return any(each.status in statuses for each in self.findings)

    def __bool__(self) -> bool:
        return self.ok

    def _verdict(self) -> str:
        if self._has("unexplained"):
            return "differs from R"
        if not self.ok:
            return "could not be checked against R"
        return "agrees with R" + ", but for what is explained below" * bool(self.findings)

    def _summary(self) -> list[str]:
        lines = [", ".join(f"{name} {version}" for name, version in self.versions.items())]
        if (version := self.versions.get("FactoMineR", FACTOMINER)) != FACTOMINER:
            lines.append(
                f"This is FactoMineR {version}, and pyfactominer follows {FACTOMINER}. "
                "A difference may come from the version."
            )
        if len(self.largest):
            lines.append(
                f"{counted(len(self.largest), 'numeric field')} compared, to within {TOLERANCE:g}. "
                f"The largest difference is {self.largest.max():.1e}, in {self.largest.idxmax()}."
            )
        return lines

    def _printout(self) -> Printout:
        sections = [Section(f"{self.function} {self._verdict()}", _finding_text(self._summary()))]
        for status, heading in _HEADINGS.items():
            found, lines = [each for each in self.findings if each.status == status], []
            for cause in dict.fromkeys(each.cause for each in found):
                own = [f"  {each.field}: {each.problem}" for each in found if each.cause == cause]
                lines += [*cause.splitlines(), *own[:_MOST_SHOWN]]
                if len(own) > _MOST_SHOWN:
                    lines.append(f"  and {len(own) - _MOST_SHOWN:,} more, in .findings")
            if lines:
                sections.append(Section(f"\n{heading}", _finding_text(lines)))
        return Printout(sections)


def _finding_text(lines: list[str]) -> str:
    return "\n".join(map(escaped, lines))
