// A tool's form in the sidebar, and its result under the timeline.
import { attempt } from "./actions.js";
import { post } from "./api.js";
import { startJob, stopJob } from "./background-job.js";
import { config } from "./config.js";
import { button, download, dropdown, h, morph, setOptions } from "./dom.js";
import { optionsForm } from "./form.js";
import { downloadPlot, drawPlot } from "./plot.js";
import { queueText } from "./status.js";
import { commit, setView, state, watch } from "./store.js";

// So that a first click on Run does something worth seeing.
function suggestions(tool) {
  const { groups } = state.doc;
  if (tool !== "search") return { lower: groups[1]?.name };
  const length = groups[0].sessions.find(({ name }) => name === state.reply?.windows?.baseline.session)?.trials.length ?? 0;
  return { goal: "freezing", minimize: state.reply?.windows?.test.session, shocks: String(Math.min(5, Math.floor(length / 4))), free_tail: String(Math.floor((length * 3) / 8)) };
}

const openPick = attempt(async (tool, pick) => {
  const doc = await post(`tools/${tool}/open`, { pick });
  // A fit changes only the model and its settings, whatever else has been edited meanwhile.
  commit(config.tools[tool].needsData ? { ...state.doc, model: doc.model, settings: doc.settings } : doc);
});

function runBar(tool, text, body) {
  const run = button(text, () => startJob(tool, body()), { class: "primary" });
  const [cancel, progress, note] = [button("Cancel", stopJob), h("progress", { "aria-label": "Progress" }), h("span", { class: "help" })];
  watch(
    () => [state.job],
    () => {
      const running = state.job?.state === "running";
      const own = running && state.job.tool === tool;
      cancel.hidden = progress.hidden = !own;
      run.hidden = own;
      if (own) progress.value = state.job.done;
      note.textContent = own ? queueText(state.job) : running ? "This stops the job that is running." : "";
    },
  );
  return h("div", { class: "run-bar" }, run, cancel, progress, note);
}

function toolSide(root, isShown, ...parts) {
  const side = root.appendChild(h("div", { class: "side tool" }, parts));
  watch(() => [isShown()], () => (side.hidden = !isShown()));
  return side;
}

export function mountToolForms(root) {
  for (const [tool, { title, purpose, options }] of Object.entries(config.tools)) {
    const form = optionsForm(tool, options, () => suggestions(tool));
    const bar = runBar(tool, `Run ${title.toLowerCase()}`, () => ({ protocol: state.doc, options: form.values() }));
    toolSide(root, () => state.view.panel === tool, h("h2", {}, title), h("p", {}, purpose), bar, form);
    watch(() => [state.view.panel === tool && state.reply, state.forms], () => state.view.panel === tool && form.show());
    watch(() => [state.outcomes[tool]], () => form.showError(state.outcomes[tool]?.error));
  }
}

const resultTable = ({ columns, rows, verb = "Open" }) =>
  h(
    "table",
    { class: "table" },
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", {}, name)), rows.some(({ pick }) => pick) && h("td"))),
    h("tbody", {}, rows.map(({ cells, pick }) => h("tr", {}, cells.map((text) => h("td", {}, text)), pick && h("td", {}, button(verb, null, { class: "quiet", "data-pick": JSON.stringify(pick) }))))),
  );

// Shows the outcome of the tool whose panel is open.
export function mountOutcome(root) {
  const [summary, error, aged] = [h("p", { role: "status" }), h("p", { class: "form-error" }), h("p", { class: "help" })];
  const warning = h("p", { class: "tool-warning" });
  const plot = h("div", { id: "tool-plot", class: "figure" });
  const table = h("div", { class: "tool-table", tabindex: 0 }, h("table"));
  const tool = () => state.view.panel;
  const name = () => `${tool()} ${state.outcomes[tool()].model} ${state.doc.name}`;
  const apply = button("Apply to the page", () => openPick("fit", []), { class: "primary" });
  const curves = button("See the curves", () => setView({ panel: "trials" }), { class: "quiet" });
  const choice = dropdown("Figure", [], () => draw());
  const actions = h(
    "div",
    { class: "bar" },
    apply,
    choice,
    aged,
    h("span", { class: "spacer" }),
    curves,
    button("CSV", attempt(async () => download(await post(`tools/${tool()}/table`), name(), "csv")), { class: "quiet" }),
    ["svg", "png"].map((format) => button(format.toUpperCase(), () => downloadPlot(plot, name(), format), { class: "quiet" })),
  );
  const body = h("div", { class: "tool-body" }, table, h("div", { class: "tool-figure" }, plot));
  root.append(summary, warning, error, body, actions);
  table.addEventListener("click", ({ target }) => target.dataset.pick && openPick(tool(), JSON.parse(target.dataset.pick)));

  function draw() {
    const outcome = state.outcomes[tool()] ?? {};
    root.hidden = !(tool() in config.tools);
    root.parentElement.classList.toggle("showing-tool", !root.hidden);
    const running = state.job?.state === "running" && state.job.tool === tool();
    root.dataset.state = running ? "running" : outcome.figures ? "done" : "empty";
    summary.textContent = outcome.summary ?? (running ? "Starting… A tool's first use also compiles it." : "Choose the options in the side panel, and run it.");
    warning.textContent = outcome.warnings?.join("\n") ?? "";
    warning.hidden = !warning.textContent;
    error.textContent = outcome.error ?? "";
    body.hidden = actions.hidden = !outcome.figures;
    table.hidden = !outcome.table;
    if (root.hidden || !outcome.figures) return;
    const names = Object.keys(outcome.figures);
    setOptions(choice, names.map((one) => [one, one]), names.includes(choice.value) ? choice.value : names[0]);
    choice.hidden = names.length < 2;
    curves.hidden = config.tools[tool()].needsData;
    apply.hidden = tool() !== "fit";
    table.classList.toggle("narrow", Boolean(outcome.table?.narrow));
    if (outcome.table) morph(table.firstChild, resultTable(outcome.table));
    drawPlot(plot, outcome.figures[choice.value]);
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points }) => points[0].customdata && openPick(tool(), points[0].customdata));
  }
  watch(() => [tool(), state.outcomes[tool()], state.job?.state, state.magnify], draw);
  watch(
    () => [state.doc, tool(), state.outcomes],
    () => {
      const outcome = state.outcomes[tool()];
      const clickable = outcome?.figures?.Result?.data.some((trace) => trace.customdata);
      aged.textContent = outcome?.doc !== state.doc ? "The protocol or its settings have changed since this was run." : clickable ? "Click a point to open it on the timeline." : "";
    },
  );
}
