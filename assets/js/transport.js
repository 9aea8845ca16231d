// Stepping through the trials that are explained, by hand or as a film.
import { select } from "./actions.js";
import { h, icon, iconButton } from "./dom.js";
import { sessionResults } from "./results.js";
import { selectedGroup, state, watch } from "./store.js";
import { revealSelection } from "./timeline/geometry.js";

const PLAY_MS = 900;

// Moves to the next or previous trial in the order run. False at either end.
function step(direction) {
  const { group, session, focus } = state.selection;
  const order = selectedGroup().sessions.flatMap(({ trials }, index) =>
    (sessionResults(group, index)?.written ?? [...trials.keys()]).map((trial) => [index, trial]),
  );
  const next = order[order.findIndex(([index, trial]) => index === session && trial === focus) + direction];
  if (!next) return false;
  select(group, next[0], next[1]);
  revealSelection();
  return true;
}

export function mountTransport(root) {
  let timer = null;
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(() => step(1) || setPlaying(false), PLAY_MS) : null;
    play.replaceChildren(icon(playing ? "pause" : "play"));
    play.ariaLabel = play.title = playing ? "Pause" : "Play";
  };
  const play = iconButton("play", "Play", () => {
    if (!timer && !step(1)) select(state.selection.group, 0, 0);
    setPlaying(!timer);
  });
  const controls = [iconButton("left", "Previous trial", () => step(-1)), play, iconButton("right", "Next trial", () => step(1))];
  root.append(...controls, h("span", { class: "help" }, "or click any trial"));
  watch(["side", "home"], () => timer && setPlaying(false));
}
