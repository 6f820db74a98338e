// What homework adds to the workspace: a word on what is still open, and the way to hand it in.

import { button, counted, html, showDialog } from "../dom";
import { highlightsOf } from "../editor/highlighting";
import { download } from "../files";
import { icon } from "../icons";
import type { Output } from "../output/output";
import { Work } from "../storage/work";
import type { Companion } from "./workspace";

/** The line by which `recre grade` knows a handout, and whose it is if it is one pupil's. */
const LABEL = /^# Handout [0-9a-f]{8}(?: for (.*))?\. Keep this line.*$/m;
const LONGEST_TITLE = 80;

/** The work as it is handed in: with the line that marking needs, if that was deleted. */
export function withLabel(text: string, handout: string): string {
  const label = LABEL.exec(handout)?.[0];
  return label === undefined || text.includes(label) ? text : `${label}\n${text}`;
}

/** As on a printed page, a short comment at the top is the title. */
export function titleOfHandout(handout: string): string | undefined {
  const title = /^\s*# (.*)/.exec(handout.replace(LABEL, ""))?.[1];
  return title && title.length <= LONGEST_TITLE ? title : undefined;
}

function stemOf(name: string): string {
  return name.replace(/( \(copy\))?\.rec$/i, "");
}

/** An answer that only hidden checks ask for can be open though every exercise seems to pass. */
async function openHoles(text: string): Promise<HTMLElement | null> {
  const holes = (await highlightsOf(text)).filter(([, , kind]) => kind === "hole");
  const lines = holes.map(([from]) => text.slice(0, from).split("\n").length);
  if (lines.length === 0) return null;
  const where = `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}`;
  return html(
    "p",
    { class: "caution" },
    `${counted(lines.length, "answer")} still to do: ??? on ${where}.`,
  );
}

/** `stem` is the file's name. A handout for all has none, and the pupil's name must be asked. */
async function handIn(text: string, stem: string | null): Promise<void> {
  const field = html("input", {
    type: "text",
    required: true,
    autocomplete: "name",
    pattern: ".*\\S.*",
  });
  const cancel = button({ class: "plain" }, () => dialog.close(), "Cancel");
  const form = html(
    "form",
    { method: "dialog" },
    html("h2", {}, "Download your work"),
    await openHoles(text),
    html("p", {}, "This page sends nothing. Hand in the file as your teacher has told you."),
    stem === null && html("label", {}, "Your name, which the file will have", field),
    html(
      "div",
      { class: "dialog-actions" },
      cancel,
      html("button", { class: "primary", autofocus: stem !== null }, "Download"),
    ),
  );
  form.addEventListener("submit", () => download(`${stem ?? field.value.trim()}.rec`, text));
  const dialog = showDialog({ class: "small-dialog", "aria-label": "Download your work" }, form);
}

export function homeworkCompanion(work: Work, handout: string, startOver: () => void): Companion {
  const pupil = LABEL.exec(handout)?.[1];
  const stem = stemOf(work.name);
  const title = titleOfHandout(handout);

  async function afterRun(output: Output): Promise<void> {
    const caveat = "These are the checks that you can see. Your teacher may have more.";
    const holes = await openHoles(work.text);
    output.markList.append(holes ?? "", html("p", { class: "caveat faint" }, caveat));
  }

  const isEarlier = ({ name, source }: Work): boolean =>
    stemOf(name) === stem &&
    source.kind === "homework" &&
    source.handout !== handout &&
    titleOfHandout(source.handout) === title;
  const earlier = work.status === "untouched" ? Work.all().find(isEarlier) : undefined;
  const link = earlier && html("a", { href: `#work=${earlier.id}` }, "earlier work");
  const note =
    !!link && html("p", { class: "hints" }, "You have ", link, " on another sheet of this name.");
  const whose = html("span", {}, pupil ? `Homework for ${pupil}` : "Homework");
  const heading = html("div", { class: "companion-title" }, whose, html("h2", {}, title ?? stem));
  const save = (): Promise<void> => handIn(withLabel(work.text, handout), pupil ? stem : null);
  const saveButton = button({ class: "accent" }, save, icon("download"), "Download to hand in");
  const again = button({ class: "plain" }, startOver, "Start over");
  return {
    element: html(
      "div",
      { class: "companion" },
      html("div", { class: "companion-row" }, heading, again, saveButton),
      note,
    ),
    invitation: "Put your answers in place of ???, and press Run to see how they do.",
    afterRun: (output) => void afterRun(output),
    // A sheet that forbids the solver should not offer it on a button.
    game: { hasHints: !handout.includes("forbid:") },
  };
}
