import copy

import pytest
from playwright.sync_api import expect

from lcdash.figures.cause_names import SHADES
from lcdash.protocol import dump_protocol
from lcdash.web.document import to_document

from ..helpers import design


@pytest.fixture
def doc(app):
    return app.document()


def session(doc, group, index):
    return doc["groups"][group]["sessions"][index]


def test_the_first_screen_has_the_paper_on_one_axis(app, doc):
    app.expect(doc)
    for part in ("#timeline", "#response", "#causes", "[data-setting=perseveration] >> nth=0"):
        expect(app.page.locator(part)).to_be_in_viewport(ratio=1)
    marker = (
        app.page.locator("#response .trace >> nth=0").locator(".point >> nth=10").bounding_box()
    )
    assert marker["x"] + marker["width"] / 2 == pytest.approx(app.point(0, 1, 7)[0], abs=1)
    shades = (
        app.session(2, 1).locator(".shade").evaluate_all("s => s.map(e => e.getAttribute('fill'))")
    )
    assert shades == [SHADES["dangerous"][0], SHADES["safe"][0]]
    app.page.mouse.move(*app.point(0, 1, 0))
    expect(app.page.locator(".hover-mark:visible")).to_have_count(3)
    expect(app.page.locator("#tooltip")).to_contain_text("0.68")


def test_click_paint_undo_and_redo(app, doc):
    states = [copy.deepcopy(doc)]
    app.click(0, 1, 2)
    session(doc, 0, 1)["trials"] = "2A- A+ 21A-"
    app.expect(doc)
    states.append(copy.deepcopy(doc))
    app.drag((0, 1, 20), (0, 2, 1))
    session(doc, 0, 1)["trials"], session(doc, 0, 2)["trials"] = "2A- A+ 17A- 4A+", "2A+ 2A-"
    app.expect(doc)
    app.press("Undo")
    app.expect(states[1])
    app.page.keyboard.press("Control+z")
    app.expect(states[0])
    app.press("Redo")
    app.page.keyboard.press("Control+Shift+z")
    app.expect(doc)


def test_plots_move_during_a_drag(app, doc):
    start, stop = app.point(0, 1, 0), app.point(0, 1, 3)
    app.page.mouse.move(*start)
    app.page.mouse.down()
    app.page.mouse.move(*stop)
    session(doc, 0, 1)["trials"] = "4A+ 20A-"
    app.expect(doc)


def test_a_range_takes_cues_intensity_and_probes(app, doc):
    app.choose("Select")
    app.drag((0, 1, 2), (0, 1, 4))
    for act, trials in [
        (lambda: app.type("trial-cues", "A(light)"), "2A- 3A(light)- 19A-"),
        (lambda: app.type("trial-intensity", "0,5"), "2A- 3A(light)+0.5 19A-"),
        (lambda: app.page.get_by_label("Probe").check(), "2A- 3A(light)? 19A-"),
        (lambda: app.press("Move trials later"), "3A- 3A(light)? 18A-"),
        (lambda: app.drag((0, 1, 4), (0, 1, 10)), "9A- 3A(light)? 12A-"),
        (lambda: app.press("Insert"), "9A- 6A(light)? 12A-"),
        (lambda: app.press("Delete"), "9A- 3A(light)? 12A-"),
    ]:
        act()
        session(doc, 0, 1)["trials"] = trials
        app.expect(doc)
        expect(app.page.locator("#session-trials")).to_have_value(trials)


def test_a_list_of_intervals_follows_its_trials(app, doc):
    app.choose("Select")
    app.click(0, 0, 0)
    app.press("Insert")
    session(doc, 0, 0).update(trials="4A+", iti=["180s", "220s", "220s"])
    app.expect(doc)
    app.click(0, 0, 1)
    app.drag((0, 0, 1), (0, 2, 0))
    assert app.protocol().groups[0].sessions[0].iti == ("180s", "220s")
    assert sum(trial.shock for trial in app.protocol().groups[0].sessions[2].trials) == 1


def test_values_apply_without_enter(app, doc):
    for part, text, value in [
        ("trials", "5[a+, B−]", "5[A+ B-]"),
        ("after", "10 min", "10 min"),
        ("iti", "1h, " * 8 + "1,5 h", ["1h"] * 8 + ["1,5 h"]),
        ("context", "Box <b>2", "Box <b>2"),
        ("name", "Therapy", "Therapy"),
    ]:
        app.type(f"session-{part}", text)
        session(doc, 0, 1)[part] = value
        app.expect(doc, only={"groups"} if part == "name" else None)  # its effects follow it
    expect(app.session(0, 1).locator(".trial")).to_have_count(10)
    expect(app.session(0, 3).locator(".band")).to_have_attribute("data-context", "Box <b>2")
    app.page.get_by_label("Shuffle").check()
    session(doc, 0, 1)["shuffle"] = True
    app.expect(doc, only={"groups"})


def test_typing_and_then_clicking_elsewhere_goes_to_the_first_session(app, doc):
    app.type("session-trials", "3B-")
    app.session(1, 3).locator("[data-part=name]").click()
    session(doc, 0, 1)["trials"] = "3B-"
    app.expect(doc)
    expect(app.page.locator("#session-trials")).to_have_value("4A-")


