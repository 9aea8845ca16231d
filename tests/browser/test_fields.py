"""Typing: it changes only the selection, leaves no trace if refused, and waits out an outage."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lcdash.web.document import to_document

from ..helpers import design
from .chromium import dashboard
from .test_timeline import session


def type_slowly(app, field, *texts):
    for text in texts:
        with app.page.expect_response("**/api/read/*"):
            app.page.locator(f"#{field}").fill(text)
        app.settle()


@pytest.mark.parametrize(
    ("part", "refused", "text"), [("trials", "12A", "8B-"), ("after", "9", "9h")]
)
def test_a_refused_entry_does_not_hold_on_to_its_session(app, part, refused, text):
    doc = app.document()
    app.choose("Select")
    type_slowly(app, f"session-{part}", refused)
    app.click(1, 1, 0)
    expect(app.page.locator(".field-error:not(:empty)")).to_have_count(0)
    app.type(f"session-{part}", text)
    session(doc, 1, 1)[part] = text
    app.expect(doc)


def test_half_typed_text_leaves_no_mark(app):
    doc = app.document()
    app.choose("Select")
    app.click(0, 0, 0)
    app.page.locator("#parameters summary").click()
    for field, texts in [
        ("session-trials", ["", "10CS+"]),
        ("setting-eta", ["1", "1.5"]),
        ("session-name", ["P", "Pa"]),
    ]:
        type_slowly(app, field, *texts)
        app.page.keyboard.press("Escape")
        app.expect(doc)
        expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()
    type_slowly(app, "session-trials", "", "B+", "3B+")
    session(doc, 0, 0)["trials"] = "3B+"
    assert session(doc, 0, 0)["iti"] == ("180s", "220s")
    app.expect(doc)


def test_what_is_typed_in_an_outage_is_applied_afterwards_even_after_a_reload(open_page):
    with dashboard() as address:
        app = open_page(address)
        doc = app.document()
    typed = {
        "session-name": "Therapy",
        "session-trials": "8B-",
        "session-after": "2h",
        "protocol-name": "Mine",
    }
    for field, text in typed.items():
        app.page.locator(f"#{field}").fill(text)
    expect(app.page.locator("#status")).to_contain_text("“8B-”, “2h”, “Mine”) will be applied")
    app.page.goto("about:blank")
    with dashboard(port=urlsplit(address).port):
        app.page.goto(address)
        app.settle()
        session(doc, 0, 1).update(name="Therapy", trials="8B-", after="2h")
        app.expect(doc | {"name": "Mine"}, only={"name", "groups"})
        expect(app.page.locator(".field-error:not(:empty), #notice:visible")).to_have_count(0)
    app.errors.clear()  # the browser logs each failed request


def test_a_server_that_hangs_is_reported(app):
    held = []
    app.page.route("**/api/experiment", lambda route: held.append(route))
    app.choose("CRP")
    expect(app.page.locator("#status")).to_contain_text("not answering", timeout=10_000)
    held[0].continue_()
    expect(app.page.locator("#status")).to_contain_text("accurate to")


def test_renaming_keeps_return_of_fear_the_effects_and_a_tools_choice(app):
    app.press("Design")
    app.set("forms", "search", "session", to="Memory test")
    app.press("Experiment")
    app.press("Return of fear")
    app.press("About")
    app.settle()
    before = (
        [trace["y"] for trace in app.plotted("panel")],
        app.page.locator(".findings .help").all_inner_texts(),
    )
    for index, name in [(3, "Day 33"), (2, "Recall")]:
        app.session(0, index).locator("[data-part=name]").click()
        type_slowly(app, "session-name", name[:2], name)
    app.menu("Group Standard extinction", "Rename group")
    app.page.keyboard.type("Usual\n")
    app.settle()
    assert before == (
        [trace["y"] for trace in app.plotted("panel")],
        app.page.locator(".findings .help").all_inner_texts(),
    )
    app.press("Design")
    expect(app.control("forms", "search", "session")).to_have_text("Recall")


def test_moving_in_all_groups_leaves_sessions_of_another_length_alone(app):
    doc = to_document(design("2A- A+", "2B-"))
    doc["groups"] += [
        doc["groups"][0] | {"name": "Same"},
        to_document(design("2A- A+ 3A-", "2B-"))["groups"][0] | {"name": "Longer"},
    ]
    app.open_document(doc)
    app.page.get_by_label("Edit all groups").check()
    app.choose("Select")
    app.click(0, 0, 2)
    app.press("Move trials later")
    session(doc, 0, 0)["trials"], session(doc, 0, 1)["trials"] = "2A-", "A+ 2B-"  # and so in Same
    app.expect(doc)
    expect(app.page.locator("#toast")).to_contain_text("only in the groups")


def test_a_graded_shock_survives_a_toggle(app):
    app.open_document(doc := to_document(design("A+0.5 A-")))
    app.click(0, 0, 0)
    app.page.reload()
    app.click(0, 0, 0)
    app.expect(doc)


def test_the_keyboard_keeps_its_place(app):
    doc, keys, timeline = app.document(), app.page.keyboard, app.page.locator(".rows")
    timeline.focus()
    for leave in ("Escape", "Enter"):
        keys.press("Enter")
        expect(app.page.locator("#session-trials")).to_be_focused()
        keys.press(leave)
        expect(timeline).to_be_focused()
    keys.press("Space")
    keys.press("Enter")
    keys.press("Control+z")  # the last edit
    app.expect(doc)
    type_slowly(app, "session-trials", "3B-")
    keys.press("Control+z")  # the typing
    app.expect(doc)
    expect(app.page.locator("#session-trials")).to_have_value("24A-")
    app.menu("Session actions", "Duplicate session")
    expect(app.page.get_by_role("button", name="Session actions")).to_be_focused()
    app.menu("Group Gradual reverse", "Duplicate group")
    expect(app.page.get_by_role("button", name="Group Gradual reverse 2")).to_be_focused()

    app.open_document({"groups": [{"sessions": [{"trials": "3A+"}]}] * 30})
    timeline.focus()
    for key in ["ArrowDown"] * 29 + ["ArrowUp"] * 20:
        keys.press(key)
        expect(app.page.locator(".selection").first).to_be_in_viewport(ratio=1)


def test_the_view_of_one_design_does_not_pass_to_another(app):
    app.page.locator("#response .legendtoggle >> nth=0").click()
    expect(app.page.locator("#response .scatterlayer .trace")).to_have_count(2)
    app.menu("Group Standard extinction", "Delete group")
    app.settle()
    assert [trace.get("visible", True) for trace in app.plotted("response")] == [True, True]

    app.open_document(to_document(design("3A+", "200A-")))
    app.page.locator(".rows").focus()
    for key in ["ArrowRight"] * 3 + ["End"] + ["+"] * 6:
        app.page.keyboard.press(key)
    app.menu("Session actions", "Delete session")
    expect(app.page.locator(".trial")).to_have_count(3)
    expect(app.page.locator("#response .point")).to_have_count(3)
