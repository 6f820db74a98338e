// Compresses the interpreter's module with xz, which the page undoes. That is a third less to
// download than with a server's gzip, and needs nothing of the server.

import { readFileSync, writeFileSync } from "node:fs";
import lzma from "lzma-native";

const module = new URL("../../target/wasm32-unknown-unknown/web/recre.wasm", import.meta.url);

lzma.compress(readFileSync(module), { preset: 7 }, (packed) => {
  writeFileSync(new URL(`${module.href}.xz`), packed);
});
