"""What a panel is drawn from, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...analysis.contrasts import return_windows
from ...errors import InputError
from ...figures import Figure, response_figure
from ...figures.view import View
from ...models.latent_cause import LatentCauseSettings
from ...protocol import Protocol
from ...protocol.contrasts import ReturnOfFear
from ...result import Result
from ..library import Library


class Panel(NamedTuple):
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Subject:
    result: Result
    view: View
    simulate: Callable[[Protocol], Result]
    library: Library
    pinned: Result | None = None

    @property
    def names(self) -> list[str]:
        return [group.name for group in self.result.protocol.groups]

    def variant(self, **settings: Any) -> Result:
        return self.simulate(self.result.protocol.with_settings(settings))

    def curves(self, result: Result, columns: int) -> Figure:
        return response_figure(result, self.view.response, share=1 / columns)

    def latent_cause_settings(self) -> LatentCauseSettings:
        if not isinstance(self.result.settings, LatentCauseSettings):
            raise InputError("This view is for the latent-cause model.")
        return self.result.settings

    def windows(self) -> ReturnOfFear:
        if windows := return_windows(self.result.protocol):
            return windows
        raise InputError(
            "This view needs two sessions with cues, such as an extinction and a test."
        )
