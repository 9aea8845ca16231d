"""How a result stands to the study as it is now."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..analysis.contrasts import return_windows
from ..errors import quoted
from ..models import get_model
from ..protocol import Protocol
from ..tools import TOOLS
from ..version import __version__
from .picks import Named, applied, counterparts
from .records import Question, ResultRecord
from .sources import DataSource
from .wording import option_words

_MOST_NAMED = 6
_SESSION_KEYS = {"after": "gap", "iti": "interval", "context": "context", "shuffle": "shuffle"}


class Standing(NamedTuple):
    changes: list[str]  # to its inputs, other than by opening one of its own rows
    opened: str  # the row of it that the page has taken on

    @property
    def sentence(self) -> str:
        taken = f"The page now has {self.opened} from this result." if self.opened else ""
        more = len(self.changes) - _MOST_NAMED
        listed = "; ".join(self.changes[:_MOST_NAMED]) + f"; and {more} more" * (more > 0)
        return (f"Changed since this was run: {listed}. " * bool(listed) + taken).strip()


def standing(
    record: ResultRecord,
    protocol: Protocol,
    data: DataSource | None,
    options: Mapping[str, Any] | None = None,
) -> Standing:
    """`options` are those that the tool's form has now."""
    question, opened = record.question, ""
    changes = list(_in_protocol(question, question.protocol, protocol))
    if record.opened and changes:
        taken = applied(record.opened, question.protocol, question.protocol)
        if len(since := list(_in_protocol(question, taken, protocol))) <= len(changes):
            changes, opened = since, " and ".join(edit.label for edit in record.opened)
    changes += _in_data(question.data, data) if question.data else []
    if options is not None:
        then, now = (option_words(question.tool, one) for one in (question.options, options))
        changes += [
            f"{title.lower()} {then[title]} → {now[title]}"
            for title in then
            if now.get(title, then[title]) != then[title]
        ]
    if question.version != __version__:
        changes.append(f"lcdash {question.version} → {__version__}")
    return Standing(changes, opened)


def _in_protocol(question: Question, then: Protocol, now: Protocol) -> Iterator[str]:
    before, after = get_model(then.model), get_model(now.model)
    if before is not after:
        yield f"model {before.title} → {after.title}"
    else:
        old, new = (before.settings.read(one.settings).model_dump() for one in (then, now))
        yield from (f"{key} {old[key]} → {new[key]}" for key in old if old[key] != new[key])
    yield from _in_list("group", "", then.groups, now.groups)
    groups = counterparts(then.groups, now.groups)
    for group in (one for one in then.groups if one.name in groups):
        where, own = f" in {groups[group.name].name}", groups[group.name].sessions
        yield from _in_list("session", where, group.sessions, own)
        sessions = counterparts(group.sessions, own)
        for was in (one for one in group.sessions if one.name in sessions):
            session = sessions[was.name]
            if was.trials != session.trials:
                yield f"the trials of {session.name}{where}"
            for key, word in _SESSION_KEYS.items():
                if getattr(was, key) != getattr(session, key):
                    yield f"the {word} of {session.name}{where}"
    if TOOLS[question.tool].needs_data:
        return
    if question.options.get("effect") and then.expect != now.expect:
        yield "the expected effects"
    if _measured(then) != _measured(now):
        yield "the windows of return of fear"


def _measured(protocol: Protocol) -> set[Any]:
    """Each window's trials and its session's place, so that a new name is no change."""
    windows = return_windows(protocol)
    group = protocol.groups[0]
    places = {one.name: place for place, one in enumerate(group.sessions)}
    own = windows.of(group.name) if windows else ()
    return {(i, places.get(one.session), one.trials, one.cue) for i, one in enumerate(own)}


def _in_list(what: str, where: str, then: Sequence[Named], now: Sequence[Named]) -> Iterator[str]:
    found = counterparts(then, now)
    for old in then:
        if old.name not in found:
            yield f"{what} {quoted(old.name)}{where} removed"
        elif found[old.name].name != old.name:
            yield f"{what} {quoted(old.name)}{where} renamed {quoted(found[old.name].name)}"
    kept = [found[old.name].name for old in then if old.name in found]
    yield from (f"{what} {quoted(one.name)}{where} added" for one in now if one.name not in kept)
    if kept != [one.name for one in now if one.name in kept]:
        yield f"the order of the {what}s{where}"


def _in_data(then: DataSource, now: DataSource | None) -> list[str]:
    if not now:
        return [f"the data ({then.name}) removed"]
    if then.digest != now.digest:
        return [
            f"the data {then.name} → {now.name}" + ", another version" * (then.name == now.name)
        ]
    return ["the data's mapping"] if then.mapping != now.mapping else []
