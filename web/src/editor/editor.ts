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
  let above = context.lineAt(position, -1);
  if (context.simulatedBreak !== position) {
    const { from } = context.lineAt(position);
    if (from === 0) return 0;
    above = context.lineAt(from - 1, -1);
  }
  const steps =
    Number(OPENS.test(above.text)) - Number(CLOSES.test(context.textAfterPos(position)));
  return Math.max(0, context.lineIndent(above.from, -1) + steps * context.unit);
});

const language = EditorState.languageData.of(() => [
  {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*[)\]}]$/,
  },
]);

/** Tab is left to move the focus, so that nobody is trapped in an editor. */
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
