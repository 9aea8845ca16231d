"""Many simulations at once, for search, sweeps, cohorts and fits.

Shapes: P sets of settings, B variants of a group, T trials.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..models import Model, Settings, get_model
from ..models.base import Floats
from ..models.latent_cause import CausePrediction
from ..models.response import freezing_by_rule
from ..protocol import Group, Schedule, Trial, build_schedule
from ..simulation import group_stages, orders_run
from ..work import InPlace, checkpoint, finish

# In place of a number of particles, the model's own inference, which checks itself:
FULL = 0  # just as `simulate` runs it
CHECKED = -1  # with less work before it gives up and warns
_WORK_PER_CASE, _WORK_PER_TRIAL, _WORK_PER_RUN = 10_000, 60, 400_000  # around the model's own


class Family(NamedTuple):
    """A group, and perhaps variants of it that differ only in their shocks."""

    group: Group
    shocks: Floats | None = None  # [B, T], with trials as written

    def members(self) -> list[Group]:
        return (
            [self.group]
            if self.shocks is None
            else [with_shocks(self.group, row) for row in self.shocks]
        )


class Curves(NamedTuple):
    p_shock: Floats  # [P, B, T]
    freezing: Floats
    causes: NDArray[np.int32]  # in the best history by the next break; 0 if the model has none
    errors: Floats  # [P, B] the RMS error of p_shock that the model reports
    warnings: NDArray[np.object_]  # [P, B]
    work: int


def with_shocks(group: Group, shocks: Floats) -> Group:
    values = iter(shocks.tolist())
    sessions = tuple(
        one.model_copy(
            update={
                "trials": tuple(Trial(cues, next(values), probe) for cues, _, probe in one.trials)
            }
        )
        for one in group.sessions
    )
    return group.model_copy(update={"sessions": sessions})


def evaluate(
    model: str, families: Sequence[Family], settings: Sequence[Settings], particles: int
) -> list[Curves]:
    """Each family under each of the settings. It runs in the calling thread, as a batch should."""
    chosen = get_model(model)
    shuffled = any(one.shuffle for family in families for one in family.group.sessions)
    lengths = [family.group.trial_count() for family in families]
    if (
        (particles <= FULL and not chosen.screen_is_exact)
        or not chosen.screen
        or not all(lengths)
        or (shuffled and settings[0].orders > 1)
    ):
        own = settings if particles == FULL else [one.in_bulk() for one in settings]
        return [_in_full(chosen, family, own) for family in families]

    found = [
        _empty_curves(len(settings), 1 if family.shocks is None else len(family.shocks), length)
        for family, length in zip(families, lengths, strict=True)
    ]
    work = [0] * len(found)
    alike = defaultdict(list)  # settings that give the same schedule and the same breaks
    for index, one in enumerate(settings):
        alike[one.consolidation_h, one.seed if shuffled else settings[0].seed].append(index)
    for (consolidation_h, seed), indices in alike.items():
        checkpoint()
        own = [settings[index] for index in indices]
        schedules = [build_schedule(family.group, seed) for family in families]
        variants = [
            (one, _as_run(family, one)) for family, one in zip(families, schedules, strict=True)
        ]
        p0, carried = (
            np.array([[getattr(one, name)] for one in own]) for name in ("p0", "perseveration")
        )
        for place, part in enumerate(chosen.screen(variants, own, particles)):
            checkpoint()
            curves, schedule = found[place], schedules[place]
            curves.warnings[indices] = part.warnings
            work[place] += part.work
            curves.p_shock[indices] = part.p_shock
            curves.freezing[indices] = freezing_by_rule(
                part.p_shock, schedule, consolidation_h, p0, carried
            )
            curves.causes[indices] = part.causes[:, :, _next_break(schedule, consolidation_h)]
    return [one._replace(work=one.work + own) for one, own in zip(found, work, strict=True)]


def _empty_curves(*shape: int) -> Curves:
    cases = shape[:2]
    return Curves(
        np.empty(shape),
        np.empty(shape),
        np.zeros(shape, np.int32),
        np.zeros(cases),
        np.full(cases, "", object),
        math.prod(cases) * (_WORK_PER_CASE + _WORK_PER_TRIAL * shape[2]),
    )


def _as_run(family: Family, schedule: Schedule) -> Floats:
    if family.shocks is None:
        return schedule.shock[None]
    return family.shocks[:, np.arange(len(schedule)) - schedule.number + schedule.written]


def _next_break(schedule: Schedule, consolidation_h: float) -> NDArray[np.intp]:
    """For each trial, the last one before the next break."""
    ends = np.flatnonzero(schedule.before_break(consolidation_h))
    return ends[np.searchsorted(ends, np.arange(len(schedule)))]


def _in_full(model: Model[Any], family: Family, settings: Sequence[Settings]) -> Curves:
    members = family.members()
    curves = _empty_curves(len(settings), len(members), family.group.trial_count())
    work = curves.work
    for (p, one), (b, group) in product(enumerate(settings), enumerate(members)):
        run = finish(group_stages(group, model, one, InPlace()))
        curves.p_shock[p, b], curves.freezing[p, b] = run.p_shock, run.freezing
        curves.errors[p, b] = math.sqrt(run.error @ run.error / max(len(run.error), 1))
        curves.warnings[p, b] = " ".join(run.warnings)
        work += (run.prediction.work + _WORK_PER_RUN) * orders_run(group, one)
        if isinstance(run.prediction, CausePrediction):
            so_far = np.maximum.accumulate(run.prediction.map_cause)
            curves.causes[p, b] = so_far[_next_break(run.schedule, one.consolidation_h)]
    return curves._replace(work=work)


def chunks(items: Any, size: int) -> Iterator[list[Any]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
