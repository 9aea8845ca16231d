"""Design: the tools that need no data, and the report that gathers all results."""

from typing import Any

from dash import html

from ...study.standing import standing
from ...study.wording import in_brief
from ...tools import TOOLS
from . import tool_form, tool_result
from .base import DashView, Page
from .controls import button, caution, help_text, scrolling, table, toggle

_TOOLS = {name: TOOLS[name].title for name in ("search", "sweep", "robustness", "power")}


def draw(page: Page) -> list[Any]:
    return tool_result.draw(page) if page.panel in TOOLS else _report(page)


def _report(page: Page) -> list[Any]:
    rows = [
        [
            toggle(record.title, record.in_report, "include", record.id),
            [
                html.P(record.summary if record.finished else f"Stopped early. {record.summary}"),
                help_text(f"{record.made} · {in_brief(record.question)}"),
                caution(standing(record, page.protocol, page.study.data).sentence),
            ],
            [
                button("Show", "showResult", record.id, look="quiet"),
                button("Remove", "removeResult", record.id, record.title, look="quiet"),
            ],
        ]
        for record in reversed(page.records)
        if record.id not in {job.name for job in page.study.jobs}
    ]
    about = "The report has the design, its predictions, its methods, and the results ticked here."
    bar = [
        help_text(about),
        html.Span(className="spacer"),
        button("Download the report", "report", look="primary"),
    ]
    listed = table(["In the report", "Answer, and what was asked", ""], rows)
    nothing = help_text(
        "This study has no results yet. Those of Design and Data are all kept here."
    )
    return [
        html.Div(bar, className="bar"),
        scrolling("Results", listed, "results") if rows else nothing,
    ]


view = DashView("design", draw, "Design", _TOOLS | {"report": "Results and report"}, tool_form.draw)
