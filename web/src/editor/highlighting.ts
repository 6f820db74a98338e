// Colors for code, from the interpreter's own scanner.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { html } from "../dom";
import { helper } from "../engine/engines";
import type { Highlighted } from "../engine/protocol";

export async function highlightsOf(text: string): Promise<Highlighted[]> {
  // Without colors, code can still be read.
  return helper.ask("highlight", { text }).catch(() => []);
}

const setMarks = StateEffect.define<DecorationSet>();

/** Until new marks come, the old ones move along with their text. */
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const highlighter = ViewPlugin.define((view) => {
  let isAsking = false;
  let isDestroyed = false;
  async function refresh(): Promise<void> {
    if (isAsking) return;
    isAsking = true;
    const { doc } = view.state;
    const found = await highlightsOf(doc.toString());
    isAsking = false;
    if (isDestroyed) return;
    if (view.state.doc !== doc) return refresh();
    const ranges = found.map(([from, to, kind]) =>
      Decoration.mark({
        class: `code-${doc.sliceString(from, from + 2) === "##" ? "question" : kind}`,
      }).range(from, to),
    );
    view.dispatch({ effects: setMarks.of(Decoration.set(ranges)) });
  }
  void refresh();
  return {
    update(update): void {
      if (update.docChanged) void refresh();
    },
    destroy(): void {
      isDestroyed = true;
    },
  };
});

export const highlighting = [marks, highlighter];

/** Code outside an editor. It is plain at first. */
export function coloredCode(text: string): HTMLElement {
  const code = html("code", {}, text);
  void highlightsOf(text).then((found) => {
    const parts = document.createDocumentFragment();
    let done = 0;
    for (const [from, to, kind] of found) {
      parts.append(text.slice(done, from));
      parts.append(html("span", { class: `code-${kind}` }, text.slice(from, to)));
      done = to;
    }
    code.replaceChildren(parts, text.slice(done));
  });
  return code;
}
