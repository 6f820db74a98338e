// The prompt below the output.

import { completionStatus } from "@codemirror/autocomplete";
import { insertNewlineAndIndent } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { html } from "../dom";
import { editing } from "../editor/editor";
import { helper } from "../engine/engines";
import { iconButton } from "../icons";

export class Prompt {
  readonly element: HTMLElement;
  private readonly view: EditorView;
  private readonly history: string[] = [];
  /** How far back in the history it is, and what was being typed before that. */
  private recalled = 0;
  private draft = "";

  constructor(
    script: () => string,
    private readonly onEntry: (text: string) => void,
  ) {
    const keys = keymap.of([
      { key: "Enter", run: (): boolean => this.enter(), shift: insertNewlineAndIndent },
      { key: "Mod-Enter", run: (): boolean => this.submit() },
      { key: "ArrowUp", run: (): boolean => this.recall(1) },
      { key: "ArrowDown", run: (): boolean => this.recall(-1) },
    ]);
    const context = (): string => [script(), ...this.history].join("\n");
    const hint = placeholder("Try count(queens(10)), or :help");
    const attributes = EditorView.contentAttributes.of({ enterkeyhint: "go" });
    this.view = new EditorView({
      extensions: [keys, editing("Prompt", context), hint, attributes],
    });
    const sign = html("span", { class: "prompt-sign", "aria-hidden": "true" }, "›");
    const send = iconButton("enter", "Run this entry", () => this.submit());
    this.element = html("div", { class: "prompt" }, sign, this.view.dom, send);
  }

  private get text(): string {
    return this.view.state.doc.toString();
  }

  private setText(text: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, selection: { anchor: text.length } });
  }

  private enter(): boolean {
    const { text } = this;
    const { head } = this.view.state.selection.main;
    if (text.includes("\n", head)) return insertNewlineAndIndent(this.view);
    // It is taken at once, so that what is typed next is not mixed with it.
    this.setText("");
    void helper
      .ask("is_unfinished", { text })
      .catch(() => false)
      .then((isUnfinished) => {
        if (isUnfinished) this.resume(text);
        else this.record(text);
      });
    return true;
  }

  /** Puts an entry back with a new line, before whatever has been typed meanwhile. */
  private resume(text: string): void {
    const typedAhead = this.text;
    this.setText(text);
    insertNewlineAndIndent(this.view);
    this.setText(this.text + typedAhead);
  }

  private submit(): boolean {
    const { text } = this;
    this.setText("");
    this.record(text);
    return true;
  }

  private record(text: string): void {
    if (!text.trim()) return;
    if (this.history.at(-1) !== text) this.history.push(text);
    this.recalled = 0;
    this.onEntry(text);
  }

  /** Within an entry of several lines, the arrows move the cursor. */
  private recall(by: 1 | -1): boolean {
    const { state } = this.view;
    const edge = by === 1 ? 1 : state.doc.lines;
    const next = this.recalled + by;
    const isAtEdge = state.doc.lineAt(state.selection.main.head).number === edge;
    if (!isAtEdge || completionStatus(state) === "active") return false;
    if (next < 0 || next > this.history.length) return false;
    if (this.recalled === 0) this.draft = this.text;
    this.recalled = next;
    this.setText(this.history[this.history.length - next] ?? this.draft);
    return true;
  }
}
