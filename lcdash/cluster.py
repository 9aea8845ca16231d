"""Where batches run: on this machine's threads, or on a Dask cluster."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from .errors import InputError, quoted
from .work import RemotePool, Stopped, checkpoint, stopping_when, threads

T = TypeVar("T")
CONNECT_S = 10
WAIT_FOR_WORKERS_S = 20
_ANSWER_S = 0.5


def pool_for(scheduler: str | None) -> Executor:
    return Cluster(scheduler) if scheduler else threads()


class Cluster(RemotePool):
    """Dask resubmits the batches of a lost worker. A lost scheduler is sought by the next job."""

    def __init__(self, address: str) -> None:
        self._address, self._lock = address, threading.Lock()
        self._client: Any = None
        self._threads, self._counted_at = 0, -_ANSWER_S
        self._connected()

    @property
    def width(self) -> int:
        """Twice its threads, to cover the round trips; and some for one that is still starting."""
        return max(2 * self._count_threads(), 16)

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        # As one callable, or Dask would search the arguments for tasks of its own.
        task = partial(_until_cancelled, partial(function, *arguments, **named))
        remote, own = self._connected().submit(task, pure=False), Future[T]()
        own.add_done_callback(lambda _: remote.release())
        remote.add_done_callback(partial(self._pass_on, own))
        return own

    def _pass_on(self, own: Future[Any], remote: Any) -> None:
        if not own.set_running_or_notify_cancel():
            return
        try:
            own.set_result(remote.result())
        except BaseException as error:
            own.set_exception(error if remote.status == "error" else self._lost())

    def watcher(self) -> Callable[[], None]:
        client, staffed_at = self._connected(), time.monotonic()

        def check() -> None:
            nonlocal staffed_at
            if client.status != "running":
                raise self._lost()
            if self._count_threads():
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > WAIT_FOR_WORKERS_S:
                raise InputError(
                    f"The scheduler at {quoted(self._address)} has had no workers, or has not "
                    f"answered, for {WAIT_FOR_WORKERS_S} seconds. Start some, and run this again."
                )

        return check

    def _lost(self) -> InputError:
        return InputError(
            f"The scheduler at {quoted(self._address)} was lost. Run this again once it is back."
        )

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted_at > 2 * _ANSWER_S:
            counts = {}
            with suppress(OSError, RuntimeError):  # a time-out is one; so is a closed client
                counts = self._client.nthreads(callback_timeout=_ANSWER_S)
            self._threads, self._counted_at = sum(counts.values()), time.monotonic()
        return self._threads

    def _connected(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "A scheduler needs Dask. Add it with `pip install -e '.[cluster]'`."
            ) from None
        deadline = time.monotonic() + CONNECT_S
        while not self._client or self._client.status != "running":
            checkpoint()
            with self._lock:
                try:
                    if not self._client or self._client.status != "running":
                        self._client = Client(self._address, timeout=1, set_as_default=False)
                except (OSError, ValueError) as error:
                    if isinstance(error, ValueError) or time.monotonic() > deadline:
                        raise InputError(
                            f"Cannot reach the scheduler at {quoted(self._address)}: {error}"
                        ) from None
        return self._client


def _until_cancelled(batch: Callable[[], T]) -> T | None:
    """On a worker. Dask cannot interrupt a task, so the task looks for its own cancellation."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with suppress(Stopped), stopping_when(lambda: task.state == "cancelled"):
        return batch()
    return None
