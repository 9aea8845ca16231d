"""The library's entries, as the states that the page takes on for them."""

from typing import Any

from ..analysis.contrasts import group_index, session_index
from ..errors import unknown
from ..figures.view import View
from ..protocol import Protocol
from ..teaching.lesson import Step
from ..teaching.library import Library
from ..teaching.scene import Scene
from .document import to_document


def preset(library: Library, name: str) -> dict[str, Any]:
    return _stage(library, Scene(preset=name))[1]


def figure(library: Library, name: str) -> dict[str, Any]:
    known = {entry.id: entry for paper in library.papers.values() for entry in paper.figures}
    if name not in known:
        raise unknown("figure", name, known)
    card = {"title": known[name].title, "text": known[name].caption}
    return _stage(library, known[name].scene)[1] | {"card": card}


def lesson(library: Library, name: str) -> dict[str, Any]:
    if name not in library.lessons:
        raise unknown("lesson", name, library.lessons)
    found = library.lessons[name]
    return {
        "id": name,
        "title": found.title,
        "steps": [_step(library, step, found.title) for step in found.steps],
    }


def _step(library: Library, step: Step, title: str) -> dict[str, Any]:
    protocol, before = _stage(library, step.scene, goal=step.goal)
    after = None
    if step.then:
        then = step.then.model_copy(update={"view": step.then.view or step.scene.view})
        after = _stage(library, then, protocol, step.goal)[1]
    for state in filter(None, (before, after)):
        state["doc"]["name"] = title
    texts = step.model_dump(exclude={"scene", "then", "goal"})
    return texts | {"before": before, "after": after}


def _stage(
    library: Library, scene: Scene, previous: Protocol | None = None, goal: Any = ()
) -> tuple[Protocol, dict[str, Any]]:
    """A scene's protocol, and the state that the page takes on for it."""
    start = scene.start(library.presets, previous)
    protocol = scene.apply(start)
    if goal:  # the page then reports on the goal as on any expected effect
        protocol = protocol.model_copy(update={"expect": goal})
    state: dict[str, Any] = {
        "doc": to_document(protocol),
        "view": (scene.view or View()).model_dump(),
        "pinned": to_document(start) if scene.pin else None,
    }
    if spot := scene.explain:
        group = group_index(protocol, spot.group)
        session, trial = session_index(protocol.groups[group], spot.session), spot.trial - 1
        state["selection"] = {"group": group, "session": session, "anchor": trial, "focus": trial}
    return protocol, state
