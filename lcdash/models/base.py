"""What a model is, and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..protocol import Schedule
from ..work import Work
from .settings import Settings

Floats = NDArray[np.float64]
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, eq=False)
class Prediction:
    """A model's answer for one group. Arrays have one entry per trial."""

    p_shock: Floats
    error: Floats  # estimated numerical error of p_shock
    warnings: tuple[str, ...] = ()
    work: int = 0  # what it cost, in units of about a nanosecond

    @staticmethod
    def blank(length: int) -> "Prediction":
        """With nothing computed yet."""
        return Prediction(np.full(length, np.nan), np.zeros(length))

    def columns(self) -> Mapping[str, NDArray[Any]]:
        """What this model adds to the results table."""
        return {}


class Screened(NamedTuple):
    p_shock: Floats  # [settings, variants, trials]
    causes: NDArray[np.int32]  # the same; filled in before each break
    work: int
    warnings: NDArray[np.object_] | str = ""  # [settings, variants], or one for all


@dataclass(frozen=True)
class Model(Generic[S]):
    name: str
    title: str
    settings: type[S]
    # Ever better predictions, the last being the answer. The pool is for batches of its own.
    predict: Callable[[Schedule, S, Executor], Work[Prediction]]
    summary: str  # one sentence, for someone choosing among models
    instant: bool = True  # its first prediction is quick enough to wait for on every edit
    screen_is_exact: bool = False
    # Optionally, a quick and unchecked way for bulk work. It takes schedules, each with rows of
    # shocks to try in it, settings that share their breaks, and a number of particles.
    screen: (
        Callable[[Sequence[tuple[Schedule, Floats]], Sequence[S], int], list[Screened]] | None
    ) = None
