"""A seeded walk at random through the page, checked after each step against a model of it."""

import os
import random

import pytest
from playwright.sync_api import expect

import lcdash
from lcdash.protocol import format_trials
from lcdash.simulation import configure
from lcdash.web.document import to_document

from ..test_study import HUMAN, edited
from .driver import Driver

# For a longer search: LCDASH_WALKS=50 pytest tests/browser/test_walk.py
SEEDS, STEPS = range(int(os.environ.get("LCDASH_WALKS", "2"))), 45
GOOD = {
    "trials": ["8B-", "3[A+ B-]", "2A+0.5 A?"],
    "after": ["2h", "3d"],
    "context": ["Box", "Room"],
}
REFUSED = {"trials": ["12A", "tone+"], "after": ["24", "soon"]}
PRESETS = ["blocking", "renewal-aba", "reinstatement"]
FIELDS = ["name", "trials", "after", "context"]


class Tab:
    """A page, with what it should hold."""

    def __init__(self, app, is_own=True):
        self.is_own = is_own  # or else it only looks at a study that the other tab may change
        self.app, self.protocol, self.past = app, app.protocol(), []

    def change(self, protocol):
        if protocol != self.protocol:
            self.past.append(self.protocol)
            self.is_own = True
        self.protocol = protocol

    def start(self, protocol):
        self.protocol, self.past, self.is_own = protocol, [], True


def inputs(protocol):
    return protocol.groups, configure(protocol)


