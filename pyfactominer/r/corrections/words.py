"""Where R's CaGalt, textual and simule are wrong or stop."""

import re
import unicodedata

import numpy as np

from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case
from pyfactominer.tables.levels import factor, level_names

_UNSEEN = re.compile(r"[^\S \n]|[\u2018\u2019\u2026]")  # separators that R doesn't know


def cagalt(case: Case) -> None:
    res, counts, variables = case.result, case.table, case.arguments["X"]
    if len(res.freq.coord) <= res.call.sx:
        case.stops("R's CaGalt stops with no more words than components.")
    factors = [factor(each) for _, each in variables.items()] if res.quali_var else []
    levels = [name for each in factors for name in level_names(each.categories)]
    ventilated = case.has("level_ventil")
    if ventilated or variables.isna().any(axis=None) or len(set(levels)) < len(levels):
        words = (
            "R's CaGalt stops on a gap, mishandles level.ventil, and repeats the labels of shared "
            "levels. It was given the variables as they were analysed here."
        )
        held = counts[counts.any(axis=1).to_numpy()]
        case.rewrite(words, {"Y": held, "X": res.call.X, "level_ventil": None})
        if ventilated:
            case.excuse(words, "ellip")  # whose draws come after those of the ventilation
    width = len(res.quali_var.coord) - res.call.X.shape[1] if res.quali_var else res.call.X.shape[1]
    if res.call.sx < min(width, case.arguments.get("sx", width)):
        words = "R's CaGalt makes a component of the noise in collinear variables. sx left it out."
        case.rewrite(words, {"sx": res.call.sx})


def textual(case: Case) -> None:
    place = int(case.positions("num_text")[0])
    dashed = re.search(r".-.", case.arguments.get("sep_word", ""))
    if case.gaps[place] or dashed or len(case.result.nb_words) == 1:
        case.stops("R's textual stops on a missing text, a single word, or a dash inside sep.word.")
    else:
        _spellings(case, place)
    inputs.unused_levels(case)
    blocks = case.arguments.get("contingence_by")
    if isinstance(blocks, tuple) and any(len(each.numbers()) > 2 for each in blocks):
        case.excuse("R's textual crosses the first two columns only.", r"cont\.table")


def _spellings(case: Case, place: int) -> None:
    plain = texts = list(map(str, case.table.iloc[:, place]))
    if not case.has("sep_word"):
        plain = [_UNSEEN.sub(" ", text) for text in plain]
    if case.arguments.get("maj_in_min", True):
        plain = ["".join(c if c.isascii() else c.lower() for c in text) for text in plain]
    if (plain := [unicodedata.normalize("NFC", text) for text in plain]) != texts:
        case.rewrite(
            "R's textual keeps accented capitals, and doesn't part words at tabs or curly "
            "apostrophes. It was given the texts in small letters, with spaces.",
            case.with_columns({place: plain}),
        )


def simule(case: Case) -> None:
    if case.table.shape[1] == 2:
        case.stops("R's simule stops on a single numeric column.")
    if case.gaps.any():
        words = "R's simule draws rows that have a gap. It was given the table without them."
        case.rewrite(words, case.with_rows(np.flatnonzero(case.table.notna().all(axis=1))))
