import assert from "node:assert/strict";
import test from "node:test";
import { dataAfterRenames, followRenames } from "../../assets/js/renames.js";

const design = (groups) => ({ groups: Object.entries(groups).map(([name, sessions]) => ({ name, sessions: [...sessions].map((one) => ({ name: one })) })) });
const KINDS = { search: { group: "group", session: "session", shocks: "text" }, sweep: { x: "quantity", measure: "session" } };
const forms = { search: { group: "H", session: "e", shocks: "e" }, sweep: { x: "after:e", measure: "e" } };
const before = design({ G: "et", H: "et" });
const follow = (doc, entries = []) => followRenames(before, { doc, forms, entries }, KINDS);

test("forms follow a session that is renamed in every group", () => {
  assert.deepEqual(follow(design({ G: "xt", H: "xt" })).forms, { search: { group: "H", session: "x", shocks: "e" }, sweep: { x: "after:x", measure: "x" } });
});

test("a name that another group keeps changes only for a tool of that one group", () => {
  assert.deepEqual(follow(design({ G: "et", H: "xt" })).forms, { ...forms, search: { ...forms.search, session: "x" } });
  assert.deepEqual(follow(design({ G: "xt", H: "et" })).forms, forms);
});

test("sessions are followed within a list of gaps", () => {
  const study = { doc: design({ G: "xt", H: "xt" }), forms: { search: { gaps: "t = 1d, 2d; e=3h" } }, entries: [] };
  assert.equal(followRenames(before, study, { search: { gaps: "gaps" } }).forms.search.gaps, "t = 1d, 2d; x=3h");
});

test("typed text that is waiting follows its group", () => {
  const { entries, forms: after } = follow(design({ G: "et", K: "et" }), [{ where: { group: "H", session: "t" } }]);
  assert.deepEqual(entries, [{ where: { group: "K", session: "t" } }]);
  assert.equal(after.search.group, "K");
});

test("moving or deleting is no renaming", () => {
  for (const after of [
    { G: "te", H: "te" },
    { G: "t", H: "t" },
    { H: "et", G: "et" },
  ])
    assert.deepEqual(follow(design(after)), {});
});

test("the data's labels go on meaning what they did", () => {
  const data = { mapping: { sessions: { day2: "e" } } };
  assert.deepEqual(dataAfterRenames(before, design({ G: "xt", H: "xt" }), data).mapping, { sessions: { day2: "x", e: "x" } });
  assert.equal(dataAfterRenames(before, before, data), data);
});
