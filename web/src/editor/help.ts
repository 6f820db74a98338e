// Completion, and help on a name under the pointer or at the cursor.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  type EditorView,
  hoverTooltip,
  keymap,
  type TooltipView,
} from "@codemirror/view";
import { html, prose } from "../dom";
import { helper } from "../engine/engines";
import type { Help } from "../engine/protocol";

/** Gives the code, besides the editor's own, whose declarations are in scope. */
export type Context = () => string;

const WORD = /[\p{L}\p{N}_]+/u;

function helpCard({ heading, text, examples }: Help): HTMLElement {
  const paragraphs = text.split("\n\n").map((paragraph) => html("p", {}, ...prose(paragraph)));
  const title = html("code", { class: "help-heading" }, heading);
  return html(
    "div",
    { class: "help" },
    title,
    ...paragraphs,
    !!examples && html("pre", {}, examples),
  );
}

function optionOf(label: string, help: Help | null, rank: number): Completion {
  // The interpreter's order stands, since it puts the rarely wanted names last.
  const option = { label, sortText: String(rank).padStart(4, "0") };
  if (!help) return option;
  return { ...option, detail: help.heading.slice(label.length), info: () => helpCard(help) };
}

export function help(context: Context): Extension {
  async function complete(at: CompletionContext): Promise<CompletionResult | null> {
    const word = at.matchBefore(WORD)?.text ?? "";
    const isWanted = /^\D./.test(word) || at.matchBefore(/([\p{L})\]]\.|^:)\p{L}?/u) !== null;
    if (!at.explicit && !isWanted) return null;
    const typed = at.state.sliceDoc(0, at.pos);
    const scope = `${context()}\n${typed.slice(0, typed.length - word.length)} `;
    const request = { typed, context: scope + at.state.sliceDoc(at.pos) };
    const found = await helper.ask("complete", request).catch(() => null);
    // A word that is whole needs no list, which would only take the next Enter.
    if (!found || (!at.explicit && found.options.some(({ label }) => label === word))) return null;
    const options = found.options.map(({ label, help }, rank) => optionOf(label, help, rank));
    return { from: at.pos - found.replaced, options, filter: false };
  }

  const hover = hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    if (!word) return null;
    const name = state.sliceDoc(word.from, word.to);
    const request = { name, context: `${context()}\n${state.doc.toString()}` };
    const isInComment = /^\s*#/.test(state.doc.lineAt(position).text);
    const found = isInComment ? null : await helper.ask("describe", request).catch(() => null);
    return (
      found && {
        pos: word.from,
        end: word.to,
        create: (): TooltipView => ({ dom: helpCard(found) }),
      }
    );
  });

  function helpAtCursor(view: EditorView): boolean {
    const { head } = view.state.selection.main;
    activateHover(view, head, view.state.wordAt(head)?.to === head ? -1 : 1);
    return true;
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    hover,
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: helpAtCursor },
      { key: "Mod-i", run: helpAtCursor },
    ]),
  ];
}
