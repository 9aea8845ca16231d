"""How a model declares its settings, and the ones that all models share.

Controls, `--set`, validation and the docs' tables all come from these declarations.
"""

from collections.abc import Mapping
from typing import Any, Literal, Self, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError, plain_message, unknown
from ..protocol import Protocol
from ..protocol.quantities import parse_value

Section = Literal[
    "Assumptions", "Causes", "Learning", "Response", "Shocks", "Trials", "Computation"
]


def setting(
    default: Any,
    title: str,
    sentence: str,
    section: Section,
    *,
    symbol: str = "",
    unit: str = "",
    allowed: tuple[float | None, float | None] = (None, None),
    usual: tuple[float, float] | None = None,
    labels: Mapping[str, str] | None = None,
    needs: Mapping[str, Any] | None = None,
) -> Any:
    """Declare a setting.

    `allowed` is enforced, while `usual` is the span of its slider. `labels` name its choices.
    `needs` gives the values that other settings must have for this one to matter.
    """
    extra: dict[str, Any] = {
        "section": section,
        "symbol": symbol,
        "unit": unit,
        "allowed": allowed,
        "usual": usual,
        "labels": labels,
        "needs": needs or {},
    }
    low, high = allowed
    return Field(
        default, title=title, description=sentence, ge=low, le=high, json_schema_extra=extra
    )


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    perseveration: float = setting(
        0.7,
        "Perseveration",
        "How much freezing carries over from the same cue's last trial that day; 0 turns it off.",
        "Assumptions",
        symbol="pᵣ",
        allowed=(0, 1),
        usual=(0, 0.95),
    )
    p0: float = setting(
        0.2,
        "Baseline freezing",
        "Freezing when no shock is expected.",
        "Response",
        symbol="p₀",
        allowed=(0, 1),
        usual=(0, 0.6),
    )
    consolidation_h: float = setting(
        12.0,
        "Shortest break",
        "A gap this long is a break: memory consolidates and perseveration starts afresh.",
        "Response",
        unit="h",
        allowed=(0, None),
        usual=(0, 48),
    )
    seed: int = setting(
        0,
        "Seed",
        "Fixes the order of shuffled sessions and every other random draw.",
        "Computation",
        allowed=(0, 2**32 - 1),
    )
    orders: int = setting(
        1,
        "Orders to average",
        "Shuffled sessions are run in this many orders and averaged by trial type.",
        "Computation",
        allowed=(1, 1000),
    )

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        """Settings from a user's values, which may be text."""
        parsed = {}
        for name, value in values.items():
            if name not in cls.model_fields:
                raise unknown("setting", name, cls.model_fields)
            parsed[name] = parse_value(value) if isinstance(value, str) else value
        try:
            return cls.model_validate(parsed)
        except ValidationError as failure:
            error = failure.errors()[0]
            raise InputError(f"{error['loc'][0]}: {plain_message(error)}") from None

    def resolved(self, protocol: Protocol) -> Self:
        """These settings with what depends on the whole protocol decided."""
        return self

    def in_bulk(self) -> Self:
        """These settings for one of very many simulations, each of which may do less work."""
        return self

    def notes(self, protocol: Protocol) -> list[str]:
        """What a user should know about how these settings treat this protocol."""
        return []

    def parameters(self) -> dict[str, dict[str, Any]]:
        """The declarations of the continuous traits of an animal that are in use now."""
        return {
            key: one
            for key, one in self.sliding().items()
            if one["section"] not in ("Trials", "Computation")
            and key != "consolidation_h"  # it only matters by jumps, as it passes a gap
            and all(getattr(self, name) == value for name, value in one["needs"].items())
        }

    @classmethod
    def sliding(cls) -> dict[str, dict[str, Any]]:
        """The declarations of the settings that have a slider, by name."""
        return {one["name"]: one for one in cls.declarations() if one["usual"]}

    @classmethod
    def declarations(cls) -> list[dict[str, Any]]:
        """Each setting as it was declared, by section, with a model's own before the shared."""
        declared = [
            {
                "name": name,
                "default": field.default,
                "title": field.title,
                "sentence": field.description,
                **cast(dict[str, Any], field.json_schema_extra),
            }
            for name, field in cls.model_fields.items()
        ]
        sections = get_args(Section)
        return sorted(
            declared,
            key=lambda one: (sections.index(one["section"]), one["name"] in Settings.model_fields),
        )


def ignores_time(protocol: Protocol) -> list[str]:
    """The note of a model that learns the same whatever the gaps, if the protocol has any."""
    gaps = dict.fromkeys(one.after for group in protocol.groups for one in group.sessions[1:])
    shown = ", ".join(list(gaps)[:4])
    return [f"This model ignores time: gaps ({shown}) only end perseveration."] if gaps else []