class Walk:
    def __init__(self, app, address, seed):
        self.address, self.rng = address, random.Random(seed)
        self.tabs = [Tab(app)]
        self.tab, self.left, self.answers = self.tabs[0], [], {}

    @property
    def app(self):
        return self.tab.app

    def selected(self):
        selection = self.app.state("selection")
        return selection["group"], selection["session"]

    def any_trial(self):
        groups = self.tab.protocol.groups
        group = self.rng.randrange(len(groups))
        session = self.rng.choice([i for i, one in enumerate(groups[group].sessions) if one.trials])
        return group, session, self.rng.randrange(len(groups[group].sessions[session].trials))

    def entry(self, texts):
        """A field that can be typed in now, and a text for it."""
        part = self.rng.choice([one for one in texts if one != "after" or self.selected()[1]])
        return part, self.rng.choice(texts[part])

    def fill(self, part, text):
        self.app.page.locator(f"#session-{part}").fill(text)
        self.app.page.wait_for_timeout(450)  # a pause in typing

    # Steps

    def step_select(self):
        self.app.page.keyboard.down("Shift")
        self.app.click(*self.any_trial())
        self.app.page.keyboard.up("Shift")

    def step_toggle_twice(self):
        spot = group, index, trial = self.any_trial()
        before = self.tab.protocol
        trials = list(before.groups[group].sessions[index].trials)
        self.app.click(*spot)
        if not trials[trial].probe:
            trials[trial] = trials[trial]._replace(shock=float(not trials[trial].shock))
            self.tab.change(edited(before, group, index, trials=format_trials(trials)))
            self.check()
            self.app.click(*spot)
            self.tab.change(before)

    def step_type(self):
        (part, text), (group, index) = self.entry(GOOD), self.selected()
        if not isinstance(self.tab.protocol.groups[group].sessions[index].iti, str):
            part, text = "context", "Cage"  # or the list of intervals would change too
        self.fill(part, text)
        self.app.page.keyboard.press(self.rng.choice(["Enter", "Tab"]))
        self.tab.change(edited(self.tab.protocol, group, index, **{part: text}))

    def step_be_refused_and_move_on(self):
        before = self.selected()
        self.fill(*self.entry(REFUSED))
        while self.selected() == before:
            self.step_select()
        self.step_type()

    def step_think_again(self):
        part, text = self.entry(GOOD)
        for typed in ("", text):
            self.fill(part, typed)
        self.app.page.keyboard.press("Escape")

    def step_switch_the_prior(self):
        self.app.press("Model")
        crp = self.tab.protocol.settings.get("prior") != "crp"
        self.app.choose("CRP" if crp else "ddCRP")
        self.tab.change(
            lcdash.Protocol(
                **to_document(self.tab.protocol.with_settings({"prior": "crp" if crp else "ddcrp"}))
            )
        )

    def step_undo(self):
        if self.tab.past:
            self.app.press("Undo")
            self.tab.protocol = self.tab.past.pop()

    def step_open(self):
        self.left += [self.tab.protocol] * self.tab.is_own
        if name := self.rng.choice([*PRESETS, None]):
            self.app.library("Experiments", name)
        else:
            self.app.open_document(to_document(HUMAN))
        self.tab.start(lcdash.load_protocol(name) if name else HUMAN)

    def step_run_a_tool(self):
        self.app.run(
            "sweep",
            steps=str(self.rng.randint(2, 4)),
            measure=self.tab.protocol.groups[0].sessions[-1].name,
            lower="None",
        )
        self.app.finished()
        record = self.app.state("results.at(-1)")
        assert lcdash.Protocol(**record["question"]["protocol"]) == self.tab.protocol
        self.answers[record["id"]] = lcdash.sweep(
            self.tab.protocol, **record["question"]["options"]
        )
        self.app.press("Experiment")

    def step_reload(self):
        self.app.page.reload()
        if not self.tab.is_own:
            self.app.settle()
            self.tab.protocol = self.app.protocol()

    def step_use_another_tab(self):
        if len(self.tabs) < 2:
            self.tabs.append(Tab(self.another_tab(), is_own=False))
        self.tab = self.tabs[1 - self.tabs.index(self.tab)]
        self.app.page.bring_to_front()

    def step_type_in_an_outage(self):
        self.app.page.context.set_offline(True)
        self.step_type()
        expect(self.app.page.locator("#status")).to_contain_text("not answering")
        self.app.page.context.set_offline(False)

    def another_tab(self):
        app = Driver(self.app.page.context.new_page(), self.address)
        app.press("Experiment")
        return app

    # Checks

    def check(self):
        self.app.expect(to_document(self.tab.protocol))  # and the plots equal lcdash.simulate
        self.check_fields()
        self.check_results()
        self.check_studies()

    def check_fields(self):
        group, index = self.selected()
        held = self.tab.protocol.groups[group].sessions[index].model_dump()
        for part in FIELDS:
            expect(self.app.page.locator(f"#session-{part}")).to_have_value(held[part] or "")
        expect(self.app.page.locator("#protocol-name")).to_have_value(self.tab.protocol.name)

    def check_results(self):
        if not (records := self.app.state("results")):
            return
        for record in records:
            found = self.answers[record["id"]]
            assert lcdash.Protocol(**record["question"]["protocol"]) == found.base
            assert record["summary"] == found.summary.splitlines()[0]
        self.app.press("Design")
        self.app.press("Sweep")
        assert self.app.graphed()[0]["y"] == pytest.approx(found.values[0].tolist())
        has_moved = inputs(found.base) != inputs(self.tab.protocol)
        expect(self.app.page.locator(".result")).to_have_attribute(
            "data-changed", str(has_moved).lower()
        )
        self.app.press("Experiment")

    def check_studies(self):
        wanted = [*self.left, *(tab.protocol for tab in self.tabs if tab.is_own)]
        for _ in range(40):
            found = [lcdash.Protocol(**doc) for doc in self.app.stored().values()]
            if not (missing := [one.name for one in wanted if one not in found]):
                return
            self.app.page.wait_for_timeout(50)
        assert not missing

    def take(self, count):
        steps = sorted(name for name in dir(self) if name.startswith("step_"))
        for _ in range(count):
            print(name := self.rng.choice(steps))
            getattr(self, name)()
            self.check()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_at_random(app, address, seed):
    walk = Walk(app, address, seed)
    walk.take(STEPS)
    errors = [error for tab in walk.tabs for error in tab.app.errors]
    assert [error for error in errors if "ERR_INTERNET_DISCONNECTED" not in error] == []
    app.errors.clear()
