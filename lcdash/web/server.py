"""Serving the dashboard."""

import gc
import logging
import os
import signal
import sys
from typing import Any

import waitress.server

from ..errors import InputError
from . import memory
from .app import MAX_REQUEST_BYTES, create_app
from .guard import is_loopback
from .hosting import Hosting


def _listen(hosting: Hosting) -> Any:
    application = create_app(hosting).server
    try:
        return waitress.server.create_server(
            application,
            host=hosting.host,
            port=hosting.port,
            threads=16,
            connection_limit=1000,  # a browser holds six
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            # Larger buffers would be spooled to disk, where users' work must not land.
            inbuf_overflow=MAX_REQUEST_BYTES + 1,
            outbuf_overflow=2**31,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {hosting.host}, port {hosting.port}: {error}. "
            "Choose another with --host or --port."
        ) from None


def serve(hosting: Hosting) -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    # A queue is normal here: requests are short, and there are more threads than cores.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Each time an edit's request gives up the GIL, it waits this long behind a job to get it back.
    sys.setswitchinterval(0.0005)
    memory.share_between_threads()
    server = _listen(hosting)
    gc.set_threshold(20_000, 20, 100)  # a full collection of a large input stops every thread
    gc.freeze()  # spares each collection a walk through all the libraries' objects
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    port = hosting.port or server.effective_port
    print(
        f"lcdash is at http://{hosting.host}:{port}{hosting.base_path} (Ctrl+C stops it)",
        file=sys.stderr,
        flush=True,
    )
    if not (is_loopback(hosting.host) or hosting.password):
        logging.getLogger(__name__).warning(
            "Anyone who can reach it can use it. LCDASH_PASSWORD sets a password."
        )
    server.run()  # on a signal, it finishes the requests in hand
    # Jobs and the compiler cannot be interrupted, and hold nothing that is worth waiting for.
    os._exit(0)
