// The worker: one interpreter, which answers one request at a time.

import { asCrash, type Host, instantiate } from "./instance";
import { Outbox } from "./outbox";
import type { PageMessage, WorkerEvent } from "./protocol";

/** The page waits for each of these, or shows it at once. */
const URGENT = new Set<WorkerEvent["kind"]>(["progress", "input", "reply", "refusal", "crash"]);

const LONGEST_PAUSE_MS = 175;

const post = (events: WorkerEvent[]): void => {
  postMessage(events);
};
let outbox = new Outbox(post);
let stop: { url: string; start: number; nextLook: number; isAsked: boolean } | null = null;
let takeLine: ((line: string | null) => void) | null = null;
let ready: Promise<(request: string) => Promise<void>>;

function emit(event: WorkerEvent): void {
  outbox.add(event);
  if (URGENT.has(event.kind)) outbox.flush();
}

/**
 * A busy worker gets no messages, and a static site cannot have shared memory. But it can read a
 * blob, which fails once the page has revoked its address.
 */
function isBlobGone(stopUrl: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", stopUrl, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** A look takes some milliseconds, so a long run looks less often. */
function isStopAsked(): boolean {
  const now = performance.now();
  if (stop === null || stop.isAsked || now < stop.nextLook) return stop?.isAsked ?? false;
  stop.nextLook = now + Math.min((now - stop.start) / 2, LONGEST_PAUSE_MS);
  stop.isAsked = isBlobGone(stop.url);
  return stop.isAsked;
}

const host: Host = {
  isStopAsked,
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
      stop =
        message.stopUrl === null
          ? null
          : { url: message.stopUrl, start: performance.now(), nextLook: 0, isAsked: false };
      void answer(message.json);
      break;
    case "line":
      // Stop ends a wait for input too, and must then be seen at once.
      if (stop) stop.nextLook = 0;
      takeLine?.(message.text);
  }
});
