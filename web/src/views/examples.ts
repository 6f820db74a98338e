// The scripts in `examples/`. The course's sheets have their answers, and are left out.

import { Refusal } from "../engine/refusal";

const FOLDER = "../../../examples/";
const texts = import.meta.glob<string>(["../../../examples/**/*.rec", "!**/course/*"], {
  query: "?raw",
  import: "default",
  eager: true,
});

export function exampleText(path: string): string {
  const text = texts[FOLDER + path];
  if (text === undefined) throw Refusal.of("there is no such example");
  return text;
}

export function examplesIn(folder: string): string[] {
  const paths = Object.keys(texts).map((path) => path.slice(FOLDER.length));
  return paths.filter((path) => path.startsWith(`${folder}/`));
}

/** The first sentence of the comment that it opens with. */
export function summaryOf(path: string): string {
  const comment = /^(# .*\n)+/.exec(exampleText(path))?.[0] ?? "";
  const words = comment.replace(/^# /gm, "").replaceAll("\n", " ");
  return /^.*?[.?](?= )/.exec(words)?.[0] ?? words;
}
