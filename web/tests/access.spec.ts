import type * as Axe from "axe-core";
import { createRequire } from "node:module";
import { readFileSync } from "node:fs";
import { expect, test } from "./user";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8");

/** Each address, with what shows that it is ready. */
const VIEWS = [
  ["", ".picture"],
  ["gallery", ".preview svg"],
  ["course", ".lessons"],
  ["lesson=01_numbers.rec", ".code-hole"],
  ["manual=play", ".example"],
  ["work", ".works"],
  ["play=play/01_sudoku.rec", ".game .place"],
] as const;

const SCREENS = [
  { colorScheme: "light", viewport: { width: 360, height: 720 } },
  { colorScheme: "dark", viewport: { width: 1366, height: 768 } },
] as const;

for (const screen of SCREENS) {
  test.describe(() => {
    test.use(screen);
    test(`every view fits and passes axe: ${screen.viewport.width}, ${screen.colorScheme}`, async ({
      user,
      page,
    }) => {
      for (const [address, sign] of VIEWS) {
        await user.visit(address);
        await expect(page.locator(sign).first()).toBeVisible();
        await page.evaluate(AXE);
        const faults = await page.evaluate(async () => {
          const { violations } = await (window as unknown as { axe: typeof Axe }).axe.run();
          const wide = [...document.querySelectorAll("html, main, dialog, .top nav")].filter(
            (it) => it.scrollWidth > it.clientWidth,
          );
          return [
            ...violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`),
            ...wide.map((element) => `too wide: ${element.tagName}`),
          ];
        });
        expect.soft(faults, address).toEqual([]);
      }
    });
  });
}

test("the keyboard alone gets from the editor to a game and back @quick", async ({
  user,
  page,
}) => {
  await user.visit("new");
  await expect(user.script).toBeFocused();
  await page.keyboard.type("let p = queens(1)");
  await page.keyboard.press("Control+Enter");
  await expect(user.button("Play p")).toBeVisible();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(user.game).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(user.game.locator(".won")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(user.button("Play p")).toBeFocused();
});
