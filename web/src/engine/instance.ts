// The interpreter's module, joined to a host. `binding.rs` and `src/limits/browser/` import this.

import type { CrashCause } from "./protocol";

export interface Host {
  send(eventJson: string): void;
  print(text: string): void;
  readLine(prompt: string): Promise<string | null>;
  isStopAsked(): boolean;
}

interface Exports {
  memory: WebAssembly.Memory;
  start: (memoryLimit: number) => void;
  buffer: (length: number) => number;
  answer: () => void;
  run_job: (job: number) => void;
}

/** JavaScript Promise Integration, which not every browser has. */
interface Jspi {
  Suspending: new (work: (...words: number[]) => Promise<unknown>) => WebAssembly.ImportValue;
  promising: (work: (...words: number[]) => void) => (...words: number[]) => Promise<void>;
}

/** After one of these the module's state is lost. */
export class Crash extends Error {
  constructor(
    readonly reason: CrashCause,
    detail: string,
  ) {
    super(detail);
  }
}

const ABANDONED = new Error("the work was stopped");
const jspi = "Suspending" in WebAssembly ? (WebAssembly as unknown as Jspi) : null;

/** Gives the function that answers a request. It fails only with a `Crash`. */
export async function instantiate(
  module: WebAssembly.Module,
  memoryLimit: number,
  host: Host,
): Promise<(request: string) => Promise<void>> {
  // A mark at the start of a text is part of that text.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  // Addresses above 2 GiB arrive as negative numbers.
  const bytesAt = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const textAt = (address: number, length: number): string =>
    decoder.decode(bytesAt(address, length));
  const fillBuffer = (text: string): void => {
    const bytes = new TextEncoder().encode(text);
    bytesAt(exports.buffer(bytes.length), bytes.length).set(bytes);
  };
  const suspending = (work: (...words: number[]) => Promise<unknown>): WebAssembly.ImportValue =>
    jspi ? new jspi.Suspending(work) : work;

  const imports = {
    milliseconds: (): number => performance.now(),
    random_word: (): number => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0,
    can_suspend: (): boolean => jspi !== null,
    is_stop_asked: (): boolean => host.isStopAsked(),
    send(address: number, length: number): void {
      host.send(textAt(address, length));
    },
    print(address: number, length: number): void {
      host.print(textAt(address, length));
    },
    read_line: suspending(async (address = 0, length = 0) => {
      const line = await host.readLine(textAt(address, length));
      if (line !== null) fillBuffer(line);
      return line !== null;
    }),
    run_on_new_stack: suspending(async (job = 0) => {
      // Waiting first lets this frame leave the worker's own stack, where they would pile up.
      await Promise.resolve();
      await runJob(job);
    }),
    run_abandonable(job: number): void {
      try {
        exports.run_job(job);
      } catch (error) {
        if (error !== ABANDONED) throw error;
      }
    },
    abandon(): never {
      throw ABANDONED;
    },
    out_of_memory(): never {
      throw new Crash("memory", "the browser gave no more");
    },
    report_panic(address: number, length: number): never {
      throw new Crash("fault", textAt(address, length));
    },
  };
  const instance = await WebAssembly.instantiate(module, { host: imports });
  const exports = instance.exports as unknown as Exports;
  const runJob = jspi?.promising(exports.run_job) ?? exports.run_job;
  const answer = jspi?.promising(exports.answer) ?? exports.answer;
  exports.start(memoryLimit);

  return async (request) => {
    try {
      fillBuffer(request);
      await answer();
    } catch (error) {
      throw asCrash(error);
    }
  };
}

export function asCrash(error: unknown): Crash {
  if (error instanceof Crash) return error;
  // Engines have no common kind of error for a full stack.
  const isOverflow = /call stack|too much recursion|out of bounds/i.test(String(error));
  return new Crash(isOverflow ? "stack" : "fault", String(error));
}
