"""What all routes share: who is asking, and the forms of an answer."""

from typing import TYPE_CHECKING, Any

import orjson
from flask import Response, request

from ..errors import InputError
from ..protocol.record import R, validate
from ..tables import to_csv

if TYPE_CHECKING:
    import pandas as pd


def answer(value: Any) -> Response:
    # Several times faster than Flask's own encoder, on the long lists that figures have.
    body = orjson.dumps({"value": value}, default=list, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, mimetype="application/json")


def posted(kind: type[R]) -> R:
    try:
        return validate(kind, orjson.loads(request.get_data()))
    except orjson.JSONDecodeError:
        raise InputError("The request is not valid JSON.") from None


def csv_file(frame: "pd.DataFrame") -> Response:
    # The byte order mark tells Excel that this is UTF-8.
    return Response(to_csv(frame).encode("utf-8-sig"), mimetype="text/csv")


def visitor() -> str:
    """The random token that a page makes for itself. Only its holder can reach its jobs."""
    token = request.headers.get("X-Visitor", "")
    if not 16 <= len(token) <= 64:
        raise InputError("This request needs an X-Visitor header: a secret of 16 to 64 characters.")
    return token


def job_key(name: str) -> str:
    return f"{visitor()}/{name}"
