"""A class on one server, on loopback: `python -m benchmarks.classroom`.

100 students, each on their own connection, make a distinct edit every 2 s while a fit runs. Then
20,000 distinct edits are made as fast as they are answered, to see memory level off. Lastly the
class meets again, with one visitor who sends the worst legal input of each kind and leaves.
"""

import base64
import itertools
import json
import multiprocessing
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

import lcdash
from lcdash.analysis.cohort import AnimalOptions, simulate_cohort
from lcdash.web.document import to_document
from tests.browser.chromium import dashboard

from .visitor import Visitor
from .worst_visitor import send_the_worst

STUDENTS, EDITS_EACH, PAUSE_S, MANY_EDITS = 100, 15, 2, 20_000
PAPER = lcdash.load_protocol("spontaneous-recovery")
DOCUMENT = json.dumps(to_document(PAPER))
edit_numbers = itertools.count(1)


class Student(Visitor):
    def edit(self):
        """Seconds until the answer to a schedule that nobody has sent before."""
        number, document = next(edit_numbers), json.loads(DOCUMENT)
        pattern = number * 2_654_435_761 % 2**24  # a different one for each number
        for place, trial in enumerate(document["groups"][number % 3]["sessions"][1]["trials"]):
            trial[1] = pattern >> place & 1
        start = time.perf_counter()
        assert len(self.send("experiment", {"protocol": document}, compressed=True)) > 1500
        return time.perf_counter() - start


def keep_fitting(teacher, stop):
    content = simulate_cohort(PAPER, 16, AnimalOptions()).to_csv(index=False).encode()
    files = [{"name": "d.csv", "content": base64.b64encode(content).decode()}]
    data = {"name": "d.csv", "digest": teacher.post("data/read", {"files": files})}
    job = {"name": "fit", "tool": "fit", "protocol": json.loads(DOCUMENT), "data": data}
    for _ in range(100):
        teacher.post("tools/start", job)
        while (state := teacher.post("tools/follow", {"name": "fit"})["state"]) == "running":
            if stop.wait(0.5):
                return teacher.post("goodbye")
        assert state == "finished"
    return None


def study(address, delay, is_over):
    student, start, waits = Student(address), time.monotonic() + delay, []
    for turn in itertools.count():
        time.sleep(max(start + turn * PAUSE_S - time.monotonic(), 0))
        if is_over(turn):
            return waits
        waits.append(student.edit())
    return None


def hold_class(address, pool, is_over):
    stop = threading.Event()
    fitting = pool.submit(keep_fitting, Student(address), stop)
    delays = 3 + np.random.default_rng(0).uniform(0, PAUSE_S, STUDENTS)
    waits = np.concatenate(list(pool.map(lambda delay: study(address, delay, is_over), delays)))
    stop.set()
    fitting.result()
    middle, high, worst = np.percentile(waits, [50, 95, 100]) * 1e3
    print(
        f"{len(waits)} edits in class, no errors: median {middle:.0f} ms, p95 {high:.0f} ms, "
        f"worst {worst:.0f} ms."
    )


def main(many_edits=MANY_EDITS):
    with dashboard() as address, ThreadPoolExecutor(STUDENTS + 1) as pool:
        (server,) = psutil.Process().children()
        teacher = Student(address)
        assert any(
            "figures" in teacher.post("experiment", {"protocol": json.loads(DOCUMENT)})
            for _ in range(200)
        )
        while server.cpu_percent(1) > 20:  # it is still compiling
            pass
        print(
            f"One visitor: {np.median([teacher.edit() for _ in range(50)]) * 1e3:.0f} ms an edit."
        )
        hold_class(address, pool, lambda turn: turn == EDITS_EACH)

        pair = [Student(address) for _ in range(2)]
        for done in range(0, many_edits, 2500):
            list(pool.map(lambda visitor: [visitor.edit() for _ in range(1250)], pair))
            print(f"After {done + 2500:,} more edits: {server.memory_info().rss / 2**20:.0f} MB")

        # In a process of its own, so that making its inputs does not slow the students' clocks.
        worst = multiprocessing.get_context("spawn").Process(
            target=send_the_worst, args=(address, server.pid)
        )
        worst.start()
        hold_class(address, pool, lambda _: worst.exitcode is not None)
        assert worst.exitcode == 0


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
