// Times the built site in Chromium beside the native command, and prints the tables of
// docs/speed.md. Each time is the least of three runs.
//
// usage: npm run bench [-- WORD]   where WORD chooses the workloads whose names have it
// RECRE is the command to time; by default a release is built.

import { chromium, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { preview } from "vite";
import { BASE, launchOptions, PORT, PROJECT, SITE } from "../tests/browser";

const RUNS = 3;
const KERNELS = [
  "count(queens(15))",
  "count(tiling(board(6, 10), polyominoes(5)))",
  "count(tour(board(6), closed: true))",
];
const ENDLESS = [
  "let n = 0; while true { n += 1 }",
  "for n in 1..10^12 { print(n) }",
  "count(queens(25))",
  "count(tour(board(8), closed: true))",
  "count(solitaire(english_board, hole: [4, 4]))",
  "count(magic_square(6))",
  "count(latin_square(12))",
  "distance(taquin(board(chunks(reversed(1..24) + [none], 5))))",
  "explore(puzzle(start: 0, moves: n => [n + 1, 2 * n], goal: -1))",
  "factor(next_prime(10^45) * next_prime(10^46))",
  "prime_count(10^17)",
  "let n = 7^90000000",
  "len(str(factorial(3000000)))",
];

function native(command: string, code: string): [seconds: number, output: string] {
  const start = performance.now();
  const output = execFileSync(command, ["--threads", "1", "-"], { input: code, encoding: "utf8" });
  return [(performance.now() - start) / 1000, output.trim()];
}

async function write(page: Page, code: string): Promise<void> {
  await page.getByRole("textbox", { name: "Script", exact: true }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(code);
  // The editor's own check is not part of the run.
  await page.waitForTimeout(1000);
}

/** Presses the Run button, or Stop, and gives the seconds until all is drawn. */
const PRESS = `new Promise((resolve) => {
  const button = document.querySelector(".run");
  const start = performance.now();
  button.click();
  const done = () => resolve((performance.now() - start) / 1000);
  new MutationObserver(() => button.matches(".busy") || requestAnimationFrame(() => setTimeout(done)))
    .observe(button, { attributes: true });
})`;

async function compare(page: Page, command: string, name: string, code: string): Promise<number> {
  let ours = Infinity;
  let theirs = Infinity;
  await write(page, code);
  for (let run = 0; run < RUNS; run += 1) {
    const [seconds, output] = native(command, code);
    theirs = Math.min(theirs, seconds);
    ours = Math.min(ours, await page.evaluate<number>(PRESS));
    const shown = (await page.locator(".log").innerText()).trim();
    if (shown !== output) throw new Error(`${name} shows ${shown}, and not ${output}`);
  }
  console.log(
    `| ${name} | ${ours.toFixed(2)} | ${theirs.toFixed(2)} | ${(ours / theirs).toFixed(1)} |`,
  );
  return ours / theirs;
}

/** The server does not compress, so each response is counted as gzip would send it. */
async function firstResult(page: Page): Promise<void> {
  const urls = new Set<string>();
  page.context().on("request", (request) => urls.add(request.url()));
  const start = performance.now();
  await page.goto(SITE);
  await page.locator(".picture").first().waitFor();
  const seconds = (performance.now() - start) / 1000;
  let bytes = 0;
  for (const url of [...urls].filter((url) => url.startsWith(SITE))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  console.log(
    `first result: ${(bytes / 1e6).toFixed(2)} MB with gzip, ${seconds.toFixed(2)} s from localhost\n`,
  );
}

async function timeStops(page: Page, codes: string[]): Promise<void> {
  console.log("\n| stopped after two seconds | Stop takes, s |\n|---|--:|");
  for (const code of codes) {
    await write(page, code);
    await page.locator(".run").click();
    await page.waitForTimeout(2000);
    const isBusy = (await page.locator(".run.busy").count()) > 0;
    const seconds = isBusy ? await page.evaluate<number>(PRESS) : NaN;
    const report = await page.locator(".problem-message").allInnerTexts();
    console.log(
      `| \`${code}\` | ${seconds.toFixed(2)} |${report[0] === "stopped" ? "" : ` ${report.join()}`}`,
    );
  }
}

const wanted = (name: string): boolean => name.includes(process.argv[2] ?? "");
if (!process.env.RECRE)
  execFileSync("cargo", ["build", "--release"], { cwd: PROJECT, stdio: "inherit" });
const command = process.env.RECRE ?? `${PROJECT}target/release/recre`;
const server = await preview({ base: BASE, preview: { port: PORT, strictPort: true } });
const browser = await chromium.launch(launchOptions);
const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();

await firstResult(page);
console.log("| program | browser, s | native, s | ratio |\n|---|--:|--:|--:|");
const folder = `${PROJECT}benches/programs/`;
const logarithms = [];
for (const file of readdirSync(folder).filter(
  (file) => file.endsWith(".rec") && wanted(`programs/${file}`),
)) {
  const ratio = await compare(
    page,
    command,
    file.replace(".rec", ""),
    readFileSync(folder + file, "utf8"),
  );
  logarithms.push(Math.log(ratio));
}
const mean = Math.exp(logarithms.reduce((a, b) => a + b, 0) / logarithms.length);
if (logarithms.length > 0) console.log(`| geometric mean | | | ${mean.toFixed(1)} |`);
for (const code of KERNELS.filter((code) => wanted(`kernels ${code}`)))
  await compare(page, command, `\`${code}\``, code);
if (wanted("output")) {
  await write(page, 'for n in 1..10000 { print("line", n, "of some ordinary length", n^3) }');
  console.log(
    `\n10,000 lines are run and drawn in ${(await page.evaluate<number>(PRESS)).toFixed(2)} s`,
  );
}
await timeStops(
  page,
  ENDLESS.filter((code) => wanted(`stops ${code}`)),
);
await browser.close();
await server.close();
