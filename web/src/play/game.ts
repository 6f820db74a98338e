// A puzzle being played, over the rest of the page.

import {
  button,
  capitalized,
  counted,
  drawnPicture,
  html,
  present,
  prose,
  showDialog,
} from "../dom";
import type { Engine } from "../engine/engine";
import type { GameView, PlayerInput, PuzzleChoice, Step } from "../engine/protocol";
import { problemsOf, sentenceOf } from "../engine/refusal";
import { icon, iconButton } from "../icons";
import { problemCard } from "../output/problem";
import { Board } from "./board";
import { type Move, type Screen, Turns } from "./turns";

/** A search that ends sooner is not mentioned. */
const QUIET_MS = 250;

export interface GameOptions {
  title?: string;
  /** What the player is to do, in a sentence. */
  aim?: string;
  hasHints?: boolean;
}

/** The browser's Back leaves the game, and not the view beneath it. */
function closeOnBack(dialog: HTMLDialogElement): void {
  const close = (): void => dialog.close();
  history.pushState({ ...(history.state as object | null), isGame: true }, "");
  addEventListener("popstate", close);
  dialog.addEventListener("close", () => {
    removeEventListener("popstate", close);
    if ((history.state as { isGame?: boolean } | null)?.isGame) history.back();
  });
}

class Game implements Screen {
  private readonly turns: Turns;
  private readonly board = new Board(this);
  private readonly count = html("span", { class: "faint" });
  private readonly choices = html("div", {
    class: "game-choices",
    role: "group",
    "aria-label": "Moves",
  });
  private readonly beside = html("div", { class: "game-beside" });
  private readonly words = html("div", { class: "game-words", role: "status" });
  private readonly field = html("input", {
    type: "text",
    placeholder: "type a move",
    "aria-label": "A move in words",
    autocapitalize: "off",
    autocomplete: "off",
  });
  private readonly dialog: HTMLDialogElement;
  private shownBeside = "";
  private shownChoices = "";
  private shownWords = "";
  private waitTimer: number | undefined;

  constructor(
    engine: Engine,
    view: GameView,
    private readonly options: GameOptions,
  ) {
    this.turns = new Turns(engine, this, view);
    const title = options.title ?? capitalized(view.title);
    const close = iconButton("close", "Leave the game", () => {
      this.dialog.close();
    });
    const heading = html("header", {}, html("h2", {}, title), this.count, close);
    const side = html(
      "div",
      { class: "game-side" },
      this.actions(),
      view.is_direct && view.end !== null && this.arrows(),
      this.words,
      this.choices,
      this.beside,
      this.typing(),
    );
    const aim = options.aim !== undefined && html("p", { class: "game-aim" }, options.aim);
    const body = html("div", { class: "game-body" }, this.board.element, side);
    this.dialog = showDialog({ class: "game", "aria-label": title }, heading, aim, body);
    closeOnBack(this.dialog);
    this.dialog.addEventListener("keydown", this.press.bind(this));
    this.dialog.addEventListener("close", () => {
      this.turns.close();
    });
    this.show(view);
    this.board.element.classList.add("pointed");
    // A figure of text has no places, so it is played from the list of moves.
    if (view.figure.kind === "text") this.choices.querySelector("button")?.focus();
    else this.board.element.focus();
    void this.turns.work();
  }

  /** The cells of a maze are too small for a finger. */
  private arrows(): HTMLElement {
    const ways: [string, string, Step][] = [
      ["←", "Left", [0, -1]],
      ["↑", "Up", [-1, 0]],
      ["↓", "Down", [1, 0]],
      ["→", "Right", [0, 1]],
    ];
    const arrows = ways.map(([sign, label, push]) =>
      button({ "aria-label": label }, () => this.play({ input: () => ({ push }) }), sign),
    );
    return html("div", { class: "game-actions" }, ...arrows);
  }

