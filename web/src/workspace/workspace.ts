// The editor beside its results. One lasts as long as the page, so its output outlives a visit to
// the manual.

import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { button, html } from "../dom";
import { editing, runKeys } from "../editor/editor";
import { holeSelection } from "../editor/holes";
import { checking, offsetOf, underline } from "../editor/underlining";
import type { Outcome, Problem, ProblemPlace, SheetSource } from "../engine/protocol";
import { chooseFiles, download } from "../files";
import { type Icon, icon } from "../icons";
import { dismiss, notify, notifyFailure } from "../notices";
import type { Output } from "../output/output";
import type { GameOptions } from "../play/game";
import { Work } from "../storage/work";
import { withLabel } from "./homework";
import { fileList, openFiles, refreshFile } from "./opening";
import { Results } from "./results";
import { share } from "./sharing";

/** What stands above the editor for a lesson, for homework, or for a script from a link. */
export interface Companion {
  element?: HTMLElement;
  /** In place of the output, until the script is run. */
  invitation: string;
  afterRun?: (output: Output, outcome: Outcome) => void;
  game?: GameOptions;
}

const STATUS = { untouched: "", kept: "Kept in this browser", unkept: "Not kept: use Save" };

export function saveWork({ name, text, source }: Work): void {
  const fileName = /\.rec$/i.test(name) ? name : `${name || "script"}.rec`;
  download(fileName, source.kind === "homework" ? withLabel(text, source.handout) : text);
}

function sheetOf({ source }: Work): SheetSource | null {
  if (source.kind === "script") return null;
  return source.kind === "lesson" ? { lesson: source.lesson } : { handout: source.handout };
}

function tool(symbol: Icon, words: string, onClick: () => unknown): HTMLButtonElement {
  const attributes = { class: "plain tool", "aria-label": words, title: words };
  return button(attributes, onClick, icon(symbol), html("span", {}, words));
}

export class Workspace {
  readonly element: HTMLElement;
  work = Work.fresh("", "");
  readonly results: Results;
  private companion: Companion = { invitation: "" };
  private readonly editor = new EditorView();
  private readonly title = html("h1", { class: "unseen" });
  private readonly above = html("div");
  private readonly nameField = html("input", {
    class: "name",
    "aria-label": "The script's name",
    spellcheck: "false",
  });
  private readonly keptStatus = html("span", { class: "kept faint" });
  private readonly runButton = button({ class: "primary run" }, this.runOrStop.bind(this));
  /** The text of the last run. */
  private ranText: Text | null = null;

  /** `onStored` is told when the work is first stored, and when it becomes a copy. */
  constructor(private readonly onStored: (work: Work) => void) {
    this.results = new Results({
      text: (): string => this.work.text,
      locate: this.locate.bind(this),
      onBusy: this.showBusy.bind(this),
      gameOptions: (): GameOptions => this.companion.game ?? {},
    });
    const script = html("section", { class: "script" }, this.editor.dom, fileList);
    const panes = html("div", { class: "panes" }, script, this.results.element);

    this.element = html(
      "div",
      { class: "workspace" },
      this.title,
      this.above,
      this.toolbar(),
      panes,
    );
    this.showBusy(false);
    this.nameField.addEventListener("input", () => {
      this.change({ name: this.nameField.value });
    });
    this.element.addEventListener("keydown", this.press.bind(this));
    // A tab that was asleep has missed the event.
    for (const type of ["storage", "focus", "pageshow"])
      addEventListener(type, () => this.heedOtherTabs());
  }

  private toolbar(): HTMLElement {
    return html(
      "div",
      { class: "toolbar" },
      this.runButton,
      this.nameField,
      this.keptStatus,
      tool("add", "New", () => (location.hash = "new")),
      tool("open", "Open", () => {
        chooseFiles(openFiles);
      }),
      tool("download", "Save", () => {
        saveWork(this.work);
      }),
      tool("share", "Share", () =>
        share({ name: this.work.name, text: this.work.text }).catch(notifyFailure),
      ),
    );
  }

