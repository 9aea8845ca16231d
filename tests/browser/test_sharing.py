import os
import re
import shutil
import socket
import subprocess
import time
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from lcdash.protocol import dump_protocol, format_trials, read_protocol
from lcdash.web.document import to_document

from ..helpers import ROOT, design
from .chromium import dashboard


def link_of(app):
    app.menu("Share", "Copy a link")
    link = app.page.get_by_role("textbox", name="Link").input_value()
    app.press("Close")
    return link


def test_a_link_restores_the_state_and_keeps_the_visitors_own_work(app, open_page):
    app.choose("CRP")
    app.click(1, 1, 1)
    app.page.get_by_label("Response to plot").select_option("p_shock")
    student = open_page()
    student.click(0, 3, 0)
    own, own_id = student.document(), student.state("home.id")
    student.page.goto(link_of(app))
    student.expect(app.document(), "p_shock")
    student.click(2, 3, 0)
    edited = student.document()
    student.page.reload()
    student.settle()
    student.expect(edited, "p_shock")
    student.library("My studies", own_id)
    student.expect(own)


def test_a_lesson_opens_on_a_tablet_at_the_same_step(app, open_page):
    app.library("Lessons", "1-why-fear-returns")
    app.press("Next")
    student = open_page(link_of(app), has_touch=True, viewport={"width": 820, "height": 1180})
    expect(student.page.locator("#card h2")).to_have_text("Two causes")
    expect(student.page.locator("#card")).to_be_in_viewport(ratio=1)


def test_a_damaged_link_says_so_and_changes_nothing(app, address):
    doc = app.document()
    app.page.goto(link_of(app)[:-20])
    expect(app.page.locator("#notice")).to_contain_text("damaged")
    app.expect(doc)


def test_studies_are_listed_exported_and_removed(app):
    app.click(0, 1, 0)
    mine = app.protocol()
    app.library("Experiments", "blocking")
    app.menu("File", "My studies…")
    with zipfile.ZipFile(app.download(lambda: app.press("Export all protocols")).path()) as archive:
        assert [read_protocol(archive.read(name)) for name in archive.namelist()] == [mine]
    assert app.violations() == []
    app.press("Remove")
    app.page.get_by_role("dialog", name="Remove this study?").get_by_role(
        "button", name="Remove"
    ).click()
    expect(app.page.locator("#library h4")).to_have_text(["Blocking"])


def test_other_tools_designs_by_upload_and_by_paste(app):
    def first_session():
        app.settle()
        return format_trials(app.protocol().groups[0].sessions[0].trials)

    app.open("Blocked|3A+/3B-|2AB", "design.rw")
    expect(app.page.locator("#card")).to_contain_text("Imported from PALMS")
    assert first_session() == "3A+ 3B-"
    app.menu("File", "Paste a design…")
    app.page.get_by_role("textbox", name="Design").fill("Group,P1\nMixed,3A(food)/3B")
    app.press("Import")
    app.page.get_by_label("The shock", exact=True).select_option(label="food")
    app.press("Import")
    expect(app.page.locator("#card")).to_contain_text("Imported from calmr")
    assert first_session() == "3[A+ B-]"


def test_html_in_names_stays_text_in_every_view(app):
    name = "<a href=#x><img src=x></a>%{y}$x$"
    sessions = [
        {"name": name + n, "trials": f"4({name})+ ({name})?", "context": name + n} for n in "12"
    ]
    protocol = design(*sessions, name=name, description=name)
    entries = to_document(protocol)
    entries["groups"][0]["name"] = name
    app.open(dump_protocol(type(protocol)(**entries)))
    app.expect(entries)
    panels = ["Return of fear", "Without each assumption", "Design", "Data", "Compare"]
    for place in ["Explain", "About", *panels]:
        app.press(place)
        app.settle(timeout=240_000)
        expect(app.page.locator("img[src=x], a")).to_have_count(0)
    expect(app.page.locator("#compare-view .legendtext").first).to_contain_text("<a href")


@contextmanager
def nginx(folder, upstream):
    """Runs the location block of docs/hosting.md."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("LCDASH_REQUIRE_BROWSER") else pytest.skip)(
            "nginx is not installed"
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[
        1
    ]
    temporary = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http "
        f"{{ access_log off; {temporary}"
        "server "
        f"{{ listen 127.0.0.1:{port}; {location.replace('http://127.0.0.1:8050', upstream)} }} }}"
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as server:
        try:
            assert any((folder / "pid").exists() or time.sleep(0.05) for _ in range(200))
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_behind_nginx_under_a_prefix_with_a_password(open_page, tmp_path):
    with (
        dashboard("--prefix", "/lcdash/", LCDASH_PASSWORD="tone") as address,
        nginx(tmp_path, address.removesuffix("/lcdash/")) as proxy,
    ):
        app = open_page(f"{proxy}/lcdash", http_credentials={"username": "me", "password": "tone"})
        app.click(0, 1, 0)
        app.expect(app.document())
        app.library("Experiments", "blocking")
        assert link_of(app).startswith(f"{proxy}/lcdash/#v1.")
        requested = app.page.evaluate(
            "performance.getEntriesByType('resource').map(one => one.name)"
        )
        assert len(requested) > 20 and all(url.startswith(f"{proxy}/lcdash/") for url in requested)
        app.page.close()
