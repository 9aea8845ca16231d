// Moving through a lesson. state.lesson is { id, title, index, chosen, own }, with `own` the id of
// the study to go back to.
import { sceneState } from "./actions.js";
import { commit, state, watch } from "./store.js";
import { openStudy } from "./study/studies.js";

const currentStep = () => state.lesson && state.parts.lesson[state.lesson.index];

// A step is an edit like any other, so undo brings back the step before, and what was done there.
function stage(scene, changes, side) {
  const { doc, ...rest } = { doc: state.doc, ...(scene && sceneState(scene, side)) };
  commit(doc, { ...rest, lesson: { ...state.lesson, ...changes } });
}

export const lessonCommands = {
  enterStep: (index) => stage(state.parts.lesson[index].before, { index, chosen: null }, "model"),
  reveal: (index, chosen) => index === state.lesson.index && !state.lesson.chosen && stage(currentStep().after, { chosen }, state.side),
  async leaveLesson() {
    const { home, lesson } = state;
    if (lesson.own) await openStudy(lesson.own);
    if (state.home === home) commit(state.doc, { lesson: null });
  },
};

// What the card over the sidebar says.
export function cardNow() {
  if (!state.lesson) return state.card;
  const [{ before: _, after, ...step }, { title, index, chosen }] = [currentStep(), state.lesson];
  return { ...step, lesson: title, index, chosen, count: state.parts.lesson.length, has_solution: Boolean(after) };
}

export const isGoalStep = () => currentStep()?.choices.length === 0;

export function markLessons() {
  watch(["lesson"], () => {
    const { classList } = document.body;
    classList.toggle("in-lesson", Boolean(state.lesson));
    classList.toggle("editing-step", isGoalStep());
    // A prediction is no prediction if the answer is in view, unless it is about a change to come.
    classList.toggle("predicting", state.lesson?.chosen === null && !isGoalStep() && !currentStep().after?.pinned);
  });
}
