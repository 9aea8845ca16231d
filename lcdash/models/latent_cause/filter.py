"""A particle filter that never samples a cause (Fearnhead & Clifford 2003).

On each trial it expands every history by every cause, reads the prediction off those exact
weights, and only then prunes. It can stop after any trial and go on later.
"""

import math
from typing import Any

from ..jit import kernel, whole
from .belief import NEW, Belief, advance, causes_of, collapse, expand, heaviest_stray, leading
from .describe import describe
from .history import UNASSIGNED, borrowed
from .inputs import Ints, Span
from .lookahead import Guides, Pairings, follow, foresee
from .records import LEADERS, Log
from .resampling import draw_survivors, survival_chances, uniform

# Work is counted in units of about a nanosecond.
_WORK_PER_TRIAL, _WORK_PER_CANDIDATE, _WORK_PER_VALUE = 1500, 11, 2
# Histories with very many causes or features are kept in smaller numbers.
_MOST_WORK_PER_PARTICLE, _FEWEST_PARTICLES = 1000, 2


@kernel
def proceed(
    given: Span,
    belief: Belief,
    start: int,
    particles: int,
    seed: int,
    budget: int,
    log: Log,
    guides: Guides | None,
    pairings: Pairings | None,
) -> tuple[Belief, Pairings | None, int, int]:
    """Filter from trial `start` until the span ends or the work has passed the budget.

    Returns the belief, the pairings, the next trial and the work done.
    """
    span, spent = borrowed(given), 0
    paired: Any = pairings  # None only where there are no guides
    for t in range(start, span.stop):
        i, taught = t - span.start, not span.trials.probe[t]
        step = log.steps[i]
        fresh = i == 0 or (span.parameters.collapse and span.trials.before_break[t - 1])
        evidence = belief.log_scale if fresh else log.steps[i - 1].log_evidence
        step.pruned = 0 if fresh else log.steps[i - 1].pruned
        step.histories = histories = len(belief.weight)

        expansion = expand(belief, span, t)
        step.p_shock = expansion.p_shock
        step.log_cued = evidence + math.log(expansion.cued_total) + expansion.cued_scale
        step.log_before = step.log_evidence = evidence
        step.surprise = expansion.joint[NEW] / expansion.prior[NEW] / expansion.joint_total
        if len(log.descriptions):
            describe(belief, expansion, span, t, log.descriptions[i])
        # Just after a collapse, most rows of causes belong to no history.
        values = min(len(belief.causes), belief.slots.size) * belief.causes.shape[1]
        work = _WORK_PER_CANDIDATE * belief.slots.size + _WORK_PER_VALUE * values
        spent += _WORK_PER_TRIAL + work

        if taught:
            worth = expansion.candidates
            if guides is not None:
                worth, forecast = foresee(belief, expansion, span.parameters.b, guides, paired, i)
                spent += forecast.work
            affordable = particles * _MOST_WORK_PER_PARTICLE * histories // work
            kept = min(particles, max(affordable, _FEWEST_PARTICLES))
            chance, all_kept = survival_chances(worth, belief.inclusion, kept)
            step.pruned += not all_kept
            survivors = draw_survivors(chance.ravel(), kept, uniform(seed, step.pruned))
            if guides is not None:
                paired = follow(belief, guides, paired, forecast, chance, survivors, particles)
            belief = advance(belief, expansion, span, t, chance, survivors)
            step.log_evidence += math.log(expansion.joint_total) + expansion.joint_scale
            if guides is not None:
                stray, step.stray_weight = heaviest_stray(belief)
                step.stray = survivors[stray]
        if len(log.ancestry):
            for history in range(len(belief.weight)):
                log.ancestry[i, history] = survivors[history] if taught else history
        if span.trials.before_break[t]:
            belief = _pause(belief, span, t, log)
        if spent > budget:
            return belief, paired, t + 1, spent
    return belief, paired, span.stop, spent


@kernel
def _pause(belief: Belief, span: Span, t: int, log: Log) -> Belief:
    """Note the leading histories before a break, and collapse to the best if the model does."""
    i, best = t - span.start, leading(belief, whole(LEADERS))
    step = log.steps[i]
    step.causes = len(causes_of(belief, whole(best[0])))
    for rank in range(LEADERS):
        step.leader_scores[rank] = -math.inf
    for rank in range(len(best)):
        probability = belief.weight[best[rank]] * belief.inclusion[best[rank]]
        step.leader_scores[rank] = math.log(probability) + belief.log_scale
        step.leaders[rank] = log.ancestry[i, best[rank]] if len(log.ancestry) else 0
    if not span.parameters.collapse and t + 1 < span.stop:
        return belief
    collapsed, tied = collapse(belief, whole(best[0]))
    for history in range(len(tied) if len(log.ancestry) else 0):
        log.ancestry[i, history] = log.ancestry[i, tied[history]]
    return collapsed


@kernel
def trace_back(span: Span, log: Log, last: int, candidate: int, labels: Ints) -> int:
    """Fill `labels` with the causes of a candidate at trial `last`; return where it came from."""
    history = 0
    for back in range(len(labels)):
        i = last - back - span.start
        if back:
            candidate = log.ancestry[i, history]
        slot, history = divmod(candidate, log.steps[i].histories)
        labels[len(labels) - 1 - back] = UNASSIGNED if span.trials.probe[last - back] else slot
    return history
