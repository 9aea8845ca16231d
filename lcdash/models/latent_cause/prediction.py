"""What the latent-cause model reports besides its prediction.

Shapes: T trials, F features, and C + 1 columns for a new cause and then causes 1 to C, which
each history numbers by their first appearance.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base import Floats, Prediction
from . import records
from .inputs import Ints
from .records import Steps


@dataclass(frozen=True)
class History:
    causes: tuple[int, ...]  # one per trial, from 1; 0 on probes
    probability: float
    log_lead: float  # of the best history over this one


@dataclass(frozen=True)
class Break:
    """The leading histories, best first, over the trials from `start` up to `stop`."""

    start: int
    stop: int
    histories: tuple[History, ...]

    @property
    def lead(self) -> float:
        """The winner's log lead over the runner-up."""
        return self.histories[1].log_lead if len(self.histories) > 1 else float("inf")


@dataclass(frozen=True, kw_only=True, eq=False)
class CausePrediction(Prediction):
    features: list[str]
    map_cause: Ints  # [T] from 1; 0 on probes
    map_strength: Floats  # [T] that cause's strength for the shock, after the trial
    log_ratio: Floats  # [T] shocks and their absence as two causes, against one cause
    before_cue: Floats  # [T, C + 1] probability that the cause is active
    after_cue: Floats
    after_outcome: Floats
    _sums: Floats  # [T, C + 1, columns] as `records` describes
    _steps: Steps
    _leader_labels: Ints

    @classmethod
    def of(
        cls,
        steps: Steps,
        descriptions: Floats,
        leaders: Ints,
        features: list[str],
        warnings: tuple[str, ...],
        work: int,
    ) -> Self:
        """It keeps `steps`, and copies the rest."""
        map_cause = steps["map_cause"].astype(np.int32)
        reached = np.count_nonzero(descriptions[:, :, records.PRIOR].any(axis=0))
        sums = descriptions[:, : max(reached, map_cause.max() + 1)].copy()
        if not map_cause.all():  # a probe has no outcome, and teaches nothing
            probe = map_cause == 0
            sums[probe, :, records.POSTERIOR] = sums[probe, :, records.CUED]
            sums[probe, :, records.SHOCK_LEARNED] = sums[probe, :, records.SHOCK_IF_ACTIVE]
        return cls(
            steps["p_shock"].copy(),
            steps["error"].copy(),
            warnings,
            work,
            features=features,
            map_cause=map_cause,
            map_strength=steps["map_strength"],
            log_ratio=steps["log_ratio"].copy(),
            before_cue=sums[:, :, records.PRIOR],
            after_cue=sums[:, :, records.CUED],
            after_outcome=sums[:, :, records.POSTERIOR],
            _sums=sums,
            _steps=steps,
            _leader_labels=leaders.copy(),
        )

    @property
    def expected_shock(self) -> Floats:
        """[T, C + 1] if the cause is active. With `after_cue`, this gives p_shock."""
        return _ratio(self._sums[:, :, records.SHOCK_IF_ACTIVE], self.after_cue)

    @property
    def learned_shock(self) -> Floats:
        """[T, C + 1] the same after learning."""
        return _ratio(self._sums[:, :, records.SHOCK_LEARNED], self.after_outcome)

    @property
    def strengths(self) -> Floats:
        """[T, C + 1, 1 + F] for the shock and each feature, before the trial.

        A very large group has them for only its first features.
        """
        return _ratio(self._sums[:, :, records.STRENGTHS :], self.before_cue[:, :, None])

    @property
    def cue_likelihood(self) -> Floats:
        steps = self._steps
        likelihood = np.exp(steps["log_cued"] - steps["log_before"])
        return _ratio(self.after_cue * likelihood[:, None], self.before_cue)

    @property
    def outcome_likelihood(self) -> Floats:
        steps = self._steps
        likelihood = np.exp((steps["log_evidence"] - steps["log_cued"]) * (self.map_cause > 0))
        return _ratio(self.after_outcome * likelihood[:, None], self.after_cue)

    def breaks(self) -> list[Break]:
        """The leading histories at each break, and lastly at the end."""
        found, first = [], 0
        for t in np.flatnonzero(self._steps["reported"]).tolist():
            step = self._steps[t]
            scores, last = step["leader_scores"], first + int(step["reported"])
            histories = tuple(
                History(
                    tuple((labels[first:last] + 1).tolist()),
                    min(float(np.exp(score - step["log_evidence"])), 1.0),
                    max(float(scores[0] - score), 0.0),
                )
                for labels, score in zip(self._leader_labels, scores, strict=True)
                if score > -np.inf
            )
            found.append(Break(t + 1 - (last - first), t + 1, histories))
            first = last
        return found

    def leads(self) -> Floats:
        """[T] the best history's log lead over the next, before each break; NaN elsewhere."""
        best, second = self._steps["leader_scores"].T[:2]
        return np.where((self._steps["reported"] > 0) & (second > -np.inf), best - second, np.nan)

    def columns(self) -> Mapping[str, NDArray[Any]]:
        return {"map_cause": self.map_cause, "log_ratio": self.log_ratio, "map_lead": self.leads()}


def _ratio(sums: Floats, weights: Floats) -> Floats:
    return np.divide(sums, weights, out=np.zeros(sums.shape), where=weights > 0)
