// The gallery: puzzles to play, and the examples.

import { bookOrder } from "virtual:book-order";
import { html, prose, titleOf } from "../dom";
import { Engine } from "../engine/engine";
import { drawFigure } from "../play/figures";
import type { View } from "../router";
import { examplesIn, exampleText, summaryOf } from "./examples";

const SHELVES: [folder: string, title: string, words: string][] = [
  ["logic", "Logic puzzles", "Newspaper puzzles, each stated by its rules."],
  ["puzzles", "Puzzles and games", "Classics, most of them in a few lines."],
  ["experiments", "Experiments", "From a count to a formula and a figure."],
  [
    "books",
    "The two books",
    "Lucas's Récréations mathématiques, and Rouse Ball on the knight and the dominoes.",
  ],
];

let view: View | undefined;

/** The puzzles are drawn by an interpreter of their own, which leaves the user's variables alone. */
async function drawPreviews(frames: [path: string, frame: HTMLElement][]): Promise<void> {
  const engine = new Engine();
  for (const [path, frame] of frames) {
    const script = { name: path, text: exampleText(path) };
    const [variable = ""] = (await engine.ask("run", { script, sheet: null })).puzzles;
    frame.append(drawFigure(await engine.ask("play", { puzzle: { variable } })));
  }
  engine.end();
}

function card(address: string, path: string, frame: HTMLElement | null): HTMLElement {
  const words = [html("h3", {}, titleOf(path)), html("p", {}, ...prose(summaryOf(path)))];
  return html("li", {}, html("a", { class: "card", href: `#${address}=${path}` }, frame, ...words));
}

function shelf(title: string, words: string, className: string, cards: HTMLElement[]): HTMLElement {
  const list = html("ul", { class: className }, ...cards);
  return html("section", {}, html("h2", {}, title), html("p", { class: "faint" }, words), list);
}

function build(): View {
  const frames = examplesIn("play").map((path): [string, HTMLElement] => [
    path,
    html("div", { class: "preview", "aria-hidden": "true" }),
  ]);
  // The cards can be used without their pictures.
  drawPreviews(frames).catch(() => null);
  const games = frames.map(([path, frame]) => card("play", path, frame));
  const shelves = SHELVES.map(([folder, title, words]) => {
    const paths = examplesIn(folder).sort((a, b) => bookOrder.indexOf(a) - bookOrder.indexOf(b));
    return shelf(
      title,
      words,
      "cards",
      paths.map((path) => card("example", path, null)),
    );
  });
  const playing = shelf(
    "Play",
    "Try it yourself, with undo and hints. Then change the script, and play your own.",
    "cards games",
    games,
  );
  const element = html(
    "div",
    { class: "page wide" },
    html("h1", {}, "Gallery"),
    playing,
    ...shelves,
  );
  return { section: "gallery", title: "Gallery", element };
}

export function gallery(): View {
  return (view ??= build());
}
