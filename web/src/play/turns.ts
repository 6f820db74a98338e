// Takes the player's input to the interpreter in order, and lets it think in between.

import type { Engine } from "../engine/engine";
import type { GameView, PlayerInput } from "../engine/protocol";

/** How long a position is searched for a verdict that nobody has asked for. */
const SPARE_TIME_MS = 3000;

/** What is done depends on the scene at its turn, which earlier input may yet change. */
export interface Move {
  input: (view: GameView) => PlayerInput | null;
  then?: (view: GameView) => void;
}

export interface Screen {
  show(view: GameView): void;
  /** What the player is waiting for, if anything. */
  wait(input: PlayerInput | null): void;
  fail(error: unknown): void;
}

export class Turns {
  private readonly waiting: Move[] = [];
  private search: { stopper: AbortController; isSpare: boolean } | null = null;
  private isWorking = false;
  private isClosed = false;

  constructor(
    private readonly engine: Engine,
    private readonly screen: Screen,
    public view: GameView,
  ) {}

  add(move: Move): void {
    this.waiting.push(move);
    if (this.search?.isSpare) this.search.stopper.abort();
    void this.work();
  }

  /** Stops the search that the player is waiting for. Says whether there was one. */
  stop(): boolean {
    if (!this.search || this.search.isSpare) return false;
    this.waiting.length = 0;
    this.search.stopper.abort();
    return true;
  }

  close(): void {
    this.isClosed = true;
    this.search?.stopper.abort();
  }

  async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    try {
      while (!this.isClosed && (await this.takeNext()));
    } catch (error) {
      this.waiting.length = 0;
      this.screen.fail(error);
    }
    this.isWorking = false;
  }

  /** Says whether there was anything to do. */
  private async takeNext(): Promise<boolean> {
    if (this.view.pending === "reply") {
      await this.send("work").catch(async (error: unknown) => {
        // A reply that fails takes the player's move back.
        await this.send("let_go");
        throw error;
      });
      return true;
    }
    const move = this.waiting.shift();
    if (move) {
      const input = move.input(this.view);
      if (input) await this.send(input);
      move.then?.(this.view);
    } else if (this.view.pending === "assess") {
      await this.assess();
    } else {
      return false;
    }
    return true;
  }

  private async assess(): Promise<void> {
    try {
      await this.send("work", true);
    } catch {
      // After the player's input it is tried again. An error is left for a hint to report.
      if (this.waiting.length === 0 && !this.isClosed) await this.send("give_up");
    }
  }

  private async send(action: PlayerInput, isSpare = false): Promise<void> {
    const stopper = new AbortController();
    const signal = isSpare
      ? AbortSignal.any([stopper.signal, AbortSignal.timeout(SPARE_TIME_MS)])
      : stopper.signal;
    this.search = { stopper, isSpare };
    if (!isSpare) this.screen.wait(action);
    try {
      this.view = await this.engine.ask("act", { action }, { signal });
    } finally {
      this.search = null;
      this.screen.wait(null);
    }
    this.screen.show(this.view);
  }
}
