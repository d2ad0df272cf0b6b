"""Where R's CaGalt, textual and simule are wrong or stop."""

import re
import unicodedata

import numpy as np
import pandas as pd

from pyfactominer.r.correction import Correction, Input
from pyfactominer.tables.levels import factor, level_names

_UNSEEN = re.compile(r"[^\S \n]|[\u2018\u2019\u2026]")  # separators that R doesn't know


def _levels(table: pd.DataFrame) -> list[str]:
    return [name for _, each in table.items() for name in level_names(factor(each).categories)]


def cagalt_variables(given: Input) -> Correction | None:
    variables, analysed = given.arguments["X"], given.result.call.X
    ventilated = "level_ventil" in given.arguments
    levels = _levels(variables) if given.result.quali_var else []
    if not (ventilated or variables.isna().any(axis=None) or len(set(levels)) < len(levels)):
        return None
    counts = given.table
    return Correction(
        "R's CaGalt stops on a gap, mishandles level.ventil, and repeats the labels of shared "
        "levels. It was given the variables as they were analysed here.",
        {"Y": counts[counts.any(axis=1).to_numpy()], "X": analysed, "level_ventil": None},
        fields="ellip" * ventilated,  # whose draws come after those of the ventilation
    )


def collinear_variables(given: Input) -> Correction | None:
    res = given.result
    width = len(res.quali_var.coord) - res.call.X.shape[1] if res.quali_var else res.call.X.shape[1]
    if res.call.sx >= min(width, given.arguments.get("sx", width)):
        return None
    words = "R's CaGalt makes a component of the noise in collinear variables. sx left it out."
    return Correction(words, {"sx": res.call.sx})


def few_words(given: Input) -> Correction | None:
    if len(given.result.freq.coord) > given.result.call.sx:
        return None
    return Correction("R's CaGalt stops with no more words than components.", stops=True)


def spellings(given: Input) -> Correction | None:
    place = int(given.positions("num_text")[0])
    texts = given.table.iloc[:, place].astype(object)
    plain = texts = texts.where(texts.isna(), texts.map(str))
    if "sep_word" not in given.arguments:
        plain = plain.map(lambda text: _UNSEEN.sub(" ", text), na_action="ignore")
    if given.arguments.get("maj_in_min", True):
        plain = plain.map(lambda t: "".join(c if c.isascii() else c.lower() for c in t), "ignore")
    plain = plain.map(lambda text: unicodedata.normalize("NFC", text), na_action="ignore")
    if plain.dropna().tolist() == texts.dropna().tolist():
        return None
    return Correction(
        "R's textual keeps accented capitals, and doesn't part words at tabs or curly "
        "apostrophes. It was given the texts in small letters, with spaces.",
        given.with_columns({place: plain}),
    )


def textual_stops(given: Input) -> Correction | None:
    gaps = given.table.iloc[:, given.positions("num_text")].isna().any(axis=None)
    dashed = re.search(r".-.", given.arguments.get("sep_word", ""))
    if not (gaps or dashed or len(given.result.nb_words) == 1):
        return None
    words = "R's textual stops on a missing text, a single word, or a dash inside sep.word."
    return Correction(words, stops=True)


def three_crossed(given: Input) -> Correction | None:
    blocks = given.arguments.get("contingence_by")
    if not isinstance(blocks, tuple) or max(len(each.numbers()) for each in blocks) < 3:
        return None
    return Correction("R's textual crosses the first two columns only.", fields=r"cont\.table")


def simule_gaps(given: Input) -> Correction | None:
    if (whole := given.table.notna().all(axis=1).to_numpy()).all():
        return None
    words = "R's simule draws rows that have a gap. It was given the table without them."
    return Correction(words, given.taking(rows=np.flatnonzero(whole)))


def one_column(given: Input) -> Correction | None:
    if given.table.shape[1] > 2:
        return None
    return Correction("R's simule stops on a single numeric column.", stops=True)
