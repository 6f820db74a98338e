// Gathers a request's events, so that the page gets a few messages and a bounded amount of text.

import type { WorkerEvent } from "./protocol";

const MOST_LINES = 20_000;
const MOST_CHARACTERS = 2_000_000;
/** Of what is printed past a limit, so many characters at the end are shown. */
const TAIL = 4_000;

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count += 1;
  return count;
}

/** The length of the longest start of a text that has at most so many lines and characters. */
export function fittingLength(text: string, lines: number, characters: number): number {
  let end = 0;
  for (let line = 0; line < lines; line += 1) {
    const newline = text.indexOf("\n", end);
    if (newline < 0 || newline >= characters) return Math.min(text.length, characters);
    end = newline + 1;
  }
  return end;
}

export class Outbox {
  private events: WorkerEvent[] = [];
  private text = "";
  private linesLeft = MOST_LINES;
  private charactersLeft = MOST_CHARACTERS;
  private tail = "";
  private linesPastLimit = 0;
  private charactersPastLimit = 0;

  constructor(private readonly post: (events: WorkerEvent[]) => void) {}

  print(text: string): void {
    const length = fittingLength(text, this.linesLeft, this.charactersLeft);
    const shown = text.slice(0, length);
    this.text += shown;
    this.linesLeft -= countLines(shown);
    this.charactersLeft -= length;
    if (length < text.length) this.keepEnd(text.slice(length));
  }

  private keepEnd(text: string): void {
    this.linesPastLimit += countLines(text);
    this.charactersPastLimit += text.length;
    this.tail += text;
    if (this.tail.length > 4 * TAIL) this.tail = this.tail.slice(-TAIL);
  }

  add(event: WorkerEvent): void {
    this.closeText();
    if (event.kind !== "progress") this.closeTail();
    this.events.push(event);
  }

  flush(): void {
    this.closeText();
    this.post(this.events);
    this.events = [];
  }

  private closeText(): void {
    if (this.text) this.events.push({ kind: "text", text: this.text });
    this.text = "";
  }

  private closeTail(): void {
    if (!this.tail) return;
    let tail = this.tail.slice(-TAIL);
    if (tail.length < this.charactersPastLimit) {
      // It starts with a whole line, if it has one.
      tail = tail.slice(tail.slice(0, -1).indexOf("\n") + 1);
      const lines = this.linesPastLimit - countLines(tail);
      const characters = this.charactersPastLimit - tail.length;
      const [count, unit] = lines > 1 ? [lines, "lines"] : [characters, "characters"];
      const text = `${count.toLocaleString("en-US")} ${unit} are left out here`;
      this.events.push({ kind: "note", text: `${text}; \`write\` can put it all in a file` });
    }
    this.events.push({ kind: "text", text: tail });
    this.tail = "";
    this.linesPastLimit = 0;
    this.charactersPastLimit = 0;
  }
}
