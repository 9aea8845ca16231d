"""Looking for probable histories with exact scores.

A filter decides trial by trial, so it can drop a history that starts badly and ends best. These
searches judge whole histories. Each stops when its budget of work is spent.
"""

import numpy as np

from ..base import Floats
from ..jit import inlined, kernel, whole
from .history import TIE, UNASSIGNED, borrowed, renumber, replay
from .inputs import Ints, Span


@inlined
def scoring_work(span: Span, causes: int) -> int:
    columns: int = span.trials.present.shape[1] + 3
    return 200 + causes * columns + (span.stop - span.start) * (2 * causes + 3 * columns)


@kernel
def best_partitions(
    given: Span, known: Floats, kinds: Ints, starts: Ints, count: int, budget: int
) -> tuple[Ints, int]:
    """The best ways found of giving whole kinds of trial to causes, best first; and the work.

    From each of the `starts` [_, kinds], it makes the best merger of two causes while one helps,
    then the best move of one kind, and so on. It keeps the best of all that it scores.
    """
    span, width, spent = borrowed(given), starts.shape[1], 0
    best, scores = np.empty((count, width), np.int32), np.empty(count)
    labels, no_course = np.empty(span.stop - span.start, np.int32), np.empty((0, 2))
    here, tried, found = np.empty(width, np.int32), np.empty(width, np.int32), 0
    better = np.empty(width, np.int32)
    for start in range(len(starts)):
        for kind in range(width):
            better[kind] = starts[start, kind]
        record, merging, climbing = -np.inf, True, True
        while climbing:
            for kind in range(width):
                here[kind] = better[kind]
            causes, improved = renumber(here, len(known)), False
            for source in range(causes if merging else width):
                for target in range(causes + (not merging)):
                    changed = 0
                    for kind in range(width):
                        moves = here[kind] == source if merging else kind == source
                        tried[kind] = target if moves else here[kind]
                        changed += tried[kind] != here[kind]
                    is_repeat = not changed or (merging and max(len(known), source) <= target)
                    if (is_repeat and record > -np.inf) or spent > budget:
                        spent += width
                        continue
                    renumber(tried, len(known))
                    for i in range(len(labels)):
                        labels[i] = UNASSIGNED if kinds[i] == UNASSIGNED else tried[kinds[i]]
                    score = replay(span, known, labels, no_course)[0]
                    spent += scoring_work(span, causes)
                    found = _rank(best, scores, found, tried, score)
                    if score > record + TIE:
                        record, improved = score, improved or changed > 0
                        for kind in range(width):
                            better[kind] = tried[kind]
            climbing, merging = (improved or merging) and spent <= budget, improved
    return best[:found], spent


@inlined
def _rank(best: Ints, scores: Floats, found: int, partition: Ints, score: float) -> int:
    """Put a partition in its place among the `found` best, unless it is there already."""
    place = found
    while place > 0 and score >= scores[place - 1]:
        place -= 1
    if place == len(best) or (place < found and score == scores[place]):
        return found
    for lower in range(min(found, len(best) - 1), place - 1, -1):
        scores[lower] = scores[lower - 1] if lower > place else score
        for kind in range(len(partition)):
            best[lower, kind] = best[lower - 1, kind] if lower > place else partition[kind]
    return min(found + 1, len(best))


@kernel
def climb(given: Span, known: Floats, kinds: Ints, labels: Ints, budget: int) -> tuple[float, int]:
    """Improve a history in place by local moves. Returns its log probability, and the work.

    A move gives another cause one trial, or that trial and the later ones of its kind and cause,
    or all the later ones of its cause.
    """
    span, no_course, moved = borrowed(given), np.empty((0, 2)), np.empty(len(labels), np.int32)
    best, causes = replay(span, known, labels, no_course)[0], renumber(labels, len(known))
    i = unimproved = spent = 0
    while spent < budget and unimproved < len(labels):
        unimproved += 1
        for cause in range(causes + 1):
            changed_before = 0
            for reach in range(3):
                if labels[i] == UNASSIGNED or labels[i] == cause or spent >= budget:
                    break
                changed = 0
                for j in range(len(labels)):
                    later = j > i and labels[j] == labels[i]
                    moves = j == i or (later and (reach == 2 or (reach and kinds[j] == kinds[i])))
                    moved[j] = cause if moves else labels[j]
                    changed += 1 if moves else 0
                if changed == changed_before:
                    continue
                changed_before = changed
                spent += scoring_work(span, whole(causes))
                score = replay(span, known, moved, no_course)[0]
                if score > best + TIE:
                    best, unimproved, causes = score, 0, renumber(moved, len(known))
                    for j in range(len(labels)):
                        labels[j] = moved[j]
        i = (i + 1) % len(labels)
    return best, spent
