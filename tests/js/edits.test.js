import assert from "node:assert/strict";
import test from "node:test";
import { changeSessions, freeName, moveTrials, painted, same, setIn, setTrials, spliceTrials, withCues, withProbe } from "../../assets/js/edits.js";

const trial = (shock, cue = "A") => [[cue], shock, false];
const session = (name, shocks, iti = "180s") => ({ name, trials: shocks.map((shock) => trial(shock)), iti });
const shocks = ({ trials }) => trials.map(([, shock]) => shock);

test("a shock that is toggled off and on is as strong as before, even under another cue", () => {
  const off = painted(false)(trial(0.5));
  assert.equal(off[1], 0);
  assert.deepEqual(painted(true)(off), trial(0.5));
  assert.deepEqual(painted(true)(withCues(["B"])(off)), trial(0.5, "B"));
  assert.deepEqual(painted(true)(trial(0)), trial(1));
  assert.deepEqual(painted(true)(trial(0.3)), trial(0.3));
});

test("a probe has no shock, takes no paint, and gives back only the shock that it took", () => {
  const probe = withProbe(true)(trial(0.5));
  assert.deepEqual(painted(true)(probe).slice(0, 3), [["A"], 0, true]);
  assert.deepEqual(withProbe(false)(probe), trial(0.5));
  assert.deepEqual(withProbe(false)(withProbe(true)(painted(false)(trial(1)))), trial(0));
});

test("a list of intervals keeps one for each gap", () => {
  const listed = session("S", [1, 1, 0], ["1s", "2s"]);
  assert.deepEqual(spliceTrials(listed, 0, 1).iti, ["2s"]);
  assert.deepEqual(spliceTrials(listed, 1, 0, [trial(0)]).iti, ["1s", "2s", "2s"]);
  assert.deepEqual(setTrials(listed, [trial(0), trial(0), trial(0)]).iti, ["1s", "2s"]);
  assert.equal(setTrials(listed, [trial(0)]).iti, "2s");
});

test("trials move within a session and between two", () => {
  const sessions = [session("S", [1, 0, 0]), session("T", [0])];
  assert.deepEqual(moveTrials(sessions, 0, 0, 1, 0, 2).map(shocks), [[0, 0, 1], [0]]);
  assert.deepEqual(moveTrials(sessions, 0, 0, 2, 1, 1).map(shocks), [[0], [0, 1, 0]]);
});

test("a change reaches the named session alone, in one group or in all that have it", () => {
  const groups = ["S", "S", "T"].map((name, i) => ({ name: `G${i}`, sessions: [session(name, [0])] }));
  const left = (allGroups) => changeSessions({ groups }, { group: "G1", session: "S", allGroups }, () => []).groups.map(({ sessions }) => sessions.length);
  assert.deepEqual(left(false), [1, 0, 1]);
  assert.deepEqual(left(true), [0, 0, 1]);
});

test("free names, equality and paths", () => {
  assert.equal(freeName("Test 2", [{ name: "Test 2" }, { name: "Test 3" }]), "Test 4");
  assert.ok(same({ a: [1, { b: null }] }, { a: [1, { b: null }] }));
  assert.ok(!same({ a: [1] }, { a: [1, 2] }));
  assert.deepEqual(setIn({ a: { b: 1 } }, ["a", "c", "d"], 2), { a: { b: 1, c: { d: 2 } } });
  assert.deepEqual(Object.keys(setIn({}, ["__proto__", "x"], 1)), ["__proto__"]);
});
