// The list of lessons, with the progress and its export and import.

import { button, counted, html, titleOf } from "../dom";
import { helper } from "../engine/engines";
import { chooseFiles, download, readText } from "../files";
import { icon } from "../icons";
import { dismiss, notify, notifyFailure } from "../notices";
import type { View } from "../router";
import { addProgress, readProgress } from "../storage/progress";

function exportProgress(): void {
  download("progress.json", `${JSON.stringify(readProgress(), null, 2)}\n`);
}

async function importProgress(chosen: File, names: string[]): Promise<void> {
  const record = await helper.ask("read_progress", { file: await readText(chosen, 1) });
  addProgress(record);
  dismiss("failure");
  notify(
    "done",
    `Imported ${counted(names.filter((name) => record.passed.includes(name)).length, "passed lesson")}. What you had passed here is kept.`,
  );
}

function contents(names: string[], redraw: () => void): HTMLElement[] {
  const { passed, current } = readProgress();
  const open = names.filter((name) => !passed.includes(name));
  const next = open.find((name) => name === current) ?? open[0];
  const done = names.length - open.length;
  const item = (name: string, index: number): HTMLElement => {
    const hasPassed = passed.includes(name);
    const sign = html(
      "span",
      { class: "lesson-number" },
      hasPassed ? icon("check") : String(index + 1),
    );
    const said = hasPassed && html("span", { class: "unseen" }, ", passed");
    const attributes = {
      href: `#lesson=${name}`,
      class: hasPassed ? "passed" : name === next && "next",
    };
    return html("li", {}, html("a", attributes, sign, titleOf(name), said));
  };
  const load = (): void => {
    chooseFiles(([file]) => file && importProgress(file, names).then(redraw, notifyFailure));
  };
  const onward = next && `${done > 0 || current ? "Go on" : "Start"}: ${titleOf(next)}`;
  return [
    html("h1", {}, "Course"),
    html(
      "p",
      { class: "lead" },
      `${names.length} short lessons, from numbers and loops to the puzzles of the two books. Each is marked when you press Run.`,
    ),
    html(
      "div",
      { class: "course-state" },
      !!onward && html("a", { class: "button primary", href: `#lesson=${next}` }, onward),
      html("progress", { value: done, max: names.length, "aria-label": "Lessons passed" }),
      html("span", {}, `${done} of ${names.length} passed`),
    ),
    html("ol", { class: "lessons" }, ...names.map(item)),
    html("h2", {}, "Take your progress along"),
    html(
      "p",
      {},
      "It is kept in this browser. The file is the same ",
      html("code", {}, "progress.json"),
      " that ",
      html("code", {}, "recre learn"),
      " has. Your answers are under My work.",
    ),
    html(
      "p",
      { class: "row" },
      button({}, exportProgress, icon("download"), "Export progress"),
      button({}, load, icon("open"), "Import progress"),
    ),
  ];
}

export async function course(): Promise<View> {
  const names = await helper.ask("lessons", {});
  const element = html("div", { class: "page wide" });
  const redraw = (): void => {
    element.replaceChildren(...contents(names, redraw));
  };
  redraw();
  return { section: "course", title: "Course", element };
}
