// The model's assumptions and parameters, built from their declarations in Python.
import { chooseModel, declarations, setSetting } from "./actions.js";
import { config } from "./config.js";
import { button, checkbox, dropdown, h, iconButton, segmented } from "./dom.js";
import { field } from "./field.js";
import { commit, state, watch } from "./store.js";

const SLIDER_STEPS = 200;

const chosenValue = (setting) => state.doc.settings[setting.name] ?? setting.default;

// What the model used, where that is known: `auto` has been decided there.
function inEffect(name) {
  const value = chosenValue(declarations().find((one) => one.name === name));
  return value === "auto" ? (state.reply?.settings?.[name] ?? value) : value;
}

function slider(setting) {
  const [low, high] = setting.usual;
  const logarithmic = low > 0 && high / low >= 100;
  const scale = logarithmic ? Math.log : (value) => value;
  const input = h("input", { type: "range", min: 0, max: SLIDER_STEPS, step: 2, "aria-label": `${setting.title} slider` });
  let gesture = {};
  let own = null; // the value that the slider last set: rounding must not pull it back
  input.addEventListener("change", () => (gesture = {}));
  input.addEventListener("input", () => {
    const share = input.value / SLIDER_STEPS;
    const value = logarithmic ? low * (high / low) ** share : low + (high - low) * share;
    own = Number(value.toPrecision(2));
    setSetting(setting.name, own, { gesture });
  });
  input.show = (value) => {
    if (value !== own) input.value = (SLIDER_STEPS * (scale(Math.max(value, low)) - scale(low))) / (scale(high) - scale(low));
    own = value;
    input.setAttribute("aria-valuetext", value);
  };
  return input;
}

function numberField(setting) {
  const { name, title } = setting;
  const input = field({ label: title, kind: "setting", context: () => ({ model: state.doc.model, name }), id: `setting-${name}` });
  const showText = input.show;
  return Object.assign(input, { show: (value) => showText(String(value)) });
}

// A numeric assumption is also a switch: off is 0, and on is its last other value.
function onOff(setting) {
  let last = setting.default;
  const control = segmented(setting.title, Object.entries({ on: "On", off: "Off" }), (choice) => setSetting(setting.name, choice === "on" ? last : 0));
  const showChoice = control.show;
  control.show = (value) => {
    last = value || last;
    showChoice(value > 0 ? "on" : "off");
  };
  return control;
}

function controlsFor(setting, asSwitch) {
  const choose = (value) => setSetting(setting.name, value);
  if (setting.labels) return { below: segmented(setting.title, Object.entries(setting.labels), choose) };
  if (asSwitch && setting.usual) return { below: onOff(setting) };
  if (typeof setting.default !== "boolean") return { beside: numberField(setting), below: setting.usual && slider(setting) };
  const box = checkbox("", choose);
  box.input.setAttribute("aria-label", setting.title);
  return { beside: Object.assign(box, { show: (value) => (box.input.checked = value) }) };
}

function row(setting, asSwitch = false) {
  const { beside, below } = controlsFor(setting, asSwitch);
  const reset = iconButton("reset", `Reset ${setting.title.toLowerCase()}`, () => setSetting(setting.name, setting.default));
  const help = h("p", { class: "help" });
  const title = h("span", { class: "setting-title", title: setting.name }, setting.title, !asSwitch && setting.symbol && h("i", {}, setting.symbol));
  const element = h(
    "div",
    { class: "setting", "data-setting": setting.name },
    h("div", { class: "setting-head" }, title, !asSwitch && reset, beside, setting.unit && h("span", { class: "unit" }, setting.unit)),
    below,
    help,
  );
  element.show = () => {
    const value = chosenValue(setting);
    const unused = Object.entries(setting.needs).some(([name, needed]) => inEffect(name) !== needed);
    const decided = value !== inEffect(setting.name) ? ` Now: ${setting.labels[inEffect(setting.name)]}.` : "";
    const text = setting.sentence + decided + (unused ? " Not in use now." : "");
    if (help.textContent !== text) help.textContent = text;
    reset.style.visibility = value === setting.default ? "hidden" : "";
    element.classList.toggle("unused", unused);
    beside?.show(value);
    below?.show(value);
  };
  return element;
}

export function mountSettings(root) {
  const model = dropdown(
    "Model",
    Object.entries(config.models).map(([name, { title }]) => [name, title]),
    chooseModel,
  );
  const summary = h("p", { class: "help" });
  root.append(h("div", { class: "setting model-choice" }, model, summary));
  const panel = root.appendChild(h("div", { id: "settings" }));
  const resetAll = button("Reset all to defaults", () => commit({ ...state.doc, settings: {} }));
  let rows = [];
  watch(["doc.model"], () => {
    const isAssumption = (setting) => setting.section === "Assumptions";
    const switches = declarations()
      .filter(isAssumption)
      .map((setting) => row(setting, true));
    const parameters = declarations().filter((setting) => !isAssumption(setting) || setting.usual);
    const sections = Map.groupBy(parameters, (setting) => (isAssumption(setting) ? "Response" : setting.section));
    const order = [...new Set(parameters.filter((setting) => !isAssumption(setting)).map((setting) => setting.section))];
    const details = h("details", { id: "parameters" }, h("summary", {}, "Parameters"));
    details.open = switches.length < 3;
    model.value = state.doc.model;
    summary.textContent = config.models[state.doc.model].summary;
    rows = [...switches];
    for (const section of order) {
      const added = sections.get(section).map((setting) => row(setting));
      details.append(h("h3", {}, section), ...added);
      rows.push(...added);
    }
    panel.replaceChildren(h("h2", {}, "Assumptions"), ...switches, details, resetAll);
  });
  watch(
    () => [state.home, state.doc.model, state.doc.settings, JSON.stringify(state.reply?.settings)],
    () => {
      for (const one of rows) one.show();
      resetAll.hidden = !Object.keys(state.doc.settings).length;
    },
  );
}
