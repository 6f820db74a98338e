// The page's interpreters, and the files that their scripts can read.

import { Engine } from "./engine";

const texts = new Map<string, string>();

export const files: ReadonlyMap<string, string> = texts;

/** Runs the user's script, and keeps its variables. */
export const runner = new Engine(files);

/** Helps the editor, and never runs the user's code, so it answers while the runner is busy. */
export const helper = new Engine(files);

/** `null` takes the file away. */
export function setFile(name: string, text: string | null): void {
  if (text === null) texts.delete(name);
  else texts.set(name, text);
  for (const engine of [runner, helper]) {
    // A worker that crashes meanwhile gets the file when it starts again.
    engine.ask("set_file", { name, text }).catch(() => null);
  }
}
