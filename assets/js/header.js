// The views, the protocol's name, undo, and the menus.
import { config } from "./config.js";
import { button, clamp, h, iconButton, menuButton } from "./dom.js";
import { copyAsPython, downloadFrom, downloads } from "./export.js";
import { field } from "./field.js";
import { askForPaste, openFile, saveStudy, shareLink } from "./open.js";
import { attempt, currentView, redo, setView, state, undo, update, watch } from "./store.js";
import { startStudy } from "./study/studies.js";

const openLibrary = (shelf) => update({ choices: { ...state.choices, shelf, search: "" } });

const fileMenu = () => [
  ["New study", attempt(() => startStudy({ doc: config.newDocument, origin: "new" }))],
  ["My studies…", () => openLibrary("mine")],
  ["Open a file…", openFile],
  ["Paste a design…", () => askForPaste()],
  ["Save the study as a file", () => saveStudy(state)],
  ["Save its protocol alone (YAML)", downloadFrom("save", "", "yaml")],
];

const shareMenu = () => [
  ["Copy a link", shareLink],
  ["Copy as Python", copyAsPython],
];

// Other text has the browser's own undo. A field that is being typed in takes that back first.
function undoKeys(event) {
  const key = event.key.toLowerCase();
  const isOtherText = event.target.matches("textarea, [type=text]:not([data-undoes]), dialog *");
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isOtherText || event.defaultPrevented) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

export function mountHeader(root) {
  const name = field({ label: "Study name", kind: "title", id: "protocol-name" });
  const undoButton = iconButton("undo", "Undo", undo);
  const redoButton = iconButton("redo", "Redo", redo);
  const tabs = config.views.filter(({ title }) => title).map(({ title, panels }) => button(title, () => setView({ panel: Object.keys(panels)[0] })));
  const views = h("nav", { class: "tabs", "aria-label": "Views" }, tabs);
  watch(["view.panel"], () => {
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.textContent === currentView().title);
    document.body.dataset.view = currentView().name;
  });
  const present = button("Present", () => update({ presenting: !state.presenting, magnify: state.presenting ? 1 : clamp(innerWidth / 1150, 1.2, 2) }), {
    title: "Larger type and fewer controls, for a projector",
  });
  watch(["presenting"], () => {
    present.setAttribute("aria-pressed", state.presenting);
    document.body.classList.toggle("presenting", state.presenting);
    document.documentElement.style.setProperty("--magnify", String(state.magnify));
  });
  root.append(
    h("h1", {}, h("img", { src: "assets/icon.svg", alt: "" }), "lcdash"),
    views,
    name,
    undoButton,
    redoButton,
    button("Library", () => openLibrary("presets"), { class: "primary" }),
    menuButton("File", fileMenu),
    menuButton("Share", shareMenu),
    menuButton("Download", downloads),
    present,
  );
  addEventListener("keydown", undoKeys);
  watch(["doc", "past", "future"], () => {
    name.show(state.doc.name);
    undoButton.disabled = !state.past.length;
    redoButton.disabled = !state.future.length;
  });
}
