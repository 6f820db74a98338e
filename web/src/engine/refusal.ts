// Failures, in the one shape that the page shows.

import { capitalized } from "../dom";
import type { CrashCause, Problem } from "./protocol";

export function problemOf(message: string, hint: string | null, notes: string[] = []): Problem {
  return { message, notes, hint, file: null, places: [], is_stop: false };
}

/** A request that gave no reply. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }

  static of(message: string, hint: string | null = null): Refusal {
    return new Refusal([problemOf(message, hint)]);
  }

  static stopped(): Refusal {
    return new Refusal([{ ...problemOf("interrupted", null), is_stop: true }]);
  }

  static crashed(cause: CrashCause | "no_answer", detail: string): Refusal {
    const messages = {
      memory: "this needs more memory than the browser allows",
      stack: "this nests more deeply than the browser allows",
      fault: "the interpreter crashed",
      no_answer: "the run would not stop, so it was ended",
    };
    const hint = "Rec starts afresh without your variables; your text is as you left it";
    return new Refusal([problemOf(messages[cause], hint, cause === "fault" ? [detail] : [])]);
  }
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof Refusal ? error.problems : [problemOf(String(error), null)];
}

/** For a line of text. */
export function sentenceOf(error: unknown): string {
  const [problem] = problemsOf(error);
  const text = [problem?.message, problem?.hint].filter(Boolean).join(": ");
  return `${capitalized(text)}.`;
}
