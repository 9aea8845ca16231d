// A field that opens over a label on the timeline.
import { clamp } from "../dom.js";
import { field } from "../field.js";
import { state } from "../store.js";
import { focusTimeline } from "./geometry.js";

export function editInPlace(label, spec, text, width = 110) {
  const root = document.getElementById("timeline");
  const [box, frame] = [label.getBoundingClientRect(), root.getBoundingClientRect()];
  focusTimeline(); // which closes any other
  const editor = field(spec);
  editor.classList.add("in-place");
  editor.style.width = `${width}px`;
  const [x, y] = [box.left + box.width / 2 - frame.left, box.top + box.height / 2 - frame.top].map((size) => size / state.magnify);
  editor.style.left = `${clamp(x - width / 2, 4, root.clientWidth - width - 4)}px`;
  editor.style.top = `${y - 14}px`;
  editor.show(text);
  editor.addEventListener("finished", () => document.activeElement === editor.input && focusTimeline());
  editor.input.addEventListener("blur", () => {
    editor.letGo();
    editor.remove();
  });
  root.append(editor);
  editor.input.focus();
  editor.input.select();
}
