// A value: its picture or its text, and what can be done with it.

import { button, html, showDialog } from "../dom";
import type { Illustration, ShownValue } from "../engine/protocol";
import { download } from "../files";
import { icon, iconButton } from "../icons";
import { notifyFailure } from "../notices";
import { player } from "./playback";

/** A longer text is cut, since a picture stands for it. */
const LONGEST_TEXT = 50_000;
const LONGEST_SPOKEN = 600;

/** As an image a picture is one element, however many shapes it has. */
function imageOf(svgText: string, alt: string): HTMLImageElement {
  const src = URL.createObjectURL(new Blob([svgText], { type: "image/svg+xml" }));
  const image = html("img", { src, alt });
  image.addEventListener("load", () => {
    URL.revokeObjectURL(src);
  });
  return image;
}

/** With its controls, if it is of a path. */
function drawingOf(picture: Illustration, alt: string): [Element, HTMLElement | null] {
  return picture.playback ? player(picture, picture.playback) : [imageOf(picture.svg, alt), null];
}

async function savePng(picture: Illustration): Promise<void> {
  const image = imageOf(picture.svg, "");
  await image.decode();
  const scale = Math.min(2, 8000 / image.naturalHeight);
  const canvas = new OffscreenCanvas(image.naturalWidth * scale, image.naturalHeight * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download("picture.png", await canvas.convertToBlob());
}

/** For a projector, or for a sheet of many small figures. */
function enlarge(picture: Illustration, alt: string): void {
  const [drawing, controls] = drawingOf(picture, alt);
  const close = iconButton("close", "Close", () => {
    dialog.close();
  });
  const frame = html("div", { class: "enlarged-picture", tabindex: 0 }, drawing);
  const dialog = showDialog({ class: "enlarged", "aria-label": alt }, close, frame, controls);
}

function tool(words: string, label: string, onClick: () => unknown): HTMLButtonElement {
  return button({ class: "plain small", "aria-label": label, title: label }, onClick, words);
}

export function valueBlock(value: ShownValue, play: (puzzle: number) => unknown): HTMLElement {
  const { picture, puzzle } = value;
  const isLong = value.text.length > LONGEST_TEXT;
  const text = html("pre", {}, value.text.slice(0, LONGEST_TEXT), isLong && "...");
  const playButton =
    puzzle !== null && button({ class: "accent" }, () => play(puzzle), icon("play"), "Play it");
  if (!picture) return html("div", { class: "value" }, text, playButton);

  const alt = `A picture of ${picture.subject}`;
  const [drawing, controls] = drawingOf(picture, alt);
  text.hidden = true;
  // A screen reader says this after the picture's name.
  if (value.text.length <= LONGEST_SPOKEN) drawing.ariaDescription = value.text;
  const textButton = tool("Text", "Show it as text", () => {
    text.hidden = !text.hidden;
    textButton.ariaExpanded = String(!text.hidden);
  });
  textButton.ariaExpanded = "false";
  const tools = html(
    "div",
    { class: "tools" },
    playButton,
    tool("Enlarge", "Enlarge the picture", () => {
      enlarge(picture, alt);
    }),
    tool("SVG", "Save the picture as SVG", () => {
      download("picture.svg", picture.svg);
    }),
    tool("PNG", "Save the picture as PNG", () => savePng(picture).catch(notifyFailure)),
    value.text !== "" && picture.playback?.kind !== "table" && textButton,
  );
  const caption =
    picture.is_partial && html("p", { class: "part faint" }, `These are ${picture.subject}.`);
  const bar = html("div", { class: "picture-bar" }, controls, tools);
  return html("figure", { class: "picture" }, drawing, caption, bar, text);
}
