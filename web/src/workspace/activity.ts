// What an interpreter is doing for the user: one thing at a time, with its progress and its Stop.

import { html } from "../dom";
import type { Listener } from "../engine/engine";
import type { Outcome, Progress } from "../engine/protocol";
import { problemsOf } from "../engine/refusal";
import type { Output } from "../output/output";

export type Task = (listener: Required<Listener>) => Promise<Outcome | null>;

function seconds(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.ceil(milliseconds)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

export class Activity {
  private readonly words = html("span");
  private readonly bar = html("progress", { hidden: true, "aria-label": "Progress" });
  /** Progress changes too often to be read aloud, so only the ending is. */
  private readonly spoken = html("span", { class: "unseen", role: "status" });
  readonly element = html("div", { class: "activity" }, this.bar, this.words, this.spoken);
  private readonly stoppers = new Set<AbortController>();

  constructor(private readonly onBusy: (isBusy: boolean) => void) {}

  get isBusy(): boolean {
    return this.stoppers.size > 0;
  }

  /** Also what is waiting for its turn. */
  stop(): void {
    if (this.isBusy) this.words.textContent = "Stopping…";
    for (const stopper of this.stoppers) stopper.abort();
  }

  clear(): void {
    this.words.textContent = "";
    this.spoken.textContent = "";
  }

  /** A failure goes into the output. `onShown` is told whenever that has grown. */
  async run(output: Output, task: Task, onShown?: () => void): Promise<Outcome | null> {
    const stopper = new AbortController();
    const { signal } = stopper;
    const start = performance.now();
    this.stoppers.add(stopper);
    this.onBusy(true);
    this.words.textContent = "Running…";
    let outcome: Outcome | null = null;
    try {
      outcome = await task({
        signal,
        onOutput: (event) => {
          output.add(event);
          onShown?.();
        },
        onProgress: (progress) => {
          if (!signal.aborted) this.showProgress(progress, performance.now() - start);
        },
        onInput: (prompt) => {
          this.words.textContent = "Waiting for your input";
          return output.readLine(prompt, signal);
        },
      });
    } catch (error) {
      for (const problem of problemsOf(error)) output.add({ kind: "problem", problem });
    }
    this.stoppers.delete(stopper);
    this.onBusy(this.isBusy);
    if (!this.isBusy) this.conclude(output, performance.now() - start);
    return outcome;
  }

  private showProgress({ text, share }: Progress, elapsed: number): void {
    if (elapsed < 500) return;
    const time = `Running for ${Math.floor(elapsed / 1000)} s`;
    this.words.textContent = text === null ? time : `${time}: ${text}`;
    this.bar.hidden = false;
    if (share === null) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  private conclude({ problems, marks, element }: Output, elapsed: number): void {
    const passed = marks.filter((mark) => mark.verdict === "passed").length;
    let ending = `Done in ${seconds(elapsed)}`;
    if (problems.some((problem) => problem.is_stop)) ending = `Stopped after ${seconds(elapsed)}`;
    else if (marks.length > 0) ending = `${passed} of ${marks.length} passed`;
    else if (problems.length > 0) ending = "Ended with an error";
    this.bar.hidden = true;
    this.words.textContent = ending;
    const said = element.querySelector(".problem, .value, .printed, .picture > pre")?.textContent;
    this.spoken.textContent = `${ending}. ${said?.slice(0, 300) ?? ""}`;
  }
}
