// Fetches and compiles the interpreter, once for all the workers.

import packedUrl from "@wasm/recre.wasm.xz?url";
import { XzReadableStream } from "xz-decompress";
import { Refusal } from "./refusal";

let compiled: Promise<WebAssembly.Module> | null = null;

async function load(): Promise<WebAssembly.Module> {
  const { ok, body } = await fetch(packedUrl);
  if (!ok || !body) throw new Error("the module is missing");
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
}

/** After a failure, the next call tries again. */
export function compile(): Promise<WebAssembly.Module> {
  compiled ??= load().catch((error: unknown) => {
    compiled = null;
    throw error instanceof WebAssembly.CompileError
      ? Refusal.of("this browser is too old for Rec", "it needs WebAssembly with SIMD")
      : Refusal.of("Rec could not be loaded", "check the connection, and try again");
  });
  return compiled;
}
