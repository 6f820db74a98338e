// A script that someone is working on. It is stored from its first change.
//
// Each has a key of its own, drawn at random, so opening one never replaces another. A tab that
// finds its work changed by another tab keeps its own text as a copy.

import * as store from "./store";

const VERSION = 1;
const PREFIX = "work:";

export type Source =
  { kind: "script" } | { kind: "lesson"; lesson: string } | { kind: "homework"; handout: string };

/** Kept for good: every later release must read it. */
interface Stored {
  version: number;
  name: string;
  text: string;
  source: Source;
  /** In milliseconds since 1970. */
  edited: number;
}

function freshId(): string {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(36)).join("");
}

export class Work {
  private hasOwnChanges = false;

  private constructor(
    public id: string,
    private record: Stored,
    /** What this tab last read from the store, or wrote to it. */
    private seen: string | null,
  ) {}

  static fresh(name: string, text: string, source: Source = { kind: "script" }): Work {
    return new Work(freshId(), { version: VERSION, name, text, source, edited: 0 }, null);
  }

  static load(id: string): Work | null {
    const json = store.read(PREFIX + id);
    const record = store.parsed(json, VERSION) as Partial<Stored> | null;
    const isWhole = typeof record?.text === "string" && typeof record.name === "string";
    return isWhole && record.source ? new Work(id, record as Stored, json) : null;
  }

  /** The latest first. */
  static all(): Work[] {
    const keys = store.keys().filter((key) => key.startsWith(PREFIX));
    const works = keys.flatMap((key) => Work.load(key.slice(PREFIX.length)) ?? []);
    return works.sort((a, b) => b.edited - a.edited);
  }

  /** The attempts at a lesson or a handout, the latest first. */
  static onSheet(source: Source): Work[] {
    return Work.all().filter((work) => JSON.stringify(work.source) === JSON.stringify(source));
  }

  get name(): string {
    return this.record.name;
  }

  get text(): string {
    return this.record.text;
  }

  get source(): Source {
    return this.record.source;
  }

  get edited(): number {
    return this.record.edited;
  }

  get status(): "untouched" | "kept" | "unkept" {
    if (this.seen === null) return "untouched";
    return store.isKept(PREFIX + this.id) ? "kept" : "unkept";
  }

  /** Stores it, changed or not. */
  change(changes: Partial<Pick<Stored, "name" | "text">>): void {
    this.copyIfChangedElsewhere();
    this.record = { ...this.record, ...changes, edited: Date.now() };
    this.hasOwnChanges = true;
    this.save();
  }

  /** Says whether it has become a copy. */
  copyIfChangedElsewhere(): boolean {
    const stored = store.read(PREFIX + this.id);
    if (stored === null || stored === this.seen) return false;
    this.becomeCopy();
    return true;
  }

  /** Takes on what another tab has written. Gives the copy that keeps this tab's own changes. */
  followOtherTab(): Work | null {
    // Another tab may have begun the sheet that this one has only looked at.
    const latest = this.seen === null ? Work.onSheet(this.source)[0] : Work.load(this.id);
    if (!latest || latest.seen === this.seen) return null;
    const wouldLose = this.hasOwnChanges && latest.text !== this.text;
    const copy = wouldLose ? new Work(this.id, this.record, null) : null;
    copy?.becomeCopy();
    this.id = latest.id;
    this.record = latest.record;
    this.seen = latest.seen;
    if (copy) this.hasOwnChanges = false;
    return copy;
  }

  private becomeCopy(): void {
    this.id = freshId();
    const name = this.name.replace(/( \(copy\))?(\.rec)?$/i, " (copy)$2");
    this.record = { ...this.record, name };
    this.save();
  }

  remove(): void {
    store.remove(PREFIX + this.id);
  }

  private save(): void {
    this.seen = JSON.stringify(this.record);
    store.write(PREFIX + this.id, this.seen);
  }
}
