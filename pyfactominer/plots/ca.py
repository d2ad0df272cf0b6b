"""The pictures of a correspondence analysis."""

from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from pyfactominer.plots.engine import colours, parts
from pyfactominer.plots.engine.request import (
    MEASURES,
    Request,
    keyword,
    selected,
    with_key,
    with_selection,
)
from pyfactominer.plots.engine.scene import Scene
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.tables.messages import by_name, check_option

_PICTURES = ("CA", "quanti.sup")
_COLOURS = {
    "row": colours.BLUE,
    "col": colours.RUST,
    "row.sup": colours.NAVY,
    "col.sup": colours.WINE,
    "quali.sup": colours.GREEN,
    "quanti.sup": colours.BLUE,
}


def ca_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "CA",
    *,
    selectRow: Any = None,
    selectCol: Any = None,
    habillage: Any = "none",
    **style: Any,
) -> Scene:
    """What `plot_ca` draws, as data. `style` is its other options that aren't `render`'s."""
    if check_option("choix", choix, _PICTURES) == "quanti.sup":
        title = "Supplementary variables on the CA factor map"
        ask = Request.of(res, axes, _COLOURS, **style)
        return parts.circle_scene(ask, title, {"quanti.sup": res.quanti_sup}, habillage)
    table, factors = res.call.Xtot, parts.factor_names(res.quali_sup)
    if not isinstance(table, pd.DataFrame):  # a sparse table has no column to colour rows by
        table = pd.DataFrame(index=range(table.shape[0]))
    word = keyword(habillage, table)
    quiet = {} if word == "none" else dict.fromkeys(["col", "col.sup", "quali.sup"], colours.INK)
    ask = Request.of(res, axes, _COLOURS | quiet, **style)
    blocks = {"row": res.row, "row.sup": res.row_sup}
    rows = parts.row_clouds(ask, blocks, res.call.row_sup, res.call.active_rows)
    columns = parts.clouds_of(ask, "category", {"col": res.col, "col.sup": res.col_sup})
    if len(table.columns):
        columns = [replace(one, rows=table.columns.get_indexer(one.names)) for one in columns]
    centres = parts.clouds_of(ask, "centre", {"quali.sup": res.quali_sup})
    if word in MEASURES:
        dresses = ask.by_measure([*rows, *columns], word)
    else:
        dresses = parts.row_dresses(ask, rows, habillage, table, factors)
        dresses += map(ask.plain, columns)
    dresses += parts.category_dresses(ask, centres, dresses[0], table, factors)
    chosen = [
        *selected(selectRow, rows, "selectRow"),
        *selected(selectCol, columns, "selectCol"),
        *selected(None, centres),
    ]
    scene = with_key(ask.scene("CA factor map", [*rows, *columns, *centres], dresses, chosen))
    return with_selection(scene, selectRow, selectCol)


@takes(
    ca_scene,
    "axes xlim ylim invisible choix col_row col_col col_row_sup col_col_sup col_quali_sup "
    "col_quanti_sup label title palette autoLab selectRow selectCol unselect shadowtext habillage "
    "legend cex ax interactive",
)
def plot_ca(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw a CA, with the options of R's `plot.CA`, and return the matplotlib Axes.

    choix: 'CA' (rows and columns together), 'quanti.sup' or 'scree'.
    selectRow, selectCol: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', 'dist 8', names or
        positions.
    habillage: a column of the table, which colours the rows, or 'cos2' or 'contrib'.
    label, invisible: among 'row', 'col', 'row.sup', 'col.sup', 'quali.sup', 'quanti.sup', 'all'
        and 'none'.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import CA, load_dataset
    >>> CA(load_dataset("children").iloc[:14, :5]).plot(selectRow="contrib 4").get_xlabel()
    'Dim 1 (57.04%)'
    """
    return draw(ca_scene, _PICTURES, by_name(plot_ca, (res, *arguments), options))
