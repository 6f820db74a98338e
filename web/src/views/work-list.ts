// All the work that this browser keeps.

import { button, html } from "../dom";
import { icon, iconButton } from "../icons";
import { dismiss, notify } from "../notices";
import type { View } from "../router";
import { Work } from "../storage/work";
import { titleOfHandout } from "../workspace/homework";
import { saveWork } from "../workspace/workspace";

const KINDS = { script: "Script", lesson: "Lesson", homework: "Homework" };
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(work: Work, redraw: () => void): HTMLElement {
  const name = work.name || "(no name)";
  const restore = (): void => {
    work.change({});
    dismiss("done");
    redraw();
  };
  const remove = (): void => {
    work.remove();
    redraw();
    const undo = button({ class: "link" }, restore, "Undo");
    notify("done", `${name} is deleted. `, undo);
    undo.focus();
  };
  const title = work.source.kind === "homework" ? titleOfHandout(work.source.handout) : undefined;
  const firstLine = work.text.trimStart().split("\n", 1)[0]?.slice(0, 100) ?? "";
  const details = html(
    "span",
    { class: "faint" },
    `${KINDS[work.source.kind]} · ${DATES.format(work.edited)}`,
  );
  const link = html(
    "a",
    { href: `#work=${work.id}` },
    html("b", {}, name),
    details,
    html("code", {}, title ?? firstLine),
  );
  const save = iconButton("download", `Save ${name}`, () => {
    saveWork(work);
  });
  return html("li", {}, link, save, iconButton("close", `Delete ${name}`, remove));
}

export function workList(): View {
  const list = html("ul", { class: "works" });
  const redraw = (): void => {
    const rows = Work.all().map((work) => row(work, redraw));
    const nothing = html(
      "li",
      { class: "faint" },
      "Nothing yet. A script is kept from its first change.",
    );
    list.replaceChildren(...(rows.length > 0 ? rows : [nothing]));
  };
  redraw();
  const element = html(
    "div",
    { class: "page" },
    html("h1", {}, "My work"),
    html(
      "p",
      { class: "lead" },
      "It is kept in this browser, on this device, and nowhere else. Save what you must not lose.",
    ),
    html("p", {}, html("a", { class: "button primary", href: "#new" }, icon("add"), "New script")),
    list,
  );
  return { section: "work", title: "My work", element };
}
