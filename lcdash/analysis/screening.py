"""Choosing how finely to run many simulations, by trying a sample of them on the design in hand."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple, Self

import numpy as np

from ..models import get_model
from ..models.base import Floats
from ..work import SECOND, in_order
from .bulk import CHECKED, Curves

TOLERANCE = 0.01
LADDER = (32, 128, 512, 2048)  # particles
_SAMPLE_WORK, _SMALLEST_SAMPLE = 8 * SECOND, 4
_BATCH_WORK = SECOND // 20


class Rows(NamedTuple):
    """What a batch gives back: something for each case, and how far to trust it."""

    values: Floats  # [cases, ...]
    errors: Floats  # [cases] the RMS error of P(shock) that the model itself reports
    warnings: list[str]  # for each case; empty if there is none
    work: int

    @classmethod
    def of(cls, values: Floats, sources: Sequence[Curves], axis: int = 0) -> Self:
        """Values made from these curves, for each of their settings (axis 0) or variants (1)."""
        errors, warnings = np.zeros(len(values)), np.full(len(values), "", object)
        for curves in sources:
            errors = np.maximum(errors, curves.errors.max(axis=1 - axis))
            warnings = np.where(warnings == "", curves.warnings.max(axis=1 - axis), warnings)
        return cls(values, errors, warnings.tolist(), sum(curves.work for curves in sources))

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> Self:
        values, errors, warnings, work = zip(*parts, strict=True)
        flat = [one for own in warnings for one in own]
        return cls(np.concatenate(values), np.concatenate(errors), flat, sum(work))


class Screening(NamedTuple):
    particles: int  # or CHECKED
    error: float  # on the sample, by the caller's measure
    work: float  # for a case
    checked_work: float  # for a case, with the model's own checks
    warning: str  # that goes with every screened number

    def batch_size(self, particles: int) -> int:
        work = self.checked_work if particles == CHECKED else self.work * particles / self.particles
        return max(1, int(_BATCH_WORK / work))

    def warnings(self, rows: Rows) -> list[str]:
        return [own or self.warning for own in rows.warnings]

    def note(self) -> str:
        if self.particles == CHECKED:
            return "Each was computed with the model's own check of its accuracy."
        return (
            f"They were screened with {self.particles} particles; in a sample, that was within "
            f"{max(self.error, 0.001):.3f} of the checked result."
        )


def largest_gap(screened: Rows, checked: Rows) -> float:
    return float(abs(screened.values - checked.values).max())


def calibrate(
    models: Iterable[str],
    task: Callable[..., Rows],
    sample: Sequence[tuple[Any, ...]],
    pool: Executor,
    affordable: float,
    *,
    least: int = 0,
    error_of: Callable[[Rows, Rows], float] = largest_gap,
    tolerance: float = TOLERANCE,
    sample_work: float = _SAMPLE_WORK,
) -> Screening:
    """The cheapest way of running `task(*case, particles)` that agrees with the checked result.

    It takes no more than the `affordable` work for a case, if any way does. Where that is not
    enough, or the checked result is itself in doubt, it comes with a warning.
    """
    chosen = [get_model(name) for name in models]
    if not all(model.instant for model in chosen):
        return Screening(CHECKED, 0, SECOND, SECOND, "")

    parts: list[Rows] = []
    for rows in in_order(pool, task, ((*case, CHECKED) for case in sample)):
        parts.append(rows)
        if len(parts) >= _SMALLEST_SAMPLE and sum(one.work for one in parts) > sample_work:
            break
    checked, count = Rows.joined(parts), len(parts)
    work = checked.work / count
    in_full = Screening(CHECKED, error_of(checked, checked), work, work, "")
    if all(model.screen_is_exact or not model.screen for model in chosen):
        return in_full

    best = None
    for particles in (one for one in LADDER if one >= least):
        rows = Rows.joined(in_order(pool, task, ((*case, particles) for case in sample[:count])))
        found = in_full._replace(
            particles=particles, error=error_of(rows, checked), work=rows.work / count
        )
        best = found if not best or found.error < best.error else best
        if found.error <= tolerance or 4 * found.work > min(affordable, 2 * in_full.work):
            break
    doubt = next(filter(None, checked.warnings), "")
    if not best or (in_full.work <= affordable and (doubt or best.error > tolerance)):
        return in_full
    if best.error > tolerance:
        doubt = f"Screened values may be off by {best.error:.2g} or more. {doubt}".strip()
    return best._replace(warning=doubt)


def caution(warnings: Collection[str], what: str, among: int = 0) -> str:
    """A further line for a summary, on the warnings of some of these cases; or nothing."""
    counts = Counter(filter(None, warnings))
    if not counts:
        return ""
    how_many = f"{counts.total():,} of the {among or len(warnings):,} {what}"
    return f"\nWarning, for {how_many}: {counts.most_common(1)[0][0]}"
