"""The shape of all long work: a generator that reports progress and hands batches to a pool.

The caller drives it, so stopping is just not asking for more. Between two reports, and inside a
batch, work passes a `checkpoint` several times a second, where it ends if nobody wants it any more.
What it computes may depend on its input and seed, but never on the pool or the clock.

Work is counted in units of about a nanosecond of one core.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
SECOND = 1_000_000_000  # of work

_LOOK_UP_S = 0.1
_reasons_to_stop = ContextVar[tuple[Callable[[], bool], ...]]("reasons_to_stop", default=())


class Progress(NamedTuple, Generic[T_co]):
    done: float  # from 0 to 1; only the last is 1
    value: T_co  # the answer so far


Work = Iterator[Progress[T]]


class Stopped(BaseException):
    """Nobody wants this work any more. Like an interrupt, it passes handlers of errors."""


def checkpoint() -> None:
    for reason in _reasons_to_stop.get():
        if reason():
            raise Stopped


@contextmanager
def stopping_when(*reasons: Callable[[], bool]) -> Iterator[None]:
    token = _reasons_to_stop.set((*_reasons_to_stop.get(), *reasons))
    try:
        yield
    finally:
        _reasons_to_stop.reset(token)


def finish(work: Work[T]) -> T:
    for progress in work:
        checkpoint()
        value = progress.value
    return value


def new_threads() -> Executor:
    """Threads are enough, since the kernels release the GIL."""
    return ThreadPoolExecutor(CORES, thread_name_prefix="lcdash")


threads = cache(new_threads)  # the default pool


class InPlace(Executor):
    """Runs each batch at once, for work that is itself a batch: a pool must not wait on itself."""

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*arguments, **named))
        return future


class RemotePool(Executor):
    """A pool that may be lost, or have nobody working in it."""

    @property
    def width(self) -> int:
        """How many batches it can keep busy with."""
        raise NotImplementedError

    def watcher(self) -> Callable[[], None]:
        """A check to make now and then while waiting, which raises once that is in vain."""
        raise NotImplementedError


class _Leash:
    """Carries the reasons to stop to a batch on another thread."""

    def __init__(self, *reasons: Callable[[], bool]) -> None:
        self._reasons = reasons

    def __reduce__(self) -> tuple[Any, ...]:
        return _Leash, ()  # they mean nothing in another process

    def run(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        with stopping_when(*self._reasons):
            checkpoint()
            return function(*arguments)


def in_order(
    pool: Executor, function: Callable[..., T], batches: Iterable[tuple[Any, ...]]
) -> Iterator[T]:
    """Like `pool.map`, with only a few batches waiting, so that other work gets its turn."""
    waiting: deque[Future[T]] = deque()
    ahead, check_pool = 1 if isinstance(pool, InPlace) else CORES + 1, None
    if isinstance(pool, RemotePool):
        check_pool, ahead = pool.watcher(), pool.width + 1
    abandoned = threading.Event()
    leash = _Leash(abandoned.is_set, *_reasons_to_stop.get())

    def first() -> T:
        while not wait([waiting[0]], _LOOK_UP_S).done:
            checkpoint()
            if check_pool:
                check_pool()
        return waiting.popleft().result()

    try:
        for arguments in batches:
            checkpoint()
            waiting.append(pool.submit(partial(leash.run, function, arguments)))
            if len(waiting) >= ahead:
                yield first()
        while waiting:
            yield first()
    finally:
        abandoned.set()
        for future in waiting:
            future.cancel()
