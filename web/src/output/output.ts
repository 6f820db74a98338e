// What one run, or one entry, has shown.

import { button, html, prose } from "../dom";
import { countLines, fittingLength } from "../engine/outbox";
import type { Mark, OutputEvent, Problem, Verdict } from "../engine/protocol";
import { download } from "../files";
import { type Icon, icon } from "../icons";
import { type Locate, problemCard } from "./problem";
import { valueBlock } from "./value";

/** Text is cut into blocks of at most this size, and the browser lays out only those in sight. */
const LINES_PER_BLOCK = 100;
const CHARACTERS_PER_BLOCK = 10_000;

const VERDICTS: Record<Verdict, [Icon, string]> = {
  passed: ["check", "passed"],
  partial: ["half", "partly passed"],
  failed: ["close", "failed"],
  to_do: ["circle", "to do: put your answer in place of ???"],
  unchecked: ["lock", "your teacher has its checks"],
};

export interface Surroundings {
  play: (puzzle: number) => unknown;
  locate?: Locate;
}

export class Output {
  readonly element = html("div", { class: "output" });
  readonly problems: Problem[] = [];
  readonly marks: Mark[] = [];
  /** It stands first, since it is what a pupil has run the script for. */
  readonly markList = html("div", { class: "marks" });
  private block: { element: HTMLElement; lines: number; characters: number } | null = null;

  constructor(private readonly surroundings: Surroundings) {
    this.element.append(this.markList);
  }

  add(event: OutputEvent): void {
    switch (event.kind) {
      case "text":
        this.print(event.text);
        break;
      case "note":
        this.append(html("p", { class: "note" }, "note: ", ...prose(event.text)));
        break;
      case "value":
        this.append(valueBlock(event, this.surroundings.play));
        break;
      case "problem":
        this.append(this.reportOnce(event.problem));
        break;
      case "file": {
        const save = (): void => {
          download(event.name, event.text);
        };
        this.append(button({ class: "chip" }, save, icon("download"), event.name));
        break;
      }
      case "mark":
        this.marks.push(event.mark);
        this.markList.append(this.markCard(event.mark));
    }
  }

  append(element: HTMLElement | null): void {
    if (!element) return;
    this.block = null;
    this.element.append(element);
  }

  /** Asks for a line in the midst of the output, until `signal` ends the wait. */
  readLine(prompt: string, signal: AbortSignal): Promise<string | null> {
    const field = html("input", { type: "text", autocapitalize: "off", autocomplete: "off" });
    return new Promise((resolve) => {
      const finish = (line: string | null): void => {
        if (!form.isConnected) return;
        form.remove();
        this.print(`${prompt}${line ?? ""}\n`);
        resolve(line);
      };
      const end = (): void => {
        finish(null);
      };
      const label = html("label", {}, html("span", {}, prompt || "input:"), field);
      const enter = html("button", {}, "Enter");
      const form = html(
        "form",
        { class: "input" },
        label,
        enter,
        button({ class: "plain" }, end, "No more"),
      );
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        finish(field.value);
      });
      signal.addEventListener("abort", end);
      this.element.append(form);
      field.focus();
    });
  }

  private print(whole: string): void {
    let text = whole;
    while (text) {
      const block = (this.block ??= this.newBlock());
      const room = CHARACTERS_PER_BLOCK - block.characters;
      let length = fittingLength(text, LINES_PER_BLOCK - block.lines, room);
      const isFull = length < text.length;
      // A full block ends with a whole line, unless one line fills it.
      const lineEnd = text.lastIndexOf("\n", length - 1) + 1;
      if (isFull && length > 0 && (lineEnd > 0 || block.lines > 0)) length = lineEnd;
      const part = text.slice(0, length);
      block.element.append(part);
      block.lines += countLines(part);
      block.characters += length;
      text = text.slice(length);
      if (isFull) {
        block.element.classList.add("full");
        block.element.style.containIntrinsicHeight = `auto ${block.lines}lh`;
        this.block = null;
      }
    }
  }

  private newBlock(): NonNullable<typeof this.block> {
    const element = this.element.appendChild(html("pre", { class: "printed" }));
    return { element, lines: 0, characters: 0 };
  }

  /** One mistake may fail the script and each of its exercises. */
  private reportOnce(problem: Problem): HTMLElement | null {
    const key = (it: Problem): string => JSON.stringify([it.message, it.notes, it.places]);
    if (problem.places.length > 0 && this.problems.some((it) => key(it) === key(problem)))
      return null;
    this.problems.push(problem);
    return problemCard(problem, this.surroundings.locate);
  }

  private markCard(mark: Mark): HTMLElement {
    const [symbol, words] = VERDICTS[mark.verdict];
    const isPartial = mark.verdict === "partial";
    const verdict = isPartial ? `${mark.shares_passed} of ${mark.shares} checks passed` : words;
    const heading = html(
      "p",
      { class: "mark-title" },
      icon(symbol),
      html("b", {}, mark.title),
      html("span", {}, verdict),
    );
    const reports = mark.problems.map((problem) => this.reportOnce(problem));
    const printed = new Output(this.surroundings);
    for (const event of mark.output) printed.add(event);
    const card = html("div", { class: `mark mark-${mark.verdict}` }, heading, ...reports);
    if (mark.output.length > 0) card.append(printed.element);
    return card;
  }
}
