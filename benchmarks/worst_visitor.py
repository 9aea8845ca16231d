"""The worst legal input of each kind: `python -m benchmarks.worst_visitor [PATTERN]`, on its own.

The visitor sends each, stays a few seconds, and closes the page. `benchmarks.classroom` runs this
beside a class.
"""

import base64
import io
import json
import re
import sys
import threading
import time

import numpy as np
import openpyxl
import psutil

import lcdash
from lcdash.study.sources import File, digest_of
from lcdash.web.uploads import PAGE_SCORES
from tests.browser.chromium import dashboard
from tests.helpers import callback

from .visitor import Visitor

STAY_S = 4
CUES = [f"(c{number})" for number in range(511)]
GLASSY = {"trials": "12[A+ A- B+ B- 2C- 2D- 2E- 2F-]", "shuffle": True, "iti": "15s"}


def protocol(sessions, groups=1, model="latent-cause", **settings):
    listed = [{"trials": one} if isinstance(one, str) else one for one in sessions]
    # Each group ends differently, so that none is served from another's cached result.
    own = [{"sessions": [*listed, {"trials": "A?", "after": f"{n + 1}h"}]} for n in range(groups)]
    return {"model": model, "settings": settings, "groups": own}


def upload(name, content):
    return {"files": [{"name": name, "content": base64.b64encode(content).decode()}]}


def own_orders(rng, subjects, trials):
    yield ["subject", "trial", "cue", "shock", "rating"]
    for subject in range(subjects):
        for trial, (cue, rating) in enumerate(rng.integers(0, [2, 100], (trials, 2)).tolist(), 1):
            yield [f"P{subject}", trial, "AB"[cue], int(cue and rating > 40), rating]


def as_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def as_workbook(rows):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def cases():
    """Each has a name, and a function that makes its requests, as (path, body)."""
    rng = np.random.default_rng(0)
    huge = protocol(["2499[A+ B- A- B-]"], groups=50)
    many_cues = ["+ ".join(CUES) + "+", "4700[(c1)+ (c2)-]"]
    compounds = " ".join("".join(rng.choice(CUES, 40, replace=False)) + "+" for _ in range(9999))
    wide = [["subject", *(f"Test {n}" for n in range(1, 100))]]
    wide += [[f"R{number}", *[0.5] * 99] for number in range(36_000)]
    daily = protocol(["2A+ 2A- 2B-"] * 600, alpha=5)

    def edit(design, **view):
        return [("experiment", {"protocol": design, "view": view})]

    def view(name, panel, design, data=None):
        return [callback(name, {"protocol": design, "view": {"panel": panel}, "data": data})]

    def tool(name, design, data=None, **options):
        form = {key: str(value) for key, value in options.items()}
        job = {"name": "job", "tool": name, "protocol": design, "form": form, "data": data}
        return [("tools/start", job)]

    yield "600 daily sessions", lambda: edit(daily)
    yield "9,999 sessions", lambda: edit(protocol(["A+"] * 9999, alpha=1000))
    yield "511 cues", lambda: edit(protocol(many_cues))
    yield "511 cues, a cause a trial", lambda: edit(protocol(many_cues, alpha=1e6))
    yield "a million particles", lambda: edit(protocol([GLASSY], groups=12, particles=1_000_000))
    yield "1,000 orders", lambda: edit(protocol([GLASSY], orders=1000), panel="assumptions")
    yield "500,000 trials", lambda: edit(huge)
    yield "500,000 trials, compared", lambda: view("compare", "compare", huge)
    yield "150,000 trials", lambda: edit(protocol(["2499[A+ B- A- B-]"], groups=15))
    yield "9,999 compounds, Pearce", lambda: edit(protocol([compounds], model="pearce"))
    yield "belief network", lambda: edit(protocol(["2499[AB+ CD- EF+ GH-]"], 12, "belief-net"))
    yield "power", lambda: tool("power", protocol([GLASSY, GLASSY]), max_n=1000)
    yield "sweep", lambda: tool("sweep", daily, y="k", steps=100)
    yield (
        "search",
        lambda: tool("search", huge, shocks="1-5000", session="Session 1", minimize="Session 1"),
    )
    yield "robustness", lambda: tool("robustness", huge, draws=20_000, measure="Session 1")
    yield "recovery", lambda: tool("recovery", protocol([GLASSY]), n=1000, experiments=500)
    yield "trial lists", lambda: [("trial-lists", {"protocol": huge, "subjects": 2})]
    yield (
        "a 20 MB protocol",
        lambda: [("open?filename=p.json", json.dumps(protocol([compounds], 7)).encode())],
    )
    yield "a 14 MB wide CSV", lambda: [("data/read", upload("wide.csv", as_csv(wide)))]
    yield (
        "a workbook",
        lambda: [("data/read", upload("d.xlsx", as_workbook(own_orders(rng, 500, 100))))],
    )
    most = upload("d.csv", as_csv(own_orders(rng, PAGE_SCORES // 100, 100)))
    paper = lcdash.load_protocol("spontaneous-recovery").model_dump(mode="json")
    data = {"name": "d.csv", "digest": digest_of([File(**most["files"][0])])}
    yield "the most scores", lambda: [("data/read", most), *view("data", "overlay", paper, data)]
    yield "a fit to them", lambda: [("data/read", most), *tool("fit", paper, data)]


def send_the_worst(address, pid, word=""):
    server, peak = psutil.Process(pid), [0]

    def watch_memory():
        while True:
            peak[0] = max(peak[0], server.memory_info().rss)
            time.sleep(0.02)

    threading.Thread(target=watch_memory, daemon=True).start()
    for name, make in cases():
        if not re.search(word, name):
            continue
        requests, visitor, peak[0], answer = make(), Visitor(address), 0, None
        for path, body in requests:
            until = time.monotonic() + STAY_S * (3 if path == "data/read" else 1)
            answer = visitor.send(path, body, until=until)
        while time.monotonic() < until and path == "experiment" and b'"running"' in (answer or b""):
            time.sleep(0.2)
            answer = visitor.send(path, body, until=until)
        while time.monotonic() < until and path.startswith("tools"):
            time.sleep(0.2)
            answer = visitor.send("tools/follow", {"name": "job"}, until=until)
        visitor.send("goodbye")
        time.sleep(1)
        outcome = (answer or b"left before the answer")[:70].decode(errors="replace")
        print(
            f"  {name:26} longest request {visitor.longest_wait:3.1f} s, {peak[0] >> 20:4} MB, "
            f"then {server.cpu_percent(0.5):3.0f}% of a core: {outcome}",
            flush=True,
        )


if __name__ == "__main__":
    with dashboard() as address:
        (server,) = psutil.Process().children()
        while server.cpu_percent(1) > 20:  # it is still compiling
            pass
        send_the_worst(address, server.pid, *sys.argv[1:])
