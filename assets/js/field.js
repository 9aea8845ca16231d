// A text field whose value Python reads. It applies as the user types, with no need for Enter. On a
// mistake it shows why beside itself and leaves the study as it was, as does Escape.
import { h, newId } from "./dom.js";
import { enter, readEntries, withdraw } from "./entries.js";
import { state } from "./store.js";

const PAUSE_MS = 350;

// `kind` is one of the fields of entries.js, and `context()` says what the text is for.
export function field({ label, kind, context = () => ({}), ...attributes }) {
  const message = h("span", { id: `error-${newId()}`, class: "field-error", role: "alert" });
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const input = h("input", { ...plain, "aria-label": label, "aria-describedby": message.id, "data-undoes": true, ...attributes });
  const element = h("span", { class: "field" }, input, message);
  let spell = null; // of typing, whose text the field shows in place of the study's
  let isTyping = false;
  let shown = { text: "", subject: null, home: null, doc: null };

  function setError(text) {
    message.textContent = text;
    input.setAttribute("aria-invalid", Boolean(text));
    if (text) message.style.left = `${-Math.max(input.getBoundingClientRect().left + message.offsetWidth - innerWidth + 8, 0)}px`;
  }

  // What was typed may still be on its way, to where it was meant for.
  function letGo() {
    if (spell) readEntries();
    [spell, isTyping] = [null, false];
    setError("");
    if (input.value !== shown.text) input.value = shown.text;
  }

  const isWaiting = () => state.entries.some(({ id }) => id === spell);

  function finish() {
    isTyping = false;
    if (isWaiting()) return readEntries();
    if (message.textContent) return;
    letGo();
    element.dispatchEvent(new Event("finished"));
  }

  input.addEventListener("input", () => {
    const id = isTyping ? spell : newId();
    [spell, isTyping] = [id, true];
    const verdict = (refusal) => {
      if (id !== spell) return false;
      setError(refusal);
      if (!isTyping) finish();
      return true;
    };
    enter({ id, field: kind, text: input.value, ...context() }, verdict, PAUSE_MS);
  });
  input.addEventListener("blur", finish);
  input.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !event.shiftKey;
    if (event.key === "Enter") finish();
    if (event.key !== "Escape" && !(isUndo && spell)) return;
    event.preventDefault();
    if (spell) withdraw(spell);
    letGo();
    if (!isUndo) finish();
  });

  // Shows the study's value, unless the user is changing that very value.
  function show(text, subject = null) {
    const isAnother = subject !== shown.subject || state.home !== shown.home;
    const isOvertaken = (text !== shown.text || state.doc !== shown.doc) && !isTyping && !isWaiting();
    shown = { text, subject, home: state.home, doc: state.doc };
    if (!spell || isAnother || isOvertaken) letGo();
  }
  return Object.assign(element, { input, show, letGo });
}
