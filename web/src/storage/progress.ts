// Progress in the course. What is stored is `progress.json` itself.

import type { CourseRecord } from "../engine/protocol";
import { notify } from "../notices";
import * as store from "./store";

const KEY = "progress";
const VERSION = 1;

export function readProgress(): CourseRecord {
  const stored = store.parsed(store.read(KEY), VERSION);
  return { version: VERSION, sheets: null, current: null, passed: [], hints: {}, ...stored };
}

/** Progress only grows, and is read afresh each time, so two tabs both add to it. */
export function addProgress(more: Partial<CourseRecord>): void {
  const stored = store.read(KEY);
  if (stored !== null && !store.parsed(stored, VERSION)) {
    const cause = "The progress in this browser is damaged, or from a later release of Rec.";
    notify("failure", `${cause} It is left as it is, and nothing is added to it.`);
    return;
  }
  const record = readProgress();
  const hints = new Map(Object.entries(record.hints));
  for (const [key, given] of Object.entries(more.hints ?? {})) {
    hints.set(key, Math.max(given, hints.get(key) ?? 0));
  }
  const merged: CourseRecord = {
    ...record,
    current: more.current ?? record.current,
    passed: [...new Set([...record.passed, ...(more.passed ?? [])])].sort(),
    hints: Object.fromEntries(hints),
  };
  store.write(KEY, JSON.stringify(merged));
}
