"""Every map that the app offers can be drawn, and every file opened."""

import io
import json

import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.app.downloads import downloads_of, table_for_r
from pyfactominer.app.maps import MapChoice, map_figure, map_of, picture_bytes, scene_of
from tests.app.screens import DECATHLON, Screen, tab_on

TABS = {
    "PCA": ("decathlon", {"clusters": "3"}),
    "CA": ("children", {"role-5": "sup", "role-6": "measure", "role-7": "out", "rows": "15:18"}),
    "MCA": ("poison", {}),
    "FAMD": ("wine", {"method": "FAMD"}),
    "MFA": ("wine", {"method": "MFA"}),
    "lda": ("iris", {}),
}


@pytest.mark.parametrize("tab", TABS.values(), ids=TABS)
def test_every_map_takes_what_its_controls_offer(tab):
    screen = Screen(tab_on(*tab))
    for picture in screen.map.pictures:
        colours = list(map_of(screen.outcome, MapChoice(picture), screen.clusters).colours)
        for colour in {"", *colours[:4], *colours[-1:]}:
            view = MapChoice(picture, 2, 1, colour, 0.2, ellipses=True, labels=False)
            drawn = map_of(screen.outcome, view, screen.clusters)
            layout = json.loads(map_figure(drawn, (700, 600))["figure"])["layout"]
            assert layout["xaxis"]["title"]["text"].startswith(("Dim 2", "LD2"))
            assert not layout.get("annotations")


def test_the_filter_on_cos2_labels_the_rows_above_it():
    screen = Screen(tab_on("decathlon", DECATHLON | {"cos2": "0.6"}))
    rows, cos2 = scene_of(screen.map).layers[0], screen.outcome.result.plane().ind.cos2
    assert set(rows.names[rows.labelled]) == set(cos2.index[cos2 > 0.6])


def test_two_groups_get_histograms():
    drawn = Screen(tab_on("footsize", {"method": "lda"})).map
    assert map_figure(drawn, (400, 300))["image"].startswith("data:image/png")
    assert b"LD1" in picture_bytes(drawn.step, "svg")


def test_every_download_opens(tmp_path):
    screen = Screen(tab_on("decathlon", DECATHLON | {"clusters": "4"}))
    res, code = screen.outcome.result, screen.code()
    offered = downloads_of(screen.space.source, res, screen.clusters, screen.map.step, code)
    files = {one.name: one.content() for one in offered.values()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert files["decathlon.png"].startswith(b"\x89PNG")
    assert files["decathlon.pdf"].startswith(b"%PDF")
    assert b"Dim 1 (32.72%)" in files["decathlon.svg"]
    eig = pd.read_excel(io.BytesIO(files["decathlon.xlsx"]), "eig", engine="openpyxl")
    assert "3.2719" in eig.to_string()
    assert fm.read_rds(tmp_path / "decathlon-res.rds").eig.equals(res.eig)
    assert fm.read_rds(tmp_path / "decathlon-clusters.rds").data_clust["clust"].nunique() == 4
    assert b'lang="en"' in files["decathlon-report.html"]
    assert b'lang="fr"' in files["decathlon-rapport.html"]
    assert files["decathlon.R"].decode().strip() == code.r


def test_the_table_for_r_keeps_its_gaps(tmp_path):
    table = pd.DataFrame({"x": [1.5, None], "g": pd.Categorical([None, "é"])}, ["a", "b"])
    (tmp_path / "table.rds").write_bytes(table_for_r(table))
    assert fm.read_table(tmp_path / "table.rds").to_csv() == table.to_csv()
