"""What every request meets first: the prefix, the health check, the host and the password."""

import hmac
import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from .hosting import Hosting


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def guarded(application: WSGIApplication, hosting: Hosting) -> WSGIApplication:
    prefix = hosting.base_path.rstrip("/")
    # Otherwise a web page could reach a private server by pointing its own name at 127.0.0.1.
    private = is_loopback(hosting.host) and not (hosting.password or prefix)

    def answer(request: Request) -> WSGIApplication:
        if request.path == "/health":
            return Response("ok\n", mimetype="text/plain")
        if private and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            return Response(
                "This server answers only as localhost. Behind a proxy, set a "
                "password or a prefix.\n",
                400,
            )
        if hosting.password and not _knows(request, hosting.password):
            return Response(
                "This lab's password is needed.\n",
                401,
                {"WWW-Authenticate": 'Basic realm="lcdash", charset="UTF-8"'},
            )
        return application

    def guard(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if prefix and path == prefix:
            return redirect(f"{prefix}/")(environ, start_response)
        if path.startswith(f"{prefix}/"):  # a proxy may or may not have removed it
            environ["PATH_INFO"] = path.removeprefix(prefix)
        return answer(Request(environ, populate_request=False))(environ, start_response)

    return guard


def _knows(request: Request, password: str) -> bool:
    given = request.authorization.password if request.authorization else None
    return hmac.compare_digest((given or "").encode(), password.encode())
