// What every editor on the page has: the script's, the prompt, and an example of the manual.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, tooltips } from "@codemirror/view";
import { type Context, help } from "./help";
import { highlighting } from "./highlighting";

const CLOSES = /^\s*[)\]}]/;
const OPENS = /[([{]\s*(#.*)?$/;

/** As far in as the line above: a step more after an opening bracket, and less for a closing one. */
const indentation = indentService.of((context, position) => {
  const { doc } = context.state;
  const line = doc.lineAt(position);
  const isNewLine = context.simulatedBreak === position;
  if (!isNewLine && line.number === 1) return 0;
  const above = isNewLine ? doc.sliceString(line.from, position) : doc.line(line.number - 1).text;
  const steps = Number(OPENS.test(above)) - Number(CLOSES.test(context.textAfterPos(position)));
  const margin = context.countColumn(above, above.length - above.trimStart().length);
  return Math.max(0, margin + steps * context.unit);
});

const language = EditorState.languageData.of(() => [
  {
    commentTokens: { line: "#" },

    indentOnInput: /^\s*[)\]}]$/,
  },
]);

/**
 * Tab is left to move the focus, so that nobody is trapped in an editor. No bracket is closed
 * unasked, so that code can be typed just as a book has it.
 */
export function editing(label: string, context: Context = () => ""): Extension {
  return [
    language,
    indentation,
    indentOnInput(),
    history(),
    bracketMatching(),
    highlightSpecialChars(),
    highlighting,
    help(context),
    tooltips({ position: "fixed" }),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** Ctrl-Enter, or on a Mac also Cmd-Enter. */
export function runKeys(run: () => unknown): Extension {
  const command = (): boolean => {
    run();
    return true;
  };
  return keymap.of(["Mod-Enter", "Ctrl-Enter"].map((key) => ({ key, run: command })));
}
