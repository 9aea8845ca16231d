"""The app factory and the frame of the page. The views and the widgets in assets/ fill it."""

import json
import logging

from dash import Dash, dcc, html
from dash.exceptions import DependencyException
from flask import Response
from flask_compress import Compress
from plotly.offline import get_plotlyjs, get_plotlyjs_version

from ..cluster import Cluster
from ..paths import ASSETS
from ..protocol.limits import MAX_FILE_BYTES
from ..teaching.library import load_library
from ..work import new_threads
from . import api, experiment
from .chores import Chores
from .engine import Engine
from .guard import guarded
from .hosting import Hosting
from .jobs import Lane
from .page_config import page_config
from .services import Services
from .views import VIEWS, explain, library, notes
from .views.base import relay_to_the_study
from .views.controls import attributes

MAX_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2  # data files travel as base64

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/icon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(hosting: Hosting) -> Dash:
    plotly_script = f"plotly-{get_plotlyjs_version()}.js"
    app = Dash(
        __name__,
        title="lcdash",
        update_title="",
        assets_folder=str(ASSETS),
        assets_path_ignore=["^js$"],  # modules, which main.mjs imports
        external_scripts=[plotly_script],
        index_string=_INDEX,
        routes_pathname_prefix="/",
        requests_pathname_prefix=hosting.base_path,
        shared_storage=None,
        on_error=_pass_on,
    )
    # Dash's own `compress` allows only gzip, which is several times slower than zstd.
    app.server.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, COMPRESS_ALGORITHM=["zstd", "gzip"]
    )
    Compress(app.server)
    app.server.add_url_rule(f"/{plotly_script}", view_func=_plotly_script)
    services = Services(
        Engine(app.server, hosting.cache_mb),
        load_library(hosting.protocols),
        # Apart from the default pool, so that a tool's long batches never hold up a live job.
        Cluster(hosting.scheduler) if hosting.scheduler else new_threads(),
        # The delay leaves the cores to a browser on this machine, while it paints the first curve.
        live=Lane(workers=2, sharing=16, budget_s=hosting.job_seconds, delay_s=0.06),
        background=Lane(workers=2, sharing=2, budget_s=hosting.job_seconds),
        chores=Chores(budget_s=hosting.job_seconds),
    )
    for problem in services.library.problems:
        logging.getLogger(__name__).warning(problem)
    app.layout = _frame(relay_to_the_study(app))
    for view in VIEWS:
        view.register(app, services)
    app.server.register_blueprint(api.blueprint(services, app))
    app.server.after_request(_with_safe_headers)
    app.server.register_error_handler(DependencyException, lambda _: ("No such script.\n", 404))
    app.server.wsgi_app = guarded(app.server.wsgi_app, hosting)
    return app


def _pass_on(error: Exception) -> None:
    """Dash would print it first, though most are ordinary answers that name a visitor's data."""
    raise error


def _frame(relay: dcc.Store) -> html.Div:
    tabs = [view.layout() for view in VIEWS if view.panels]
    sides = [
        html.Section(notes.card.layout(), "card", **attributes(aria_label="Lesson or caption")),
        html.Div(id="side-top"),
        html.Div([view.options_layout() for view in VIEWS], id="side-tool"),
        html.Div(id="side-model", className="side"),
        html.Div(
            [html.Div(id="transport", className="transport"), explain.view.layout()],
            "side-explain",
            className="side",
        ),
        html.Div(
            [html.Div(id="description"), notes.about.layout()], "side-about", className="side"
        ),
    ]
    return html.Div(
        [
            html.Header(id="header"),
            html.Main(experiment.layout(tabs), id="workspace"),
            html.Aside(sides, id="sidebar"),
            html.Dialog(library.view.layout(), "library", **attributes(aria_label="Library")),
            html.Div(json.dumps(page_config()), id="page-config", hidden=True),
            relay,
        ],
        id="app",
    )


def _with_safe_headers(response: Response) -> Response:
    # The browser itself then keeps the page from contacting any other host.
    response.headers["Content-Security-Policy"] = (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _plotly_script() -> Response:
    """The copy inside the plotly package, so that the page asks no other host for anything."""
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(get_plotlyjs(), mimetype="text/javascript", headers=headers)
