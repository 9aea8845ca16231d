"""The one rule that turns any model's expectation of shock into freezing."""

import numpy as np

from ..protocol import Schedule
from .base import Floats
from .settings import Settings


def freezing(p_shock: Floats, schedule: Schedule, settings: Settings) -> Floats:
    return freezing_by_rule(
        p_shock, schedule, settings.consolidation_h, settings.p0, settings.perseveration
    )


def freezing_by_rule(
    p_shock: Floats,
    schedule: Schedule,
    consolidation_h: float,
    p0: float | Floats,
    carried: float | Floats,
) -> Floats:
    """Baseline plus expectation, mixed with the freezing on the last trial that had the same cues.

    A break ends the mixing, and a probe is neither mixed nor remembered. Trials are the last axis;
    `p0` and `carried` broadcast over the others.
    """
    own = p0 + (1 - p0) * (p_shock if p_shock.ndim == 1 else np.moveaxis(p_shock, -1, 0))
    values = own.tolist() if own.ndim == 1 else list(own)  # plain floats are much faster
    fresh, patterns = schedule.after_break(consolidation_h).tolist(), schedule.pattern.tolist()
    last: dict[int, int] = {}
    for t, probe in enumerate(schedule.probe.tolist()):
        if not probe:
            if fresh[t]:
                last.clear()
            if patterns[t] in last:
                values[t] = carried * values[last[patterns[t]]] + (1 - carried) * values[t]
            last[patterns[t]] = t
    return np.array(values) if own.ndim == 1 else np.stack(values, axis=-1)
