"""What the belief network reports besides its prediction.

Shapes: T trials, R rungs (see `inputs`), L leading structures, K latents, S stimuli.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base import Floats, Prediction
from .estimates import Estimate
from .inputs import LINK_BITS, MAX_LATENTS, Design, Ints

if TYPE_CHECKING:
    from .chain import Chain

_LEADING_STRUCTURES = 4


@dataclass(frozen=True)
class Latent:
    activation: float  # mean probability of being on
    links: dict[str, float]  # mean weight to each stimulus that it is linked to


@dataclass(frozen=True)
class Network:
    probability: float
    latents: tuple[Latent, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class NetworkPrediction(Prediction):
    stimuli: list[str]  # cues, contexts, and lastly the shock
    mean_latents: Floats  # [T] after the trial
    disagreement: Floats  # [T] the range of p_shock across independent chains
    _rung: Ints  # [T] the last one reached after the trial
    _structures: Ints  # [R, L]
    _probability: Floats  # [R, L]
    _activation: NDArray[np.float32]  # [R, L, K]
    _weights: NDArray[np.float32]  # [R, L, K, S]

    @classmethod
    def of(
        cls, design: Design, found: Estimate, chains: "list[Chain]", warnings: tuple[str, ...]
    ) -> Self:
        from .templates import Samples, commonest

        samples = Samples(
            np.concatenate([chain.samples.structures for chain in chains], axis=1),
            np.concatenate([chain.samples.weights for chain in chains], axis=1),
        )
        leaders = commonest(samples, _LEADING_STRUCTURES)
        return cls(
            found.mean[design.question],
            found.error[design.question],
            warnings,
            stimuli=design.stimuli,
            mean_latents=found.mean[len(design.data.questions) + design.learned],
            disagreement=found.disagreement[design.question],
            _rung=np.searchsorted(design.data.rungs, design.learned, side="right") - 1,
            _structures=leaders.structures,
            _probability=leaders.share / np.count_nonzero(samples.structures[0]),
            _activation=leaders.activation.astype(np.float32),
            _weights=leaders.centre[..., :-1].astype(np.float32),
        )

    def networks(self, t: int) -> list[Network]:
        """The most probable structures after trial t, best first.

        Where a type of trial has been met many times, they are refreshed only every few trials.
        """
        rung = self._rung[t]
        return [
            Network(float(self._probability[rung, rank]), self._latents(rung, rank))
            for rank in np.flatnonzero(self._structures[rung]).tolist()
        ]

    def columns(self) -> Mapping[str, NDArray[Any]]:
        return {"mean_latents": self.mean_latents, "chain_disagreement": self.disagreement}

    def _latents(self, rung: int, rank: int) -> tuple[Latent, ...]:
        latents = []
        for k in range(MAX_LATENTS):
            if bits := int(self._structures[rung, rank]) >> LINK_BITS * k:
                weights = zip(self.stimuli, self._weights[rung, rank, k].tolist(), strict=True)
                links = {name: weight for i, (name, weight) in enumerate(weights) if bits >> i & 1}
                latents.append(Latent(float(self._activation[rung, rank, k]), links))
        return tuple(latents)
