// What a lesson adds to the workspace: its place in the course, hints, and the way on.

import { button, html, prose, titleOf } from "../dom";
import { coloredCode } from "../editor/highlighting";
import type { Lesson, Mark, Outcome } from "../engine/protocol";
import { icon } from "../icons";
import type { Output } from "../output/output";
import { addProgress, readProgress } from "../storage/progress";
import type { Companion } from "./workspace";

export function lessonCompanion(
  name: string,
  names: string[],
  lesson: Lesson,
  startOver: () => void,
): Companion {
  const number = names.indexOf(name);
  const hints = html("div", { class: "hints", role: "status" });
  const passedSign = html("span", { class: "passed-sign" }, icon("check"), "passed");
  let marks: Mark[] = [];

  /** The first that has not passed. */
  const openExercise = (): Lesson["exercises"][number] | undefined =>
    lesson.exercises.find((_, place) => marks[place]?.verdict !== "passed");

  function showHints(): void {
    const exercise = openExercise();
    const all = exercise?.hints ?? [];
    const given = readProgress().hints[exercise?.hint_key ?? ""] ?? 0;
    const hint = (text: string, place: number): HTMLElement =>
      html("p", {}, html("b", {}, `Hint ${place + 1} of ${all.length}: `), ...prose(text));
    hints.replaceChildren(...all.slice(0, given).map(hint));
    hintButton.ariaDisabled = String(given >= all.length);
    passedSign.hidden = !readProgress().passed.includes(name);
  }

  function giveHint(): void {
    const exercise = openExercise();
    if (!exercise) return;
    const given = (readProgress().hints[exercise.hint_key] ?? 0) + 1;
    addProgress({ hints: { [exercise.hint_key]: Math.min(given, exercise.hints.length) } });
    showHints();
  }

  function step(by: 1 | -1): HTMLElement | false {
    const other = names[number + by];
    const label = by === 1 ? "Next lesson" : "Previous lesson";
    const attributes = { class: "button plain square", "aria-label": label, title: label };
    return (
      !!other &&
      html("a", { ...attributes, href: `#lesson=${other}` }, icon(by === 1 ? "forward" : "back"))
    );
  }

  function congratulation(answers: string): HTMLElement {
    const { passed } = readProgress();
    const onward = [...names.slice(number + 1), ...names.slice(0, number)];
    const next = onward.find((other) => !passed.includes(other));
    const way = next
      ? html(
          "a",
          { class: "button primary", href: `#lesson=${next}` },
          `Next: ${titleOf(next)}`,
          icon("forward"),
        )
      : html("p", {}, html("b", {}, "You have passed every lesson. Well done!"));
    const compare = html("p", {}, "Compare your answer with this one:");
    return html(
      "div",
      { class: "congratulation" },
      compare,
      html("pre", {}, coloredCode(answers)),
      way,
    );
  }

  function afterRun(output: Output, outcome: Outcome): void {
    marks = output.marks;
    if (outcome.model_answers !== null) {
      addProgress({ passed: [name] });
      output.markList.append(congratulation(outcome.model_answers));
    }
    showHints();
  }

  const hintButton = button({}, giveHint, icon("hint"), "Hint");
  const place = html("a", { href: "#course" }, `Lesson ${number + 1} of ${names.length}`);
  const title = html(
    "div",
    { class: "companion-title" },
    place,
    html("h2", {}, titleOf(name)),
    passedSign,
  );
  const again = button({ class: "plain" }, startOver, "Start over");
  const row = html("div", { class: "companion-row" }, title, hintButton, again, step(-1), step(1));
  addProgress({ current: name });
  showHints();
  return {
    element: html("div", { class: "companion" }, row, hints),
    invitation: "Put your answer in place of ???, and press Run to have it marked.",
    afterRun,
  };
}
