"""Renaming a group or a session, along with all in the protocol that refers to it."""

from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..protocol import Protocol
from ..protocol.contrasts import ReturnOfFear
from .contrasts import return_windows

GroupName = Callable[[str], str]
SessionName = Callable[[str, str], str]  # from the group's and the session's old names


def rename_group(protocol: Protocol, old: str, new: str) -> Protocol:
    if new != old and any(group.name == new for group in protocol.groups):
        raise InputError("Another group has this name.")
    return _renamed(protocol, lambda group: new if group == old else group, lambda _, name: name)


def rename_session(protocol: Protocol, groups: list[str], old: str, new: str) -> Protocol:
    """In each of these groups that has it."""
    names = {one.name: {session.name for session in one.sessions} for one in protocol.groups}
    chosen = {group for group in groups if old in names[group]}
    if new != old and any(new in names[group] for group in chosen):
        raise InputError("Another session has this name.")

    def session_name(group: str, name: str) -> str:
        return new if group in chosen and name == old else name

    return _renamed(protocol, lambda group: group, session_name)


def _renamed(protocol: Protocol, group_name: GroupName, session_name: SessionName) -> Protocol:
    def followed(part: Any, group: str | None) -> Any:
        """A window, a measure, or a group's measurements."""
        owner, changes = group or protocol.groups[0].name, dict[str, Any]()
        if getattr(part, "group", None):
            changes["group"] = group_name(owner)
        if getattr(part, "session", None):
            changes["session"] = session_name(owner, part.session)
        if getattr(part, "minus", None):
            changes["minus"] = followed(part.minus, owner)
        return part.model_copy(update=changes)

    groups = []
    for group in protocol.groups:
        sessions = tuple(
            one.model_copy(update={"name": session_name(group.name, one.name)})
            for one in group.sessions
        )
        groups.append(
            group.model_copy(update={"name": group_name(group.name), "sessions": sessions})
        )
    expect = tuple(
        one.model_copy(
            update={
                "higher": followed(one.higher, one.higher.group),
                "lower": one.lower and followed(one.lower, one.lower.group),
            }
        )
        for one in protocol.expect
    )
    measured = tuple(followed(one, one.group) for one in protocol.measured)
    renamed = protocol.model_copy(
        update={"groups": tuple(groups), "expect": expect, "measured": measured}
    )
    if not (windows := return_windows(protocol)):
        return renamed
    observed = tuple(followed(one, one.group) for one in windows.observed)
    own = {
        group_name(group.name): [
            session_name(group.name, one.session) for one in windows.of(group.name)
        ]
        for group in protocol.groups
    }
    windows = _with_names(windows.model_copy(update={"observed": observed}), own)
    # Windows that were only implied are written down if the new names would imply others.
    is_implied = not protocol.return_of_fear and windows == return_windows(renamed)
    return renamed if is_implied else renamed.model_copy(update={"return_of_fear": windows})


def _with_names(windows: ReturnOfFear, own: dict[str, list[str]]) -> ReturnOfFear:
    """`own` has each group's names for the test and the baseline."""
    test, baseline = (
        window if window.session in names else window.model_copy(update={"session": names[0]})
        for window, names in zip(
            (windows.test, windows.baseline), zip(*own.values(), strict=True), strict=True
        )
    )
    differing = {
        group: {
            one.session: name
            for one, name in zip((test, baseline), names, strict=True)
            if name != one.session
        }
        for group, names in own.items()
    }
    names_in = {group: names for group, names in differing.items() if names}
    return windows.model_copy(update={"test": test, "baseline": baseline, "names_in": names_in})
