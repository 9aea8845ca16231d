// Taking data and mappings into the study. The files stay in this browser.
import { post } from "../api.js";
import { config } from "../config.js";
import { chooseFiles, download } from "../dom.js";
import { commit, state } from "../store.js";
import { startStudy } from "./studies.js";

const inBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("The file could not be opened."));
    reader.readAsDataURL(blob);
  });

export async function loadData(chosen, name = chosen.length > 1 ? `${chosen.length} files` : chosen[0].name) {
  const [{ home, data, parts }, most] = [state, config.limits.fileBytes];
  if (chosen.reduce((sum, { size }) => sum + size, 0) > most) throw new Error(`The data is over ${most / 2 ** 20} MB, which is the limit.`);
  const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, content: await inBase64(file) })));
  // A file that is chosen again, perhaps corrected or among more, is read as before. Others keep only the names.
  const isKnown = (file) => parts[data?.digest]?.some((one) => one.name === file.name || one.content === file.content);
  const { groups = {}, sessions = {}, cues = {} } = data?.mapping ?? {};
  const mapping = files.some(isKnown) ? data.mapping : { groups, sessions, cues };
  document.body.classList.add("reading");
  const digest = await post("data/read", { files, mapping }).finally(() => document.body.classList.remove("reading"));
  if (home === state.home) commit(state.doc, { data: { name, digest, mapping }, parts: { ...state.parts, [digest]: files } });
}

export const dataCommands = {
  chooseData: async () => loadData(await chooseFiles(".csv,.tsv,.txt,.xlsx", true)),
  simulateData: async () => loadData([new File([await post("data/example", state.doc)], "simulated.csv")], "Simulated data, not real animals"),
  async openMapping() {
    const mapping = await post("data/mapping/open", (await chooseFiles(".yaml,.yml"))[0]);
    commit(state.doc, { data: { ...state.data, mapping } });
  },
  saveMapping: async () => download(await post("data/mapping/save", { protocol: state.doc, data: state.data }), `${state.data.name} mapping`, "yaml"),
  async sketchDesign() {
    const { data, parts, view } = state;
    await startStudy({ doc: await post("data/protocol", data), data, parts, view: { panel: view.panel } });
  },
};
