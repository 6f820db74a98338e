// Files that come from the device, and go to it.

import { html } from "./dom";
import type { TextFile } from "./engine/protocol";
import { Refusal } from "./engine/refusal";

const MEBIBYTE = 2 ** 20;

export function download(name: string, contents: BlobPart): void {
  // Whatever a script has put in it, the browser must save it and never show it.
  const url = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  html("a", { href: url, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, 60_000);
}

export function chooseFiles(onChosen: (files: File[]) => unknown): void {
  const input = html("input", { type: "file", multiple: true });
  input.addEventListener("change", () => void onChosen([...(input.files ?? [])]));
  input.click();
}

/** UTF-8, or the UTF-16 that a byte order mark announces; with plain newlines. */
export async function readText(file: File, mostMebibytes: number): Promise<TextFile> {
  const name = file.name.normalize();
  if (file.size > mostMebibytes * MEBIBYTE) {
    throw Refusal.of(`\`${name}\` is larger than ${mostMebibytes} MiB, the most that is read here`);
  }
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw Refusal.of(`\`${name}\` cannot be read`);
  // The reader puts this character for what it cannot decode.
  if (reader.result.includes("\ufffd")) {
    const hint =
      "it may be Windows-1252 (ANSI), or a word processor's file; save it again in UTF-8";
    throw Refusal.of(`\`${name}\` is not UTF-8 text`, hint);
  }
  return { name, text: reader.result.replace(/\r\n?/g, "\n") };
}
