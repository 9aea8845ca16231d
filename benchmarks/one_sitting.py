"""The reference designs in one sitting, here and in another checkout, side by side.

`python -m benchmarks.one_sitting OTHER_CHECKOUT` needs ../shared. Each seed runs in both in turn.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
SEEDS = 5


def measure(checkout, seed):
    sys.path.insert(0, checkout)
    import lcdash

    cases = json.loads((ROOT.parent / "shared/reference/one-sitting.json").read_text())
    protocols = [lcdash.Protocol(groups=[{"sessions": case["sessions"]}]) for case in cases]
    lcdash.simulate(protocols[-1])  # loads the kernels
    for case, protocol in zip(cases, protocols, strict=True):
        start = time.perf_counter()
        run = lcdash.simulate(protocol, seed=seed).runs[0]
        print(
            time.perf_counter() - start, abs(run.p_shock - case["p_shock"]).max(), len(run.warnings)
        )


def main(other):
    def rows(checkout, seed):
        command = [sys.executable, __file__, str(checkout), str(seed)]
        return np.loadtxt(subprocess.check_output(command, text=True).splitlines())

    found = np.array(
        [[rows(checkout, seed) for checkout in (ROOT, other)] for seed in range(SEEDS)]
    )
    for name, own in zip(("here", "other"), found.swapaxes(0, 1), strict=True):
        seconds, off, warned = own.T
        print(f"{name}: seconds {seconds.mean(axis=1).round(2)}, worst {off.max(axis=1).round(3)},")
        print(f"  runs that warn {(warned > 0).sum(axis=1)} of {SEEDS}")
    print(f"Time here, as a share: {found[:, 0, :, 0].sum() / found[:, 1, :, 0].sum():.2f}")


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[2:] else main(sys.argv[1])
