"""The app as its users meet it, in Chromium."""

import io
import tempfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import pyfactominer as fm
from pyfactominer.app import sources
from tests.app.screens import french_file, run_python

pytestmark = pytest.mark.browser


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def type_in(page, control, text):
    page.fill(control, text)
    page.press(control, "Enter")


def saved(page, key):
    page.click("#menu summary")
    with page.expect_download() as download:
        page.click(f"#save-{key}")
    return download.value


def cell(page, tab, row=0, column=0):
    return page.locator(f"#{tab} tbody tr").nth(row).locator("td").nth(column)


def test_from_an_upload_to_the_downloads(start, visit, tmp_path, monkeypatch):
    page = visit(start())
    page.set_input_files("#upload", french_file(tmp_path))
    expect(page.locator("#facts")).to_have_text("décathlon.csv 41 rows, 13 columns, no gaps")
    expect(cell(page, "preview")).to_have_text("11.04")
    expect(page.locator("#proposed")).to_have_text("PCA is proposed")

    page.get_by_label("Role of Rank").select_option("Supplementary")
    page.get_by_label("Role of Points").select_option("Supplementary")
    open_tab(page, "Eigenvalues")
    expect(cell(page, "eig")).to_have_text("3.2719")
    expect(page.locator("#python_code")).to_contain_text("res.eig")
    page.get_by_label("Copy the Python code").click()
    expect(page.get_by_label("Copy the Python code")).to_have_text("Copied")
    monkeypatch.chdir(tmp_path)
    eig = run_python(page.evaluate("navigator.clipboard.readText()"), {})
    assert page.locator("#eig tbody td").all_inner_texts() == [f"{x:.4f}" for x in eig.values.flat]

    open_tab(page, "Map")
    expect(page.locator("#map .xtitle")).to_have_text("Dim 1 (32.72%)")
    page.select_option("#across", "3")
    page.select_option("#colour", label="Compétition")
    expect(page.locator("#map .legendtext")).to_have_text(["Decastar", "OlympicG"])
    expect(page.locator("#map .xtitle")).to_have_text("Dim 3 (14.05%)")
    expect(page.locator("#r_code")).to_contain_text("axes = c(3, 2)")
    point = page.locator("#map .point").first
    point.hover(force=True)
    expect(page.locator("#map .hovertext")).to_contain_text("SEBRLE")
    span = "document.querySelector('#map .js-plotly-plot').layout.xaxis.range[1]"
    before = page.evaluate(span)
    page.mouse.wheel(0, -300)
    for _ in range(200):
        if page.evaluate(span) != before:
            break
        page.wait_for_timeout(50)
    assert page.evaluate(span) < before

    open_tab(page, "Tables")
    page.select_option("#sheet-tables", "Individuals: contributions (%)")
    expect(page.locator("#tables tbody th").first).to_have_text("SEBRLE")
    page.locator("#tables").get_by_role("button", name="Dim.1").click()
    expect(page.locator("#tables tbody th").first).to_have_text("Karpov")
    open_tab(page, "Dimensions")
    expect(cell(page, "described")).to_have_text("0.9562")

    page.select_option("#clusters", "-1")
    open_tab(page, "Clusters")
    expect(page.locator("#groups tbody td")).to_have_text(["12", "14", "12", "3"])
    expect(page.locator("#tree img")).to_be_visible()

    workbook = saved(page, "xlsx")
    assert workbook.suggested_filename == "décathlon.xlsx"
    assert {"eig", "clusters"} <= {
        *pd.ExcelFile(io.BytesIO(workbook.path().read_bytes()), engine="openpyxl").sheet_names
    }
    assert fm.read_rds(saved(page, "rds").path()).eig.equals(eig)
    assert saved(page, "pdf").path().read_bytes().startswith(b"%PDF")


def test_faults_are_told_beside_their_controls(start, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MOST_MEGABYTES", 1)
    page = visit(start(fm.load_dataset("decathlon")))
    type_in(page, "#ncp", "3")
    type_in(page, "#rows", "Karpof")
    expect(page.locator("#about-rows")).to_contain_text("Did you mean 'Karpov'?")
    expect(page.locator("#rows")).to_have_value("Karpof")

    posts = []
    page.on("request", lambda request: posts.extend([request] * (request.method == "POST")))
    (tmp_path / "large.csv").write_bytes(b"1,2\n" * 250_001)
    page.set_input_files("#upload", tmp_path / "large.csv")
    expect(page.locator("#about-file")).to_contain_text("over the limit of 1 MB")
    assert not posts

    (tmp_path / "doses.csv").write_text("a;b;c\n1;20.125;3\n2;NA;1\n4;23.100;7\n5;20;2\n")
    page.set_input_files("#upload", tmp_path / "doses.csv")
    expect(page.locator("#about-file")).to_contain_text("doses.csv: '20.125' in column 'b'")
    expect(page.locator("#ncp")).to_have_value("3")
    expect(page.locator("#map .xtitle")).to_contain_text("Dim 1")
    page.get_by_text("Reading options").click()
    type_in(page, "#reading-decimal", ".")
    expect(page.locator("#facts")).to_contain_text("4 rows, 3 columns, 1 gap")
    expect(page.locator("#impute")).to_be_visible()


def test_tabs_share_nothing_and_names_stay_text(start, visit, tmp_path, monkeypatch):
    (uploads := tmp_path / "uploads").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(uploads))
    app, mark = start(), "<img src=x onerror=alert(1)>"
    first, second = visit(app), visit(app)
    table = fm.load_dataset("iris").iloc[::5].rename(columns={"Sepal.Width": mark})
    table = table.rename(index={"1": mark}).assign(Species=["<b>a</b>", "$x_^$"] * 15)
    table.to_csv(tmp_path / "marked.csv")
    first.set_input_files("#upload", tmp_path / "marked.csv")
    expect(first.locator("#preview thead span").nth(1)).to_have_text(mark)
    expect(first.locator("#preview tbody th").first).to_have_text(mark)
    open_tab(first, "Map")
    first.select_option("#colour", label="Species")
    expect(first.locator("#map .legendtext")).to_have_text(["<b>a</b>", "$x_^$"])
    expect(first.locator("#map .annotation-text", has_text=mark)).to_be_visible()
    assert first.locator("#frame img, #frame b").count() == 0

    expect(second.locator(".welcome")).to_be_visible()
    second.click("button[value=tea]")
    expect(second.locator("#proposed")).to_have_text("MCA is proposed")
    expect(first.locator("#python_code")).to_contain_text("marked.csv")
    assert "marked" not in second.content()

    assert len(list(uploads.rglob("*.csv"))) == 1
    first.reload()
    expect(first.locator(".welcome")).to_be_visible()
    assert not list(uploads.rglob("*.csv"))


def test_a_hundred_thousand_rows(start, visit):
    values = np.random.default_rng(0).normal(size=(100_000, 6))
    page = visit(start(pd.DataFrame(values.cumsum(axis=1)).add_prefix("x")))
    expect(page.locator("#map .xtitle")).to_contain_text("Dim 1")
    drawn = "document.querySelector('#map .js-plotly-plot')._fullData.map(one => one.x.length)"
    assert sum(page.evaluate(drawn)) == 100_000
    open_tab(page, "Data")
    expect(page.locator("#preview .pager")).to_contain_text("1–50 of 100,000")
    page.get_by_label("Next rows").click()
    expect(page.locator("#preview tbody th").first).to_have_text("50")
