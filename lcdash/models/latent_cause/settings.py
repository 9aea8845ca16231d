"""The latent-cause model's settings. The defaults are the paper's."""

from numbers import Real
from typing import Any, Literal, Self

from pydantic import field_validator

from ...errors import InputError
from ...protocol import Protocol
from ..settings import Settings, setting

MAX_PARTICLES = 1_000_000


class LatentCauseSettings(Settings):
    prior: Literal["ddcrp", "crp"] = setting(
        "ddcrp",
        "Prior over causes",
        "With ddCRP a cause grows less likely as time passes; CRP ignores time.",
        "Assumptions",
        labels={"ddcrp": "ddCRP", "crp": "CRP"},
    )
    learning: Literal["rw", "bayes"] = setting(
        "rw",
        "Learning rule",
        "Rescorla-Wagner weighs recent trials most; Bayesian weighs all of a cause's alike.",
        "Assumptions",
        labels={"rw": "Rescorla-Wagner", "bayes": "Bayesian"},
    )
    between_sessions: Literal["map", "full"] = setting(
        "map",
        "Between sessions",
        "MAP keeps only the likeliest account of the past over a break; full keeps them all.",
        "Assumptions",
        labels={"map": "MAP", "full": "Full posterior"},
    )
    alpha: float = setting(
        0.2,
        "New-cause weight",
        "How readily a new cause is inferred.",
        "Causes",
        symbol="α",
        allowed=(0, 1e6),
        usual=(0.01, 5),
    )
    k: float = setting(
        0.1,
        "Decay",
        "How fast a past trial stops vouching for its cause.",
        "Causes",
        symbol="k",
        unit="/h",
        allowed=(0, 1e6),
        usual=(0.001, 1),
        needs={"prior": "ddcrp"},
    )
    b: float = setting(
        0.1,
        "Old-cause weight",
        "The weight that an old cause keeps however much time has passed.",
        "Causes",
        symbol="b",
        allowed=(0, 1e6),
        usual=(0, 1),
    )
    eta: float = setting(
        0.2,
        "Learning rate",
        "How fast a cause learns about cues, contexts and the absence of shock.",
        "Learning",
        symbol="η",
        allowed=(0, 1),
        usual=(0.01, 0.9),
        needs={"learning": "rw"},
    )
    eta_shock: float = setting(
        0.4,
        "Shock learning rate",
        "How fast a cause learns from a shock.",
        "Learning",
        symbol="ηₛ",
        allowed=(0, 1),
        usual=(0.01, 0.9),
        needs={"learning": "rw"},
    )
    v0_cue: float = setting(
        0.5,
        "Starting cue strength",
        "How strongly a new cause expects each cue and context.",
        "Learning",
        symbol="V₀",
        allowed=(0, 1),
        usual=(0.05, 0.95),
    )
    v0_shock: float = setting(
        0.05,
        "Starting shock strength",
        "How strongly a new cause expects a shock.",
        "Learning",
        symbol="V₀",
        allowed=(0, 1),
        usual=(0, 0.9),
    )
    shock_likelihood: Literal["auto", "bernoulli", "gaussian"] = setting(
        "auto",
        "Shock likelihood",
        "Shocks as yes or no, or as amounts; auto takes amounts if any shock is graded.",
        "Shocks",
        labels={"auto": "Auto", "bernoulli": "Bernoulli", "gaussian": "Gaussian"},
    )
    sigma: float = setting(
        0.43,
        "Shock noise",
        "How far a shock's intensity may stray from a cause's expectation.",
        "Shocks",
        symbol="σ",
        allowed=(0.01, 1e3),
        usual=(0.1, 1),
        needs={"shock_likelihood": "gaussian"},
    )
    as_published: bool = setting(
        False,
        "As published",
        "Follow the authors' code, where Bayesian learning sees a trial before predicting it "
        "and graded shocks teach nothing.",
        "Computation",
    )
    particles: Literal["auto"] | int = setting(
        "auto",
        "Particles",
        "How many histories are kept; auto adds more until predictions are within 0.01.",
        "Computation",
    )
    effort: float = setting(
        1.0,
        "Effort",
        "Multiplies the work that auto may do before it stops short of 0.01, with a warning.",
        "Computation",
        allowed=(0.001, 100),
    )

    @field_validator("particles", mode="before")
    @classmethod
    def _check_particles(cls, value: Any) -> Any:
        whole = isinstance(value, Real) and value % 1 == 0 and 1 <= float(value) <= MAX_PARTICLES
        if value != "auto" and not whole:
            raise InputError(f"Give 'auto' or a whole number from 1 to {MAX_PARTICLES:,}.")
        return value

    def resolved(self, protocol: Protocol) -> Self:
        if self.shock_likelihood != "auto":
            return self
        chosen = "gaussian" if protocol.has_graded_shocks() else "bernoulli"
        return self.model_copy(update={"shock_likelihood": chosen})

    def in_bulk(self) -> Self:
        return self.model_copy(update={"effort": self.effort / 20})

    def notes(self, protocol: Protocol) -> list[str]:
        if self.shock_likelihood == "gaussian":
            return [f"Shocks count as amounts in every group (Gaussian, sigma {self.sigma:g})."]
        if protocol.has_graded_shocks():
            return ["Shocks count as yes or no (Bernoulli), although some are graded."]
        return []
