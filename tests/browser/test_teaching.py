import pytest
from playwright.sync_api import expect

import lcdash
from lcdash.teaching.library import load_library
from lcdash.web.document import to_document

LIBRARY = load_library()


def test_every_preset_opens(app):
    for name, preset in LIBRARY.presets.items():
        app.library("Experiments", name)
        app.expect(to_document(preset))
        expect(app.page.locator("#side-about .verdict")).to_have_count(len(preset.expect))


def test_every_figure_opens(app):
    for entry in [one for paper in LIBRARY.papers.values() for one in paper.figures]:
        app.library("Paper figures", entry.id)
        expect(app.page.locator("#card h2")).to_have_text(entry.title)
        expect(app.page.locator(".figure:visible .trace").first).to_be_attached()


@pytest.mark.parametrize("name", LIBRARY.lessons)
def test_walking_a_lesson(app, name):
    app.click(0, 1, 0)
    own, steps = app.document(), LIBRARY.lessons[name].steps
    app.library("Lessons", name)
    explanation = app.page.locator("#card .explanation")
    for step in steps:
        app.settle()
        expect(app.page.locator("#card h2")).to_have_text(step.title)
        expect(explanation).to_be_empty()
        if step.choices and not (step.then and step.then.pin):
            expect(app.page.locator(".figure:visible")).to_have_count(0)
        app.press(step.choices[step.answer - 1] if step.choices else "Show me")
        expect(explanation).to_contain_text(
            f"{'Yes' if step.choices else 'Done'}. {step.explanation}"
        )
        expect(app.page.locator(".figure:visible").first).to_be_visible()
        app.page.reload()
        app.press("Finish" if step is steps[-1] else "Next")
    app.expect(own)


def test_searching_the_gallery(app):
    app.press("Library")
    app.page.get_by_label("Search the library").fill("Partial reinforcement")
    card = app.page.locator("[data-entry=partial-reinforcement]")
    expect(card).to_contain_text("The model misses it", timeout=60_000)
    expect(app.page.locator("[data-entry=blocking]")).to_be_hidden()
    assert app.violations() == []


def test_explaining_and_stepping(app):
    doc = app.document()
    expect(app.page.locator(".tie")).to_have_count(1)
    app.page.locator("#response .trace >> nth=2").locator(".point >> nth=31").click(force=True)
    title = app.page.locator("#explain-body h2").first
    expect(title).to_have_text("Gradual reverse: Test, trial 1")
    expect(app.page.locator(".near-tie")).to_contain_text("1.2 to 1")
    p_shock = lcdash.simulate(app.protocol()).runs[2].p_shock[31]
    expect(app.page.locator("#explain-body")).to_contain_text(f"P(shock) is {p_shock:.2f}")
    app.press("Previous trial")
    expect(title).to_contain_text("Memory test, trial 4")
    app.click(0, 1, 0)
    app.press("Play")
    expect(title).to_have_text("Standard extinction: Extinction, trial 3")
    app.press("Pause")
    app.expect(doc)
    assert app.violations() == []


def test_a_pinned_result_stays_behind_edits(app):
    before = app.plotted("response")[0]["y"]
    app.press("Pin")
    app.click(0, 1, 2)
    app.expect(app.document())
    ghost, *_, edited, _, _ = app.plotted("response")
    assert ghost["y"] == before != edited["y"]


def test_choosing_the_windows_of_return_of_fear(app):
    app.press("Return of fear")
    app.settle()
    assert app.plotted("panel")[1]["y"] == [0.098, -0.05, 0.126]
    app.page.get_by_label("Baseline session").select_option("Memory test")
    with app.page.expect_response("**/api/read/range"):
        app.type("test-range", "first 1")
    expect(app.page.locator("#panel .bartext").first).to_have_text("+0.164")
    assert len(app.plotted("panel")) == 1  # the rats' means are of other windows
    assert app.violations() == []


def test_presenting_keeps_the_timeline_aligned_and_editable(app):
    doc = app.document()
    app.press("Present")
    app.click(1, 1, 20)
    doc["groups"][1]["sessions"][1]["trials"] = "A+ A- A+ 2A- A+ 3A- A+ 4A- A+ 5A- A+ 3A-"
    app.expect(doc)
    marker = (
        app.page.locator("#response .trace >> nth=0").locator(".point >> nth=10").bounding_box()
    )
    assert marker["x"] + marker["width"] / 2 == pytest.approx(app.point(0, 1, 7)[0], abs=1.5)
