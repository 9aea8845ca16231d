"""How to read a lab's files. Whatever a mapping leaves unsaid is guessed, or asked."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field

from ..errors import InputError, quoted
from ..protocol import validate
from ..protocol.files import FILE_TOO_LARGE, read_limited
from ..protocol.limits import MAX_FILE_BYTES
from ..protocol.record import Record
from ..protocol.yaml_text import parse_yaml

SKIP = "skip"  # in place of a column or a name: there is none, or leave it out
EVERY_SHEET = "*"

_lower = BeforeValidator(lambda value: str(value).strip().lower())
_listed = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])

Scale = Literal["fraction", "percent", "rating", "conductance"]
Kind = Literal["freezing", "rating", "conductance"]


class Question(InputError):
    """An ambiguity, with the mapping's key that settles it and the answers that would."""

    def __init__(self, text: str, key: str, choices: Iterable[str], about: str = "") -> None:
        self.text, self.key, self.choices = text, key, list(choices)
        self.about = about  # a file's name, or else a group, session or cue in the data
        offered = ", ".join(map(quoted, self.choices[:12]))
        super().__init__(f"{text} Set '{key}' in the mapping" + (offered and f": {offered}") + ".")


class FileMapping(Record):
    """Where things are in a file. A column is given by its heading or its letter."""

    sheet: str | None = None
    header_row: Annotated[int, Field(ge=1)] | None = None
    layout: Annotated[Literal["long", "wide"], _lower] | None = None
    subject: Annotated[tuple[str, ...], _listed] | None = None
    group: str | None = None
    session: str | None = None
    trial: str | None = None
    response: str | None = None
    cue: str | None = None
    shock: str | None = None
    probe: str | None = None
    context: str | None = None
    time: str | None = None
    series: str | None = None
    scale: Annotated[Scale, _lower] | None = None
    rows: dict[str, str] | None = None
    columns: dict[str, str] | None = None


class DataMapping(FileMapping):
    """Its own FileMapping keys hold for every file, unless `files` says otherwise."""

    format: Annotated[Literal["1"], _lower] = "1"
    groups: dict[str, str] = Field(default_factory=dict)
    sessions: dict[str, str] = Field(default_factory=dict)
    cues: dict[str, str] = Field(default_factory=dict)
    skip_subjects: Annotated[tuple[str, ...], _listed] | None = None
    score_shock_trials: bool = True
    schedule: Annotated[Literal["file", "protocol"], _lower] | None = None
    files: dict[str, FileMapping] = Field(default_factory=dict)

    def for_file(self, name: str) -> FileMapping:
        shared = self.model_dump(include=set(FileMapping.model_fields))
        return FileMapping(
            **shared | self.files.get(name, FileMapping()).model_dump(exclude_none=True)
        )


def read_mapping(content: bytes) -> DataMapping:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(FILE_TOO_LARGE)
    try:
        return validate(DataMapping, parse_yaml(content) or {})
    except InputError as error:
        raise InputError(f"In the mapping: {error}") from None


def load_mapping(path: str | PathLike[str]) -> DataMapping:
    return read_mapping(read_limited(Path(path)))


def dump_mapping(mapping: DataMapping) -> str:
    """The mapping as YAML, leaving out what is not given."""
    entries: dict[str, Any] = {"format": 1} | mapping.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=100)
