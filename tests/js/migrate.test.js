import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { studiesInFormat1 } from "../../assets/js/study/migrate.js";

const stored = JSON.parse(readFileSync(new URL("../stored/browser-storage-1.json", import.meta.url)));

test("runs of trials are unpacked, in the open work and in the list", () => {
  for (const text of Object.values(stored)) {
    const [{ doc }] = studiesInFormat1(text);
    assert.deepEqual(doc.groups[0].sessions[0].trials.map(String), ["A,1,false", "A,1,false", "tone,B,0.5,false"]);
  }
});

test("the work behind a lesson becomes a study of its own, and the history stays", () => {
  const lesson = { id: "one", index: 1, chosen: null, steps: ["first", "second"], own: { doc: { name: "Mine" } } };
  const [own, open] = studiesInFormat1(JSON.stringify({ format: 1, doc: { name: "Lesson" }, lesson, past: [{ doc: { name: "Before" } }] }));
  assert.equal(own.doc.name, "Mine");
  assert.deepEqual([open.lesson, open.parts.lesson, open.past[0].doc.name], [{ id: "one", index: 1, chosen: null }, lesson.steps, "Before"]);
});

test("another format is refused", () => assert.throws(() => studiesInFormat1('{"format": 3}')));
