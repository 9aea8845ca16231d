"""Rescorla-Wagner and Pearce: the two rivals in Courville, Daw & Touretzky (2004).

Both predict the sum of their units' weights times activations, and learn from the error. They
differ in what a unit is, in how far a trial activates it, and in which units learn.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..protocol import Protocol, Schedule, format_cues
from ..work import Progress, Work, checkpoint
from .base import Floats, Model, Prediction, Screened
from .settings import Settings, ignores_time, setting

_BOUND = 1e100
_DIVERGED = "The weights diverge: eta is too high for this many cues."
_WORK_PER_TRIAL, _WORK_PER_UNIT, _WORK_PER_VALUE, _TURN = 20_000, 400, 20, 20_000_000

Pattern = tuple[str, ...]  # a trial's cues and named context
Indices = NDArray[np.intp]
# The units' names, and for a pattern: the units it activates, how far, and the units that learn.
Network = tuple[list[str], Callable[[Pattern], tuple[Indices, Floats, Indices]]]


class PearceSettings(Settings):
    eta: float = setting(
        0.2,
        "Learning rate",
        "The share of a trial's error that a learning unit takes up.",
        "Learning",
        symbol="η",
        allowed=(0, 1),
        usual=(0.01, 0.9),
    )

    def notes(self, protocol: Protocol) -> list[str]:
        return ignores_time(protocol)


class RescorlaWagnerSettings(PearceSettings):
    configural: bool = setting(
        False,
        "Configural units",
        "Give each compound a unit of its own, beside those of its cues.",
        "Assumptions",
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class WeightPrediction(Prediction):
    # For each unit, the trials on which it learned, and its weight after each.
    weights: dict[str, tuple[NDArray[np.int32], Floats]]


def _elemental(patterns: list[Pattern], configural: bool) -> Network:
    def units_of(pattern: Pattern) -> list[str]:
        return [*pattern, " & ".join(pattern)] if configural and len(pattern) > 1 else [*pattern]

    names = list(dict.fromkeys(unit for pattern in patterns for unit in units_of(pattern)))
    index = {name: i for i, name in enumerate(names)}
    active = {one: np.array([index[unit] for unit in units_of(one)], np.intp) for one in patterns}
    return names, lambda one: (active[one], np.ones(len(active[one])), active[one])


def _configural(patterns: list[Pattern]) -> Network:
    units = {pattern: i for i, pattern in enumerate(filter(None, patterns))}
    sizes = np.array([len(pattern) for pattern in units], float)
    holders = defaultdict(list)
    for pattern, unit in units.items():
        for cue in pattern:
            holders[cue].append(unit)
    holding = {cue: np.array(found) for cue, found in holders.items()}

    def activate(pattern: Pattern) -> tuple[Indices, Floats, Indices]:
        if not pattern:
            return np.empty(0, np.intp), np.empty(0), np.empty(0, np.intp)
        overlap = np.bincount(np.concatenate([holding[cue] for cue in pattern]))
        active = np.flatnonzero(overlap)
        similarity = overlap[active] ** 2 / (len(pattern) * sizes[active])
        return active, similarity, np.array([units[pattern]])

    return [" & ".join(pattern) for pattern in units], activate


def _steps(
    schedule: Schedule, shocks: Floats, settings: Sequence[PearceSettings]
) -> Iterator[tuple[Floats, dict[str, Floats], int]]:
    """For each trial, the prediction [settings, rows of shocks], changed weights, and work."""
    spelled = {cue: format_cues((cue,)) for cue in set().union(*schedule.patterns)}
    cues = [tuple(map(spelled.__getitem__, sorted(pattern))) for pattern in schedule.patterns]
    patterns = [
        (*cues[pattern], f"context {at}") if at else cues[pattern]
        for pattern, at in zip(schedule.pattern.tolist(), schedule.contexts, strict=True)
    ]
    distinct, first = list(dict.fromkeys(patterns)), settings[0]
    names, activate = (
        _elemental(distinct, first.configural)
        if isinstance(first, RescorlaWagnerSettings)
        else _configural(distinct)
    )
    eta = np.array([[one.eta] for one in settings])
    weights = np.zeros((len(names), len(settings), len(shocks)))
    for t, pattern in enumerate(patterns):
        checkpoint()
        active, activation, learning = activate(pattern)
        # With many cues a high rate overshoots ever further; the bound keeps that finite.
        expected = (activation[:, None, None] * weights[active]).sum(axis=0).clip(-_BOUND, _BOUND)
        learning = learning[: 0 if schedule.probe[t] else None]
        weights[learning] += eta * (shocks[:, t] - expected)
        work = _WORK_PER_TRIAL + _WORK_PER_VALUE * len(active) * (expected.size + len(pattern) // 8)
        yield expected, {names[unit]: weights[unit] for unit in learning.tolist()}, work


def _predict(schedule: Schedule, settings: PearceSettings, _: Executor) -> Work[Prediction]:
    expected, blank = np.zeros(len(schedule)), Prediction.blank(len(schedule))
    history: dict[str, tuple[array[int], array[float]]] = {}
    work = paused_at = 0
    for t, (value, changed, cost) in enumerate(_steps(schedule, schedule.shock[None], [settings])):
        expected[t] = value.item()
        for unit, weight in changed.items():
            trials, weights = history.setdefault(unit, (array("i"), array("d")))
            trials.append(t)
            weights.append(weight.item())
        if (work := work + cost + _WORK_PER_UNIT * len(changed)) > paused_at + _TURN:
            paused_at = work
            yield Progress(t / len(schedule), blank)
    warnings = (_DIVERGED,) if _diverged(expected) else ()
    units = {unit: (np.array(at), np.array(values)) for unit, (at, values) in history.items()}
    yield Progress(
        1, WeightPrediction(expected.clip(0, 1), blank.error, warnings, work, weights=units)
    )


def _diverged(expected: Floats) -> NDArray[np.bool_]:
    return np.asarray(abs(expected).max(axis=-1) > 100)


def _screen(
    families: Sequence[tuple[Schedule, Floats]], settings: Sequence[PearceSettings], _: int
) -> list[Screened]:
    found = []
    for family in families:
        values, costs = zip(
            *((value, cost) for value, _, cost in _steps(*family, settings)), strict=True
        )
        curves = np.stack(values, axis=-1)
        warnings = np.where(_diverged(curves), _DIVERGED, "").astype(object)
        work = sum(costs) - _WORK_PER_TRIAL * len(costs)  # a batch pays that only once
        found.append(Screened(curves.clip(0, 1), np.zeros(curves.shape, np.int32), work, warnings))
    return found


RESCORLA_WAGNER = Model(
    "rescorla-wagner",
    "Rescorla-Wagner",
    RescorlaWagnerSettings,
    _predict,
    "Each cue has a weight. The weights of the cues present add up, and share the error.",
    screen=_screen,
    screen_is_exact=True,
)
PEARCE = Model(
    "pearce",
    "Pearce",
    PearceSettings,
    _predict,
    "Each whole pattern has a weight, which carries over to other patterns by their overlap.",
    screen=_screen,
    screen_is_exact=True,
)