def test_bad_input_is_explained_in_place_and_changes_nothing(app, doc):
    for field, text, message in [
        ("session-trials", "tone+", "(tone)"),
        ("session-after", "24", "no unit"),
        ("session-name", "Test", "Another session"),
        ("trial-intensity", "7", "0 to 1"),
    ]:
        app.type(field, text)
        expect(app.page.locator(f"#{field} + .field-error")).to_contain_text(message)
        app.expect(doc)
        app.page.keyboard.press("Escape")
    expect(app.page.locator("#session-trials")).to_have_value("24A-")


def test_gaps_and_intervals_edit_in_place_and_in_all_groups(app, doc):
    app.session(1, 1).locator("[data-part=iti]").click()
    app.page.keyboard.type("20min\n")
    session(doc, 1, 1)["iti"] = "20min"
    app.expect(doc)
    app.page.get_by_label("Edit all groups").check()
    app.session(2, 3).locator("[data-part=after]").click()
    app.page.keyboard.type("2d")
    for group in range(3):
        session(doc, group, 3)["after"] = "2d"
    app.expect(doc)
    app.click(0, 2, 0)
    for group in range(3):
        session(doc, group, 2)["trials"] = "A+ 3A-"
    app.expect(doc)


def test_session_commands(app, doc):
    sessions = doc["groups"][0]["sessions"]
    app.menu("Session actions", "Duplicate session")
    sessions.insert(2, {**sessions[1], "name": "Extinction 2"})
    app.expect(doc)
    app.menu("Session actions", "Move session later")
    sessions.insert(3, sessions.pop(2))
    app.expect(doc)
    app.menu("Session actions", "Delete session")
    del sessions[3]
    app.expect(doc)
    app.page.locator(".row[data-group='0'] [data-part=add]").click()
    sessions.append({"name": "Session", "trials": "4A-"})
    app.expect(doc)
    app.session(0, 0).locator("[data-part=name]").dblclick()
    app.page.keyboard.type("Pairing\n")
    sessions[0]["name"] = "Pairing"
    app.expect(doc)


def test_group_commands(app, doc):
    groups = doc["groups"]
    app.menu("Group Gradual reverse", "Duplicate group")
    app.menu("Group Gradual reverse 2", "Move group up")
    app.menu("Group Gradual reverse 2", "Rename group")
    app.page.keyboard.type("<b>Mine</b>\n")
    groups.insert(2, {**groups[2], "name": "<b>Mine</b>"})
    app.expect(doc)
    expect(app.page.locator("#response .legendtext >> nth=2")).to_have_text("<b>Mine</b>")
    app.menu("Group Standard extinction", "Delete group")
    app.press("Add group")
    groups[:] = [
        *groups[1:],
        {"name": "Group 4", "sessions": [{"name": "Session", "trials": "4A-"}]},
    ]
    app.expect(doc)


def test_one_group_down_to_no_sessions_and_back(app):
    doc = to_document(design("3A+", "", "2A-"))
    app.open(dump_protocol(design("3A+", "", "2A-")))
    app.expect(doc)
    app.session(0, 1).locator(".block").click(position={"x": 3, "y": 3})
    app.press("Insert")
    session(doc, 0, 1)["trials"] = "A-"
    app.expect(doc)
    sessions = doc["groups"][0]["sessions"]
    for index in (1, 1, 0):
        app.menu("Session actions", "Delete session")
        del sessions[index]
        app.expect(doc)
    app.page.locator("[data-part=add]").click()
    sessions.append({"name": "Session", "trials": "4A-"})
    app.expect(doc)


def test_keyboard(app, doc):
    app.page.locator(".rows").focus()
    keys = "ArrowRight Space Alt+ArrowRight End p ArrowRight Shift+ArrowRight Delete ArrowDown i"
    for key in keys.split():
        app.page.keyboard.press(key)
    session(doc, 0, 1)["trials"] = "2A- A+ 20A- A?"
    session(doc, 0, 2)["trials"], session(doc, 1, 2)["trials"] = "2A-", "5A-"
    app.expect(doc)
    expect(app.page.locator("#timeline [aria-live]")).to_contain_text("Memory test, trial 2")


def test_touch(open_page):
    app = open_page(has_touch=True, viewport={"width": 820, "height": 1180})
    doc = app.document()
    app.page.touchscreen.tap(*app.point(0, 1, 0))
    touch = app.page.context.new_cdp_session(app.page)
    spots = [app.point(0, 1, trial) for trial in (5, 7, 9)]
    for kind, spot in zip(["Start", "Move", "Move", "End"], [*spots, None], strict=True):
        points = [{"x": spot[0], "y": spot[1]}] if spot else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    session(doc, 0, 1)["trials"] = "A+ 4A- 5A+ 14A-"
    app.expect(doc)


def test_zoom_reaches_single_trials_of_a_long_protocol(app):
    doc = to_document(design("600A-"))
    app.open(dump_protocol(design("600A-")))
    app.expect(doc)
    expect(app.page.locator(".trial")).to_have_count(0)
    for _ in range(4):
        app.press("Zoom in")
    app.page.get_by_label("Scroll the timeline").fill("290")
    app.settle()
    first = app.page.locator(".trial >> nth=5").get_attribute("data-trial")
    app.click(0, 0, first)
    session(doc, 0, 0)["trials"] = f"{first}A- A+ {599 - int(first)}A-"
    app.expect(doc)
    left = app.page.evaluate(
        "document.querySelector('#causes .js-plotly-plot').layout.xaxis.range[0]"
    )
    assert left == pytest.approx(290)
