// How a busy worker learns that Stop was pressed.
//
// It gets no messages, and a static site cannot have shared memory. But it can read a blob, which
// fails once the page has revoked its address.

const LONGEST_PAUSE_MS = 175;

function isBlobGone(url: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

export class StopSignal {
  private readonly start = performance.now();
  private nextLook = 0;
  private isSeen = false;

  constructor(private readonly blobUrl: string) {}

  /** A look takes some milliseconds, so a long run looks less often. */
  isAsked(): boolean {
    const now = performance.now();
    if (this.isSeen || now < this.nextLook) return this.isSeen;
    const elapsed = now - this.start;
    this.nextLook = now + Math.min(elapsed / 2, LONGEST_PAUSE_MS);
    this.isSeen = isBlobGone(this.blobUrl);
    return this.isSeen;
  }

  lookNextTime(): void {
    this.nextLook = 0;
  }
}
