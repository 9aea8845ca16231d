"""What the page asks of the server.

These are plain routes. A Dash callback starts only after the browser has painted, which costs a
fifth of an edit's time; it also drops a request when another follows, and hides failures.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from flask import Blueprint, Response, copy_current_request_context, current_app, jsonify, request

from ..errors import InputError, unknown
from ..protocol import Protocol
from . import data_import, experiment, gallery, sharing, tools
from .replies import answer, csv_file, posted, visitor
from .services import Services
from .typed_values import READERS, Typed

_ALWAYS_QUICK = {"api.collect", "api.goodbye", "api.job_status", "api.end_job"}
_LIGHT_BYTES = 2**20
_MOST_ROWS = 300_000


def blueprint(services: Services) -> Blueprint:
    engine, library = services.engine, services.library
    lanes = {"live": services.live, "background": services.background}
    api = Blueprint("api", __name__, url_prefix="/api")

    @api.errorhandler(InputError)
    def refuse(error: InputError) -> dict[str, str]:
        # A mistake in typing is an ordinary answer; an error status would fill the console.
        return {"error": str(error)}

    @api.before_request
    def hand_over() -> Response | None:
        who = visitor()  # a browser lets no other site send this header
        if request.endpoint in _ALWAYS_QUICK:
            return None
        view: Callable[..., Any] = current_app.view_functions[request.endpoint or ""]
        work = copy_current_request_context(partial(view, **request.view_args or {}))
        is_heavy = len(request.get_data()) > _LIGHT_BYTES
        return collect(services.chores.start(who, work, is_heavy))

    @api.post("/ticket/<ticket>")
    def collect(ticket: str) -> Response:
        done = services.chores.collect(visitor(), ticket)
        return cast(Response, done.result()) if done else jsonify(ticket=ticket)

    @api.post("/goodbye")
    def goodbye() -> Response:
        for held in (services.chores, services.live, services.background, services.uploads):
            held.forget(visitor())
        return answer(None)

    @api.post("/experiment")
    def simulate() -> Response:
        asked = posted(experiment.Request)
        return answer(experiment.respond(asked, services, visitor()))

    @api.post("/read/<kind>")
    def read(kind: str) -> Response:
        if kind not in READERS:
            raise unknown("kind of value", kind, READERS)
        return answer(READERS[kind](posted(Typed)))

    @api.post("/explain")
    def explain() -> Response:
        return answer(experiment.explain(posted(experiment.TrialRequest), engine))

    @api.post("/library")
    def contents() -> Response:
        return answer(gallery.contents(library))

    @api.post("/verdict/<name>")
    def verdict(name: str) -> Response:
        return answer(gallery.verdict(library, engine, name))

    @api.post("/<any(preset, figure, lesson):kind>/<name>")
    def entry(kind: str, name: str) -> Response:
        return answer(getattr(gallery, kind)(library, name))

    @api.post("/results/<any(trials, causes):table>")
    def results(table: str) -> Response:
        result = services.finished_result(posted(Protocol))
        if table == "trials":
            return csv_file(result.to_frame())
        if result.cause_rows() > _MOST_ROWS:
            raise InputError(
                f"This table has over {_MOST_ROWS:,} rows. `lcdash simulate --causes` prints it."
            )
        return csv_file(result.causes_frame())

    @api.post("/jobs/background")
    def job_status() -> Response:
        return answer(services.background.status(visitor()))

    @api.post("/jobs/<any(live, background):lane>/<any(stop, forget):verb>")
    def end_job(lane: str, verb: str) -> Response:
        getattr(lanes[lane], verb)(visitor())
        return answer(None)

    api.register_blueprint(tools.blueprint(services))
    api.register_blueprint(data_import.blueprint(services))
    api.register_blueprint(sharing.blueprint())
    return api