  open(work: Work, companion: Companion): void {
    this.work = work;
    this.companion = companion;
    this.ranText = null;
    dismiss("tabs");
    this.element.classList.toggle("has-sheet", work.source.kind !== "script");
    this.above.replaceChildren(companion.element ?? "");
    this.results.reset(companion.invitation);
    this.showWork();
    const extensions = [
      runKeys(() => this.run()),
      holeSelection,
      editing("Script"),
      lineNumbers(),
      highlightActiveLineGutter(),
      keymap.of(searchKeymap),
      checking(
        () => this.work.name,
        (doc) => doc === this.ranText,
      ),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const text = update.state.doc.toString();
        if (text !== this.work.text) this.change({ text });
      }),
    ];
    this.editor.setState(EditorState.create({ doc: work.text, extensions }));
    this.editor.scrollDOM.scrollTop = 0;
  }

  focus(): void {
    this.editor.focus();
  }

  async run(): Promise<Outcome | null> {
    const { work, companion } = this;
    const { doc } = this.editor.state;
    const script = { name: work.name, text: work.text };
    this.ranText = doc;
    const [output, outcome] = await this.results.run(script, sheetOf(work));
    if (this.work !== work) return null;
    if (this.editor.state.doc === doc) underline(this.editor, script.name, output.problems);
    if (outcome) companion.afterRun?.(output, outcome);
    return outcome;
  }

  private runOrStop(): void {
    if (this.results.activity.isBusy) {
      this.results.activity.stop();
      return;
    }
    void this.run();
    // On a phone the output lies below the editor.
    this.results.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  private press(event: KeyboardEvent): void {
    const hasModifier = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented) return;
    if (event.key === "Escape" && this.results.activity.isBusy) this.results.activity.stop();
    else if (event.key === "Enter" && hasModifier) void this.run();
    else if (event.key === "s" && hasModifier) saveWork(this.work);
    else return;
    event.preventDefault();
  }

  private showBusy(isBusy: boolean): void {
    this.runButton.replaceChildren(icon(isBusy ? "stop" : "play"), isBusy ? "Stop" : "Run");
    this.runButton.title = isBusy ? "Stop (Esc)" : "Run (Ctrl-Enter)";
    this.runButton.classList.toggle("busy", isBusy);
  }

  private change(changes: Parameters<Work["change"]>[0]): void {
    const { id, status } = this.work;
    // What is said of an example's puzzle need not hold of another.
    if (this.work.source.kind === "script") this.companion.game = {};
    this.work.change(changes);
    refreshFile(this.work);
    if (this.work.id !== id) this.tellOfCopy();
    else if (status === "untouched") this.onStored(this.work);
    this.showWork();
  }

  private showWork(): void {
    if (this.nameField.value !== this.work.name) this.nameField.value = this.work.name;
    this.title.textContent = this.work.name || "Script";
    this.keptStatus.textContent = STATUS[this.work.status];
  }

  /** There is one answer to a sheet, so there every tab shows the latest. */
  private heedOtherTabs(): void {
    const { work, editor } = this;
    if (work.source.kind === "script") {
      if (work.copyIfChangedElsewhere()) this.tellOfCopy();
      return;
    }
    const keptAside = work.followOtherTab();
    if (work.text === editor.state.doc.toString()) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: work.text } });
    this.showWork();
    if (!keptAside) return;
    const copy = html("a", { href: `#work=${keptAside.id}` }, "a copy");
    notify(
      "tabs",
      "This now shows what was written in another tab. What was here is kept as ",
      copy,
      ".",
    );
  }

  private tellOfCopy(): void {
    const both = html("a", { href: "#work" }, "My work");
    notify(
      "tabs",
      "Another tab has changed this script, so this tab goes on with a copy. Both are under ",
      both,
      ".",
    );
    this.showWork();
    this.onStored(this.work);
  }

  private locate(problem: Problem, place: ProblemPlace): (() => void) | null {
    if (problem.file !== this.work.name) return null;
    return () => {
      const { doc } = this.editor.state;
      const selection = { anchor: offsetOf(doc, place.from), head: offsetOf(doc, place.to) };
      this.editor.dispatch({ selection, scrollIntoView: true });
      this.editor.focus();
    };
  }
}
