// The Run and Edit buttons of the manual's examples.
//
// An example may use what those above it on its page have made, so these are run first, unseen.
// All that has an interpreter of its own, which leaves the playground's variables alone.

import { EditorView } from "@codemirror/view";
import { button, html } from "../dom";
import { editing, runKeys } from "../editor/editor";
import { coloredCode } from "../editor/highlighting";
import { Engine, type Listener } from "../engine/engine";
import type { Outcome, OutputEvent } from "../engine/protocol";
import { icon } from "../icons";
import { Output } from "../output/output";
import { playPuzzle } from "../play/game";
import { Activity } from "../workspace/activity";

const engine = new Engine();
/** The example whose variables the interpreter has. */
let latest: Example | null = null;

/** A session at the prompt has its entries after `> `, each with what it shows below. */
function entriesOf(text: string): string[] | null {
  if (!text.startsWith("> ")) return null;
  return text.split("\n").flatMap((line) => (line.startsWith("> ") ? line.slice(2) : []));
}

class Example {
  readonly element: HTMLElement;
  private readonly code: HTMLElement;
  private readonly shown = html("div", { class: "example-output" });
  private readonly runButton = button({ class: "small" }, this.runOrStop.bind(this));
  private readonly activity = new Activity(this.showBusy.bind(this));
  private readonly entries: string[] | null;
  private editor: EditorView | null = null;
  /** The numbers of the puzzles that it showed when it was last entered. */
  private puzzles: number[] = [];

  constructor(
    private readonly text: string,
    private readonly previous: Example | null,
  ) {
    this.entries = entriesOf(text);
    this.code = html("pre", { tabindex: 0 }, text);
    const edit = button(
      { class: "plain small" },
      () => {
        edit.remove();
        this.edit();
      },
      "Edit",
    );
    const tools = html(
      "div",
      { class: "example-tools" },
      this.runButton,
      edit,
      this.activity.element,
    );
    this.element = html("div", { class: "example" }, this.code, tools, this.shown);
    this.showBusy(false);
  }

  color(): void {
    const line = (text: string): (Node | string)[] =>
      text.startsWith("> ")
        ? ["> ", coloredCode(text.slice(2)), "\n"]
        : [html("span", { class: "faint" }, `${text}\n`)];
    this.code.replaceChildren(
      ...(this.entries ? this.text.split("\n").flatMap(line) : [coloredCode(this.text)]),
    );
  }

  stop(): void {
    this.activity.stop();
  }

  private edit(): void {
    const doc = this.entries?.join("\n") ?? this.text;
    this.editor = new EditorView({
      doc,
      extensions: [runKeys(() => this.run()), editing("Example")],
    });
    this.code.replaceWith(this.editor.dom);
    this.editor.focus();
  }

  /** An edited session is still an entry a line, unless it no longer has as many. */
  private currentEntries(): string[] {
    const edited = this.editor?.state.doc.toString();
    if (edited === undefined) return this.entries ?? [this.text];
    const lines = edited.split("\n");
    return lines.length === this.entries?.length ? lines : [edited];
  }

  private showBusy(isBusy: boolean): void {
    this.runButton.replaceChildren(icon(isBusy ? "stop" : "play"), isBusy ? "Stop" : "Run");
  }

  private runOrStop(): void {
    if (this.activity.isBusy) this.stop();
    else void this.run();
  }

  private async run(): Promise<void> {
    latest?.stop();
    const puzzles: number[] = [];
    const output: Output = new Output({
      play: (puzzle) => this.play(puzzles.indexOf(puzzle), output),
    });
    this.shown.replaceChildren(output.element);
    await this.activity.run(output, async (listener) => {
      await this.prepare(listener.signal);
      const outcome = await this.enter(listener, output);
      puzzles.push(...this.puzzles);
      return outcome;
    });
    if (output.element.childElementCount === 1) {
      output.append(html("p", { class: "faint" }, "It ran, and shows nothing."));
    }
  }

  /** Brings the interpreter to where the examples above this one leave it. */
  private async prepare(signal: AbortSignal): Promise<void> {
    const above: Example[] = [];
    for (let other = this.previous; other; other = other.previous) above.unshift(other);
    setLatest(this);
    await engine.ask("enter", { text: ":reset" }, { signal });
    for (const other of above) await other.enter({ signal }, null);
  }

  private async enter(listener: Listener, output: Output | null): Promise<Outcome | null> {
    const entries = this.currentEntries();
    let outcome = null;
    this.puzzles = [];
    const onOutput = (event: OutputEvent): void => {
      if (event.kind === "value" && event.puzzle !== null) this.puzzles.push(event.puzzle);
      listener.onOutput?.(event);
    };
    for (const text of entries) {
      if (entries.length > 1) output?.append(html("pre", { class: "typed" }, coloredCode(text)));
      outcome = await engine.ask("enter", { text }, { ...listener, onOutput });
    }
    return outcome;
  }

  /** `index` is among its puzzles, which are made again if another example has run since. */
  private async play(index: number, output: Output): Promise<void> {
    await this.activity.run(output, async ({ signal }) => {
      if (latest !== this) {
        await this.prepare(signal);
        await this.enter({ signal }, null);
      }
      await playPuzzle(engine, { shown: this.puzzles[index] ?? 0 }, signal);
      return null;
    });
  }
}

function setLatest(example: Example): void {
  latest = example;
}

export function makeRunnable(article: HTMLElement, sharesVariables: boolean): void {
  latest?.stop();
  const examples = new Map<Element, Example>();
  // The reference has hundreds, so each is colored when it comes near.
  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target } of changes.filter((change) => change.isIntersecting)) {
        examples.get(target)?.color();
        watcher.unobserve(target);
      }
    },
    { rootMargin: "400px" },
  );
  let previous: Example | null = null;
  for (const block of article.querySelectorAll("pre.runnable")) {
    const example: Example = new Example(
      block.textContent.trimEnd(),
      sharesVariables ? previous : null,
    );
    block.replaceWith(example.element);
    examples.set(example.element, example);
    watcher.observe(example.element);
    previous = example;
  }
}
