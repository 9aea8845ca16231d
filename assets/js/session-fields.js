// How each part of a session is shown as text, in the editor or in place.
import { target } from "./actions.js";

const LABELS = { name: "Session name", trials: "Trials", after: "Gap before", iti: "Interval", context: "Context" };

export const SESSION_FIELDS = Object.fromEntries(Object.entries(LABELS).map(([kind, label]) => [kind, { label, kind, context: () => ({ where: target() }) }]));

export const sessionText = (session, part) => [session[part] ?? []].flat().join(", ");

export const cuesText = (cues) => cues.map((cue) => (/^[A-Z]$/.test(cue) ? cue : `(${cue})`)).join("");

/** @param {Trial} trial */
export const describeTrial = ([cues, shock, probe]) =>
  `${cuesText(cues) || "no cue"}, ${probe ? "probe" : shock === 1 ? "shock" : shock ? `shock ${shock}` : "no shock"}`;
