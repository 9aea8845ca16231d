"""The main view: the timeline, and under it the curves or another panel."""

from typing import Any

import numpy as np
from dash import html
from pydantic import BaseModel

from ..analysis.contrasts import findings, overall, return_windows
from ..errors import InputError
from ..figures import TrialAxis, response_figure, trial_axis
from ..figures.cause_names import name_causes
from ..figures.learning import learning_figure
from ..figures.response import ghost_traces, response_values
from ..figures.view import View
from ..fitting.free import fittable
from ..models.latent_cause import CausePrediction
from ..protocol import Protocol, validate
from ..result import Result
from ..teaching.explain import explain_breaks, explain_trial, near_ties
from ..teaching.panels import PANELS, Subject
from ..work import checkpoint
from .engine import Engine, Glance, notation_of
from .overlay import overlay
from .services import Services

_WAIT_FOR_COMPILER_S = 0.5


class Request(BaseModel):
    protocol: Any
    pinned: Any = None
    view: View = View()


class TrialRequest(BaseModel):
    protocol: Any
    group: int
    session: int
    trial: int  # as written


def layout() -> list[Any]:
    tracks = [html.Div(id="timeline"), html.Div(id="panel-bar"), _plot("response"), _plot("causes")]
    panel = html.Div(
        [
            html.P(id="caption"),
            html.Div([html.Div(id="panel-plot", className="figure"), html.Div(id="scoreboard")]),
        ],
        id="panel",
    )
    return [
        html.Div(id="editor"),
        html.Div([*tracks, panel, html.Div(id="outcome"), html.Div(id="data-import")], id="tracks"),
    ]


def _plot(name: str) -> html.Div:
    parts = [html.Div(id=f"{name}-tools"), html.Div(id=f"{name}-plot", className="figure")]
    return html.Div(parts, id=name, className="plot")


def respond(request: Request, services: Services, visitor: str) -> dict[str, Any]:
    protocol, view = validate(Protocol, request.protocol), request.view
    pinned = validate(Protocol, request.pinned) if request.pinned else None
    axis = trial_axis(protocol, pinned)
    reply = _outline(protocol, axis)
    if not services.engine.is_ready(_WAIT_FOR_COMPILER_S):
        return reply | {"compiling": True}

    glance = Glance(services.engine)
    try:
        result = glance.simulate(protocol)
        ghost = glance.simulate(pinned) if pinned else None
        subject = Subject(result, view, glance.simulate, services.library, ghost)
        if view.panel == "trials":
            reply |= _tracks(subject, axis)
        elif view.panel == "overlay":
            reply |= _overlay(protocol, view, glance, services, visitor)
        elif view.panel in PANELS:
            reply |= _panel(subject)
    except InputError as refusal:  # the timeline can still be laid out
        return reply | {"refusal": str(refusal)}
    finally:
        job = services.keep_sharpening(visitor, glance)
    found = findings(result)
    shown = [result] if view.panel == "scoreboard" else glance.results
    return reply | {
        "groups": [_readout(result, group, view) for group in range(len(result.runs))],
        "settings": result.settings.model_dump(),
        "parameters": list(fittable(result.model, result.settings, rescaled=False)),
        "findings": [finding._asdict() for finding in found],
        "verdict": overall(found),
        "accuracy": max(one.error for one in shown),
        "notes": result.notes,
        "warnings": list(dict.fromkeys(warning for one in shown for warning in one.warnings)),
        "blank": any(run.is_blank for run in result.runs),
        "job": job,
    }


def _tracks(subject: Subject, axis: TrialAxis) -> dict[str, Any]:
    result, view = subject.result, subject.view
    response = response_figure(result, view.response, axis, view.window)
    causes = learning_figure(result, axis, view.stage, view.window)
    if subject.pinned:
        response["data"][:0] = ghost_traces(subject.pinned, result, view.response, axis)
    for figure in (response, causes):
        # The page marks the trial under the pointer itself, across all three tracks.
        figure["layout"] |= {"hovermode": False, "dragmode": False}
    response["layout"]["legend"]["uirevision"] = "hidden lines stay hidden"
    return {"figures": {"response": response, "causes": causes}}


def _panel(subject: Subject) -> dict[str, Any]:
    try:
        figure, caption, scoreboard = PANELS[subject.view.panel].draw(subject)
    except InputError as reason:  # it does not apply to this protocol, which is no fault
        return {"caption": str(reason)}
    return {
        "figures": {"panel": figure} if figure else {},
        "caption": caption,
        "scoreboard": scoreboard,
    }


def _overlay(
    protocol: Protocol, view: View, glance: Glance, services: Services, visitor: str
) -> dict[str, Any]:
    try:
        return overlay(protocol, services.dataset(visitor, protocol), view, glance)
    except InputError as reason:
        return {"caption": str(reason)}


def _outline(protocol: Protocol, axis: TrialAxis) -> dict[str, Any]:
    windows = return_windows(protocol)
    return {
        "axis": {"starts": axis.starts, "gap": axis.gap, "width": axis.width},
        "windows": windows and windows.model_dump(exclude={"observed"}),
        "notation": [
            [notation_of(session.trials) for session in group.sessions] for group in protocol.groups
        ],
    }


def _readout(result: Result, group: int, view: View) -> dict[str, Any]:
    """What the timeline's shading and the tooltip show, in the order in which trials ran."""
    checkpoint()
    run = result.runs[group]
    readout: dict[str, Any] = {
        "written": run.schedule.written,
        "response": response_values(run, view.response).round(3),
        "ties": {
            str(run.schedule.session[t]): round(odds, 1) for t, odds in near_ties(result, group)
        },
    }
    if isinstance(causes := run.prediction, CausePrediction):
        probability = getattr(causes, view.stage).T.round(2).copy()
        readout["mapCause"] = causes.map_cause
        readout["causes"] = [
            {"title": name.title, "colour": name.colour, "p": p if p.any() else []}
            for name, p in zip(name_causes(causes, run.schedule), probability, strict=True)
        ]
    return readout


def explain(request: TrialRequest, engine: Engine) -> dict[str, Any]:
    result = Glance(engine).simulate(validate(Protocol, request.protocol))
    if not 0 <= request.group < len(result.runs):
        raise InputError("There is no such group.")
    group, run = result.groups()[request.group]
    schedule, session = run.schedule, request.session
    found = ((schedule.session == session) & (schedule.written == request.trial)).nonzero()[0]
    if not len(found):
        raise InputError("Select a trial to see how it is predicted.")
    t = int(found[0])
    if np.isnan(run.p_shock[t]):
        raise InputError("Computing…")
    return {
        "title": f"{group.name}: {group.sessions[session].name}, trial {schedule.number[t] + 1}",
        "steps": explain_trial(result, request.group, t),
        "breaks": explain_breaks(result, request.group, t),
    }
