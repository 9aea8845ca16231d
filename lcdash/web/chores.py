"""Keeping slow requests off the server's few request threads.

A request's work runs on a thread of its own. If it is not done soon, the page gets a ticket, and
asks again with that. Work that turns out to be heavy takes its turn, one at a time, so that one
visitor's large file or design costs the others neither their time nor the server's memory.
"""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..work import Stopped, checkpoint, stopping_when
from . import memory
from .jobs import PATIENCE_S, TOO_BUSY, over_limit
from .right_of_way import QUICK_S, give_way, hurrying

LIGHT_S = 0.7  # of a core; work that needs more is heavy
_WAIT_S = 1.0
_MOST_WAITING = 12  # request threads; the rest stay free to answer at once
_THREADS, _MOST_HEAVY, _MOST_HEAVY_EACH = 48, 12, 3


class TicketLost(InputError):
    """As after a restart. The request can be sent again."""


@dataclass(eq=False)
class _Chore:
    visitor: str
    future: Future[Any] = field(init=False)
    last_seen: float = field(default_factory=time.monotonic)
    is_heavy: bool = False
    is_unwanted: bool = False
    turn_began: float | None = None


class Chores:
    def __init__(self, budget_s: float) -> None:
        self._budget_s = budget_s
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="lcdash-chore")
        self._chores: dict[str, _Chore] = {}
        self._lock, self._turn = threading.Lock(), threading.Lock()
        self._waiting = threading.Semaphore(_MOST_WAITING)

    def start(self, visitor: str, work: Callable[[], Any], is_heavy: bool) -> str:
        """Returns a ticket."""
        ticket, chore = secrets.token_hex(8), _Chore(visitor)
        chore.future = self._pool.submit(self._run, chore, work, is_heavy)
        with self._lock:
            self._drop(lambda one: time.monotonic() - one.last_seen > PATIENCE_S)
            self._chores[ticket] = chore
        return ticket

    def collect(self, visitor: str, ticket: str) -> Future[Any] | None:
        """The finished work, if it finishes within a moment."""
        if not (chore := self._chores.get(ticket)) or chore.visitor != visitor:
            raise TicketLost("The server no longer has this request. Try again.")
        chore.last_seen = time.monotonic()
        if self._waiting.acquire(blocking=False):
            wait([chore.future], _WAIT_S)
            self._waiting.release()
        if not chore.future.done():
            return None
        with self._lock:
            self._chores.pop(ticket, None)
        return chore.future

    def forget(self, visitor: str) -> None:
        with self._lock:
            self._drop(lambda one: one.visitor == visitor)

    def _drop(self, chosen: Callable[[_Chore], bool]) -> None:
        for ticket in [ticket for ticket, one in self._chores.items() if chosen(one)]:
            self._chores.pop(ticket).is_unwanted = True

    def _run(self, chore: _Chore, work: Callable[[], Any], is_heavy: bool) -> Any:
        thread = threading.get_ident()
        began = time.thread_time() - (LIGHT_S if is_heavy else 0)

        def must_stop() -> bool:
            is_own_thread = threading.get_ident() == thread
            if not is_own_thread or (used := time.thread_time() - began) > QUICK_S:
                give_way()
                if is_own_thread and not chore.is_heavy and used >= LIGHT_S:
                    self._take_turn(chore)
            if chore.turn_began and time.monotonic() - chore.turn_began > self._budget_s:
                raise InputError(over_limit(self._budget_s))
            return chore.is_unwanted or time.monotonic() - chore.last_seen > PATIENCE_S

        try:
            with hurrying(), stopping_when(must_stop):
                checkpoint()
                return work()
        except Stopped:
            raise InputError("This request was given up.") from None
        finally:
            if chore.turn_began:
                self._turn.release()
                memory.release()

    def _take_turn(self, chore: _Chore) -> None:
        with self._lock:
            heavy = [one.visitor for one in self._chores.values() if one.is_heavy]
            if len(heavy) >= _MOST_HEAVY or heavy.count(chore.visitor) >= _MOST_HEAVY_EACH:
                raise InputError(TOO_BUSY)
            chore.is_heavy = True
        while not self._turn.acquire(timeout=0.1):
            checkpoint()
        chore.turn_began = time.monotonic()
