// The project's scripts of checks, run in the browser.

import { readdirSync, readFileSync } from "node:fs";
import { PROJECT } from "./browser";
import { expect, test } from "./user";

const FOLDERS = ["tests/acceptance", "tests/scripts", "examples"];
const QUICK = /acceptance\/(language|faults|placing|experiments)|word_size/;

for (const folder of FOLDERS) {
  const names = readdirSync(PROJECT + folder, { recursive: true, encoding: "utf8" });
  for (const name of names.filter((name) => name.endsWith(".rec"))) {
    const path = `${folder}/${name}`;
    test(`${path}${QUICK.test(path) ? " @quick" : ""}`, async ({ user }) => {
      test.setTimeout(600_000);
      await user.visit("new");
      const text = readFileSync(PROJECT + path, "utf8");
      await user.choose("Open", "script.rec", `${text}\nprint("the end")\n`);
      await expect(user.button("Remove script.rec")).toBeVisible();
      await user.start();
      await user.idle(590_000);
      expect(
        await user.output.locator(".problem, .mark:not(.mark-passed)").allInnerTexts(),
      ).toEqual([]);
      await expect(user.output.locator(".printed").last()).toContainText("the end");
    });
  }
}
