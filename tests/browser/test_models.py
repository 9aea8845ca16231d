import pytest
from playwright.sync_api import expect

import lcdash
from lcdash.analysis.contrasts import findings, overall
from lcdash.protocol import dump_protocol
from lcdash.web.document import to_document

from ..helpers import design


def choose_model(app, name):
    app.page.get_by_label("Model", exact=True).select_option(name)


def test_each_model_swaps_in_its_own_settings(app):
    app.choose("CRP")
    doc = app.document()
    choose_model(app, "rescorla-wagner")
    app.page.get_by_role("checkbox", name="Configural units").check()
    app.expect(doc | {"model": "rescorla-wagner", "settings": {"configural": True}})
    expect(app.page.locator("[data-setting=alpha]")).to_have_count(0)
    expect(app.page.locator("#status")).to_contain_text("ignores time")
    assert app.plotted("causes")[0]["y"][:4] == pytest.approx([0, 0.2, 0.36, 0.488])
    for model in ("pearce", "belief-net"):
        choose_model(app, model)
        app.expect(doc | {"model": model, "settings": {}})
    choose_model(app, "latent-cause")
    app.expect(doc)


def test_slow_work_sharpens_can_be_cancelled_and_gives_way_to_an_edit(app):
    slow = design("30[A+ BC+ ABC-]", model="belief-net", settings={"effort": 10})
    app.open(dump_protocol(slow))
    app.page.wait_for_selector("[data-plots=rough]", state="attached", timeout=120_000)
    app.press("Cancel")
    expect(app.page.locator("#status")).to_contain_text("unfinished")
    assert len(app.plotted("response")) == 3
    app.press("Finish")
    expect(app.page.locator("#status")).to_contain_text("Sharpening")
    app.press("Reset all to defaults")
    app.expect(to_document(slow) | {"settings": {}})


def test_a_refusal_names_the_cause_and_the_page_recovers(app):
    doc = app.document()
    app.type("trial-intensity", "0.5")
    choose_model(app, "belief-net")
    expect(app.page.locator("#status")).to_contain_text("graded", timeout=120_000)
    expect(app.page.locator(".figure:visible")).to_have_count(0)
    app.press("Compare")
    assert len(app.graphed()) == 9  # three groups in each of the other models
    expect(app.page.locator("#compare-view")).to_contain_text("Belief network (cannot run this)")
    app.press("Experiment")
    app.press("Undo")
    app.press("Undo")
    app.expect(doc)


def test_networks_grow_with_training(app):
    app.library("Paper figures", "courville-2e")

    def latents():
        app.settle()
        return next(len(t["x"]) for t in app.plotted("panel") if t.get("text", [""])[0] == "x1")

    assert latents() == 3
    app.page.get_by_label("Trials so far").fill("12")
    assert latents() == 1


def test_compare_and_the_scoreboard(app):
    app.press("Compare")
    app.settle()
    pearce = lcdash.simulate(app.protocol(), "pearce").runs[2].freezing
    assert [y for y in app.graphed()[-1]["y"] if y] == pytest.approx(pearce, abs=1e-4)
    app.press("Scoreboard")
    app.settle(timeout=300_000)
    for model in ("belief-net", "pearce"):
        verdict = overall(findings(lcdash.simulate(lcdash.load_protocol("summation"), model)))
        cell = app.page.locator(f"[data-preset=summation][data-model={model}]")
        expect(cell).to_contain_text(verdict)
    expect(app.page.locator("[data-preset=taper-recovery][data-model=belief-net]")).to_contain_text(
        "cannot"
    )
    assert app.violations() == []
    cell.click()
    app.expect(to_document(lcdash.load_protocol("summation")) | {"model": "pearce"})
