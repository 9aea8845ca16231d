// Where things are: trial units to pixels, and back.
import { config } from "../config.js";
import { clamp } from "../dom.js";
import { setView, state } from "../store.js";

export const ROW_HEIGHT = 54;
export const HEAD_HEIGHT = 18; // the strip with a session's name
const FEWEST_IN_VIEW = 8;

export const geometry = {
  element: null,
  pixels: 1,
  // In trial units, apart from `unit`, which is the pixels of one.
  ...{ left: 0, right: 1, width: 1, gap: 1, unit: 1, starts: [] },
  margin: config.margins.left,
  x: (unit) => (unit - geometry.left) * geometry.unit,
  unitAt: (clientX) => geometry.left + (clientX - geometry.element.getBoundingClientRect().left) / state.magnify / geometry.unit,
};

export const focusTimeline = () => geometry.element.focus({ preventScroll: true });

export const sessionWidth = (session) => session.trials.length || geometry.gap;

// Python lays out the axis. Until it has seen an edit, sessions just make room for each other.
export function measure() {
  const axis = state.reply?.axis ?? { starts: [], gap: 1.75, width: 10 };
  let width = axis.width;
  geometry.gap = axis.gap;
  geometry.starts = state.doc.groups.map(({ sessions }, group) => {
    let earliest = 0;
    return sessions.map((session, index) => {
      const start = Math.max(earliest, axis.starts[group]?.[index] ?? 0);
      earliest = start + sessionWidth(session) + axis.gap;
      width = Math.max(width, earliest - axis.gap);
      return start;
    });
  });
  const [left, right] = state.view.window ?? [0, width];
  Object.assign(geometry, { width, left, right, unit: geometry.pixels / (right - left) });
}

export function groupAt(clientY) {
  const { top, height } = geometry.element.getBoundingClientRect();
  const count = state.doc.groups.length;
  return clamp(Math.floor(((clientY - top) / height) * count), 0, count - 1);
}

// The session nearest to x, with the place in it, which may be outside its trials.
export function nearestSession(group, x) {
  const { sessions } = state.doc.groups[group];
  const session = Math.max(
    geometry.starts[group].findLastIndex((start) => start - geometry.gap / 2 <= x),
    0,
  );
  return sessions.length ? { session, place: x - geometry.starts[group][session] } : null;
}

export function trialAt(group, x) {
  const near = nearestSession(group, x);
  const trial = near && Math.floor(near.place);
  return near && trial in state.doc.groups[group].sessions[near.session].trials ? { session: near.session, trial } : null;
}

export function showWindow(left, span) {
  const size = Math.max(span, FEWEST_IN_VIEW);
  const start = clamp(left, 0, geometry.width - size);
  setView({ window: size >= geometry.width ? null : [start, start + size] });
}

export function selectionUnit() {
  const { group, session, focus } = state.selection;
  return (geometry.starts[group][session] ?? 0) + focus + 0.5;
}

export function zoom(factor, around = clamp(selectionUnit(), geometry.left, geometry.right)) {
  const span = Math.max((geometry.right - geometry.left) / factor, FEWEST_IN_VIEW);
  showWindow(around - (span * (around - geometry.left)) / (geometry.right - geometry.left), span);
}

export function revealSelection() {
  const [x, span] = [selectionUnit(), geometry.right - geometry.left];
  if (x < geometry.left || x > geometry.right) showWindow(x - span / 2, span);
}
