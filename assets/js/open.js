// Starting a study from the library, a link, a file or pasted text; and saving one as a link or a file.
import { sceneState } from "./actions.js";
import { post } from "./api.js";
import { config } from "./config.js";
import { offerText, showDialog } from "./dialog.js";
import { chooseFiles, download, dropdown, h } from "./dom.js";
import { readable } from "./entries.js";
import { attempt, state } from "./store.js";
import { partsInUse } from "./study/storage.js";
import { startStudy } from "./study/studies.js";

const entry = (kind, id) => post(`${kind}/${encodeURIComponent(id)}`);

export async function openPreset(id, model) {
  const { doc, ...scene } = await entry("preset", id);
  const chosen = !model || model === doc.model ? doc : { ...doc, model, settings: {} };
  await startStudy({ ...sceneState({ ...scene, doc: chosen }, "about"), origin: `preset/${id}${chosen === doc ? "" : model}` });
}

export const openFigure = async (id) => startStudy({ ...sceneState(await entry("figure", id), "model"), origin: `figure/${id}` });

// A lesson remembers the study to go back to.
async function lessonAt(place) {
  const { title, steps } = await entry("lesson", place.id);
  const own = state.lesson?.own ?? state.home.id;
  return place.index in steps ? { lesson: { ...place, title, own }, parts: { lesson: steps } } : null;
}

export async function openLesson(id) {
  const { lesson, parts } = await lessonAt({ id, index: 0, chosen: null });
  await startStudy({ ...sceneState(parts.lesson[0].before, "model"), lesson, parts, origin: `lesson/${id}` });
}

// What a link holds besides the protocol, and what comes of it.
function pageOf({ pinned, view, selection, side, forms, lesson, setAside }) {
  return { pinned, view, selection, side, forms, set_aside: setAside, lesson: lesson && { id: lesson.id, index: lesson.index, chosen: lesson.chosen } };
}

async function startFrom({ lesson, set_aside, ...study }, parts = {}) {
  const resumed = lesson && (await lessonAt(lesson).catch(() => null));
  await startStudy({ ...study, setAside: set_aside, lesson: resumed?.lesson ?? null, parts: { ...parts, ...resumed?.parts } });
}

// Links hold the whole state in their fragment, which browsers never send to a server's log.
export const shareLink = attempt(async () => {
  // A subject's name belongs to the data, which a link does not carry.
  const fragment = await post("link/make", { protocol: state.doc, ...pageOf({ ...state, view: { ...state.view, subject: null } }) });
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const about =
    `It opens this protocol, with its model, settings${state.lesson ? ", view and lesson step" : " and view"}. It holds no data or results: for those, save the study.` +
    (local ? " This address works only on a computer that runs lcdash itself; for a class, host it on the network." : "");
  offerText("Link", about, `${location.origin}${location.pathname}#${fragment}`, 5);
});

export const followLink = attempt(async () => {
  if (location.hash.length < 2) return;
  await startFrom(await post("link/read", { text: location.hash.slice(1) }, true));
  history.replaceState(null, "", location.pathname); // or a reload would open it again
});

export const studyFile = ({ doc, data, results, parts }) => ({
  lcdash_study: 1,
  protocol: doc,
  data,
  results,
  parts: partsInUse({ data, results, parts: { ...parts, lesson: null } }),
});

// This needs no server.
export const saveStudy = (study) =>
  download(new Blob([JSON.stringify({ ...studyFile(study), page: pageOf(study), entries: study.entries })]), study.doc.name, "lcdash");

async function openDesign(content, filename, outcome) {
  const { question, choices, ...study } = await post(`open?${new URLSearchParams({ filename, ...(outcome && { outcome }) })}`, content);
  if (!question) return startStudy(study);
  const choice = dropdown(
    "The shock",
    choices.map((name) => [name, name]),
    () => {},
  );
  showDialog("Which stimulus is the shock?", [question, choice], [["Import", () => openDesign(content, filename, choice.value)]]);
}

export const openFile = attempt(async () => {
  const [file] = await chooseFiles(".lcdash,.yaml,.yml,.json,.csv,.tsv,.txt,.xlsx,.rw");
  try {
    const isStudy = /\.lcdash$/i.test(file.name) || (await file.slice(0, 200).text()).includes('"lcdash_study"');
    const most = config.limits[isStudy ? "studyBytes" : "fileBytes"];
    if (file.size > most) throw new Error(`It is over ${most / 2 ** 20} MB.`);
    if (!isStudy) return await openDesign(file, file.name);
    const { parts, entries, ...rest } = await new Response(file).json().catch(() => Promise.reject(new Error("It is not a study, or is cut short.")));
    await startFrom({ ...(await post("open/study", rest)), entries: readable(entries) }, parts);
  } catch (error) {
    throw new Error(`${file.name} was not opened. ${error.message}`);
  }
});

// After a mistake the dialog comes back with the text still in it.
export function askForPaste(text = "", mistake = "") {
  const area = h("textarea", { rows: 10, "aria-label": "Design", spellcheck: "false" }, text);
  const read = () => openDesign(new Blob([area.value]), "").catch((error) => askForPaste(area.value, error.message));
  showDialog("Paste a design", ["A calmr table, a PALMS design, or a protocol of ours.", area, h("p", { class: "form-error" }, mistake)], [["Import", read]]);
}
