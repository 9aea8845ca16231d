"""Random differential-conditioning studies, of the kind that is run in people."""

import numpy as np

from lcdash import Protocol


def human_design(rng):
    """2-6 cues, 1-2 contexts, 25-100% reinforcement and 40-300 trials, in a fixed random order.

    It is one sitting or several days, and ends in reinstatement, renewal or reversal.
    """
    cues = list("ABCDEF"[: rng.integers(2, 7)])
    paired = cues[: rng.integers(1, len(cues) // 2 + 1)]
    rate, trials = rng.uniform(0.25, 1), rng.integers(40, 301)
    ending = rng.choice(["reinstatement", "renewal", "reversal"])
    days, iti = rng.random() < 0.5, f"{rng.integers(8, 31)}s"

    def session(name, share, shocked=(), context="X"):
        each = max(round(share * trials / len(cues)), 1)
        shocks = max(round(rate * each), 1)
        words = [c + "-+"[c in shocked and n < shocks] for c in cues for n in range(each)]
        after = "24h" if days and name != "Acquisition" else f"{rng.integers(1, 11)}min"
        return {
            "name": name,
            "trials": " ".join(rng.permutation(words)),
            "after": after,
            "iti": iti,
            "context": context,
        }

    sessions = [session("Habituation", 0.08)] if rng.random() < 0.5 else []
    if ending == "reversal":
        swapped = cues[-len(paired) :]
        sessions += [session("Acquisition", 0.46, paired), session("Reversal", 0.46, swapped)]
    else:
        sessions += [
            session("Acquisition", 0.38, paired),
            session("Extinction", 0.38, context="Y" if ending == "renewal" else "X"),
        ]
        test = session("Test", 0.16)
        if ending == "reinstatement":
            sessions.append(test | {"name": "Reinstatement", "trials": f"{rng.integers(2, 5)}+"})
            test["after"] = "2min"
        sessions.append(test)
    name = f"{len(cues)} cues, {ending}, {'days' if days else 'one sitting'}"
    return Protocol(name=name, groups=[{"sessions": sessions}])


def human_designs(seed, count):
    return [human_design(np.random.default_rng([seed, number])) for number in range(count)]


def shuffled(*sessions):
    """One group, from each session's trials and the gap before it."""
    listed = [{"trials": one, "after": gap, "iti": "15s", "shuffle": True} for one, gap in sessions]
    return Protocol(groups=[{"sessions": listed}])
