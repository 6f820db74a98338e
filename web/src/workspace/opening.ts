// Files that are chosen or dropped: a script opens, and scripts can read any of them.

import { button, html } from "../dom";
import { files, setFile } from "../engine/engines";
import { readText } from "../files";
import { icon } from "../icons";
import { dismiss, notifyFailure } from "../notices";
import { Work } from "../storage/work";

/** In mebibytes. */
const LARGEST_SCRIPT = 4;
const LARGEST_DATA = 64;

export const fileList = html("div", {
  class: "chips files",
  role: "group",
  "aria-label": "Files that scripts can read",
});

function showFiles(): void {
  const chip = (name: string): HTMLElement => {
    const remove = (): void => {
      setFile(name, null);
      showFiles();
    };
    const attributes = {
      class: "chip",
      "aria-label": `Remove ${name}`,
      title: `read(${JSON.stringify(name)})`,
    };
    return button(attributes, remove, name, icon("close"));
  };
  const title = html("span", { class: "faint" }, "Scripts can read:");
  fileList.replaceChildren(...(files.size > 0 ? [title, ...[...files.keys()].map(chip)] : []));
}

/** The work on each script that was opened, with its name among the files. */
const opened = new Map<string, string>();

/** So that `use` gets a script as it now is. */
export function refreshFile(work: Work): void {
  const name = opened.get(work.id);
  if (name !== undefined && files.has(name)) setFile(name, work.text);
}

function workOn(name: string, text: string): Work {
  const isSame = (work: Work): boolean =>
    work.name === name && work.text === text && work.source.kind === "script";
  const work = Work.all().find(isSame) ?? Work.fresh(name, text);
  if (work.status === "untouched") work.change({});
  for (const [id, other] of opened) if (other === name) opened.delete(id);
  opened.set(work.id, name);
  return work;
}

export async function openFiles(chosen: File[]): Promise<void> {
  dismiss("failure");
  const scripts: Work[] = [];
  for (const file of chosen) {
    try {
      const isScript = /\.rec(\.txt)?$/i.test(file.name);
      const { name, text } = await readText(file, isScript ? LARGEST_SCRIPT : LARGEST_DATA);
      // Another script may `use` it.
      setFile(name, text);
      if (isScript) scripts.push(workOn(name, text));
    } catch (error) {
      notifyFailure(error);
    }
  }
  showFiles();

  if (scripts[0]) location.hash = `work=${scripts[0].id}`;
}

/** Anywhere on the page, and before the editor could take the file for text to insert. */
export function acceptDrops(): void {
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  const takeDrag = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") void openFiles([...(event.dataTransfer?.files ?? [])]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, takeDrag, true);
}
