"""One trial's inference, step by step, in numbers and plain sentences."""

import math
from typing import Any

import numpy as np

from ..figures.cause_names import CauseName, name_causes
from ..models.base import Floats
from ..models.latent_cause import CausePrediction
from ..models.latent_cause.prediction import Break
from ..protocol import format_cues
from ..result import GroupRun, Result

NEAR_TIE = 1.5  # odds of the best history over the next
_MOST_CAUSES, _MOST_HISTORIES, _MOST_BREAKS = 5, 3, 12
_WORTH_SHOWING = 0.005
_PULL = "Perseveration from the last trial with the same cues pulls that to"


def explain_trial(result: Result, group: int, t: int) -> list[dict[str, Any]]:
    """Each step has a title, a sentence, and perhaps a bar per cause."""
    run = result.runs[group]
    if not isinstance(causes := run.prediction, CausePrediction):
        return [_step("Prediction", _response_sentence(result, run, t))]
    trial, names = run.schedule.trials[t], name_causes(causes, run.schedule)
    prior, cued, after = causes.before_cue[t], causes.after_cue[t], causes.after_outcome[t]
    expected, learned = causes.expected_shock[t], causes.learned_shock[t]
    most = np.maximum.reduce([prior, cued, after])
    shown = [c for c in np.argsort(-most)[:_MOST_CAUSES].tolist() if most[c] >= _WORTH_SHOWING]
    shown.sort(key=lambda cause: cause or math.inf)

    def step(title: str, sentence: str, values: Floats, notes: list[str]) -> dict[str, Any]:
        rows = [
            {"title": names[c].title, "colour": names[c].colour, "value": values[c], "note": note}
            for c, note in zip(shown, notes, strict=True)
        ]
        return _step(title, sentence, rows)

    seen = f"Cue {format_cues(trial.cues)}" if trial.cues else "The absence of a cue"
    if len(causes.features) > len({cue for one in run.schedule.trials for cue in one.cues}):
        seen += " in this context"
    steps = [
        step("Prior", _prior_sentence(run, t, names, prior), prior, [""] * len(shown)),
        step(
            "Cue",
            f"{seen} {_shift(names, prior, cued)}",
            cued,
            [f"likelihood {causes.cue_likelihood[t, c]:.2g}" for c in shown],
        ),
        step(
            "Prediction",
            f"Each cause adds its probability times its shock strength. "
            f"{_response_sentence(result, run, t)}",
            cued * expected,
            [f"{cued[c]:.2f} × {expected[c]:.2f}" for c in shown],
        ),
    ]
    if trial.probe:
        return [*steps, _step("Outcome", "A probe has no outcome, so nothing is learned.")]
    happened = {0.0: "The absence of shock", 1.0: "The shock"}.get(
        trial.shock, f"The shock of {trial.shock:g}"
    )
    active = int(after.argmax())
    before = causes.strengths[t, :, 0]
    return [
        *steps,
        step(
            "Outcome",
            f"{happened} {_shift(names, cued, after)}",
            after,
            [f"likelihood {causes.outcome_likelihood[t, c]:.2g}" for c in shown],
        ),
        step(
            "Learning",
            f"Only the active cause learns. Most probably ({after[active]:.0%}) that is "
            f"{names[active].title.lower()}, whose shock strength is then {learned[active]:.2f}.",
            learned,
            [f"from {before[c]:.2f}, if active" for c in shown],
        ),
    ]


def _step(title: str, sentence: str, rows: list[dict[str, Any]] | None = None) -> dict[str, Any]:
    return {"title": title, "sentence": sentence, "rows": rows or []}


def _prior_sentence(run: GroupRun, t: int, names: list[CauseName], prior: Floats) -> str:
    if run.schedule.probe[:t].all():
        return "Nothing has been learned yet, so this trial can only come from a new cause."
    hours = run.schedule.idle_h[t]
    units = [
        (hours / 24, "days"),
        (hours, "hours"),
        (hours * 60, "minutes"),
        (hours * 3600, "seconds"),
    ]
    amount, unit = next((pair for pair in units if pair[0] >= 2), units[-1])
    likeliest = int(prior.argmax())
    return (
        f"It is {round(amount, 1):g} {unit} since the last learning trial. Before any cue, the "
        f"likeliest is {names[likeliest].title.lower()}, at {prior[likeliest]:.0%}."
    )


def _shift(names: list[CauseName], before: Floats, after: Floats) -> str:
    gainer = int((after - before).argmax())
    if after[gainer] - before[gainer] < 0.01:
        return "hardly changes which cause is likely."
    return (
        f"favours {names[gainer].title.lower()}, which rises from {before[gainer]:.0%} "
        f"to {after[gainer]:.0%}."
    )


def _response_sentence(result: Result, run: GroupRun, t: int) -> str:
    p_shock, p0 = run.prediction.p_shock[t], result.settings.p0
    own = p0 + (1 - p0) * p_shock
    sentence = f"P(shock) is {p_shock:.2f}, which gives freezing of {own:.2f}."
    if run.p_shock is not run.prediction.p_shock:
        return f"{sentence} This is the seed's order; the plot averages over orders."
    if abs(own - run.freezing[t]) >= 0.005:
        return f"{sentence} {_PULL} {run.freezing[t]:.2f}."
    return sentence


def near_ties(result: Result, group: int) -> list[tuple[int, float]]:
    """Where one history only just won at a break: the trial after it, and the odds."""
    causes = result.runs[group].prediction
    if not isinstance(causes, CausePrediction) or not _collapses(result):
        return []
    odds = np.exp(np.minimum(causes.leads()[:-1], 50))
    return [(int(t) + 1, float(odds[t])) for t in np.flatnonzero(odds < NEAR_TIE)]


def explain_breaks(result: Result, group: int, t: int) -> list[dict[str, Any]]:
    """The leading histories at the breaks nearest to trial t, and at the end."""
    (design, run), ties = result.groups()[group], dict(near_ties(result, group))
    if not isinstance(causes := run.prediction, CausePrediction):
        return []
    colours = [name.colour for name in name_causes(causes, run.schedule)]
    nearest = sorted(causes.breaks(), key=lambda pause: abs(pause.stop - t))[:_MOST_BREAKS]
    return [
        {
            "title": f"After {design.sessions[run.schedule.session[pause.stop - 1]].name}",
            "sentence": _break_sentence(pause, pause.stop in ties),
            "nearTie": pause.stop in ties,
            "histories": [
                {
                    "probability": history.probability,
                    "colours": [
                        colours[min(c, len(colours) - 1)] if c else None for c in history.causes
                    ],
                }
                for history in pause.histories[:_MOST_HISTORIES]
            ],
        }
        for pause in sorted(nearest, key=lambda pause: pause.stop)
    ]


def _break_sentence(pause: Break, near_tie: bool) -> str:
    if len(pause.histories) == 1:
        return "There is only one history."
    odds = math.exp(min(pause.lead, 50))
    lead = f"{odds:.1f}" if odds < 100 else "over 100"
    if near_tie:
        return f"A near tie, {lead} to 1. A small change could make the other history the one kept."
    return f"The best history leads by {lead} to 1."


def _collapses(result: Result) -> bool:
    return getattr(result.settings, "between_sessions", None) == "map"
