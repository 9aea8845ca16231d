"""A tool's options in the sidebar, under the button that runs it."""

from itertools import groupby
from typing import Any

from dash import html

from ...tools import TOOLS
from ..forms import Entry, form_of
from .base import Page
from .controls import (
    attributes,
    button,
    help_text,
    labelled,
    menu,
    problem,
    progress,
    text_field,
    toggle,
)


def draw(page: Page) -> list[Any] | None:
    if not (tool := TOOLS.get(page.panel)):
        return None
    form = form_of(page.panel, page.protocol, page.study.forms.get(page.panel, {}))
    job = next((one for one in page.study.jobs if one.tool == page.panel), None)
    culprit, _, reason = page.study.errors.get(page.panel, "").partition(": ")
    # Cancel never takes Run's place, where a double click would land on it.
    bar = [
        button(f"Run {tool.title.lower()}", "run", page.panel, look="primary", disabled=bool(job)),
        progress(job.done, job.position, "cancel", job.name) if job else None,
    ]
    sections = [
        html.Section(
            [
                html.H3(title) if title else None,
                *(_row(page.panel, one, reason * (one.option["name"] == culprit)) for one in own),
            ]
        )
        for title, own in groupby(form, lambda entry: entry.option["section"])
    ]
    return [
        html.H2(tool.title),
        html.P(tool.purpose),
        html.Div(bar, className="run-bar"),
        *sections,
    ]


def _row(tool: str, entry: Entry, error: str) -> html.Div:
    option, value, choices = entry
    path = ("forms", tool, option["name"])
    if entry.is_gone:
        error = "This is gone from the design or the model. Choose another."
    notes = [help_text(option["sentence"]), problem(error)]
    if isinstance(value, bool):
        return html.Div(
            [toggle(option["title"], value, "set", path), *notes], className="option ticks"
        )
    if choices is None:
        return labelled(option["title"], text_field(path, value, option["blank"]), *notes)
    if isinstance(value, str):
        return labelled(option["title"], menu(path, choices, value), *notes)
    ticks = [
        toggle(text, name in value, "set", ("forms", tool, f"{option['name']}:{name}"))
        for name, text in choices.items()
    ]
    group = attributes(role="group", aria_label=option["title"])
    return html.Div([html.Span(option["title"]), *ticks, *notes], className="option ticks", **group)
