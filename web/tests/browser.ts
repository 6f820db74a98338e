// Where the browser, the site and the command are, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../../", import.meta.url));
export const PORT = 4183;
/** Under a path, as on GitHub Pages. */
export const BASE = "/school/rec/";
export const SITE = `http://localhost:${PORT}${BASE}`;

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
};
