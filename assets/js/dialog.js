// A small modal dialog. Each action is [text, run], and the last is the main one.
import { button, h } from "./dom.js";
import { attempt } from "./store.js";

export function showDialog(title, parts, actions = []) {
  const choose = (run) => () => {
    dialog.close();
    attempt(run)();
  };
  const buttons = actions.map(([text, run], i) => button(text, choose(run), { class: i === actions.length - 1 && "primary" }));
  const dialog = h(
    "dialog",
    { class: "small", "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    parts.map((part) => (typeof part === "string" ? h("p", {}, part) : part)),
    h(
      "footer",
      {},
      button(actions.length ? "Cancel" : "Close", () => dialog.close()),
      buttons,
    ),
  );
  document.body.appendChild(dialog).showModal();
  return dialog;
}

// The text is shown too, since browsers offer the clipboard only to pages on HTTPS or localhost.
export function offerText(title, explanation, text, rows) {
  const area = h("textarea", { readonly: true, rows, "aria-label": title }, text);
  const note = h("p", { class: "help", role: "status" }, "Select it and copy it.");
  showDialog(title, [explanation, area, note]);
  area.select();
  area.scrollTop = 0;
  const sayCopied = () => (note.textContent = "It is on your clipboard.");
  navigator.clipboard?.writeText(text).then(sayCopied, () => {});
}
