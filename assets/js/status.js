// One line that says whether the plots are current, and how far to trust them.
import { post } from "./api.js";
import { button, h, iconButton } from "./dom.js";
import { refresh } from "./live.js";
import { state, update, watch } from "./store.js";

const [FADE_AFTER_MS, TOAST_MS] = [200, 10_000];

function describe() {
  const { reply, stale, problem, offline, unstored, entries } = state;
  if (unstored) return ["error", "This browser cannot store the study, perhaps for lack of room. Save it as a file, under File."];
  const typed = entries.length ? ` What you typed (${entries.map(({ text }) => `“${text.slice(0, 20)}”`).join(", ")}) will be applied when it is back.` : "";
  if (offline) return ["error", `The server is not answering, so results are out of date. Your work is kept in this browser.${typed}`];
  if (problem) return ["error", `This cannot be simulated. ${problem}`];
  if (reply?.compiling) return ["busy", reply.compiling];
  if (!reply) return ["busy", "Starting…"];
  const { job } = reply;
  if (job?.state === "running") {
    const early = job.steps ? "These are rough values. Sharpening…" : "Computing… A model's first use also compiles it.";
    return ["busy", job.position ? `Waiting: number ${job.position} in the queue.` : early];
  }
  if (job) return ["warning", `These values are unfinished. ${job.message}`];
  if (reply.warnings.length) return ["warning", [...reply.warnings, ...reply.notes].join(" ")];
  const accuracy = reply.accuracy ? `P(shock) is accurate to about ${Math.max(reply.accuracy, 0.001).toFixed(3)}.` : "Computed exactly.";
  return [stale ? "updating" : "ready", [accuracy, ...reply.notes].join(" ")];
}

// A notice says what went wrong, and stays. A toast says what happened, and goes.
function message(key, role) {
  const dismiss = () => update({ [key]: null });
  const element = h("div", { id: key, role });
  let timer = null;
  watch([key], () => {
    const [text, action] = Array.isArray(state[key]) ? state[key] : [state[key]];
    element.hidden = !text;
    element.replaceChildren(h("span", {}, text), action ? button(action[0], action[1], { class: "quiet" }) : "", iconButton("close", "Dismiss", dismiss));
    clearTimeout(timer);
    if (text && key === "toast") timer = setTimeout(dismiss, TOAST_MS);
  });
  return element;
}

export function mountStatus(root) {
  const words = h("span", { role: "status" });
  const progress = h("progress", { "aria-label": "Progress" });
  const tell = (verb) => () => post(`jobs/live/${verb}`).finally(refresh);
  const [cancel, resume] = [button("Cancel", tell("stop"), { class: "quiet" }), button("Finish", tell("forget"), { class: "quiet" })];
  const line = h("div", { id: "status", tabindex: 0 }, words, progress, cancel, resume);
  root.append(line, message("notice", "alert"), message("toast", "status"));
  // Fading waits a moment, which spares a quick answer a flicker and the browser a repaint.
  let fading = null;
  watch(["stale"], () => {
    clearTimeout(fading);
    if (state.stale) fading = setTimeout(() => root.classList.add("overdue"), FADE_AFTER_MS);
    else root.classList.remove("overdue");
  });
  watch(["reply", "stale", "problem", "offline", "unstored", "entries"], () => {
    const [kind, text] = describe();
    const job = state.problem || state.offline ? null : state.reply?.job;
    line.dataset.kind = kind;
    if (words.textContent !== text) words.textContent = text;
    progress.hidden = cancel.hidden = job?.state !== "running";
    resume.hidden = !job || job.state === "running";
    if (job) progress.value = job.done;
    root.dataset.plots = state.stale || state.entries.length ? "stale" : job ? "rough" : "current";
  });
}
