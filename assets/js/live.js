// Keeps the plots in step with the document.
import { post } from "./api.js";
import { drawPlot, mainPlot } from "./plot.js";
import { state, update, watch } from "./store.js";

const POLL_MS = 120;

let [version, isBusy, nextPoll] = [0, false, null];
let turns = 0; // counts replies, so that a delayed one cannot follow a later one

async function ask() {
  const { doc, pinned, view, magnify } = state;
  clearTimeout(nextPoll);
  const began = performance.now();
  const reply = await post("experiment", { protocol: doc, pinned, view, magnify }, true);
  return { ...reply, doc, view, took: Math.min(performance.now() - began, 1000) };
}

async function take(reply, isLatest) {
  const turn = ++turns;
  const problem = reply instanceof Error ? reply.message : reply.refusal;
  if (problem) {
    showPanel("refusal", problem, false);
    return update({ problem, stale: !isLatest(), ...(reply.refusal && { reply }) });
  }
  const { figures = {}, ...rest } = reply;
  const running = reply.job?.state === "running";
  // Until a slow model has its first curves, the old ones stay, faded.
  const waiting = Boolean(reply.compiling) || (reply.blank && running);
  if (!waiting) {
    showPanel(reply.view.panel, reply.caption, Boolean(figures.panel));
    // All are measured before any is drawn, which saves the browser a layout.
    const places = Object.keys(figures).map((name) => [name, mainPlot(name).getBoundingClientRect()]);
    for (const [name, size] of places) drawPlot(mainPlot(name), figures[name], size);
  }
  // The plots are painted first, and the shading and read-outs in the next frame.
  if (isLatest() && !document.hidden) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 4)));
  if (turn !== turns) return;
  const latest = isLatest();
  update({ reply: rest, problem: null, stale: !latest || waiting });
  if (latest && (running || reply.compiling)) nextPoll = setTimeout(request, waiting ? POLL_MS / 3 : POLL_MS + 3 * reply.took);
}

// Before drawing, since a plot takes its size from the room that it has.
function showPanel(panel, caption, hasFigure) {
  const tracks = document.getElementById("tracks");
  if (tracks.dataset.panel !== panel) tracks.dataset.panel = panel;
  if (panel === "trials") return;
  document.getElementById("caption").textContent = caption ?? "";
  mainPlot("panel").hidden = !hasFigure;
}

// One request is in flight, and the latest state wins.
function request() {
  version += 1;
  if (!isBusy) exchange();
}

async function exchange() {
  const asked = version;
  isBusy = true;
  const reply = await ask().catch((error) => error);
  isBusy = false;
  if (asked !== version) exchange();
  take(reply, () => asked === version);
}

export function refresh() {
  state.stale = true; // the listeners that follow will see it
  request();
}

// Started before the widgets, so that the server is at work while they redraw.
export const startLive = () => watch(["doc", "view", "pinned", "magnify", "home"], refresh);
