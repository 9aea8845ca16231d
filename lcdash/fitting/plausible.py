"""Which settings are not reliably worse than the best."""

import numpy as np
from numpy.typing import NDArray

from ..models.base import Floats

FEWEST_SUBJECTS = 5
_CHI_SQUARED = 3.84


def resolution(squares: float, n: int) -> float:
    """How much worse than the best a sum of squares may be, at 95%, if trials are independent."""
    return float(squares * np.expm1(_CHI_SQUARED / n))


def plausible(errors: Floats, n: int, allowance: float) -> NDArray[np.bool_]:
    """Which points [E, subjects] lie within the 95% limits, allowing for numerical error."""
    from scipy.special import stdtrit

    totals, subjects = errors.sum(axis=1), errors.shape[1]
    limit = np.full(len(totals), resolution(totals.min(), n))
    if subjects >= FEWEST_SUBJECTS:
        # The SD of the extra error when subjects are resampled has a closed form. A point z
        # standard errors from the best is worse by z / 2 of these. That holds where predictions
        # change smoothly; across a jump, the limit for independent trials is the safe one.
        resampled_sd = np.sqrt(subjects) * (errors - errors[totals.argmin()]).std(axis=1, ddof=1)
        limit = np.maximum(limit, stdtrit(subjects - 1, 0.975) / 2 * resampled_sd)
    return np.asarray(totals - totals.min() <= limit + allowance + 1e-12)
