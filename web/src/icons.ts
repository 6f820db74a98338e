// Small line drawings for buttons, on a square of 24.

import { button, svg } from "./dom";

const PATHS = {
  play: "M7 4.5v15l12.5-7.5z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  open: "M3 6h6l2 2.5h10V19H3z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  share:
    "M10 14l4-4M8.5 11l-2.5 2.5a3.2 3.2 0 004.5 4.5l2.5-2.5M15.5 13l2.5-2.5A3.2 3.2 0 0013.5 6L11 8.5",
  add: "M12 5v14M5 12h14",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  hint: "M9.5 18h5M10.5 21h3M9 15a6 6 0 116 0z",
  restart: "M4 4v5h5M4.5 9A8 8 0 114 13",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 3v18M12 8h6M12 12h8M12 16h6",
  check: "M5 12.5l4.5 4.5L19 7",
  circle: "M12 6a6 6 0 100 12 6 6 0 000-12z",
  half: "M12 6a6 6 0 100 12 6 6 0 000-12zM12 6v12",
  lock: "M6 11h12v9H6zM9 11V8a3 3 0 016 0v3",
  enter: "M19 6v7H6M10 9l-4 4 4 4",
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGSVGElement {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}

/** Its label is read aloud, and shown as a tip. */
export function iconButton(name: Icon, label: string, onClick: () => unknown): HTMLButtonElement {
  return button({ class: "plain square", "aria-label": label, title: label }, onClick, icon(name));
}
