"""Letting quick requests go first.

Python threads share one interpreter equally, so long work would halve what is left for a class. It
therefore pauses at its checkpoints while a quick request is in hand, but never for good.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

QUICK_S = 0.05  # a request that has had more of a core than this is long work too
_RUN_S, _LONGEST_PAUSE_S, _LOOK_UP_S = 0.004, 0.1, 0.003

_hurrying: set[int] = set()  # threads
_own = threading.local()


@contextmanager
def hurrying() -> Iterator[None]:
    _hurrying.add(threading.get_ident())
    try:
        yield
    finally:
        _hurrying.discard(threading.get_ident())


def give_way() -> None:
    _hurrying.discard(threading.get_ident())
    now = time.monotonic()
    if _hurrying and now - getattr(_own, "resumed", 0.0) > _RUN_S:
        while _hurrying and time.monotonic() - now < _LONGEST_PAUSE_S:
            time.sleep(_LOOK_UP_S)
        _own.resumed = time.monotonic()
