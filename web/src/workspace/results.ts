// The side that shows a script's output, and below it the entries at the prompt.

import { button, html } from "../dom";
import { coloredCode } from "../editor/highlighting";
import { runner } from "../engine/engines";
import type { Outcome, PuzzleChoice, SheetSource, TextFile } from "../engine/protocol";
import { icon } from "../icons";
import { Output } from "../output/output";
import type { Locate } from "../output/problem";
import { type GameOptions, playPuzzle } from "../play/game";
import { Activity } from "./activity";
import { Prompt } from "./prompt";

/** Older entries leave the page. */
const MOST_ENTRIES = 200;
/** Output that goes on for longer is followed as it comes. */
const FOLLOW_AFTER_MS = 800;

export interface Script {
  text(): string;
  locate: Locate;
  onBusy: (isBusy: boolean) => void;
  gameOptions(): GameOptions;
}

export class Results {
  readonly activity: Activity;
  readonly element: HTMLElement;
  private readonly log = html("div", {
    class: "log",
    tabindex: 0,
    role: "region",
    "aria-label": "Output",
  });
  private readonly puzzles = html("div", { class: "chips" });
  /** Whether the interpreter still has the variables of another script. */
  private isStale = false;
  private isFollowing = true;

  constructor(private readonly script: Script) {
    this.activity = new Activity(script.onBusy);
    const prompt = new Prompt(
      () => script.text(),
      (text) => void this.enter(text),
    );
    const status = html("div", { class: "status" }, this.activity.element, this.puzzles);
    this.element = html("section", { class: "results" }, this.log, status, prompt.element);
    for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      this.log.addEventListener(gesture, () => (this.isFollowing = false), { passive: true });
    }
  }

  /** For another script, which has not run. */
  reset(invitation: string): void {
    this.activity.stop();
    this.activity.clear();
    this.isStale = true;
    this.puzzles.replaceChildren();
    this.log.replaceChildren(html("p", { class: "invitation" }, invitation));
  }

  async run(script: TextFile, sheet: SheetSource | null): Promise<[Output, Outcome | null]> {
    this.activity.stop();
    this.isStale = false;
    this.isFollowing = true;
    const output = this.newOutput();
    this.log.replaceChildren(output.element);
    this.puzzles.replaceChildren();
    let start: number | undefined;
    const follow = (): void => {
      start ??= performance.now();
      if (performance.now() - start > FOLLOW_AFTER_MS && !sheet && this.activity.isBusy)
        this.follow();
    };
    const outcome = await this.activity.run(
      output,
      (listener) => runner.ask("run", { script, sheet }, listener),
      follow,
    );
    // Another run, or another script, has taken its place.
    if (!this.log.contains(output.element)) return [output, null];
    if (output.element.childElementCount === 1 && output.marks.length === 0) {
      output.append(
        html(
          "p",
          { class: "invitation" },
          "It ran, and showed nothing. Add print(...), or ask at the prompt.",
        ),
      );
    }
    this.offerPuzzles(outcome);
    if (output.marks.length > 0) this.log.scrollTop = 0;
    else if (output.problems.length > 0) this.follow();
    return [output, outcome];
  }

  private async enter(text: string): Promise<void> {
    const output = this.newOutput();
    const entry = html(
      "div",
      { class: "entry" },
      html("pre", { class: "typed" }, coloredCode(text)),
      output.element,
    );
    this.log.querySelector(":scope > .invitation")?.remove();
    this.log.append(entry);
    const entries = this.log.querySelectorAll(".entry");
    if (entries.length > MOST_ENTRIES) entries[0]?.remove();
    this.isFollowing = true;
    const follow = this.follow.bind(this);
    follow();
    if (this.isStale) runner.ask("enter", { text: ":reset" }).catch(() => null);
    this.isStale = false;
    const outcome = await this.activity.run(
      output,
      (listener) => runner.ask("enter", { text }, listener),
      follow,
    );
    this.offerPuzzles(outcome);
    follow();
    if (outcome?.to_play != null) await this.play({ shown: outcome.to_play });
  }

  async play(puzzle: PuzzleChoice): Promise<void> {
    const output = this.newOutput();
    // After an entry at the prompt, the puzzle may not be the one that the script names.
    const { hasHints, ...naming } = this.script.gameOptions();
    const options = this.log.querySelector(".entry") ? { hasHints } : { hasHints, ...naming };
    await this.activity.run(output, ({ signal }) =>
      playPuzzle(runner, puzzle, signal, options).then(() => null),
    );
    this.activity.clear();
    if (output.problems.length === 0) return;
    this.log.append(output.element);
    this.isFollowing = true;
    this.follow();
  }

  private newOutput(): Output {
    return new Output({ play: (shown) => this.play({ shown }), locate: this.script.locate });
  }

  private offerPuzzles(outcome: Outcome | null): void {
    const chip = (variable: string): HTMLElement =>
      button(
        { class: "chip", "aria-label": `Play ${variable}` },
        () => this.play({ variable }),
        icon("play"),
        variable,
      );
    this.puzzles.replaceChildren(...(outcome?.puzzles ?? []).map(chip));
  }

  /** Keeps the end of the output in sight, until the user looks elsewhere. */
  private follow(): void {
    // It is done again once a picture has its size.
    const scroll = (): void => {
      if (this.isFollowing) this.log.scrollTop = this.log.scrollHeight;
    };
    requestAnimationFrame(scroll);
    setTimeout(scroll, 120);
  }
}
