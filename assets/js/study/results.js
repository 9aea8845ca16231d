// Running a tool, and keeping what it finds as a record in the study that asked.
import { post } from "../api.js";
import { newId, pause, timeNow } from "../dom.js";
import { attempt, commit, state, update } from "../store.js";
import { amend, startStudy } from "./studies.js";

const POLL_MS = 200;
const cancelled = new Set();

export const jobsHere = () => state.jobs.filter(({ home }) => home.id === state.home.id);
export const cancel = (name) => cancelled.add(name);
export const recordOf = (id) => state.results.find((one) => one.id === id);
export const changeRecord = (id, changes) => update({ results: state.results.map((one) => (one.id === id ? { ...one, ...changes } : one)) });

function withRecord({ results, parts }, record, added) {
  const index = results.findIndex(({ id }) => id === record.id);
  const number = Math.max(0, ...results.map((one) => one.number)) + 1;
  return { results: index < 0 ? [...results, { number, ...record }] : results.with(index, { ...results[index], ...record }), parts: { ...parts, ...added } };
}

export async function run(tool) {
  if (jobsHere().some((job) => job.tool === tool)) return;
  const { doc, data, forms, home, parts, choices } = state;
  const [name, made] = [newId(), timeNow()];
  const setError = (text) => home.id === state.home.id && update({ errors: { ...state.errors, [tool]: text } });
  setError("");
  update({ jobs: [...state.jobs, { name, tool, home }], choices: { ...choices, result: {} } });
  try {
    const question = await post("tools/start", { name, tool, protocol: doc, form: forms[tool], data });
    let status = { state: "running", steps: 0, found: null, answer: null, message: "", done: 0, position: 0 };
    for (let took = 0; status.state === "running"; ) {
      await pause(POLL_MS + 4 * took);
      if (cancelled.has(name)) await post("jobs/background/stop", { name }, true);
      const began = performance.now();
      status = await post("tools/follow", { name, steps: status.steps }, true);
      took = Math.min(performance.now() - began, 200);
      const { found, answer, message, done, position } = status;
      update({ jobs: state.jobs.map((job) => (job.name === name ? { ...job, done, position } : job)) });
      if (!found) continue;
      const finished = status.state === "finished";
      const record = { id: name, made, question, ...found, warnings: [...found.warnings, message].filter(Boolean), finished, in_report: finished };
      await amend(home, (study) => withRecord(study, record, { [name]: answer, ...(data && { [data.digest]: parts[data.digest] }) }));
    }
    if (!status.found) setError(status.message || "It was cancelled.");
  } catch (error) {
    setError(error.message);
  }
  await post("jobs/background/forget", { name }).catch(() => {});
  update({ jobs: state.jobs.filter((job) => job.name !== name) });
}

// Makes the edits that a row or a point stands for, on the design as it is now.
export const pick = attempt(async (id, edits) => {
  const current = state.doc;
  if (!recordOf(id)) return;
  const doc = await post("tools/pick", { base: recordOf(id).question.protocol, current, edits });
  if (state.doc !== current) return pick(id, edits);
  commit(doc);
  changeRecord(id, { opened: edits });
});

export async function reopen(id) {
  const [record, { parts, view }] = [{ ...recordOf(id), opened: [] }, state];
  const { protocol, data, tool, options } = record.question;
  const doc = await post("tools/pick", { base: protocol, current: protocol, edits: [] });
  await startStudy({ doc, data, parts, view: { panel: view.panel }, side: "tool", results: [record], forms: { [tool]: options } });
}
