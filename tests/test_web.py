import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from flask import Flask

import lcdash
from lcdash.web import engine as engine_module
from lcdash.web.cache import BoundedCache
from lcdash.web.document import to_document
from lcdash.work import finish

from .helpers import design

PAPER = lcdash.load_protocol("spontaneous-recovery")


@pytest.fixture
def computed(monkeypatch):
    """The names of the groups that were simulated."""
    names, real = [], engine_module.group_stages

    def counting(group, *rest):
        names.append(group.name)
        threading.Event().wait(0.01)  # long enough for equal requests to overlap
        return real(group, *rest)

    monkeypatch.setattr(engine_module, "group_stages", counting)
    return names


@pytest.fixture
def engine():
    started = engine_module.Engine(Flask(__name__))
    assert started.is_ready(wait_s=300)
    return started


def glance(engine, protocol):
    return engine_module.Glance(engine).simulate(protocol)


def test_an_edit_recomputes_one_group_and_undo_none(engine, computed):
    edited = to_document(PAPER)
    edited["groups"][1]["sessions"][1]["trials"] = "24A+"
    edited["groups"][0]["name"] = "Renamed"
    glance(engine, PAPER)
    computed.clear()
    for protocol in (lcdash.Protocol(**edited), PAPER):
        glance(engine, protocol)
    assert computed == ["Gradual extinction"]


def test_a_graded_shock_elsewhere_is_part_of_the_key(engine):
    edited = to_document(PAPER)
    edited["groups"][1]["sessions"][1]["trials"] = "A+0.5"
    before, after = (glance(engine, p).runs[0].p_shock for p in (PAPER, lcdash.Protocol(**edited)))
    assert abs(before - after).max() > 0.01


def test_equal_requests_compute_once(engine, computed):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(glance, [engine] * 8, [PAPER] * 8))
    assert len(computed) == 3


def test_a_rough_draft_gives_way_to_the_full_answer(engine):
    hard = design({"trials": "10[AB+ CD+ A- C- BD-]", "shuffle": True}, "50A-")
    first = engine_module.Glance(engine)
    assert not first.simulate(hard).finished
    finish(engine.sharpen(first.unfinished))
    final = glance(engine, hard).runs[0]
    assert np.array_equal(final.p_shock, lcdash.simulate(hard).runs[0].p_shock)


def test_the_cache_is_bounded_in_bytes():
    cache = BoundedCache(max_bytes=20_000)
    for key in "abc":
        cache.set(key, np.zeros(1000))
        cache.get("a")
    assert not cache.set("huge", np.zeros(10_000))
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]


def test_groups_that_must_wait_their_turn_get_a_first_curve_meanwhile(engine, monkeypatch):
    monkeypatch.setattr(engine_module, "_GROUPS_TAKING_TURNS", 1)
    monkeypatch.setattr(engine_module, "_INLINE_S", 0)
    groups = [{"sessions": [{"trials": f"{count}[A+ B-] 3+ A-"}]} for count in (20, 21, 22)]
    protocol, first = lcdash.Protocol(groups=groups), engine_module.Glance(engine)
    assert all(run.is_blank for run in first.simulate(protocol).runs)
    for _ in engine.sharpen(first.unfinished):
        now = engine_module.Glance(engine)
        if not now.simulate(protocol).runs[0].is_blank:
            break
    assert not any(run.is_blank for run in now.results[0].runs) and len(now.unfinished) == 3
