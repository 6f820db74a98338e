// An interpreter in a worker, as the page sees it. It is started when needed, and after a crash.

import { compile } from "./module";
import type { OutputEvent, PageMessage, Progress, Requests, WorkerEvent } from "./protocol";
import { Refusal } from "./refusal";

/** A run that has not heeded Stop by then is ended with its worker. */
const PATIENCE_MS = 2000;

export interface Listener {
  signal?: AbortSignal;
  onOutput?: (event: OutputEvent) => void;
  onProgress?: (progress: Progress) => void;
  /** `null` is the end of the input. */
  onInput?: (prompt: string) => Promise<string | null>;
}

/** A quarter of the device's memory where the browser tells that, from 256 MiB to 1 GiB. */
function memoryLimit(): number {
  const gibibytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 2;
  return Math.min(Math.max(gibibytes / 4, 0.25), 1) * 2 ** 30;
}

/** Half of a surrogate pair, which an editor can hold, is not Unicode. */
function toJson(request: object): string {
  return JSON.stringify(request, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

export class Engine {
  private worker: Worker | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  /** `files` are what scripts can read in a new worker. */
  constructor(private readonly files: ReadonlyMap<string, string> = new Map()) {}

  /** Requests are answered in order. One that fails does so with a `Refusal`. */
  ask<Name extends keyof Requests>(
    name: Name,
    request: Requests[Name][0],
    listener: Listener = {},
  ): Promise<Requests[Name][1]> {
    const reply = this.queue.then(async () => {
      const worker = this.worker ?? (await this.start());
      return (await this.exchange(worker, { [name]: request }, listener)) as Requests[Name][1];
    });
    this.queue = reply.catch(() => null);
    return reply;
  }

  /** Lets its memory go. It must be idle. */
  end(): void {
    this.worker?.terminate();
    this.worker = null;
  }

  private async start(): Promise<Worker> {
    const module = await compile();
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage({ kind: "start", module, memoryLimit: memoryLimit() } satisfies PageMessage);
    for (const [name, text] of this.files) {
      await this.exchange(worker, { set_file: { name, text } }, {});
    }
    this.worker = worker;
    return worker;
  }

  private exchange(worker: Worker, request: object, listener: Listener): Promise<unknown> {
    const { signal } = listener;
    if (signal?.aborted) return Promise.reject(Refusal.stopped());
    // The worker looks for this blob, and stops when it is gone.
    const stopUrl = signal ? URL.createObjectURL(new Blob([])) : null;
    const post = (message: PageMessage): void => {
      worker.postMessage(message);
    };
    const listening = new AbortController();
    const whileListening = { signal: listening.signal };
    let deadline: number | undefined;

    const reply = new Promise((resolve, reject) => {
      const crash = (refusal: Refusal): void => {
        worker.terminate();
        this.worker = null;
        reject(refusal);
      };
      const take = (event: WorkerEvent): void => {
        if (event.kind === "reply") resolve(event.value);
        else if (event.kind === "refusal") reject(new Refusal(event.problems));
        else if (event.kind === "crash") crash(Refusal.crashed(event.cause, event.detail));
        else if (event.kind === "progress") listener.onProgress?.(event);
        else if (event.kind === "input") void giveLine(event.prompt);
        else listener.onOutput?.(event);
      };
      const giveLine = async (prompt: string): Promise<void> => {
        const text = (await listener.onInput?.(prompt)) ?? null;
        if (!listening.signal.aborted) post({ kind: "line", text });
      };
      const stop = (): void => {
        if (stopUrl) URL.revokeObjectURL(stopUrl);
        post({ kind: "line", text: null });
        deadline = window.setTimeout(crash, PATIENCE_MS, Refusal.crashed("no_answer", ""));
      };
      const takeAll = ({ data }: MessageEvent<WorkerEvent[]>): void => {
        data.forEach(take);
      };
      const fail = (event: Partial<ErrorEvent>): void => {
        crash(Refusal.crashed("fault", event.message ?? "the worker could not be started"));
      };
      worker.addEventListener("message", takeAll, whileListening);
      worker.addEventListener("error", fail, whileListening);
      signal?.addEventListener("abort", stop, whileListening);
      post({ kind: "request", json: toJson(request), stopUrl });
    });
    return reply.finally(() => {
      listening.abort();
      clearTimeout(deadline);
      if (stopUrl) URL.revokeObjectURL(stopUrl);
    });
  }
}
