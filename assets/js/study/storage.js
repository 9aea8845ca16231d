// Studies in IndexedDB. Each has a summary, a body, and a record for each part of its bulk.
import { newId, timeNow } from "../dom.js";

const FORMAT = 2; // 1 was in localStorage; see migrate.js
const KEPT_STEPS = 30;

const settled = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
const under = (...start) => IDBKeyRange.bound(start, [...start, []]);

let database = null;

async function transact(mode, work) {
  database ??= settled(Object.assign(indexedDB.open("lcdash", FORMAT), { onupgradeneeded: ({ target }) => target.result.createObjectStore("studies") }));
  const transaction = (await database).transaction("studies", mode);
  const ended = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));
  return (await Promise.all([work(transaction.objectStore("studies")), ended]))[0];
}

// The parts that something in the study refers to.
export function partsInUse({ data, results, parts, past = [], future = [] }) {
  const sources = [data, ...[...past, ...future].map((step) => step.data), ...results.map(({ question }) => question.data)];
  const names = ["lesson", ...results.map(({ id }) => id), ...sources.map((source) => source?.digest)];
  return Object.fromEntries(names.filter((name) => parts[name]).map((name) => [name, parts[name]]));
}

export const listStudies = async () => (await transact("readonly", (store) => settled(store.getAll(under("summary"))))).sort((a, b) => b.time - a.time);

/** @returns {Promise<{ home: Home, study: any } | null>} */
export const loadStudy = (id) =>
  transact("readonly", async (store) => {
    const [summary, body, found] = await Promise.all([store.get(["summary", id]), store.get(["body", id]), store.getAll(under("part", id))].map(settled));
    const parts = Object.fromEntries(found);
    return summary ? { home: { id, revision: summary.revision, parts }, study: { ...body, parts } } : null;
  });

/** Never replaces what another tab wrote: then `home` moves to a new id. @param {Home} home */
export async function storeStudy(home, study, writer) {
  const { parts: _, ...body } = { ...study, past: study.past.slice(-KEPT_STEPS), future: study.future.slice(-KEPT_STEPS) };
  const parts = partsInUse({ ...study, ...body });
  const moved = await transact("readwrite", async (store) => {
    const stored = await settled(store.get(["summary", home.id]));
    const isTaken = stored && (home.borrowed || (stored.revision !== home.revision && stored.writer !== writer));
    const [id, revision] = [isTaken ? newId() : home.id, (stored?.revision ?? 0) + 1];
    const present = stored && !isTaken ? (home.parts ?? {}) : {};
    const { doc, data, results, origin } = study;
    const about = {
      name: doc.name,
      groups: doc.groups.map(({ name }) => name),
      data: data?.name,
      results: results.length,
      origin,
      copy: Boolean(isTaken || stored?.copy),
    };
    const time = study.kept ?? Date.now();
    store.put({ id, revision, writer, time, changed: timeNow(time), ...about }, ["summary", id]);
    store.put(body, ["body", id]);
    for (const [name, part] of Object.entries(parts)) if (part !== present[name]) store.put([name, part], ["part", id, name]);
    for (const name of Object.keys(present)) if (!(name in parts)) store.delete(["part", id, name]);
    return { id, revision };
  });
  Object.assign(home, moved, { parts, borrowed: false });
}

export const removeStudy = (id) => transact("readwrite", (store) => ["summary", "body", "part"].map((kind) => store.delete(under(kind, id))));
