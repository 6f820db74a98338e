// The worker: one interpreter, which answers one request at a time.

import { asCrash, type Host, instantiate } from "./instance";
import { Outbox } from "./outbox";
import type { PageMessage, WorkerEvent } from "./protocol";
import { StopSignal } from "./stop-signal";

/** The page waits for each of these, or shows it at once. */
const URGENT = new Set<WorkerEvent["kind"]>(["progress", "input", "reply", "refusal", "crash"]);

const post = (events: WorkerEvent[]): void => {
  postMessage(events);
};
let outbox = new Outbox(post);
let stop: StopSignal | null = null;
let takeLine: ((line: string | null) => void) | null = null;
let ready: Promise<(request: string) => Promise<void>>;

function emit(event: WorkerEvent): void {
  outbox.add(event);
  if (URGENT.has(event.kind)) outbox.flush();
}

const host: Host = {
  isStopAsked: (): boolean => stop?.isAsked() ?? false,
  send(json) {
    emit(JSON.parse(json) as WorkerEvent);
  },
  print(text) {
    outbox.print(text);
  },
  readLine(prompt) {
    emit({ kind: "input", prompt });
    return new Promise((resolve) => (takeLine = resolve));
  },
};

async function answer(json: string): Promise<void> {
  outbox = new Outbox(post);
  try {
    const ask = await ready;
    await ask(json);
  } catch (error) {
    const crash = asCrash(error);
    emit({ kind: "crash", cause: crash.reason, detail: crash.message });
  }
}

addEventListener("message", ({ data: message }: MessageEvent<PageMessage>) => {
  switch (message.kind) {
    case "start":
      ready = instantiate(message.module, message.memoryLimit, host);
      break;
    case "request":
      stop = message.stopUrl === null ? null : new StopSignal(message.stopUrl);
      void answer(message.json);
      break;
    case "line":
      // Stop ends a wait for input too, and must then be seen at once.
      stop?.lookNextTime();
      takeLine?.(message.text);
  }
});
