"""Naming a set of trials, and stating an effect as a difference between such sets."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..errors import InputError, quoted
from .notation import format_pattern, parse_cues
from .quantities import parse_value
from .record import Name, Record

_RANGE = re.compile(
    r"(all|first|last)(?: ?([1-9][0-9]{0,4}))?|([1-9][0-9]{0,4})(?: ?[-–] ?([0-9]{1,5}))?"
)


def parse_range(text: str) -> slice:
    """Read `all`, `first 4`, `last 4`, `3` or `3-6`."""
    match = _RANGE.fullmatch(text.strip().lower())
    if not match or (match[4] and int(match[4]) < int(match[3])):
        raise InputError(f"{quoted(text)} is not a range. Write all, first 4, last 4, 3 or 3-6.")
    word, count, first, last = match.groups()
    if not word:
        return slice(int(first) - 1, int(last or first))
    count = int(count or 1)
    return {"all": slice(None), "first": slice(count), "last": slice(-count, None)}[word]


def check_range(text: str) -> str:
    parse_range(text)
    return text.strip().lower()


def _read_number(value: Any) -> Any:
    return parse_value(value) if isinstance(value, str) else value


Number = Annotated[float, BeforeValidator(_read_number)]
Cue = Annotated[str, AfterValidator(lambda text: format_pattern(parse_cues(text)))]


class Window(Record):
    """Some trials of a session, counted among those with the cue (or with any cue)."""

    session: Name
    trials: Annotated[str, AfterValidator(check_range)] = "all"
    cue: Cue | None = None
    uncued: bool = False  # count trials with no cue as well


class Measure(Window):
    """The mean response in a window, less that in another window of the same group."""

    group: Name | None = None  # may be left out if there is only one
    minus: Window | None = None


class Contrast(Record):
    """The claim that one measure exceeds another, or exceeds zero."""

    claim: str = ""
    higher: Measure
    lower: Measure | None = None
    response: Literal["freezing", "p_shock"] = "freezing"
    by: Annotated[Number, Field(ge=0)] = 0.005  # a smaller difference is no effect


class Observed(Record):
    group: Name
    mean: Number
    sem: Number
    n: int


class Measured(Record):
    """A group's mean freezing on some trials of a session."""

    group: Name
    session: Name
    trials: tuple[int, ...]
    mean: tuple[Number, ...]
    sem: tuple[Number, ...]


class ReturnOfFear(Record):
    """A test minus a baseline, and what was measured where that is known."""

    test: Window
    baseline: Window
    observed: tuple[Observed, ...] = ()
    # For a group whose sessions go by other names: {group: {name in the windows: its own name}}.
    names_in: dict[Name, dict[Name, Name]] = {}

    def of(self, group: str | None) -> tuple[Window, Window]:
        """The test and the baseline, under this group's names for their sessions."""
        own = self.names_in.get(group or "", {})
        test, baseline = (
            one.model_copy(update={"session": own.get(one.session, one.session)})
            for one in (self.test, self.baseline)
        )
        return test, baseline
