"""The data sets of FactoMineR, and iris, as R has them."""

import json
import lzma
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.credits import CREDITS
from pyfactominer.tables.messages import check_option

FOLDER = Path(__file__).parent / "data"


def _column(stored: dict[str, Any]) -> Any:
    if "levels" in stored:
        return pd.Categorical.from_codes(stored["codes"], stored["levels"], stored["ordered"])
    if "float" in stored:
        return np.array(stored["float"], dtype=float)
    values = stored["int"]
    return pd.array(values, dtype="Int64") if None in values else np.array(values, dtype=np.int64)


def load_dataset(name: str) -> pd.DataFrame:
    """A fresh copy of a data set, as R's `data(name)` gives it. See `list_datasets`.

    Row names are text, and factors are Categoricals with R's levels in R's order.

    >>> load_dataset("decathlon").iloc[:2, -3:]
            Rank  Points Competition
    SEBRLE     1    8217    Decastar
    CLAY       2    8122    Decastar
    """
    try:
        path = FOLDER / f"{check_option('name', name, list(CREDITS))}.json.xz"
    except ValueError as error:
        raise ValueError(
            f"{error} list_datasets() has them all. For another of R's, saveRDS it there, and "
            "open the file with read_table."
        ) from None
    stored = json.loads(lzma.decompress(path.read_bytes()))
    columns = {label: _column(column) for label, column in stored["columns"].items()}
    return pd.DataFrame(columns, index=stored["rows"])


def list_datasets() -> pd.DataFrame:
    """Each data set's name, shape, subject and credit.

    >>> list_datasets().loc["wine", "about"]
    'Sensory scores of Loire wines, with their label and soil'
    """
    shapes = json.loads((FOLDER / "shapes.json").read_bytes())
    return pd.DataFrame(
        [(*shapes[name], *facts) for name, facts in CREDITS.items()],
        index=pd.Index(list(CREDITS), name="name"),
        columns=["rows", "columns", "about", "credit"],
    )
