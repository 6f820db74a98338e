// Each kind of figure in a game. Whatever can be picked has its number in `data-place`.

import { drawnPicture, html, svg } from "../dom";
import type { GameView, Layout, Shore } from "../engine/protocol";

type Attributes = Record<string, string | number>;
/** Gives the attributes of a place, from its number and its label. */
type Describe = (place: number, label: string) => Attributes;

function describer(view: GameView): Describe {
  const hinted = view.hinted.flatMap((spot) => ("place" in spot ? spot.place : []));
  const states: [className: string, words: string, places: Set<number | null>][] = [
    ["held", "in hand", new Set(view.held)],
    ["hinted", "hint", new Set(hinted)],
    ["target", "can be reached", new Set(view.targets)],
    ["barred", "attacked", new Set(view.barred)],
    ["here", "you are here", new Set([view.here])],
    ["end", "the goal", new Set([view.end])],
  ];
  return (place, label) => {
    const own = states.filter(([, , places]) => places.has(place));
    return {
      "data-place": place,
      class: ["place", ...own.map(([className]) => className)].join(" "),
      role: "button",
      "aria-label": [label, ...own.map(([, words]) => words)].join(", "),
    };
  };
}

function outlineOf({ outline, radius }: Layout): SVGElement {
  if (outline === "circle") return svg("circle", { class: "outline", r: radius });
  const reach = radius - 2;
  if (outline === "square") {
    const side = 2 * reach;
    return svg("rect", {
      class: "outline",
      x: -reach,
      y: -reach,
      width: side,
      height: side,
      rx: 4,
    });
  }
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
    const angle = (corner * Math.PI) / 3;
    return [Math.sin(angle), Math.cos(angle)].map((it) => (it * reach) / Math.cos(Math.PI / 6));
  });
  return svg("polygon", { class: "outline", points: corners.join(" ") });
}

function signsOn(place: SVGElement, { outline, radius }: Layout): SVGElement[] {
  const signs = [];
  const isCell = outline !== "circle";
  if (place.classList.contains("barred")) {
    signs.push(svg("path", { class: "cross", d: "M-5-5L5 5M5-5L-5 5" }));
  }
  if (place.classList.contains("target") && isCell)
    signs.push(svg("circle", { class: "dot", r: 6 }));
  if (place.classList.contains("end")) {
    signs.push(svg("text", { class: "star", y: isCell ? 11 : -radius }, "★"));
  }
  return signs;
}

function picture(layout: Layout, describe: Describe): SVGElement {
  const drawing = drawnPicture(layout.svg);
  // A screen reader gets the places, and not the labels and coordinates beneath them.
  drawing.append(svg("g", { "aria-hidden": "true" }, ...drawing.children));
  const { radius } = layout;
  for (const { number, at, label } of layout.places) {
    const attributes = { ...describe(number, label), transform: `translate(${at.join(" ")})` };
    // The whole cell takes a touch, and a vertex a little more than it covers.
    const square = { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius };
    const area =
      layout.outline === "square" ? svg("rect", square) : svg("circle", { r: radius * 1.05 });
    area.setAttribute("fill", "transparent");
    const place = svg("g", attributes, area, outlineOf(layout));
    place.append(...signsOn(place, layout));
    drawing.append(place);
  }
  const [, , width, height] = layout.view;
  drawing.style.setProperty("--aspect", String(width / height));
  drawing.style.setProperty("--largest", `${width * 2}px`);
  return drawing;
}

/** Ring 1 is on the right. A ring that is on is threaded on the bar, and the others hang below. */
function rings(areOn: boolean[], describe: Describe): SVGElement {
  const PITCH = 56;
  const width = PITCH * areOn.length + 40;
  const drawing = svg("svg", { class: "rings", viewBox: `0 0 ${width} 200` });
  drawing.append(svg("rect", { class: "bar", x: 6, y: 42, width: width - 12, height: 14, rx: 7 }));
  for (const [ring, isOn] of areOn.entries()) {
    const x = width - 20 - PITCH * (ring + 0.5);
    const y = isOn ? 49 : 112;
    const attributes = describe(ring, `ring ${ring + 1}: ${isOn ? "on" : "off"}`);
    drawing.append(
      svg(
        "g",
        { ...attributes, transform: `translate(${x} 0)` },
        svg("rect", { class: "outline", x: -26, y: 8, width: 52, height: 186, rx: 10 }),
        svg("path", { class: "stem", d: `M0 ${y + 28}V166` }),
        svg("ellipse", { class: isOn ? "ring on" : "ring", cy: y, rx: 17, ry: 28 }),
        svg("text", { y: 186 }, String(ring + 1)),
      ),
    );
  }
  drawing.style.setProperty("--aspect", String(width / 200));
  drawing.style.setProperty("--largest", `${width * 1.5}px`);
  return drawing;
}

function river(shores: Shore[], boat: number, aboard: number, describe: Describe): HTMLElement {
  const element = html("div", { class: "river" });
  for (const [number, { name, people }] of shores.entries()) {
    const person = (who: string, place: number): HTMLElement =>
      html("div", number === boat ? describe(place, who) : { class: "person" }, who);
    const title = html(
      "p",
      {},
      name,
      number === boat && html("span", { class: "unseen" }, ", with the boat"),
    );
    element.append(html("div", { class: "shore" }, title, ...people.map(person)));
    if (number + 1 === shores.length) break;
    // The boat lies against its shore: on the right of it, but for the last.
    const isLast = boat === number + 1 && boat + 1 === shores.length;
    const hull = svg("path", { d: "M2 20h56l-9 13H11z" });
    const heads = Array.from({ length: Math.min(aboard, 4) }, (_, head) =>
      svg("circle", { cx: 30 + 12 * head - 6 * (Math.min(aboard, 4) - 1), cy: 13, r: 5 }),
    );
    const craft = svg("svg", { viewBox: "0 0 60 36", "aria-hidden": "true" }, hull, ...heads);
    element.append(
      html("div", { class: isLast ? "water far" : "water" }, (boat === number || isLast) && craft),
    );
  }
  return element;
}

function entries(all: [string, string][], describe: Describe): HTMLElement {
  const entry = ([name, value]: [string, string], place: number): HTMLElement => {
    const attributes = describe(place, `${name}: ${value || "empty"}`);
    return html("div", attributes, html("span", {}, name), html("b", {}, value || "·"));
  };
  return html("div", { class: "entries" }, ...all.map(entry));
}

function layers(layouts: Layout[], describe: Describe): Element {
  const [only] = layouts;
  if (only && layouts.length === 1) return picture(only, describe);
  const layer = (layout: Layout, index: number): HTMLElement =>
    html("div", {}, html("p", { class: "faint" }, `layer ${index + 1}`), picture(layout, describe));
  return html("div", { class: "layers" }, ...layouts.map(layer));
}

export function drawFigure(view: GameView): Element {
  const describe = describer(view);
  const { figure } = view;
  switch (figure.kind) {
    case "pictures":
      return layers(figure.layouts, describe);
    case "rings":
      return rings(figure.are_on, describe);
    case "river":
      return river(figure.shores, figure.boat, view.held.length, describe);
    case "entries":
      return entries(figure.entries, describe);
    case "text":
      return html("pre", { class: "state" }, figure.text);
  }
}
