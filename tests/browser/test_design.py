import zipfile

import pandas as pd
from playwright.sync_api import expect

import lcdash
from lcdash.web.document import to_document


def test_search_then_open_the_best(app):
    doc = app.document()
    app.run("search", shocks="5", within="15", minimize="Test")
    best = app.finished().locator(".tool-table tbody tr >> nth=1")
    expect(best).to_contain_text("5A+ 19A-0.2188")
    assert len(pd.read_csv(app.download(lambda: app.press("CSV")).path())) == 3003
    assert app.violations() == []
    best.get_by_role("button").click()
    app.press("See the curves")
    doc["groups"][0]["sessions"][1]["trials"] = "5A+ 19A-"
    app.expect(doc)


def test_an_edit_leaves_a_job_running_and_cancel_keeps_its_results(app):
    doc = app.document()
    app.run("search", shocks="6", free_tail="0", robust="100")
    expect(app.page.locator(".tool-table tbody tr >> nth=1")).to_be_visible(timeout=120_000)
    app.press("Experiment")
    app.click(1, 3, 0)
    doc["groups"][1]["sessions"][3]["trials"] = "A+ 3A-"
    app.expect(doc)
    app.press("Design")
    app.press("Cancel")
    expect(app.finished()).to_contain_text("partial result")


def test_a_bad_option_is_explained_beside_it(app):
    app.run("search", shocks="many")
    row = app.page.locator(".option", has=app.control("forms", "search", "shocks"))
    expect(row.locator(".form-error")).to_contain_text("number of shocks")


def test_a_form_is_filled_in_by_keyboard(app):
    app.press("Design")
    app.page.get_by_role("button", name="Run search").focus()
    app.page.keyboard.press("Tab")
    expect(
        app.page.get_by_role("button", name="Group Standard extinction", exact=True).last
    ).to_be_focused()
    for key in ("Enter", "ArrowDown", "Enter"):
        app.page.keyboard.press(key)
        app.page.wait_for_timeout(200)
    assert app.state("forms") == {"search": {"group": "Gradual extinction"}}


def test_a_sweeps_cell_opens(app):
    paper = app.protocol()
    app.run("sweep", y="Gap before Test", steps="5")
    app.finished()
    app.graphed()
    app.page.locator(".view:visible .nsewdrag").click(force=True)
    app.press("See the curves")
    app.expect(to_document(lcdash.sweep(paper, y="after:Test", steps=5).protocol(2, 2)))


def test_robustness_and_power_go_into_the_report(app, browser, tmp_path):
    app.run("robustness")
    expect(app.finished()).to_contain_text("the order holds in")
    app.run("power")
    needed = f"n = {lcdash.power(app.protocol(), lower='Gradual extinction').n} per group"
    expect(app.finished()).to_contain_text(needed)
    app.download(lambda: app.menu("Download", "Report (HTML)")).save_as(tmp_path / "report.html")
    offline = browser.new_context(offline=True).new_page()
    offline.goto((tmp_path / "report.html").as_uri())
    expect(offline.locator(".js-plotly-plot")).to_have_count(5)
    expect(offline.locator("body")).to_contain_text(needed)
    offline.context.close()

    app.menu("Download", "Trial lists for the bench…")
    app.page.get_by_label("Subjects in each group").fill("2")
    assert (
        len(
            zipfile.ZipFile(app.download(lambda: app.press("Download the lists")).path()).namelist()
        )
        == 12
    )
