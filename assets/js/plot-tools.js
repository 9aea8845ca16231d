// What each plot shows.
import { dropdown, h } from "./dom.js";
import { setView, state, watch } from "./store.js";

export const RESPONSES = { freezing: "Freezing", p_shock: "P(shock)", log_ratio: "Two causes or one" };
export const STAGES = { before_cue: "before cue", after_cue: "after cue", after_outcome: "after outcome" };

export function mountPlotTools() {
  const response = dropdown("Response to plot", Object.entries(RESPONSES), (value) => setView({ response: value }));
  const stages = Object.entries(STAGES).map(([value, text]) => [value, `Causes ${text}`]);
  const stage = dropdown("Moment at which causes are shown", stages, (value) => setView({ stage: value }));
  document.getElementById("response-tools").append(h("div", { class: "plot-tools" }, response));
  document.getElementById("causes-tools").append(h("div", { class: "plot-tools" }, stage));
  watch(["view", "doc.groups.length", "doc.model"], () => {
    response.value = state.view.response;
    stage.value = state.view.stage;
    stage.hidden = response.lastChild.hidden = state.doc.model !== "latent-cause";
    document.getElementById("causes").classList.toggle("lines", stage.hidden);
    document.getElementById("causes").style.setProperty("--groups", `${state.doc.groups.length}`);
  });
}
