"""The state of the page as the fragment of a link: `v1.`, then deflated JSON in base64."""

import base64
import zlib
from typing import Any, Literal

import orjson

from ..errors import InputError
from ..figures.view import View
from ..protocol import Protocol, validate
from ..protocol.limits import MAX_FILE_BYTES
from ..protocol.record import Record
from ..protocol.schema import SettingValues

VERSION = "v1"
LONGEST = 60_000  # characters; longer links do not survive mail and some browsers


class Selection(Record):
    group: int = 0
    session: int = 0
    anchor: int = 0
    focus: int = 0


class LessonPlace(Record):
    id: str
    index: int = 0
    chosen: int | None = None


class SharedState(Record):
    protocol: Protocol
    pinned: Protocol | None = None
    view: View = View()
    selection: Selection = Selection()
    side: Literal["model", "explain", "about", "tool"] = "model"
    forms: dict[str, dict[str, str | bool | list[str]]] = {}
    lesson: LessonPlace | None = None
    set_aside: dict[str, SettingValues] = {}  # other models' settings


def encode(state: SharedState) -> str:
    entries: Any = state.model_dump(mode="json", exclude_defaults=True)
    packed = base64.urlsafe_b64encode(zlib.compress(orjson.dumps(entries), 9)).decode().rstrip("=")
    if len(packed) > LONGEST:
        raise InputError("This protocol is too large for a link. Save it as a file.")
    return f"{VERSION}.{packed}"


def decode(fragment: str) -> SharedState:
    version, _, packed = fragment.partition(".")
    if version != VERSION:
        raise InputError("This link is damaged, or was made by a newer lcdash.")
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(
            base64.urlsafe_b64decode(packed[:LONGEST] + "=="), MAX_FILE_BYTES
        )
        if not inflater.eof:
            raise ValueError("cut short, or too large")
        entries = orjson.loads(content)
    except (ValueError, zlib.error):
        raise InputError("This link is damaged. Perhaps only part of it was copied.") from None
    return validate(SharedState, entries)
