// Building elements. Text always goes in as text, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat()) if (child !== false && child != null) element.append(child);
  return element;
}

/** @returns {any} */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Makes `node` like `wanted`, keeping its elements, so that one under a finger or a click stays.
export function morph(node, wanted) {
  if (node.nodeName !== wanted.nodeName || node.nodeType === Node.TEXT_NODE) {
    if (!node.isEqualNode(wanted)) node.replaceWith(wanted);
    return;
  }
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const [present, children] = [[...node.childNodes], [...wanted.childNodes]];
  for (const extra of present.slice(children.length)) extra.remove();
  for (const [i, child] of children.entries()) present[i] ? morph(present[i], child) : node.append(child);
}

export const byId = (id) => document.getElementById(id);

export const newId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Local time, written as 2027-01-31 14:05.
export const timeNow = (time = Date.now()) => new Date(time).toLocaleString("sv").slice(0, 16);

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const button = (text, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, text);

const ICONS = {
  undo: "M6 3 2.5 6.5 6 10M3 6.5h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3.5 3.5L10 10M13 6.5H6.5a3.5 3.5 0 0 0 0 7H9",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 4v8M14 4v8M4.5 8h7M6 6 4.5 8 6 10M10 6l1.5 2-1.5 2",
  more: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  close: "M4 4l8 8M12 4l-8 8",
  reset: "M3 3v3.5h3.5M3.3 6.5A5 5 0 1 1 3.5 10",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
};

export const icon = (name) => svg("svg", { viewBox: "0 0 16 16", class: `icon ${name}`, "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) => button(icon(name), onclick, { class: "icon-button", title: label, "aria-label": label });

// Opens a list of actions under `trigger`. An item is [label, action, enabled = true].
function openMenu(trigger, items) {
  const choose = (action) => () => {
    menu.hidePopover();
    trigger.focus();
    action();
  };
  const buttons = items.map(([label, action, enabled = true]) => button(label, choose(action), { disabled: !enabled }));
  const menu = h("div", { popover: "auto", class: "menu" }, buttons);
  const usable = buttons.filter((item) => !item.disabled);
  menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    usable.at((usable.indexOf(document.activeElement) + step) % usable.length).focus();
  });
  (trigger.closest("main, header, aside, dialog") ?? document.body).append(menu);
  menu.showPopover();
  const { left, bottom } = trigger.getBoundingClientRect();
  menu.style.left = `${clamp(left, 4, innerWidth - menu.offsetWidth - 4)}px`;
  menu.style.top = `${clamp(bottom + 4, 4, innerHeight - menu.offsetHeight - 4)}px`;
  usable[0]?.focus();
}

export function menuButton(content, items, attributes) {
  const trigger = button(content, () => openMenu(trigger, items()), { "aria-haspopup": "true", ...attributes });
  return trigger;
}

// One choice among a few, as radio buttons. `show(value)` marks the current one.
export function segmented(label, choices, choose) {
  const name = newId();
  const inputs = choices.map(([value]) => h("input", { type: "radio", name, onchange: () => choose(value) }));
  const labels = choices.map(([, text, title], i) => h("label", { title }, inputs[i], h("span", {}, text)));
  const element = h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, labels);
  element.show = (current) => choices.map(([value], i) => (inputs[i].checked = value === current));
  return element;
}

export function checkbox(text, choose, title) {
  const input = h("input", { type: "checkbox", onchange: () => choose(input.checked) });
  return Object.assign(h("label", { class: "check", title }, input, text), { input });
}

export const labelled = (text, control, title, wide) => h("label", { class: wide ? "labelled wide" : "labelled", title }, h("span", {}, text), control);

export function setOptions(select, choices, current) {
  if (select.choices !== JSON.stringify(choices)) select.replaceChildren(...choices.map(([value, text]) => h("option", { value }, text)));
  select.choices = JSON.stringify(choices);
  if (current !== undefined) select.value = current;
  return select;
}

export function dropdown(label, choices, choose) {
  const select = h("select", { "aria-label": label, onchange: () => choose(select.value) });
  return setOptions(select, choices);
}

// Resolves only if some are chosen.
export function chooseFiles(accept, multiple = false) {
  const input = h("input", { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = () => input.files.length && resolve([...input.files]);
    input.click();
  });
}

export function download(blob, name, extension) {
  const link = h("a", { href: URL.createObjectURL(blob), download: `${fileName(name)}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const fileName = (name) =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 80)
    .replace(/^-|-$/g, "") || "protocol";
