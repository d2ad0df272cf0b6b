"""The Python and the R code on screen give the numbers on screen."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.app.downloads import table_for_r
from pyfactominer.app.maps import scene_of
from pyfactominer.app.opening import opening_of
from pyfactominer.app.workspace import opened
from pyfactominer.r.live import session
from tests.app.screens import DECATHLON, Screen, after, french_file, run_python, tab_on, with_gaps
from tests.samples import random_table

ODD = ['a"); stop("x', "b\\`'\n{x}", "<b>é</b>", "g ~ `h`"]


def odd_table():
    table = fm.load_dataset("iris").iloc[::3, 1:]
    return table.set_axis(ODD, axis=1)


def workbook(folder):
    fm.load_dataset("wine").iloc[:, :9].to_excel(folder / "wine.xlsx")
    return folder / "wine.xlsx"


def resumed(make):
    """A tab on a result of the table that the scripts find in `df`."""
    return lambda _: opened(opening_of(make(odd_table())))


def groups(*runs):
    return {f"group-{at}": name for name, places in runs for at in places}


CASES = {
    "PCA of a French file": lambda folder: tab_on(
        french_file(folder).name,
        {"role-10": "out", "role-11": "sup", "rows": "SEBRLE:KARPOV, 41", "clusters": "-1"}
        | {"colour": "column:Compétition", "cos2": "0,5", "across": "3", "axis": "2"},
    ),
    "unscaled PCA": lambda _: tab_on(
        "milk", {"scale": False, "ncp": "3", "picture": "var", "colour": "contrib"}
    ),
    "rotated PCA": lambda _: tab_on("decathlon", DECATHLON | {"rotate": "3", "clusters": "3"}),
    "CA": lambda _: tab_on(
        "children",
        {"role-5": "sup", "role-6": "sup", "role-7": "sup", "rows": "15:18", "cos2": "0.7"},
    ),
    "MCA": lambda _: tab_on("poison", {"role-2": "sup", "role-3": "out", "colour": "quali"}),
    "rotated MCA": lambda _: tab_on("poison", {"role-2": "sup", "rotate": "2"}),
    "FAMD of a workbook": lambda folder: tab_on(workbook(folder).name, {"role-8": "sup"}),
    "rotated FAMD, a type corrected": lambda _: tab_on(
        "senso", {"kind-2": "number", "method": "FAMD", "rotate": "2"}
    ),
    "rotated FAMD with supplementary columns": lambda _: tab_on(
        "wine", {"method": "FAMD", "role-0": "sup", "role-30": "sup", "rotate": "2"}
    ),
    "a number made a category": lambda _: tab_on(
        "poison", {"kind-1": "category", "role-1": "sup", "role-0": "out", "picture": "var"}
    ),
    "MFA": lambda _: tab_on(
        "decathlon",
        {"method": "MFA", "role-10": "out", "role-11": "sup", "role-12": "out"}
        | groups(("runs", (0, 4, 5, 9)), ("jumps", (1, 3, 7)), ("throws", (2, 6, 8))),
    ),
    "lda": lambda _: tab_on("iris", {"role-1": "out", "rows": "1:5, 60", "ellipses": True}),
    "odd names": lambda _: after(
        opened(opening_of(odd_table(), "PCA")), {"colour": f"column:{ODD[3]}"}
    ),
    "lda of odd names": lambda _: opened(opening_of(odd_table(), "lda")),
    "flipped": resumed(lambda df: fm.PCA(df, quali_sup=ODD[3], ind_sup=range(0, 50, 5)).flip(2)),
    "rotated, then flipped": resumed(lambda df: fm.rotate(fm.PCA(df, quali_sup=ODD[3])).flip(1, 3)),
    "lda of a sample": resumed(
        lambda df: fm.lda("`g ~ \\`h\\`` ~ .", df, subset=fm.R[3:50, 10:30, 7, 7])
    ),
}
IMPUTED = {
    "PCA": lambda folder: tab_on(with_gaps("decathlon", folder, slice(11)), {"impute": "2"}),
    "MCA": lambda folder: tab_on(with_gaps("tea", folder, slice(8)), {"impute": "2"}),
    "FAMD": lambda folder: tab_on(
        with_gaps("geomorphology", folder, slice(7)), {"method": "FAMD", "impute": "2"}
    ),
}
# The tables that R's lines for a rotation don't give.
ROTATED_ONLY = ("correlation ratios",)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def all_sheets(screen):
    for tab in ["eig", "tables", "described", *["groups"] * bool(screen.clusters)]:
        yield from ((tab, *item) for item in screen.sheets(tab).items())


def numbers(table):
    return np.asarray(table, dtype=float).squeeze()


def shown(sheet):
    """lda's first table takes two lines of code, of which the last gives the value."""
    table = sheet.table()
    return numbers(table["proportion of trace"] if "svd" in table else table)


