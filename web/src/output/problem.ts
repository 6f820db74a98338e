// A report: what went wrong, the line that it is in, and the remedy.

import { button, html, prose } from "../dom";
import type { Problem, ProblemPlace } from "../engine/protocol";

/** Gives the way to a place in the editor, if it is there. */
export type Locate = (problem: Problem, place: ProblemPlace) => (() => void) | null;

function excerpt(problem: Problem, place: ProblemPlace, locate?: Locate): HTMLElement {
  const go = locate?.(problem, place);
  // The name is needed only for a file that is neither the editor's nor an entry at the prompt.
  const isElsewhere = locate !== undefined && !go && problem.file !== "input";
  const file = isElsewhere ? `${problem.file ?? ""}, ` : "";
  const line = `${file}line ${place.from.line}`;
  const where = go ? button({ class: "link" }, go, line) : html("span", {}, line);
  const code = html("code", {}, place.before, html("mark", {}, place.marked), place.after);
  const label =
    place.label !== "here" && html("p", { class: "problem-label" }, ...prose(place.label));
  return html("div", { class: "problem-place" }, where, html("div", {}, code, label));
}

export function problemCard(problem: Problem, locate?: Locate): HTMLElement {
  const { message, notes, hint, places } = problem;
  return html(
    "div",
    { class: problem.is_stop ? "problem stopped" : "problem" },
    html("p", { class: "problem-message" }, ...prose(problem.is_stop ? "stopped" : message)),
    ...places.map((place) => excerpt(problem, place, locate)),
    ...notes.map((note) => html("p", { class: "problem-note" }, ...prose(note))),
    hint !== null && html("p", { class: "problem-hint" }, html("b", {}, "help: "), ...prose(hint)),
  );
}
