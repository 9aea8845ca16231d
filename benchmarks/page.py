"""From a click to both plots repainted, against a bare Dash page: `python -m benchmarks.page`.

The bare page returns ready-made figures, the very ones that the dashboard drew, at the same size.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import waitress
from dash import Dash, Input, Output, dcc, html

import lcdash
from lcdash.figures.style import PLOT_OPTIONS
from lcdash.protocol import dump_protocol
from tests.browser.chromium import chromium, dashboard
from tests.browser.driver import Driver

from .common import random_trials
from .human_designs import shuffled

CLICKS = 30
SITTING = shuffled(
    ("4A- 4B-", "1h"),
    ("12A+ 4A- 16B-", "2min"),
    ("16A- 16B-", "10min"),
    ("3+", "1min"),
    ("8A- 8B-", "5min"),
)
PLOTS = "[...document.querySelectorAll('.js-plotly-plot')].slice(0, 2)"
# Gives the milliseconds that the click's own handlers took, and those until both plots are painted.
START_TIMER = f"""(type) => {{
  const drawn = {PLOTS}.map((plot) => new Promise((done) => plot.once('plotly_afterplot', done)));
  let start, handled;
  const finish = () => (document.body.offsetWidth, (handled = performance.now()));
  addEventListener(type, () => (start = performance.now()), {{ capture: true, once: true }});
  addEventListener(type, finish, {{ once: true }});
  window.timing = Promise.all(drawn)
    .then(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))))
    .then(() => [handled - start, performance.now() - start]);
}}"""
FIGURES = f"{PLOTS}.map((p) => [p.offsetWidth, p.offsetHeight])"


def serve_bare(path):
    recorded = json.loads(Path(path).read_text())
    app = Dash(compress=True, update_title=None)
    names = ["response-plot", "causes-plot"]
    app.layout = [html.Button("Next", id="next")] + [
        dcc.Graph(id=name, config=PLOT_OPTIONS, responsive=True, style={"width": w, "height": h})
        for name, (w, h) in zip(names, recorded["sizes"], strict=True)
    ]
    outputs = [Output(name, "figure") for name in names]
    app.callback(outputs, Input("next", "n_clicks"))(lambda n: recorded["figures"][n or 0])
    server = waitress.create_server(app.server, host="127.0.0.1", port=0)
    print(server.effective_port, flush=True)
    server.run()


@contextmanager
def bare_page(browser, recorded):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "figures.json"
        path.write_text(json.dumps(recorded))
        command = [sys.executable, "-m", "benchmarks.page", str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(f"http://127.0.0.1:{int(server.stdout.readline())}")
                page.wait_for_selector("#causes-plot .trace")
                yield page
            finally:
                server.kill()


def timed_click(page, event, spot):
    page.mouse.move(*spot)
    page.wait_for_timeout(150)
    page.evaluate(START_TIMER, event)
    page.mouse.click(*spot)
    return page.evaluate("window.timing")


def use_dashboard(browser, address, protocol, rng):
    app = Driver(browser.new_page(viewport={"width": 1366, "height": 768}), address)
    app.open(dump_protocol(protocol))
    app.page.wait_for_timeout(1000)
    times, figures = [], []
    for click in range(CLICKS + 1):
        app.settle()
        box = app.session(click % len(protocol.groups), 1).locator(".block").bounding_box()
        spot = box["x"] + rng.uniform(0.01, 0.99) * box["width"], box["y"] + 20
        with app.page.expect_response("**/api/experiment") as reply:
            times.append(timed_click(app.page, "pointerdown", spot))
        figures.append(list(reply.value.json()["value"]["figures"].values()))
    recorded = {"figures": figures, "sizes": app.page.evaluate(FIGURES)}
    app.page.close()
    return np.median(times[1:], axis=0), recorded


def long_protocol(rng):
    def sessions():
        rates = {"Conditioning": (20, 1), "Extinction": (250, 0.1), "Test": (30, 0)}
        return [{"name": name, "trials": random_trials(rng, *rates[name])} for name in rates]

    return lcdash.Protocol(groups=[{"sessions": sessions()} for _ in range(6)])


def main():
    rng = np.random.default_rng(0)
    cases = {
        "paper": lcdash.load_protocol("spontaneous-recovery"),
        "two cues": SITTING,
        "6 x 300": long_protocol(rng),
    }
    print("          timeline ms  lcdash ms  bare Dash ms  ratio")
    with chromium() as browser, dashboard() as address:
        for name, protocol in cases.items():
            (timeline, ours), recorded = use_dashboard(browser, address, protocol, rng)
            with bare_page(browser, recorded) as page:
                bare = np.median([timed_click(page, "click", (20, 18))[1] for _ in range(CLICKS)])
                page.close()
            print(f"{name:10}{timeline:11.1f}{ours:11.0f}{bare:14.0f}{ours / bare:7.2f}")


if __name__ == "__main__":
    serve_bare(sys.argv[1]) if sys.argv[1:] else main()
