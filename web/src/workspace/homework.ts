// What homework adds to the workspace: the way to hand it in.

import { button, html, showDialog } from "../dom";
import { download } from "../files";
import { icon } from "../icons";
import { Work } from "../storage/work";
import type { Companion } from "./workspace";

/** The line by which `recre grade` knows a handout, and whose it is if it is one pupil's. */
const LABEL = /^# Handout [0-9a-f]{8}(?: for (.*))?\. Keep this line.*$/m;

/** The work as it is handed in: with the line that marking needs, if that was deleted. */
export function withLabel(text: string, handout: string): string {
  const label = LABEL.exec(handout)?.[0];
  return label === undefined || text.includes(label) ? text : `${label}\n${text}`;
}

function stemOf(name: string): string {
  return name.replace(/( \(copy\))?\.rec$/i, "");
}

/** A handout for all has no name in it, so the file's name must tell whose it is. */
function askName(onName: (name: string) => void): void {
  const field = html("input", {
    type: "text",
    required: true,
    autocomplete: "name",
    pattern: ".*\\S.*",
  });
  const cancel = button(
    { class: "plain" },
    () => {
      dialog.close();
    },
    "Cancel",
  );
  const form = html(
    "form",
    { method: "dialog" },
    html("h2", {}, "Download your work"),
    html("label", {}, "Your name, which the file will have", field),
    html(
      "div",
      { class: "dialog-actions" },
      cancel,
      html("button", { class: "primary" }, "Download"),
    ),
  );
  form.addEventListener("submit", () => {
    onName(field.value.trim());
  });
  const dialog = showDialog({ class: "small-dialog", "aria-label": "Download your work" }, form);
}

export function homeworkCompanion(work: Work, handout: string, startOver: () => void): Companion {
  const pupil = LABEL.exec(handout)?.[1];
  const stem = stemOf(work.name);

  function handIn(): void {
    const save = (name: string): void => {
      download(`${name}.rec`, withLabel(work.text, handout));
    };
    if (pupil) save(stem);
    else askName(save);
  }

  const isEarlier = ({ name, source }: Work): boolean =>
    !pupil && stemOf(name) === stem && source.kind === "homework" && source.handout !== handout;
  const earlier = work.status === "untouched" && Work.all().find(isEarlier);
  const note =
    earlier &&
    html(
      "p",
      { class: "hints" },
      "You have ",
      html("a", { href: `#work=${earlier.id}` }, "earlier work"),
      " on another sheet of this name.",
    );
  const title = html(
    "div",
    { class: "companion-title" },
    html("span", {}, "Homework"),
    html("h2", {}, pupil ?? stem),
  );
  const again = button(
    { class: "plain", title: "Your attempt stays under My work" },
    startOver,
    "Start over",
  );
  const save = button({ class: "accent" }, handIn, icon("download"), "Download to hand in");
  return {
    element: html(
      "div",
      { class: "companion" },
      html("div", { class: "companion-row" }, title, save, again),
      note ?? null,
    ),
    invitation:
      "Put your answers in place of ???, and press Run to see the checks. Your teacher may have more of them.",
  };
}
