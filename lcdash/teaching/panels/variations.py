"""Panels that rerun the protocol with something changed."""

from typing import Any

import numpy as np

from ...analysis.contrasts import baseline_session, return_windows, session_index
from ...errors import InputError, unknown
from ...figures.bars import bar_figure, bars
from ...figures.grid import grid
from ...figures.response import RESPONSE_TITLES
from ...figures.style import MUTED, group_colour
from ...models.latent_cause import CausePrediction, LatentCauseSettings
from ...result import Result
from ...simulation import configure, group_stages
from ...work import InPlace, checkpoint
from .subject import Panel, Subject

RANDOM_SCHEDULES = 100
_LONGEST_RANDOMISED = 1000  # trials in the group


def assumptions_panel(subject: Subject) -> Panel:
    now = subject.latent_cause_settings()
    slow = {"perseveration": 0, "eta": now.eta / 2, "eta_shock": now.eta_shock / 2}
    variants: dict[str, dict[str, Any]] = {
        "A  As set": {},
        "B  CRP: no sense of time": {"prior": "crp"},
        "C  Bayesian learning": {"learning": "bayes"},
        "D  Full posterior: no MAP": {"between_sessions": "full"},
        "E  No perseveration": {"perseveration": 0},
        "F  As E, with half the rates": slow,
    }
    cells = [(title, subject.curves(subject.variant(**v), 3)) for title, v in variants.items()]
    return Panel(
        grid(cells, 3), "The current protocol and settings, with one assumption removed at a time."
    )


def published_panel(subject: Subject) -> Panel:
    reasons = []
    if subject.latent_cause_settings().learning == "bayes":
        reasons.append(
            "With Bayesian learning, the authors' code counts a trial before predicting it, so it "
            "expects shocks that have not yet happened: a naive rat predicts its first at 0.525."
        )
    if subject.result.protocol.has_graded_shocks():
        reasons.append(
            "The authors' code learns nothing about the shock from a graded one. Fear then stays "
            "high through a taper, and the end of shocks comes as an abrupt change."
        )
    titles = {False: "The paper's equations", True: "As published: the authors' code"}
    cells = [
        (title, subject.curves(subject.variant(as_published=on), 2)) for on, title in titles.items()
    ]
    same = "The two agree here. They differ only with Bayesian learning or graded shocks."
    return Panel(grid(cells, 2), " ".join(reasons) or same)


def parameter_panel(subject: Subject) -> Panel:
    settings, name = subject.result.settings, subject.view.parameter
    sliding = settings.sliding()
    if name not in sliding:
        raise unknown("parameter", name, sliding)
    centre = getattr(settings, name) or sliding[name]["usual"][1] / 4
    highest = sliding[name]["allowed"][1] or np.inf
    around = {float(f"{min(centre * factor, highest):.3g}") for factor in (0.5, 0.75, 1, 1.5, 2.5)}
    values = subject.view.values or sorted(around)
    results = [subject.variant(**{name: value}) for value in values]
    cells = [
        (f"{name} = {value:g}", subject.curves(result, len(values)))
        for value, result in zip(values, results, strict=True)
    ]
    caption = f"{sliding[name]['title']} at {len(values)} values, with all else as set."
    windows = return_windows(subject.result.protocol)
    if not windows or not isinstance(settings, LatentCauseSettings):
        return Panel(grid(cells, len(values)), caption)
    ratios = [_log_ratios(result) for result in results]
    reach = 1.1 * max([4.0, *(abs(ratio or 0) for row in ratios for ratio in row)])
    for row in ratios:
        figure = bar_figure(
            subject.names, [bars(subject.names, row)], "Log odds", range=[-reach, reach]
        )
        figure["layout"]["xaxis"]["showticklabels"] = False
        cells.append(("", figure))
    caption += (
        f" Bars: log odds of two causes against one, at the end of {windows.baseline.session}."
    )
    return Panel(grid(cells, len(values), heights=[2, 1]), caption)


def _log_ratios(result: Result) -> list[float | None]:
    ratios: list[float | None] = []
    for group, run in result.groups():
        session = baseline_session(result.protocol, group)
        ends = np.flatnonzero(
            [group.sessions[index].name == session for index in run.schedule.session]
        )
        causes = run.prediction
        known = len(ends) and isinstance(causes, CausePrediction)
        ratios.append(float(causes.columns()["log_ratio"][ends[-1]]) if known else None)
    return ratios


def random_panel(subject: Subject) -> Panel:
    view, protocol = subject.view, subject.result.protocol
    group = protocol.groups[0]
    name = subject.windows().of(group.name)[1].session
    index = session_index(group, name)
    rng = np.random.default_rng(subject.latent_cause_settings().seed)
    if not view.shocks <= view.within <= len(group.sessions[index].trials):
        raise InputError(f"{name} has no room for {view.shocks} shocks in {view.within} trials.")
    if len(subject.result.runs[0].schedule) > _LONGEST_RANDOMISED:
        raise InputError(f"This view takes groups of up to {_LONGEST_RANDOMISED:,} trials.")
    # The log odds are exact, so the filter itself can be as small as it gets.
    model, settings = configure(protocol, overrides={"particles": 1, "orders": 1})
    ratios = []
    for _ in range(RANDOM_SCHEDULES):
        session = group.sessions[index].with_shocks_on(rng.permutation(view.within)[: view.shocks])
        shortened = group.model_copy(update={"sessions": (*group.sessions[:index], session)})
        stages = group_stages(shortened, model, settings, InPlace())
        draft = next(filter(None, (stage.value.prediction.columns() for stage in stages)))
        ratios.append(float(draft["log_ratio"][-1]))
        checkpoint()
    names = [*subject.names, f"{RANDOM_SCHEDULES} random schedules"]
    cloud = {
        "type": "violin",
        "y": ratios,
        "x0": len(names) - 1,
        "width": 0.8,
        "points": "all",
        "pointpos": 0,
        "spanmode": "hard",
        "line": {"color": MUTED, "width": 1},
        "marker": {"color": group_colour(len(names) - 1), "size": 4},
        "showlegend": False,
        "hoverinfo": "y",
    }
    traces = [bars(subject.names, _log_ratios(subject.result), width=0.5), cloud]
    caption = (
        f"{view.shocks} shocks placed at random in the first {view.within} trials of {name}, in "
        f"{group.name}. At its end, {sum(ratio < 0 for ratio in ratios)} of {RANDOM_SCHEDULES} "
        "schedules favour one cause (below 0) over two."
    )
    return Panel(grid([("", bar_figure(names, traces, RESPONSE_TITLES["log_ratio"]))], 1), caption)
