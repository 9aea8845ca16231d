// The timeline by keyboard.
import * as actions from "../actions.js";
import { selectedGroup, selectedSession, setView, state } from "../store.js";
import { revealSelection, zoom } from "./geometry.js";

export const KEY_HELP =
  "Arrows move, Shift extends, Alt moves trials. Space: shock. P: probe. I: insert. Delete. Enter: type trials; Escape: back. + − 0: zoom.";

function step(direction, { shiftKey, altKey }) {
  const { group, session, anchor, focus } = state.selection;
  const next = focus + direction;
  if (altKey) actions.nudgeTrials(direction);
  else if (shiftKey) actions.select(group, session, anchor, next);
  else if (next in (selectedSession()?.trials ?? [])) actions.select(group, session, next);
  else if (session + direction in selectedGroup().sessions) actions.select(group, session + direction, direction > 0 ? 0 : Infinity);
}

function jump(trial, { shiftKey }) {
  const { group, session, anchor } = state.selection;
  actions.select(group, session, shiftKey ? anchor : trial, trial);
}

function changeRow(direction) {
  const { group, session, anchor, focus } = state.selection;
  actions.select(group + direction, session, anchor, focus);
}

function typeTrials() {
  const input = document.getElementById("session-trials");
  if (!input.checkVisibility()) setView({ panel: "trials" });
  input.focus();
}

const KEYS = {
  arrowleft: (event) => step(-1, event),
  arrowright: (event) => step(1, event),
  arrowup: () => changeRow(-1),
  arrowdown: () => changeRow(1),
  home: (event) => jump(0, event),
  end: (event) => jump(Infinity, event),
  " ": actions.toggleShock,
  p: actions.toggleProbe,
  i: actions.insertTrials,
  insert: actions.insertTrials,
  delete: actions.deleteTrials,
  backspace: actions.deleteTrials,
  enter: () => (selectedSession() ? typeTrials() : actions.addSession()),
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: () => setView({ window: null }),
};

export function listenToKeys(rows) {
  rows.addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action(event);
    revealSelection();
  });
}
