// What the browser keeps. Each record is JSON with a `version`, under a key of its own.
//
// It is `localStorage`, whose writes are done when they return, so that closing a tab loses
// nothing. What it refuses is kept in memory for as long as the tab lives.

import { dismiss, notify } from "../notices";

const PREFIX = "rec:";
const unkept = new Map<string, string>();

export function read(key: string): string | null {
  try {
    return unkept.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Says whether the browser has kept it. */
export function write(key: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, text);
  } catch (error) {
    if (unkept.size === 0) warn(error);
    unkept.set(key, text);
    return false;
  }
  if (unkept.delete(key) && unkept.size === 0) dismiss("storage");
  return true;
}

export function remove(key: string): void {
  unkept.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    return;
  }
  // There may be room now.
  for (const [other, text] of unkept) write(other, text);
}

export function keys(): string[] {
  const found = new Set(unkept.keys());
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of own) found.add(key.slice(PREFIX.length));
  } catch (error) {
    if (unkept.size === 0) warn(error);
  }
  return [...found];
}

export function isKept(key: string): boolean {
  return !unkept.has(key);
}

/** `null` if it is not JSON, or is of another version. */
export function parsed(text: string | null, version: number): object | null {
  try {
    const record = JSON.parse(text ?? "") as { version?: unknown } | null;
    return record?.version === version ? record : null;
  } catch {
    return null;
  }
}

function warn(error: unknown): void {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "This browser's storage is full" : "This browser does not allow storage";
  const remedy = isFull ? ", or delete something under My work" : "";
  notify("storage", `${cause}, so your work is not being kept. Download it with Save${remedy}.`);
}

addEventListener("beforeunload", (event) => {
  if ([...unkept.keys()].some((key) => key.startsWith("work:"))) event.preventDefault();
});
