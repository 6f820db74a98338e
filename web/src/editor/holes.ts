// A click or a tap on `???` selects all of it, so that what is typed takes its place.

import { EditorState } from "@codemirror/state";

const HOLE = "???";

export const holeSelection = EditorState.transactionFilter.of((transaction) => {
  const { empty, head } = transaction.newSelection.main;
  if (!empty || !transaction.isUserEvent("select.pointer")) return transaction;
  const start = Math.max(head - HOLE.length, 0);
  const found = transaction.newDoc.sliceString(start, head + HOLE.length).indexOf(HOLE);
  if (found < 0) return transaction;
  return [transaction, { selection: { anchor: start + found, head: start + found + HOLE.length } }];
});
