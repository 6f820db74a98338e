// Errors underlined in the editor: those found while typing, and those of a run.

import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { type EditorView, keymap, ViewPlugin } from "@codemirror/view";
import { helper } from "../engine/engines";
import type { Position, Problem } from "../engine/protocol";
import { problemCard } from "../output/problem";

const PAUSE_MS = 600;
const PATIENCE_MS = 10_000;

export function offsetOf(doc: Text, { line, column }: Position): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column, to);
}

/** Only those that are in the file of this name. */
export function underline(view: EditorView, name: string, problems: Problem[]): void {
  const diagnostics = new Map<string, Diagnostic>();
  for (const problem of problems) {
    const [place] = problem.places;
    if (!place || problem.file !== name || problem.is_stop) continue;
    const from = offsetOf(view.state.doc, place.from);
    // One mistake may fail the script and several exercises.
    diagnostics.set(`${from} ${problem.message}`, {
      from,
      to: offsetOf(view.state.doc, place.to),
      severity: "error",
      message: problem.message,
      renderMessage: () => problemCard(problem),
    });
  }
  view.dispatch(setDiagnostics(view.state, [...diagnostics.values()]));
}

/** Looks for mistakes whenever the typing pauses. `isRun` says that a run has this very text. */
export function checking(name: () => string, isRun: (doc: Text) => boolean): Extension {
  const checker = ViewPlugin.define((view) => {
    async function check(): Promise<void> {
      const { doc } = view.state;
      const script = { name: name(), text: doc.toString() };
      const problems = await helper
        .ask("check", { script }, { signal: AbortSignal.timeout(PATIENCE_MS) })
        .catch(() => []);
      if (view.state.doc === doc && !isRun(doc)) underline(view, script.name, problems);
    }
    const later = (): number => window.setTimeout(() => void check(), PAUSE_MS);
    let timer = later();
    return {
      update(update): void {
        if (!update.docChanged) return;
        clearTimeout(timer);
        timer = later();
      },
      destroy(): void {
        clearTimeout(timer);
      },
    };
  });
  return [checker, keymap.of(lintKeymap)];
}
