"""Cutting many weighted candidates back to a few, without bias and without duplicates."""

import numpy as np

from ..base import Floats
from ..jit import kernel
from .inputs import Ints

# The share of the particles that is spent on histories for their own exact probability, rather
# than for their weight. It makes the filter a beam search for the MAP as well.
_BEAM_SHARE = 0.1
_FINEST_SHARE = 5
# Priorities, which total under 2, are summed as integers: exact in any order, so loops vectorise.
_UNITS = 2.0**29
_BITS = 32
_ONE = 1 << _BITS


@kernel
def uniform(seed: int, counter: int) -> float:
    """The `counter`-th number of a seeded stream (SplitMix64), so that no state is kept."""
    z = (np.uint64(seed) << np.uint64(32)) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def survival_chances(worth: Floats, inclusion: Floats, particles: int) -> tuple[Floats, bool]:
    """Each candidate's chance [S, N] of being kept, and whether all can be.

    Whatever they are `worth`, weights make up for it afterwards, so predictions stay unbiased.
    """
    slots, histories = worth.shape
    total = exact_total = top = 0.0
    leader = 0
    for history in range(histories):
        own = most = 0.0
        for slot in range(slots):
            own += worth[slot, history]
            most = worth[slot, history] if worth[slot, history] > most else most
        total += own
        exact_total += own * inclusion[history]
        if most * inclusion[history] > top:
            top, leader = most * inclusion[history], history
    chance = np.empty(slots * histories)
    for_worth, for_probability = 1 / total, _BEAM_SHARE / exact_total
    for slot in range(slots):
        for history in range(histories):
            boost = for_worth + for_probability * inclusion[history]
            chance[slot * histories + history] = worth[slot, history] * boost
    threshold = survival_threshold(chance, particles)
    scale = 1 / max(threshold, 1e-300)
    for i in range(len(chance)):
        chance[i] = 1.0 if chance[i] > threshold else chance[i] * scale
    for slot in range(slots):  # the most probable candidate is never dropped
        if worth[slot, leader] * inclusion[leader] == top:
            chance[slot * histories + leader] = 1.0
            break
    return chance.reshape(slots, histories), threshold == 0


@kernel
def survival_threshold(priority: Floats, survivors: int) -> float:
    """The c for which the chances min(1, priority / c) add up to at most `survivors`.

    This is optimal resampling. It is 0 if all can be kept. It stops short
    where a few histories hold nearly all the weight, since more of the rest would change nothing.
    """
    total = alive = 0
    for i in range(len(priority)):
        total += int(np.int32(priority[i] * _UNITS))
        alive += priority[i] > 0
    if alive <= survivors:
        return 0.0
    # Each was rounded down by less than a unit.
    threshold, heavy_before = (total + alive) / _UNITS / survivors, 0
    finest = threshold / _FINEST_SHARE
    while True:  # Each round lowers c towards the answer, from above.
        light = heavy = 0
        for i in range(len(priority)):
            is_heavy = priority[i] >= threshold
            heavy += is_heavy
            light += int(np.int32((0.0 if is_heavy else priority[i]) * _UNITS))
        if heavy >= survivors or heavy - heavy_before <= survivors // 64:
            return threshold
        threshold, heavy_before = (light + alive) / _UNITS / (survivors - heavy), heavy
        if threshold <= finest:
            return finest


@kernel
def draw_survivors(chance: Floats, room: int, offset: float) -> Ints:
    """Systematic sampling: neighbours, which are similar histories, take turns to survive."""
    survivors = np.empty(room + 2, np.int32)
    # In fixed point, so that a chance of 1 always moves on by exactly one place.
    position = np.int64(offset * _ONE)
    for i in range(len(chance)):
        survivors[np.uint64(position >> _BITS)] = i
        position += np.int64(chance[i] * _ONE)
    return survivors[: position >> _BITS]
