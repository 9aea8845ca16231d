"""Simulate latent-cause models of fear learning."""

from .errors import InputError
from .figures.results import plot
from .protocol import Protocol, load_protocol
from .result import Result
from .simulation import simulate
from .study import load_study
from .tools import contest, fit, power, recover, robustness, search, sweep
from .version import __version__

__all__ = [
    "InputError",
    "Protocol",
    "Result",
    "__version__",
    "contest",
    "fit",
    "load_protocol",
    "load_study",
    "plot",
    "power",
    "recover",
    "robustness",
    "search",
    "simulate",
    "sweep",
]
