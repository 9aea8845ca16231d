"""The controls that say how data is read. Each writes one key of the study's mapping."""

from collections.abc import Iterable, Iterator
from typing import Any

from dash import html

from ...data import Scores
from ...data.dataset import uses_own_schedule
from ...data.mapping import EVERY_SHEET, SKIP, Question
from ...data.names import match_names
from ...data.own_order import NO_CUE, cue_patterns
from ...protocol import Protocol
from ...study.sources import as_typed
from ..uploads import Preview, Reading
from .controls import button, labelled, menu, text_field, toggle

_ROOT = ("data", "mapping")
_SHOWN_NAMES = 60
_SCALES = {
    "fraction": "Freezing, 0 to 1",
    "percent": "Freezing, percent",
    "rating": "Ratings",
    "conductance": "Skin conductance",
}
_LAYOUTS = {"long": "A row for each trial", "wide": "A column for each trial"}
_ROLES = {
    "long": ["group", "session", "trial", "response", "cue", "shock", "context", "time"],
    "wide": ["group", "session"],
}


def _worded(values: Iterable[str]) -> dict[str, str]:
    words = _SCALES | {SKIP: "Leave out", EVERY_SHEET: "Every sheet"}
    return {value: words.get(value, value) for value in values}


def question(asked: Question) -> html.Div:
    path = [*_ROOT, asked.key]
    if asked.key in ("groups", "sessions", "cues"):
        path.append(asked.about)
    elif asked.about:
        path = [*_ROOT, "files", asked.about, asked.key]
    answers = _worded(asked.choices[:_SHOWN_NAMES])
    buttons = [button(words, "set", path, value) for value, words in answers.items()]
    return html.Div([html.P(asked.text, role="status"), *buttons], className="data-question")


def controls(protocol: Protocol, reading: Reading, preview: Preview) -> list[Any]:
    given = reading.source.mapping
    scores = reading.outcome if isinstance(reading.outcome, Scores) else None
    skipped = given.get("skip_subjects", scores and scores.mapping.skip_subjects)
    is_scored = bool(given.get("score_shock_trials", True))
    rows = [
        *_of_the_file(reading, preview, scores),
        labelled(
            "Skip subjects", text_field([*_ROOT, "skip_subjects"], as_typed(skipped), "R4; R9")
        ),
        toggle("Score trials that have a shock", is_scored, "set", [*_ROOT, "score_shock_trials"]),
    ]
    own_schedule = bool(scores and uses_own_schedule(scores, protocol))
    if scores and (scores.has_schedule or "cue" in scores.frame):
        schedules = {"file": "The file's alone"} if scores.has_schedule else {}
        schedules = {"": "The file's, filled in", **schedules, "protocol": "The timeline's alone"}
        rows.append(
            labelled("Schedule", menu([*_ROOT, "schedule"], schedules, given.get("schedule", "")))
        )
    if scores and not own_schedule:
        names = match_names(scores.frame, protocol, scores.given)
        for matches in (names.groups, names.sessions):
            choices = {name: name for name in matches.names} | _worded([SKIP])
            rows.append(html.H2(f"{matches.key.title()} in the protocol"))
            rows += [
                labelled(
                    label, menu([*_ROOT, matches.key, label], choices, matches.found.get(label, ""))
                )
                for label in matches.labels[:_SHOWN_NAMES]
            ]
    if meant := given.get("cues"):
        cues = {name: name for name in [*cue_patterns(protocol), NO_CUE]}
        rows.append(html.H2("Cues in the protocol"))
        rows += [
            labelled(label, menu([*_ROOT, "cues", label], cues, meant[label])) for label in meant
        ]
    return rows


def _of_the_file(reading: Reading, preview: Preview, scores: Scores | None) -> Iterator[html.Div]:
    here = [*_ROOT, "files", preview.file]
    used = preview.used | reading.source.mapping.get("files", {}).get(preview.file, {})

    def choose(title: str, key: str, choices: dict[str, str], value: Any = None) -> html.Div:
        return labelled(title, menu([*here, key], choices, value or used.get(key, SKIP)))

    def typed(title: str, key: str, example: str = "") -> html.Div:
        return labelled(title, text_field([*here, key], as_typed(used.get(key)), example))

    if len(reading.previews) > 1:
        files = {one.file: one.file for one in reading.previews}
        yield labelled("File", menu(["choices", "file"], files, preview.file))
    if len(preview.sheets) > 1:
        yield choose("Sheet", "sheet", _worded([*preview.sheets, EVERY_SHEET]))
    yield typed("Header row", "header_row", "find it")
    yield choose("Layout", "layout", _LAYOUTS)
    scale = scores.mapping.for_file(preview.file).scale if scores else used.get("scale")
    yield labelled("Scores are", menu([*here, "scale"], _SCALES, scale or ""))
    columns = {SKIP: "No column"} | {
        one.reference: f"Column {one.letter}" if one.reference == one.letter else one.reference
        for one in preview.columns
    }
    yield choose(
        "Subject", "subject", columns, " + ".join(preview.used.get("subject", [SKIP])) or SKIP
    )
    yield from (
        choose(role.title(), role, columns) for role in _ROLES.get(used.get("layout", ""), [])
    )
    yield typed("Rows' groups", "rows", "3-18 = Control; 20 = skip")
    if used.get("layout") == "wide":
        yield typed("Columns' sessions", "columns", "C-F = Test; G = skip")
