"""The ways of looking at a protocol besides its curves. Each gives a figure and a caption."""

from collections.abc import Callable
from typing import NamedTuple

from . import models, outcomes, variations
from .subject import Panel, Subject

__all__ = ["PANELS", "Panel", "Subject"]


class PanelKind(NamedTuple):
    title: str
    draw: Callable[[Subject], Panel]
    model: str | None = None  # the only one that it is for


PANELS: dict[str, PanelKind] = {
    "return": PanelKind("Return of fear", outcomes.return_panel),
    "assumptions": PanelKind(
        "Without each assumption", variations.assumptions_panel, "latent-cause"
    ),
    "networks": PanelKind("Networks", models.networks_panel, "belief-net"),
    "probes": PanelKind("Probes", outcomes.probes_panel),
    "parameter": PanelKind("Vary a parameter", variations.parameter_panel),
    "random": PanelKind("Random schedules", variations.random_panel, "latent-cause"),
    "animals": PanelKind("Model and animals", outcomes.animals_panel),
    "published": PanelKind(
        "Equations and authors' code", variations.published_panel, "latent-cause"
    ),
}