  private typing(): HTMLElement {
    const form = html("form", {}, this.field);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.field.value;
      this.field.value = "";
      if (text.trim()) this.play({ input: () => ({ type: { text, at: this.board.cursor } }) });
      this.board.element.focus();
    });
    return form;
  }

  private actions(): HTMLElement {
    return html(
      "div",
      { class: "game-actions" },
      button({ "aria-keyshortcuts": "u" }, this.undo.bind(this), icon("undo"), "Undo"),
      this.options.hasHints !== false &&
        button({ "aria-keyshortcuts": "h" }, this.hint.bind(this), icon("hint"), "Hint"),
      button({}, this.restart.bind(this), icon("restart"), "Restart"),
    );
  }

  play(move: Move): void {
    this.turns.add(move);
  }

  typeOn(text: string): void {
    this.field.value = text + this.field.value;
    this.field.focus();
  }

  private undo(): void {
    this.play({ input: () => "undo" });
  }

  private hint(): void {
    if (this.options.hasHints === false) return;
    const then = ({ hinted: [spot] }: GameView): void => {
      // So that Enter follows the hint.
      if (spot && "place" in spot) {
        this.board.moveCursor(spot.place);
        this.board.element.focus({ preventScroll: true });
      } else {
        this.choices.querySelector<HTMLElement>(".hinted")?.focus();
      }
    };
    this.play({ input: () => "hint", then });
  }

  private restart(): void {
    this.play({ input: () => "restart" });
  }

  private press(event: KeyboardEvent): void {
    const isTyping = event.target === this.field;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "Escape") {
      // It leaves the game only if there is nothing nearer to leave.
      if (isTyping) this.board.element.focus();
      else if (this.turns.stop()) this.say("Stopping…");
      else if (this.turns.view.held.length > 0) this.play({ input: () => "let_go" });
      else return;
    } else if (isTyping) return;
    else if (event.key === (hasModifier ? "z" : "u")) this.undo();
    else if (event.key === "h" && !hasModifier) this.hint();
    else return;
    event.preventDefault();
  }

  show(view: GameView): void {
    this.count.textContent = counted(view.moves, "move");
    this.field.title = view.menu.join("\n");
    this.dialog.dataset.ending = view.is_over ? view.verdict?.[0] : "";
    this.board.show(view);
    this.showChoices(view);
    this.showBeside(view);
    this.showWords(view);
  }

  private showWords({ verdict, remark, help }: GameView): void {
    const shown = JSON.stringify([verdict, remark, help]);
    // Otherwise a screen reader would say the same again after each search.
    if (shown === this.shownWords) return;
    this.shownWords = shown;
    const lines = [
      verdict && html("p", { class: `verdict ${verdict[0]}` }, ...prose(verdict[1])),
      remark !== "" && html("p", { class: "remark" }, ...prose(remark)),
      !verdict && !remark && html("p", { class: "faint" }, help),
    ];
    this.words.replaceChildren(...present(lines));
  }

  private showChoices({ buttons, hinted }: GameView): void {
    const shown = JSON.stringify([buttons, hinted]);
    if (shown === this.shownChoices) return;
    this.shownChoices = shown;
    const focused = [...this.choices.children].findIndex((it) => it === document.activeElement);
    const choice = (label: string, number: number): HTMLButtonElement => {
      const isHinted = hinted.some((spot) => "button" in spot && spot.button === number);
      const pick = (): void => {
        // If an earlier move has changed the list, the number means something else.
        const input = (view: GameView): PlayerInput | null =>
          view.buttons[number] === label ? { pick: { button: number } } : null;
        this.play({ input });
      };
      return button({ class: isHinted ? "hinted" : "" }, pick, label);
    };
    const choices = buttons.map(choice);
    this.choices.replaceChildren(...choices);
    if (focused >= 0) (choices[focused] ?? choices[0] ?? this.board.element).focus();
  }

  private showBeside({ beside }: GameView): void {
    const shown = JSON.stringify(beside);
    if (shown === this.shownBeside) return;
    this.shownBeside = shown;
    const miniature = ([caption, svg]: [string, string]): HTMLElement => {
      const drawing = drawnPicture(svg);
      const isGoal = caption === "goal";
      drawing.setAttribute("role", "img");
      drawing.setAttribute("aria-label", isGoal ? "the goal" : "a piece that is left");
      drawing.style.width = `${drawing.width.baseVal.value * (isGoal ? 0.6 : 0.28)}px`;
      return html("figure", {}, drawing, caption !== "" && html("figcaption", {}, caption));
    };
    this.beside.replaceChildren(...beside.map(miniature));
  }

  wait(input: PlayerInput | null): void {
    clearTimeout(this.waitTimer);
    if (input === null) return;
    this.waitTimer = window.setTimeout(() => {
      const stop = button({ class: "small" }, () => this.turns.stop(), icon("stop"), "Stop");
      this.say(input === "hint" ? "Looking for a hint… " : "Thinking… ", stop);
    }, QUIET_MS);
  }

  fail(error: unknown): void {
    const [problem] = problemsOf(error);
    if (problem?.is_stop) {
      this.say("Stopped.");
    } else if (problem?.places.length) {
      // The mistake is in the puzzle's own rules.
      this.shownWords = "";
      this.words.replaceChildren(problemCard(problem));
    } else {
      this.say(...prose(sentenceOf(error)));
    }
  }

  private say(...words: Parameters<typeof present>[0]): void {
    this.shownWords = "";
    this.words.replaceChildren(html("p", { class: "remark" }, ...words));
  }
}

/** Fails with a `Refusal` if the puzzle cannot be played. */
export async function playPuzzle(
  engine: Engine,
  puzzle: PuzzleChoice,
  signal: AbortSignal,
  options: GameOptions = {},
): Promise<void> {
  const view = await engine.ask("play", { puzzle }, { signal });
  new Game(engine, view, options);
}
