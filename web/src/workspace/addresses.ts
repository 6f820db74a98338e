// The work that each kind of address stands for.

import welcome from "../../../examples/welcome.rec?raw";
import { button, titleOf } from "../dom";
import { dismiss, notify } from "../notices";
import type { GameOptions } from "../play/game";
import { helper } from "../engine/engines";
import { Refusal } from "../engine/refusal";
import { type Source, Work } from "../storage/work";
import { homeworkCompanion } from "./homework";
import { lessonCompanion } from "./lesson";
import type { Companion } from "./workspace";

export interface Opening {
  work: Work;
  /** Only the project's own examples run unasked. */
  start: "wait" | "run" | "play";
  isFromLink?: boolean;
  game?: GameOptions;
}

/** What the history of this tab remembers of an address. */
export interface Visit {
  work?: string;
  scroll?: number;
}

/** The project's comments are broken for a wide editor. Joined again, they fit any screen. */
function unwrapped(script: string): string {
  const LONG = 100;
  const lines: string[] = [];
  let above = "";
  for (const line of script.split("\n")) {
    const mark = /^ *##? (?=[^\s§])/.exec(line)?.[0];
    const goesOn = mark !== undefined && above.startsWith(mark) && above.length >= LONG;
    lines.push(goesOn ? `${lines.pop() ?? ""} ${line.slice(mark.length)}` : line);
    above = line;
  }
  return lines.join("\n");
}

/** The copy that this tab had, or else the latest work on that sheet. */
function resumed(source: Source): Work | undefined {
  const works = Work.onSheet(source);
  const visit = history.state as Visit | null;
  return works.find((work) => work.id === visit?.work) ?? works[0];
}

export function latestOrWelcome(): Opening {
  const work = Work.all().find(({ source }) => source.kind !== "lesson");
  return work
    ? { work, start: "wait" }
    : { work: Work.fresh("welcome.rec", welcome), start: "run" };
}

export function stored(id: string): Opening {
  const work = Work.load(id);
  if (work) return { work, start: "wait" };
  const hint =
    "this address works only in the browser where it was written; Share makes a link for others";
  throw Refusal.of("this browser has no such script", hint);
}

export async function example(path: string, start: Opening["start"]): Promise<Opening> {
  const { exampleText, summaryOf } = await import("../views/examples");
  const text = unwrapped(exampleText(path));
  const game = path.startsWith("play/") ? { title: titleOf(path), aim: summaryOf(path) } : {};
  return { work: Work.fresh(path.replace(/^.*\//, ""), text), start, game };
}

export async function lesson(name: string): Promise<Opening> {
  const source: Source = { kind: "lesson", lesson: name };
  const { text } = await helper.ask("lesson", { name });
  return { work: resumed(source) ?? Work.fresh(name, unwrapped(text), source), start: "wait" };
}

export async function linked(fragment: string): Promise<Opening> {
  const [kind, { name, text }] = await helper.ask("open_link", { fragment });
  if (kind === "script") return { work: Work.fresh(name, text), start: "wait", isFromLink: true };
  const source: Source = { kind, handout: text };
  return { work: resumed(source) ?? Work.fresh(name, text, source), start: "wait" };
}

/** Opens a new attempt at a sheet, from its untouched text, and offers the way back. */
function startOver(work: Work, text: string, reopen: (work: Work) => void): void {
  const attempt = Work.fresh(work.name, text, work.source);
  attempt.change({});
  reopen(attempt);
  if (work.status === "untouched") return;
  const undo = (): void => {
    dismiss("done");
    // An attempt that has been worked on stays under My work.
    if (attempt.text === text) attempt.remove();
    work.change({});
    reopen(work);
  };
  const way = button({ class: "link" }, undo, "Go back to it");
  notify("done", "Your last attempt is kept under My work. ", way);
}

/** `reopen` is given a new attempt at the same sheet. */
export async function companionOf(
  { work, isFromLink, game }: Opening,
  reopen: (work: Work) => void,
): Promise<Companion> {
  const { source } = work;
  const restartWith = (text: string) => (): void => startOver(work, text, reopen);
  switch (source.kind) {
    case "lesson": {
      const names = await helper.ask("lessons", {});
      const found = await helper.ask("lesson", { name: source.lesson });
      return lessonCompanion(source.lesson, names, found, restartWith(unwrapped(found.text)));
    }
    case "homework":
      return homeworkCompanion(work, source.handout, restartWith(source.handout));
    case "script":
      return {
        game,
        invitation: isFromLink
          ? "This script came from a link, and has not run. Read it, and then press Run."
          : "Press Run, or Ctrl-Enter, to see what the script shows.",
      };
  }
}
