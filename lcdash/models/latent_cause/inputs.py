"""A schedule and settings as the arrays that the kernels read.

Shapes: T trials, F features (cues, then contexts).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...protocol import Schedule, format_cues
from ..base import Floats
from .settings import LatentCauseSettings

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]


class Trials(NamedTuple):
    idle_h: Floats  # [T] time since the last trial that taught
    shock: Floats  # [T]
    probe: Flags  # [T]
    present: Flags  # [T, F]
    counted: Flags  # [T, F] whether the feature bears on which cause is active
    before_break: Flags  # [T] a break, or the end, comes next


class Parameters(NamedTuple):
    alpha: float
    k: float
    b: float
    eta: float
    eta_shock: float
    v0_cue: float
    v0_shock: float
    sigma: float  # 0 for Bernoulli shocks
    bayes: bool
    as_published: bool
    collapse: bool


class Span(NamedTuple):
    """The trials from `start` up to `stop`, with the model that is run over them."""

    trials: Trials
    parameters: Parameters
    start: int
    stop: int
    decay: Floats  # [T] exp(-k * idle_h)


def encode_parameters(settings: LatentCauseSettings) -> Parameters:
    return Parameters(
        alpha=settings.alpha,
        k=settings.k if settings.prior == "ddcrp" else 0.0,
        b=settings.b,
        eta=settings.eta,
        eta_shock=settings.eta_shock,
        v0_cue=settings.v0_cue,
        v0_shock=settings.v0_shock,
        sigma=settings.sigma if settings.shock_likelihood == "gaussian" else 0.0,
        bayes=settings.learning == "bayes",
        as_published=settings.as_published,
        collapse=settings.between_sessions == "map",
    )


def encode_trials(schedule: Schedule, consolidation_h: float) -> tuple[Trials, list[str]]:
    """The trials, and the names of their features."""
    cues = sorted(set().union(*schedule.patterns))
    column = {cue: place for place, cue in enumerate(cues)}
    rows = np.zeros((len(schedule.patterns), len(cues)), np.bool_)
    for row, pattern in zip(rows, schedule.patterns, strict=True):
        row[[column[cue] for cue in pattern]] = True
    present = met = rows[schedule.pattern]

    # A cue is met when it appears, and a context when it differs from where learning began.
    taught = ~schedule.probe
    contexts = {context: place for place, context in enumerate(dict.fromkeys(schedule.contexts))}
    names = [format_cues((cue,)) for cue in cues]
    if len(contexts) > 1:  # one alone would never count
        within = np.eye(len(contexts), dtype=np.bool_)[[contexts[c] for c in schedule.contexts]]
        present = np.hstack([present, within])
        met = np.hstack([met, within ^ within[taught.argmax()]])
        names += [f"context {context or '(start)'}" for context in contexts]
    counted = met | np.logical_or.accumulate(met & taught[:, None])
    before_break = schedule.before_break(consolidation_h)
    trials = Trials(schedule.idle_h, schedule.shock, schedule.probe, present, counted, before_break)
    return trials, names