@pytest.mark.parametrize("case", [*CASES.values(), *IMPUTED.values()], ids=[*CASES, *IMPUTED])
def test_python_gives_every_table_and_the_map(case, folder):
    screen, names = Screen(case(folder)), {"df": odd_table()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # which the page shows
        drawn = run_python(screen.code().python, names)
        for _, title, sheet in all_sheets(screen):
            found = numbers(run_python(sheet.code.python, names))
            np.testing.assert_array_equal(found, shown(sheet), title)
    pd.testing.assert_frame_equal(names["df"], odd_table())
    if screen.map.method != "lda":
        scene = scene_of(screen.map)
        assert (drawn.get_xlabel(), drawn.get_ylabel()) == (scene.xlabel, scene.ylabel)
        assert drawn.get_title() == scene.title


@pytest.mark.r
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_r_gives_the_tables_and_draws_the_map(case, folder):
    screen = Screen(case(folder))
    (folder / "table.rds").write_bytes(table_for_r(screen.space.source.table))
    rotated = bool(screen.space.settings.rotate)
    sheets = [
        (title, sheet)
        for _, title, sheet in all_sheets(screen)
        if not (
            rotated
            and (
                title.endswith(ROTATED_ONLY)
                or (screen.map.method == "FAMD" and title.startswith("Variables"))
            )
        )
    ]
    values = "".join(f"unname(data.matrix({{{sheet.code.r}}})),\n" for _, sheet in sheets)
    session.run("setwd(folder); pdf(NULL)", folder=str(folder))
    try:
        found = session.run(f"{screen.code().r}\nlist({values}NULL)")
    finally:
        session.run("invisible(dev.off())")
    for (title, sheet), theirs in zip(sheets, found, strict=False):
        np.testing.assert_allclose(numbers(theirs), shown(sheet), 1e-7, 1e-9, err_msg=title)
    assert len(found) > len(sheets) > 5


@pytest.mark.r
def test_r_imputes_alike(folder):
    from r_reference import missmda

    screens = [Screen(case(folder)) for case in IMPUTED.values()]
    calls = [f"{screen.code(drawn=False).r}\nres$eig" for screen in screens]
    for screen, answer in zip(screens, missmda.evaluate(calls, {}), strict=True):
        assert answer.error is None
        assert f"fm.impute{screen.map.method}(" in screen.code().python
        np.testing.assert_allclose(answer.value[:3], screen.outcome.result.eig[:3], 1e-7)


def test_a_result_with_one_axis_has_no_map_in_its_script():
    screen = Screen(tab_on("footsize", {"role-1": "sup"}))
    sheet = screen.sheets("tables")["Individuals: coordinates"]
    assert run_python(screen.code("tables", sheet).python, {}).equals(sheet.table())


def test_r_loads_the_package_of_the_data_set_too():
    code = Screen(tab_on("footsize", {"method": "lda"})).code().r
    assert code.startswith("library(FactoMineR)\nlibrary(MASS)\n\ndata(footsize)")
    assert Screen(tab_on("iris")).code().r.startswith("library(MASS)\n\ndata(iris)")


@pytest.mark.parametrize("rows", [50, 12_500])
def test_the_weights_of_a_result_are_set_above_its_call(rows):
    table, weights = random_table(0, rows, 3), np.arange(rows) % 3 + 1
    screen = Screen(opened(opening_of(res := fm.PCA(table, row_w=weights))))
    code = screen.code("eig", screen.sheets("eig")["Eigenvalues"])
    assert max(len(code.python), len(code.r)) < 500
    asked = {"row_w": weights} if "# First set row_w" in code.python else {}
    assert bool(asked) == (rows > 12_000)
    assert run_python(code.python, {"df": table, **asked}).equals(res.eig)


def test_r_reads_a_plain_file_itself_and_any_other_from_the_download(folder):
    code = Screen(tab_on(french_file(folder).name)).code().r
    assert all(word in code for word in ('sep = ";"', 'dec = ","', "skip = 1", '"cp1252"'))
    (folder / "units.csv").write_text("a;b;c\n1 200;5%;1\n900;7%;3\n1 100;2%;2\n")
    assert 'readRDS("table.rds")' in Screen(tab_on("units.csv")).code().r
