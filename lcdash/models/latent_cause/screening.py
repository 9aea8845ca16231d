"""The filter alone, for many schedules and settings at once.

It does not check itself or look ahead, so callers compare a sample with full inference. A schedule
that begins like the one before it resumes from that one's belief.
"""

import math

import numpy as np

from ...work import checkpoint
from ..base import Floats
from ..jit import borrow, kernel, whole
from .belief import naive_belief
from .filter import proceed
from .inputs import Ints, Parameters, Span, Trials
from .records import STEP, Log
from .runs import TURN, Run

_LONGEST_UNBROKEN = 150_000  # particles times trials; a longer run must be able to pause


def screen(
    stack: Trials, lengths: Ints, table: Floats, particles: int, seed: int
) -> tuple[Floats, Ints, int]:
    """P(shock) and the best history's number of causes before each break, [P, B, T]; and the work.

    Each array of `stack` has a leading axis of B schedules; `table` has P rows of parameters.
    """
    shape = (len(table), len(lengths), stack.shock.shape[1])
    p_shock, causes, spent = np.zeros(shape), np.zeros(shape, np.int32), 0
    log = Log(np.zeros(shape[2], STEP), np.empty((0, 0, 0)), np.empty((0, 0), np.int32))
    if particles * shape[2] <= _LONGEST_UNBROKEN:
        case = 0
        while case < len(table) * len(lengths):
            checkpoint()
            case, work = _screen_some(
                stack, lengths, table, particles, seed, TURN, case, log, p_shock, causes
            )
            spent += work
        return p_shock, causes, spent

    for p, b in np.ndindex(shape[:2]):
        trials, parameters = Trials._make(part[b] for part in stack), _parameters(table[p])
        span = Span(trials, parameters, 0, int(lengths[b]), np.exp(-parameters.k * trials.idle_h))
        run = Run(span, naive_belief(span), particles, seed, log)
        while not run.finished:
            checkpoint()
            spent += run.turn().work
        p_shock[p, b], causes[p, b] = log.steps["p_shock"], log.steps["causes"]
    return p_shock, causes, spent


@kernel
def _screen_some(
    stack: Trials,
    lengths: Ints,
    table: Floats,
    particles: int,
    seed: int,
    budget: int,
    first: int,
    log: Log,
    p_shock: Floats,
    causes: Ints,
) -> tuple[int, int]:
    """Start at case `first` of the P * B; return the next, and the work, once past the budget."""
    decay, spent, zero = np.empty(p_shock.shape[2]), 0, whole(0)
    span = Span(_schedule(stack, zero), _parameters(table[0]), zero, zero, decay)
    beliefs = [naive_belief(span)] * (len(decay) + 1)  # before each trial
    for case in range(first, len(table) * len(lengths)):
        if spent > budget:
            return case, spent
        p, b = divmod(case, len(lengths))
        span = Span(_schedule(stack, b), _parameters(table[p]), zero, whole(lengths[b]), decay)
        shared = _shared_start(stack, b, lengths) if b and case > first else 0
        if not shared:
            beliefs[0] = naive_belief(span)
        # Beliefs are kept as far as the next schedule can use them.
        kept = _shared_start(stack, b + 1, lengths) if b + 1 < len(lengths) else 0
        for t in range(shared, lengths[b]):
            decay[t] = math.exp(-span.parameters.k * stack.idle_h[b, t])
        belief, t = beliefs[shared], shared
        while t < lengths[b]:
            turn = zero if t < kept else whole(2**62)
            belief, _, t, work = proceed(span, belief, t, particles, seed, turn, log, None, None)
            beliefs[t], spent = belief, spent + work
        for t in range(lengths[b]):
            p_shock[p, b, t], causes[p, b, t] = log.steps[t].p_shock, log.steps[t].causes
    return len(table) * len(lengths), spent


@kernel
def _parameters(row: Floats) -> Parameters:
    return Parameters(
        row[0],
        row[1],
        row[2],
        row[3],
        row[4],
        row[5],
        row[6],
        row[7],
        row[8] > 0,
        row[9] > 0,
        row[10] > 0,
    )


@kernel
def _schedule(stack: Trials, b: int) -> Trials:
    return Trials(
        borrow(stack.idle_h[b]),
        borrow(stack.shock[b]),
        borrow(stack.probe[b]),
        borrow(stack.present[b]),
        borrow(stack.counted[b]),
        borrow(stack.before_break[b]),
    )


@kernel
def _shared_start(stack: Trials, b: int, lengths: Ints) -> int:
    """How many trials schedule b has in common with the one before, short of either's last."""
    length: int = min(lengths[b], lengths[b - 1]) - 1
    for t in range(length):
        same = (
            stack.shock[b, t] == stack.shock[b - 1, t]
            and stack.idle_h[b, t] == stack.idle_h[b - 1, t]
            and stack.probe[b, t] == stack.probe[b - 1, t]
            and stack.before_break[b, t] == stack.before_break[b - 1, t]
        )
        for feature in range(stack.present.shape[2]):
            same &= stack.present[b, t, feature] == stack.present[b - 1, t, feature]
            same &= stack.counted[b, t, feature] == stack.counted[b - 1, t, feature]
        if not same:
            return t
    return length
