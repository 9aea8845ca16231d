"""Panels about models: all of them side by side, and the inside of a belief network."""

from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ...figures import trial_axis
from ...figures.grid import grid
from ...figures.learning import learning_figure
from ...figures.network import network_figure
from ...figures.response import Response, response_figure
from ...figures.style import Figure, group_colour
from ...models import MODELS
from ...models.belief_net import NetworkPrediction
from ...protocol import Protocol
from ...result import Result
from .subject import Panel, Subject

_NOTHING: Figure = {
    "data": [],
    "layout": {"xaxis": {"visible": False}, "yaxis": {"visible": False}},
}


def side_by_side(
    protocol: Protocol, simulate: Callable[[Protocol], Result], response: Response
) -> Panel:
    same_trials: dict[str, Any] = {
        key: protocol.settings[key] for key in ("seed", "orders") if key in protocol.settings
    }
    cells, refusals = [], []
    for name, model in MODELS.items():
        try:
            result = simulate(protocol.with_settings(same_trials, name))
        except InputError as reason:
            cells.append((f"{model.title} (cannot run this)", _NOTHING))
            refusals.append(f"{model.title}: {reason}")
        else:
            state = "" if result.finished else " (computing…)"
            cells.append((model.title + state, response_figure(result, response, share=1 / 2)))
    caption = f"{MODELS[protocol.model].title} has your settings, and the others their defaults."
    return Panel(grid(cells, 2), " ".join([caption, *refusals]))


def networks_panel(subject: Subject) -> Panel:
    result, view = subject.result, subject.view
    index = min(view.group, len(result.runs) - 1)
    group, run = result.groups()[index]
    if not isinstance(found := run.prediction, NetworkPrediction):
        raise InputError("There is no network to show yet.")
    t = min(view.after_trial or len(run.schedule), len(run.schedule)) - 1
    networks = found.networks(t)
    cells = [(f"P = {one.probability:.2f}", network_figure(one, found.stimuli)) for one in networks]
    session = group.sessions[run.schedule.session[t]].name
    caption = (
        f"The most probable networks after trial {run.schedule.number[t] + 1} of {session}. "
        "Thicker links are stronger. Over all networks there are "
        f"{found.mean_latents[t]:.1f} latents."
    )
    axis = trial_axis(result.protocol)
    growth = learning_figure(result, axis)
    x = axis.left_edges(index, run.schedule)[t] + 0.5
    spot = {
        "x": [x],
        "y": [found.mean_latents[t]],
        "marker": {"size": 11, "color": group_colour(index)},
    }
    growth["data"].append({"type": "scatter", "mode": "markers", "showlegend": False, **spot})
    return Panel(grid([*cells, ("", growth)], len(cells), heights=[2, 1], fill_last=True), caption)
