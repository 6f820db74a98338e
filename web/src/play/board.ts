// The figure of a game, and what the pointer and the keys do on it.

import { html } from "../dom";
import type { GameView, PlayerInput, Point, Step } from "../engine/protocol";
import { drawFigure } from "./figures";
import type { Move } from "./turns";

const ARROWS: Partial<Record<string, Step>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const CURSOR_ID = "game-cursor";

export interface Player {
  play(move: Move): void;
  /** The start of a move in words, which needs more letters. */
  typeOn(text: string): void;
}

function placeOf(element: Element | null): number | null {
  const number = element?.closest("[data-place]")?.getAttribute("data-place");
  return number ? Number(number) : null;
}

function middleOf(element: Element): Step {
  const { top, left, width, height } = element.getBoundingClientRect();
  return [top + height / 2, left + width / 2];
}

export class Board {
  readonly element = html("div", {
    class: "game-figure",
    tabindex: 0,
    role: "application",
    "aria-label": "The puzzle. Arrows move, Enter picks, U undoes, H gives a hint.",
  });
  cursor: number | null = null;
  private drawn = "";
  private here: number | null = null;
  /** The place that the pointer went down on, and where it last was. */
  private dragged: number | null = null;
  private pointer: Point = [0, 0];

  constructor(private readonly player: Player) {
    const { element } = this;
    element.addEventListener("keydown", this.press.bind(this));
    element.addEventListener("pointerdown", this.pointDown.bind(this));
    element.addEventListener("pointermove", this.pointMove.bind(this));
    element.addEventListener("pointerup", this.pointUp.bind(this));
    element.addEventListener("pointercancel", () => (this.dragged = null));
    element.addEventListener("click", (event) => {
      // A screen reader may click with no pointer.
      const place = event.detail === 0 ? placeOf(event.target as Element) : null;
      if (place !== null && !event.pointerType) this.pick(place);
    });
  }

  show(view: GameView): void {
    const { figure, held, hinted, targets, barred, here } = view;
    const drawn = JSON.stringify([figure, held, hinted, targets, barred, here]);
    if (drawn !== this.drawn) this.element.replaceChildren(drawFigure(view));
    this.drawn = drawn;
    this.element.classList.toggle("direct", view.is_direct || view.is_over);
    // The cursor keeps to what has just moved.
    if (here !== null && here !== this.here) this.cursor = here;
    this.here = here;
    this.moveCursor(this.cursor);
  }

  moveCursor(place: number | null): void {
    const all = this.element;
    const next =
      all.querySelector(`[data-place="${place ?? ""}"]`) ?? all.querySelector("[data-place]");
    all.querySelector(`#${CURSOR_ID}`)?.removeAttribute("id");
    next?.setAttribute("id", CURSOR_ID);
    this.cursor = placeOf(next);
    if (next) all.setAttribute("aria-activedescendant", CURSOR_ID);
    else all.removeAttribute("aria-activedescendant");
  }

  private send(input: PlayerInput): void {
    this.player.play({ input: () => input });
  }

  private pick(place: number): void {
    this.moveCursor(place);
    this.send({ pick: { place } });
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const step = ARROWS[key];
    if (step) {
      const then = (view: GameView): void => {
        if (!view.is_taken) this.moveCursor(this.placeToward(step) ?? this.cursor);
      };
      this.player.play({ input: () => ({ push: step }), then });
    } else if (key === "Enter" || key === " ") {
      // Where the arrows make the moves there is no cursor, but a hint can still be followed.
      const input = ({ is_direct, hinted }: GameView): PlayerInput =>
        this.cursor === null || (is_direct && hinted.length === 0)
          ? "let_go"
          : { pick: { place: this.cursor } };
      this.player.play({ input });
    } else if (key === "Backspace" || key === "Delete") {
      this.player.play({ input: () => ({ type: { text: "", at: this.cursor } }) });
    } else if (key === "/") {
      this.player.typeOn("");
    } else if (key.length === 1 && !"uh".includes(key)) {
      const then = (view: GameView): void => {
        if (!view.is_taken) this.player.typeOn(key);
      };
      this.player.play({ input: () => ({ type_if_whole: { text: key, at: this.cursor } }), then });
    } else {
      return;
    }
    this.element.classList.remove("pointed");
    event.preventDefault();
  }

  /** The place that lies nearest in a direction. */
  private placeToward([down, right]: Step): number | null {
    // A step to the side counts for so many steps ahead, so that the cursor keeps to its line.
    const SIDEWAYS = 2.5;
    const current = this.element.querySelector(`#${CURSOR_ID}`);
    if (!current) return null;
    const [top, left] = middleOf(current);
    let best: Element | null = null;
    let least = Infinity;
    for (const other of this.element.querySelectorAll("[data-place]")) {
      const [y, x] = middleOf(other);
      const ahead = (y - top) * down + (x - left) * right;
      const aside = Math.abs((y - top) * right + (x - left) * down);
      const distance = ahead + SIDEWAYS * aside;
      if (ahead > 1 && distance < least) [best, least] = [other, distance];
    }
    return placeOf(best);
  }

  private pointDown(event: PointerEvent): void {
    const place = placeOf(event.target as Element);
    if (event.button !== 0 || !event.isPrimary || place === null) return;
    // The places are drawn anew after each pick, and this element stays.
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.add("pointed");
    this.dragged = place;
    this.pointer = [event.clientX, event.clientY];
    this.pick(place);
  }

  private pointMove(event: PointerEvent): void {
    // A quick swipe is reported in long strides, which would skip cells.
    const STRIDE = 8;
    if (this.dragged === null) return;
    const [x, y] = this.pointer;
    const [right, down] = [event.clientX - x, event.clientY - y];
    const strides = Math.ceil(Math.hypot(right, down) / STRIDE);
    const crossed = new Set<number | null>();
    for (let stride = 1; stride <= strides; stride += 1) {
      const share = stride / strides;
      crossed.add(placeOf(document.elementFromPoint(x + right * share, y + down * share)));
    }
    this.pointer = [event.clientX, event.clientY];
    for (const place of crossed) if (place !== null && place !== this.cursor) this.paint(place);
  }

  private paint(place: number): void {
    const input = ({ is_painted, held }: GameView): PlayerInput | null => {
      if (!is_painted || held.length === 0 || held.includes(place)) return null;
      this.moveCursor(place);
      return { pick: { place } };
    };
    this.player.play({ input });
  }

  private pointUp(event: PointerEvent): void {
    const from = this.dragged;
    const to = placeOf(document.elementFromPoint(event.clientX, event.clientY));
    this.dragged = null;
    if (from === null || to === null || from === to) return;
    this.player.play({ input: ({ held }) => (held.length > 0 ? { drag: { from, to } } : null) });
  }
}
