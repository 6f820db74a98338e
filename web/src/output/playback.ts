// Play, pause and step through the moves of a path.

import { drawnPicture, html, svg } from "../dom";
import type { Illustration, Playback } from "../engine/protocol";
import { icon, iconButton } from "../icons";

type Of<Kind> = Extract<Playback, { kind: Kind }>;

interface Stage {
  element: Element;
  moves: number;
  /** The position that is shown at first. */
  first: number;
  millisecondsPerMove: number;
  /** `from` is the position that was shown before. */
  show(position: number, from: number): void;
  nameOf?(move: number): string;
}

/** The picture's own animation, which is held still and moved by hand. */
function timed(picture: SVGSVGElement, { start, step, slide, moves }: Of<"timed">): Stage {
  let frame = 0;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  function show(position: number, from: number): void {
    cancelAnimationFrame(frame);
    const end = start + position * step;
    const isStep = Math.abs(position - from) === 1 && !isCalm;
    const begin = position > from ? end - slide : end + step;
    const begun = performance.now();
    function draw(): void {
      const share = isStep ? Math.min((performance.now() - begun) / 250, 1) : 1;
      const moment = position > from ? begin + share * slide : begin - share * slide;
      picture.pauseAnimations();
      picture.setCurrentTime(share < 1 ? moment : end);
      if (share < 1) frame = requestAnimationFrame(draw);
    }
    frame = requestAnimationFrame(draw);
  }
  const nameOf = (move: number): string => moves[move - 1] ?? "";
  return {
    element: picture,
    moves: moves.length,
    first: 0,
    millisecondsPerMove: 500,
    show,
    nameOf,
  };
}

function route(picture: SVGSVGElement, { stops, radius }: Of<"route">): Stage {
  const whole = picture.querySelector<SVGElement>(".route");
  const trail = svg("polyline", { class: "trail" });
  const walker = svg("circle", { class: "walker", r: radius });
  // On a graph the edges may bend, so the route stays as it is drawn.
  whole?.after(trail);
  picture.append(walker);
  const moves = stops.length - 1;
  function show(position: number, from: number): void {
    const isWhole = position === moves;
    const [x, y] = stops[position] ?? [0, 0];
    whole?.setAttribute("visibility", isWhole ? "visible" : "hidden");
    trail.setAttribute("points", isWhole ? "" : stops.slice(0, position + 1).join(" "));
    walker.setAttribute("visibility", isWhole && (whole || from === moves) ? "hidden" : "visible");
    walker.style.transform = `translate(${x}px, ${y}px)`;
  }
  const millisecondsPerMove = Math.min(Math.max(15_000 / moves, 40), 600);
  return { element: picture, moves, first: moves, millisecondsPerMove, show };
}

function table({ heading, states }: Of<"table">): Stage {
  const rows = states.map((line) => html("div", {}, line));
  const titles = heading.map((line) => html("div", { class: "faint" }, line));
  const element = html("div", { class: "steps", tabindex: 0 }, ...titles, ...rows);
  function show(position: number, from: number): void {
    rows[from]?.removeAttribute("aria-current");
    const row = rows[position];
    row?.setAttribute("aria-current", "step");
    if (row && position !== from) element.scrollTop = row.offsetTop - element.clientHeight / 2;
  }
  return { element, moves: states.length - 1, first: 0, millisecondsPerMove: 800, show };
}

function stageOf(picture: Illustration, playback: Playback): Stage {
  if (playback.kind === "table") return table(playback);
  const drawing = drawnPicture(picture.svg);
  drawing.setAttribute("role", "img");
  drawing.setAttribute("aria-label", `A picture of ${picture.subject}`);
  return playback.kind === "timed" ? timed(drawing, playback) : route(drawing, playback);
}

/** The picture, and its controls. */
export function player(picture: Illustration, playback: Playback): [Element, HTMLElement] {
  const stage = stageOf(picture, playback);
  let position = stage.first;
  let timer: number | undefined;
  const slider = html("input", { type: "range", min: 0, max: stage.moves, "aria-label": "Move" });
  const caption = html("span", { class: "move-name" });
  const toggle = iconButton("play", "Play the moves", () => {
    setPlaying(timer === undefined);
  });

  function goTo(wanted: number): void {
    const next = Math.min(Math.max(wanted, 0), stage.moves);
    stage.show(next, position);
    position = next;
    const name = stage.nameOf?.(next) ?? "";
    caption.textContent = `${next} of ${stage.moves}${name && `: ${name}`}`;
    slider.value = String(next);
    slider.setAttribute("aria-valuetext", caption.textContent);
  }

  function advance(): void {
    goTo(position + 1);
    if (position === stage.moves || !slider.isConnected) setPlaying(false);
  }

  function setPlaying(isPlaying: boolean): void {
    clearInterval(timer);
    timer = isPlaying ? window.setInterval(advance, stage.millisecondsPerMove) : undefined;
    toggle.replaceChildren(icon(isPlaying ? "pause" : "play"));
    toggle.title = toggle.ariaLabel = isPlaying ? "Pause" : "Play the moves";
    if (isPlaying) goTo(position === stage.moves ? 0 : position + 1);
  }

  function stepTo(wanted: number): void {
    setPlaying(false);
    goTo(wanted);
  }

  slider.addEventListener("input", () => {
    stepTo(slider.valueAsNumber);
  });
  const back = iconButton("back", "One move back", () => {
    stepTo(position - 1);
  });
  const forward = iconButton("forward", "One move on", () => {
    stepTo(position === stage.moves && stage.first > 0 ? 0 : position + 1);
  });
  goTo(position);
  const className = stage.nameOf?.(1) ? "playback named" : "playback";
  const controls = html("div", { class: className }, toggle, back, forward, slider, caption);
  return [stage.element, controls];
}
