"""Is a result within 0.01 unless it warns? `python -m benchmarks.accuracy SEED [COUNT]`.

Each random human design is run at default settings. One that does not warn is run again from
another seed, to a tolerance of 0.005, and the two are compared on every trial.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

import numpy as np

from lcdash.models.latent_cause import inference, planner
from lcdash.simulation import configure, group_stages
from lcdash.work import InPlace, finish

from .human_designs import human_designs

REFERENCE_TOLERANCE = 0.005


def run(protocol, **settings):
    model, chosen = configure(protocol, overrides=settings)
    return finish(group_stages(protocol.groups[0], model, chosen, InPlace()))


def compare(protocol):
    start = time.process_time()
    found = run(protocol)
    seconds, off, unsure = time.process_time() - start, np.nan, np.nan
    if not found.warnings:
        with (
            patch.object(planner, "TOLERANCE", REFERENCE_TOLERANCE),
            patch.object(planner, "FIRST_PARTICLES", 2 * planner.FIRST_PARTICLES),
            patch.object(planner, "PARTICLES_PER_GUIDE", 2 * planner.PARTICLES_PER_GUIDE),
            patch.object(inference, "DRAFT_PARTICLES", 4 * inference.DRAFT_PARTICLES),
        ):
            reference = run(protocol, seed=1, effort=0.35)
        gaps = abs(found.p_shock - reference.p_shock)
        off, unsure = gaps.max(), reference.error[gaps.argmax()]
    return seconds, found.error.max(), off, unsure, found.warnings


def main(seed, count=200, processes=None):
    designs, rows = human_designs(seed, count), []
    run(designs[0], effort=0.001)  # compiles
    with ProcessPoolExecutor(processes) as pool:
        for number, row in enumerate(pool.map(compare, designs)):
            rows.append(row)
            line = "{:5.1f} s, claims {:.3f}, off {:.4f} (reference claims {:.4f})".format(*row)
            about = " ".join(warning[:26] for warning in row[-1])
            print(f"{number:3} {designs[number].name:36} {line} {about}", flush=True)
    seconds, _, off, unsure = np.array([row[:4] for row in rows]).T
    cues = Counter(one.name[0] for one in designs)
    warned = Counter(one.name[0] for one, row in zip(designs, rows, strict=True) if row[-1])
    print(f"{warned.total()} of {count} warn.")
    print(*(f"{n} cues: {warned[n]} of {cues[n]}." for n in sorted(cues)))
    print(f"Of the rest, {np.sum(off > 0.01)} differ from the reference by over 0.01,")
    print(
        f"{np.sum((off > 0.01) & (unsure > off - 0.01))} of them within the reference's own error."
    )
    print(
        "CPU seconds at the median, 90% and most:", np.percentile(seconds, [50, 90, 100]).round(1)
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
