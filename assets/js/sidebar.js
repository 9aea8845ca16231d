// The sidebar: a card for a lesson or a figure, and under it a tool's options, the model, the explanation or the notes.
import { showSide } from "./actions.js";
import { config } from "./config.js";
import { button, byId, h } from "./dom.js";
import { markLessons } from "./lesson.js";
import { mountSettings } from "./settings.js";
import { commit, state, watch } from "./store.js";
import { mountTransport } from "./transport.js";

const SIDES = { tool: "Options", model: "Model", explain: "Explain", about: "About" };

function mountDescription(root) {
  const area = h("textarea", { rows: 4, "aria-label": "Description", placeholder: "Describe the design, for the report." });
  let gesture = null;
  area.onfocus = () => (gesture = {});
  area.oninput = () => commit({ ...state.doc, description: area.value }, { gesture });
  root.append(area);
  watch(["doc.description"], () => area.value !== (state.doc.description ?? "") && (area.value = state.doc.description ?? ""));
}

export function mountSidebar() {
  const tabs = h("div", { class: "tabs" });
  const hasForm = () => state.view.panel in config.optionKinds;
  markLessons();
  byId("side-top").append(tabs);
  mountSettings(byId("side-model"));
  mountTransport(byId("transport"));
  mountDescription(byId("description"));
  for (const [side, title] of Object.entries(SIDES)) {
    const tab = tabs.appendChild(button(title, () => showSide(side)));
    watch(["side", "view.panel"], () => {
      tab.hidden = side === "tool" && !hasForm();
      tab.setAttribute("aria-pressed", state.side === side);
      byId(`side-${side}`).hidden = state.side !== side;
    });
  }
  watch(["view.panel", "home"], () => (hasForm() ? showSide("tool") : state.side === "tool" && showSide("model")));
}
