// What a user does on the page.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { PROJECT } from "./browser";

export class User {
  readonly script: Locator;
  readonly output: Locator;
  readonly game: Locator;

  constructor(readonly page: Page) {
    this.script = page.getByRole("textbox", { name: "Script", exact: true });
    this.output = page.getByRole("region", { name: "Output" });
    this.game = page.locator("dialog.game");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async visit(fragment = "") {
    await this.page.goto(fragment ? `./#${fragment}` : "./");
  }

  async write(text: string) {
    await this.script.click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async start(text?: string) {
    if (text !== undefined) await this.write(text);
    await this.page.locator(".run:not(.busy)").click();
  }

  async idle(timeout?: number) {
    await expect(this.page.locator(".run")).toHaveText("Run", { timeout });
  }

  async run(text?: string) {
    await this.start(text);
    await this.idle();
  }

  /** Gives what the entry shows. */
  async enter(text: string) {
    const entries = this.page.locator(".entry");
    const count = await entries.count();
    await this.page.getByRole("textbox", { name: "Prompt" }).focus();
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Enter");
    await expect(entries).toHaveCount(count + 1);
    await this.idle();
    return entries.last().locator(".output");
  }

  /** Gives the name and the text of the file that an action downloads. */
  async download(action: () => Promise<unknown>) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const bytes = readFileSync(await file.path());
    return { name: file.suggestedFilename(), text: bytes.toString(), bytes };
  }

  async choose(button: string, name: string, contents: string | Buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  async link() {
    await this.button("Share").click();
    const link = await this.page.getByLabel("The link").inputValue();
    await this.button("Close").click();
    return link;
  }

  place(number: number) {
    return this.game.locator(`[data-place="${number}"]`);
  }

  /** Changes what the worker finds, before its own code runs. */
  async alterWorkers(code: string) {
    await this.page.context().route(/worker-.*\.js/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${code};${await response.text()}` });
    });
  }
}

/** No test may meet an uncaught error, or see a request leave the site. */
export const test = base.extend<{ user: User }>({
  user: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(baseURL ?? "")) faults.push(url);
    });
    await use(new User(page));
    expect(faults).toEqual([]);
  },
});

/** The command, as `cargo test` or `cargo build` has built it. */
export function recre(folder: string, ...words: string[]) {
  const command = process.env.RECRE ?? `${PROJECT}target/debug/recre`;
  return execFileSync(command, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export { expect };
