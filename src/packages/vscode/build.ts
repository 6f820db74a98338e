// Gathers what goes into the .vsix. The grammar and the license are the project's own copies.

import { buildSync } from "esbuild";
import { copyFileSync } from "node:fs";

buildSync({
  entryPoints: ["extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
copyFileSync("../../../grammar/rec.tmLanguage.json", "dist/rec.tmLanguage.json");
copyFileSync("../../../LICENSE", "LICENSE");
