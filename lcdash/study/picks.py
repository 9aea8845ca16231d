"""What a row or a point of a result stands for: an edit, which leaves all else alone."""

import re
from collections.abc import Sequence
from typing import TypeVar

from ..analysis.sweep import Axis
from ..errors import InputError, quoted
from ..protocol import Group, Protocol, Session, validate
from ..protocol.record import Name, Record
from ..protocol.schema import Duration, SettingValues

Named = TypeVar("Named", Group, Session)


class Edit(Record):
    label: str = ""
    model: str | None = None  # if given, `settings` are all of its settings
    settings: SettingValues = {}
    swept: dict[str, float] = {}  # by the name of a sweep's axis
    # A search's schedule: what a session of a group becomes, and the gaps before its others.
    group: Name | None = None
    becomes: tuple[Session, ...] = ()
    gaps: dict[Name, Duration] = {}


def counterparts(then: Sequence[Named], now: Sequence[Named]) -> dict[str, Named]:
    """What each group or session has become: its namesake, or a newcomer in its place."""
    by_name, old_names = {one.name: one for one in now}, {one.name for one in then}
    pairs = zip(then, now, strict=True) if len(then) == len(now) else ()
    renamed = {old.name: new for old, new in pairs if new.name not in old_names}
    return renamed | {name: one for name, one in by_name.items() if name in old_names}


def applied(edits: Sequence[Edit], base: Protocol, current: Protocol) -> Protocol:
    """`current` with edits that were found on `base`."""
    for edit in edits:
        if edit.model:
            current = current.model_copy(update={"model": edit.model, "settings": edit.settings})
        elif edit.settings:
            same_model = current.model == base.model
            current = current.with_settings(
                edit.settings if same_model else base.settings | edit.settings, base.model
            )
        for name, value in edit.swept.items():
            session = name.partition(":")[2]
            if not any(one.name == session for group in current.groups for one in group.sessions):
                raise _gone("session", session)
            current = Axis(name, "", [], False).applied(current, value)
        if edit.group and edit.becomes:
            current = _rescheduled(edit, base, current)
    return validate(Protocol, current.model_dump())


def _gone(what: str, name: str) -> InputError:
    return InputError(
        f"The design no longer has the {what} {quoted(name)}. Open the design that this result "
        "was run on, and pick it there."
    )


def _rescheduled(edit: Edit, base: Protocol, current: Protocol) -> Protocol:
    if not (group := counterparts(base.groups, current.groups).get(edit.group or "")):
        raise _gone("group", edit.group or "")
    then = next(one for one in base.groups if one.name == edit.group).sessions
    *parts, last = edit.becomes
    # Parts that an earlier pick split off give way to this one's.
    is_part = re.compile(rf"{re.escape(last.name)} \(part \d+\)").fullmatch
    known = {one.name for one in then}
    sessions = [one for one in group.sessions if one.name in known or not is_part(one.name)]
    now = counterparts(then, sessions)
    if missing := [name for name in (last.name, *edit.gaps) if name not in now]:
        raise _gone("session", missing[0])
    old = now[last.name]
    if parts or len(sessions) < len(group.sessions) or len(old.trials) != len(last.trials):
        new = last.model_copy(update={"name": old.name})
    else:
        new = old.model_copy(update={"trials": last.trials})
    place = sessions.index(old)
    sessions[place : place + 1] = [*parts, new]
    gaps = {now[name].name: gap for name, gap in edit.gaps.items()}
    spaced = tuple(
        one.model_copy(update={"after": gaps.get(one.name, one.after)}) for one in sessions
    )
    changed = group.model_copy(update={"sessions": spaced})
    groups = tuple(changed if one is group else one for one in current.groups)
    return current.model_copy(update={"groups": groups})
