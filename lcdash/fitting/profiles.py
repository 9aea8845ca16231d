"""How well the data pin down each parameter."""

from typing import NamedTuple

import numpy as np

from ..models.base import Floats
from .optimiser import BINS, Optimiser, Solution

_UNDETERMINED_SHARE = 0.5  # of the range between the bounds


class Profile(NamedTuple):
    low: float  # the 95% interval
    high: float
    determined: bool
    values: Floats  # along the range
    rmse: Floats  # the best that was found at each
    logarithmic: bool


def profiles(optimiser: Optimiser, solution: Solution) -> dict[str, Profile]:
    points, errors = optimiser.archive()
    totals, values, n = errors.sum(axis=1), optimiser.free.values(points), optimiser.objective.n
    plausible = optimiser.plausible(errors)
    ranked = totals.argsort(kind="stable")
    found = {}
    for column, name in enumerate(optimiser.free.bounds):
        stretches = np.minimum(points[ranked, column] * 2 * BINS, 2 * BINS - 1).astype(int)
        best = ranked[np.unique(stretches, return_index=True)[1]]
        inside = [*values[plausible, column], getattr(solution.settings, name)]
        found[name] = Profile(
            float(min(inside)),
            float(max(inside)),
            bool(np.ptp(points[plausible, column]) < _UNDETERMINED_SHARE),
            values[best, column],
            np.sqrt(totals[best] / n),
            optimiser.free.is_logarithmic(name),
        )
    return found
