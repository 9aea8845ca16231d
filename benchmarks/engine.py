"""The engine against the paper's method: `python -m benchmarks.engine [SEED]`."""

import sys
import tracemalloc

import numpy as np

import lcdash

from .bootstrap_filter import bootstrap
from .common import random_recovery, side_by_side


def rms_error(curves, converged):
    truth = np.concatenate([run.p_shock for run in converged.runs])
    return np.sqrt(np.mean((np.concatenate(curves) - truth) ** 2))


def compare(protocol):
    baseline, engine, framed = side_by_side(
        lambda: bootstrap(protocol),
        lambda: lcdash.simulate(protocol),
        lambda: lcdash.simulate(protocol).to_frame(),
    )
    converged = lcdash.simulate(protocol, particles=50_000, seed=1)
    ours = rms_error([run.p_shock for run in lcdash.simulate(protocol).runs], converged)
    theirs = rms_error(bootstrap(protocol), converged)
    return baseline * 1e3, engine * 1e3, baseline / engine, baseline / framed, theirs, ours


def peak_memory(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(seed):
    rng = np.random.default_rng(seed)
    random = np.array([compare(random_recovery(rng)) for _ in range(20)])
    worst = [*random[:, :2].max(axis=0), *random[:, 2:4].min(axis=0), *random[:, 4:].max(axis=0)]
    print("                 baseline ms  engine ms  speed-up  with table  baseline RMS  engine RMS")
    for name, row in [
        ("paper's protocol", compare(lcdash.load_protocol("spontaneous-recovery"))),
        ("20 random, median", np.median(random, axis=0)),
        ("20 random, worst", worst),
    ]:
        print("{:17}{:11.1f}{:11.2f}{:9.0f}x{:11.0f}x{:14.4f}{:12.5f}".format(name, *row))

    print("\nAt 192 particles, ten times the trials costs:")
    for scale in (1, 25):
        protocols = [random_recovery(np.random.default_rng(seed), 3, scale * n) for n in (1, 10)]
        tasks = [lambda p=p: lcdash.simulate(p, particles=192) for p in protocols]
        short, long = side_by_side(*tasks)
        memory = peak_memory(tasks[1]) / peak_memory(tasks[0])
        print(f"  from {35 * scale} trials: {long / short:.1f}x the time, {memory:.1f}x the memory")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
