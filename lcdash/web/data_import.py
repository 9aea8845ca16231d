"""Loading a visitor's data: it is read, previewed, and held in memory for that visitor alone."""

import sys
import threading
from typing import TYPE_CHECKING, Any

from cachetools import TTLCache
from flask import Blueprint, Response, request
from pydantic import Base64Bytes, BaseModel

from ..analysis.cohort import AnimalOptions, simulate_cohort
from ..data import DataMapping, Scores, dump_mapping, match
from ..data.layout import Layout, letter
from ..data.mapping import Question, read_mapping
from ..data.names import match_names
from ..data.own_schedule import sketch_protocol
from ..data.scores import gather, lay_out, open_files
from ..data.sheets import Sheet
from ..errors import InputError
from ..protocol import Protocol, validate
from ..tables import to_csv
from .document import to_document
from .replies import answer, posted, visitor

if TYPE_CHECKING:
    from .services import Services

# Less than the command line reads, since a server's memory is shared.
PAGE_CELLS, PAGE_SCORES = 2_000_000, 250_000
TOO_MANY_SCORES = (
    f"There are over {PAGE_SCORES:,} scores, the limit on this page. `lcdash fit` reads more."
)
PREVIEW_ROWS = 70
PREVIEW_COLUMNS = 100
_PREVIEW_CHARACTERS = 40
_SHOWN_NAMES = 60
_EXAMPLE_ANIMALS = 12
_MOST_EXAMPLE_TRIALS = 5_000
NO_DATA = "There is no data yet. Load a file, or try the simulated example."


def _size(scores: Scores) -> int:
    """Equal names are one object, so each is counted once."""
    names = scores.frame.select_dtypes(["object", "string"])
    distinct = sum(sum(map(sys.getsizeof, names[column].unique())) for column in names)
    return int(scores.frame.memory_usage().sum()) + distinct + 10_000


class Uploads:
    """Each visitor's scores, until they go unused. None are let go to make room for others."""

    def __init__(self, most_bytes: int = 256 * 2**20, lifetime_s: float = 3600) -> None:
        self._held: TTLCache[str, tuple[Scores, int]] = TTLCache(
            most_bytes, lifetime_s, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get(self, visitor: str) -> Scores | None:
        with self._lock:
            if entry := self._held.get(visitor):
                self._held[visitor] = entry  # in use, so its time starts again
            return entry[0] if entry else None

    def put(self, visitor: str, scores: Scores) -> None:
        size = _size(scores)
        with self._lock:
            self._held.pop(visitor, None)
            if self._held.currsize + size > self._held.maxsize:
                raise InputError("The server is holding as much data as it can. Try again later.")
            self._held[visitor] = scores, size

    def forget(self, visitor: str) -> None:
        with self._lock:
            self._held.pop(visitor, None)


class File(BaseModel):
    name: str
    content: Base64Bytes  # not multipart, which the server would spool to disk


class Upload(BaseModel):
    files: list[File]
    protocol: Any
    mapping: Any = {}


def blueprint(services: "Services") -> Blueprint:
    routes = Blueprint("data_import", __name__, url_prefix="/data")
    uploads = services.uploads

    def held() -> Scores:
        if (scores := uploads.get(visitor())) is None:
            raise InputError(NO_DATA)
        return scores

    @routes.post("/read")
    def read() -> Response:
        uploads.forget(visitor())
        asked = posted(Upload)
        protocol, mapping = validate(Protocol, asked.protocol), validate(DataMapping, asked.mapping)
        files = open_files([(file.name, file.content) for file in asked.files], PAGE_CELLS)
        layouts = [lay_out(sheets, mapping) for sheets in files]
        if sum(one.most_scores for own in layouts for one in own) > PAGE_SCORES:
            raise InputError(TOO_MANY_SCORES)
        previews = [_preview(sheets, own[0]) for sheets, own in zip(files, layouts, strict=True)]
        try:
            scores = gather([one for own in layouts for one in own], protocol, mapping)
        except InputError as error:
            return answer({"previews": previews, "report": _problem(error)})
        uploads.put(visitor(), scores)
        read = {"kind": scores.kind, "mapping": scores.mapping.model_dump(exclude_none=True)}
        return answer(read | {"previews": previews, "report": _report(scores, protocol)})

    @routes.post("/report")
    def report() -> Response:
        scores = uploads.get(visitor())
        return answer(scores and _report(scores, posted(Protocol)))

    @routes.post("/protocol")
    def fitting_protocol() -> Response:
        return answer(to_document(sketch_protocol(held())))

    @routes.post("/example")
    def example() -> Response:
        protocol = posted(Protocol)
        if not 0 < protocol.trial_count() <= _MOST_EXAMPLE_TRIALS:
            raise InputError(f"An example needs from 1 to {_MOST_EXAMPLE_TRIALS:,} trials in all.")
        services.finished_result(protocol)  # so that a slow model cannot hold up this request
        cohort = simulate_cohort(protocol, _EXAMPLE_ANIMALS, AnimalOptions(spread=0))
        cohort["freezing"] = cohort.freezing.clip(0, 1).round(3)
        return answer(to_csv(cohort))

    @routes.post("/mapping/save")
    def save_mapping() -> Response:
        mapping = posted(DataMapping)
        return Response(dump_mapping(mapping), mimetype="application/yaml")

    @routes.post("/mapping/open")
    def open_mapping() -> Response:
        return answer(read_mapping(request.get_data()).model_dump(exclude_defaults=True))

    @routes.post("/forget")
    def forget() -> Response:
        uploads.forget(visitor())
        return answer(None)

    return routes


def _problem(error: InputError) -> dict[str, Any]:
    if not isinstance(error, Question):
        return {"problem": str(error)}
    asked = {"text": error.text, "key": error.key, "about": error.about}
    return {"question": asked | {"choices": error.choices[:_SHOWN_NAMES]}}


def _report(scores: Scores, protocol: Protocol) -> dict[str, Any]:
    names = match_names(scores.frame, protocol, scores.given)
    report: dict[str, Any] = {"hasSchedule": scores.has_schedule, "notes": scores.notes}
    for matches in (names.groups, names.sessions):
        labels = [[label, matches.found.get(label, "")] for label in matches.labels[:_SHOWN_NAMES]]
        report[matches.key] = {"labels": labels, "names": matches.names}
    try:
        dataset = match(scores, protocol)
    except InputError as error:
        return report | _problem(error)
    summary, *notes = dataset.notes
    return report | {"summary": summary, "notes": notes, "ownSchedule": dataset.own_schedule}


def _preview(sheets: list[Sheet], layout: Layout) -> dict[str, Any]:
    cells, first = layout.sheet.cells, max(layout.header - 2, 0)
    uses = dict.fromkeys(layout.subject, "subject")
    uses |= {column: role for role, column in layout.roles.items()}
    uses |= {i: f"{session or 'trial'} {trial}" for i, (session, trial) in layout.trials.items()}
    columns = [
        {"letter": letter(i), "reference": layout.reference(i), "use": uses.get(i, "")}
        for i in range(min(cells.shape[1], PREVIEW_COLUMNS))
    ]
    shown = cells[first : first + PREVIEW_ROWS, :PREVIEW_COLUMNS]
    return {
        "file": layout.sheet.file,
        "sheets": [sheet.name for sheet in sheets if sheet.name],
        "mapping": layout.as_mapping().model_dump(exclude_none=True),
        "columns": columns,
        "firstRow": first + 1,
        "size": cells.shape,
        "rows": [[text[:_PREVIEW_CHARACTERS] for text in row] for row in shown],
    }
