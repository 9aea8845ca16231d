"""Long work, run a step at a time for whoever is still waiting for it.

A job is known by a key, which starts with its visitor's secret, and a new job replaces the old of
that key. The first few jobs in a lane take turns, and the rest wait in order of arrival.
"""

import logging
import threading
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from ..errors import InputError
from ..work import Stopped, Work, stopping_when
from . import memory
from .right_of_way import give_way

# Browsers slow a hidden tab's timers to one a minute. A closed tab says goodbye sooner.
PATIENCE_S = 90
MOST_JOBS = 500
_LARGE_S = 1.0
TOO_BUSY = "The server is too busy. Try again in a minute."

State = Literal["running", "finished", "stopped", "failed"]


def over_limit(budget_s: float) -> str:
    return f"Stopped at this server's limit of {budget_s:g} seconds."


@dataclass(eq=False)
class Job:
    work: Work[Any]
    subject: Any  # what it is working on
    due: float  # when it may begin
    state: State = "running"
    done: float = 0.0
    value: Any = None
    steps: int = 0
    message: str = ""
    spent_s: float = 0.0
    last_seen: float = field(default_factory=time.monotonic)
    ended: float = 0.0
    step_began: float = 0.0  # 0 between steps


class Lane:
    def __init__(self, workers: int, sharing: int, budget_s: float, delay_s: float = 0) -> None:
        """A job waits for `delay_s` before its first step."""
        self._sharing, self._budget_s, self._delay_s = sharing, budget_s, delay_s
        self._jobs: dict[str, Job] = {}  # in order of arrival
        self._changed = threading.Condition()
        for _ in range(workers):
            threading.Thread(target=self._serve, daemon=True).start()

    def start(self, key: str, work: Work[Any], subject: Any = None) -> None:
        with self._changed:
            self.forget(key)
            if len(self._jobs) >= MOST_JOBS:
                raise InputError(TOO_BUSY)
            self._jobs[key] = Job(work, subject, time.monotonic() + self._delay_s)
            self._changed.notify()

    def find(self, key: str) -> Job | None:
        """Asking also shows that the job's page is still there."""
        with self._changed:
            if job := self._jobs.get(key):
                job.last_seen = time.monotonic()
            return job

    def status(self, key: str) -> dict[str, Any] | None:
        with self._changed:
            if not (job := self.find(key)):
                return None
            waiting = self._running()[self._sharing :]
            position = waiting.index(job) + 1 if job in waiting else 0
            fields = {name: getattr(job, name) for name in ("state", "done", "steps", "message")}
            return fields | {"position": position}

    def stop(self, key: str) -> None:
        """End the job, but keep what it has so far."""
        with self._changed:
            if (job := self._jobs.get(key)) and job.state == "running":
                job.state, job.work = "stopped", iter(())
                self._changed.notify()

    def forget(self, key: str) -> None:
        with self._changed:
            self.stop(key)
            self._jobs.pop(key, None)

    def keys_from(self, start: str) -> list[str]:
        with self._changed:
            return [key for key in self._jobs if key.startswith(start)]

    def _running(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.state == "running"]

    def _next(self) -> Job:
        with self._changed:
            while True:
                for key, job in list(self._jobs.items()):
                    if time.monotonic() - job.last_seen > PATIENCE_S:
                        self.forget(key)
                idle = [job for job in self._running()[: self._sharing] if not job.step_began]
                now = time.monotonic()
                if ready := [job for job in idle if job.due <= now]:
                    job = min(ready, key=lambda one: one.spent_s)
                    job.step_began = now
                    return job
                self._changed.wait(min((job.due - now for job in idle), default=PATIENCE_S / 10))

    def _serve(self) -> None:
        while True:
            job = self._next()
            self._step(job)
            if job.state != "running" and job.spent_s > _LARGE_S:
                memory.release()
            del job  # or it would hold its results until the next one came

    def _must_stop(self, job: Job) -> bool:
        give_way()
        now = time.monotonic()
        spent_s = job.spent_s + (now - job.step_began if job.step_began else 0)
        return (
            job.state != "running" or spent_s > self._budget_s or now - job.last_seen > PATIENCE_S
        )

    def _step(self, job: Job) -> None:
        progress, failure, was_stopped = None, "", False
        try:
            with stopping_when(partial(self._must_stop, job)):
                progress = next(job.work, None)
        except Stopped:
            was_stopped = True
        except InputError as error:
            failure = str(error)
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            failure = "This failed because of a fault in lcdash. The server's log has the details."
        with self._changed:
            job.spent_s, job.step_began = job.spent_s + time.monotonic() - job.step_began, 0.0
            if job.state != "running":
                return
            if progress:
                job.done, job.value, job.steps = progress.done, progress.value, job.steps + 1
            if failure:
                job.state, job.message = "failed", failure
            elif not was_stopped and (not progress or progress.done >= 1):
                job.state = "finished"
            elif was_stopped or job.spent_s > self._budget_s:
                job.state, job.message = "stopped", over_limit(self._budget_s)
            if job.state != "running":
                job.ended = time.monotonic()
                job.work = iter(())  # frees what it holds, and cancels its waiting batches
                self._changed.notify()
