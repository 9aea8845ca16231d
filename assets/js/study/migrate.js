// Work that was stored in format 1, in localStorage and sessionStorage, as studies.

// A session's trials were stored as runs of [count, ...trial].
function unpack(key, value) {
  return key === "trials" && "iti" in this ? value.flatMap(([count, ...trial]) => Array(count).fill(trial)) : value;
}

// From the text of either key. The study that was open comes last.
export function studiesInFormat1(text) {
  const { format, protocols, lesson, past = [], future = [], ...work } = JSON.parse(text, unpack);
  if (format !== 1) throw new Error("unknown format");
  if (protocols) return protocols.map(({ doc, kept }) => ({ doc, kept: Date.parse(kept) })).reverse();
  const { steps, own, ...place } = lesson ?? {};
  const shared = { data: null, lesson: lesson ? place : null, pinned: work.pinned, view: work.view };
  const history = { past: past.map((step) => ({ ...shared, ...step })), future: future.map((step) => ({ ...shared, ...step })) };
  return [...(own ? [own] : []), { ...work, ...history, lesson: shared.lesson, parts: steps ? { lesson: steps } : {} }];
}
