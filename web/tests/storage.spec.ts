import { readFileSync } from "node:fs";
import { PROJECT } from "./browser";
import { expect, test, User } from "./user";

test("work survives a reload and a closed tab", async ({ user, page, context }) => {
  await user.visit();
  await user.write("# mine");
  await page.reload();
  await expect(user.script).toHaveText("# mine");
  await page.close();
  const later = new User(await context.newPage());
  await later.visit();
  await expect(later.script).toHaveText("# mine");
});

test("two tabs do not overwrite each other @quick", async ({ user, page, context }) => {
  await user.visit("new");
  await user.write("# first");
  await expect(page).toHaveURL(/#work=/);
  const other = new User(await context.newPage());
  await other.page.goto(page.url());
  await expect(other.script).toHaveText("# first");
  await other.write("# second");
  await expect(page.getByRole("alert")).toContainText("goes on with a copy");
  await user.write("# first, and more");
  for (const tab of [user, other]) await tab.page.reload();
  await expect(user.script).toHaveText("# first, and more");
  await expect(other.script).toHaveText("# second");
});

test("what version 1 stored opens, and a later version is left alone @quick", async ({
  user,
  page,
}) => {
  const sample = readFileSync(`${PROJECT}tests/suite/stored/browser_1.json`, "utf8");
  const later = '{"version":2,"name":"later.rec","text":"1"}';
  await user.visit("gallery");
  await page.evaluate(
    ([sample = "", later = ""]) => {
      for (const [key, record] of Object.entries(JSON.parse(sample) as object)) {
        localStorage.setItem(key, JSON.stringify(record));
      }
      localStorage.setItem("rec:work:later", later);
    },
    [sample, later],
  );
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await user.visit("work");
  await expect(page.locator(".works b")).toHaveText(["sheet.rec", "01_numbers.rec", "dames.rec"]);
  await page.getByRole("link", { name: "sheet.rec" }).click();
  await user.run();
  await expect(user.output).toContainText("Half" + "passed");
  await user.visit("lesson=01_numbers.rec");
  await expect(user.script).toHaveText("answer let grains = 2^63");
  await expect(page.locator(".hints p")).toHaveCount(1);
  await user.visit(readFileSync(`${PROJECT}tests/suite/stored/link_1.txt`, "utf8").trim());
  await expect(user.script).toContainText("Huit dames ♛");
  expect(await page.evaluate(() => localStorage.getItem("rec:work:later"))).toBe(later);
});

test("full storage is reported, and the work can still be saved", async ({ user, page }) => {
  await user.visit("new");
  await page.evaluate(() => {
    for (let size = 1 << 23, key = 0; size > 0; key += 1) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await user.write("# precious");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect((await user.download(() => user.button("Save").click())).text).toBe("# precious");
});

test("so is forbidden storage, and the work lasts as long as the tab", async ({ user, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await user.visit("new");
  await user.run("6 * 7");
  await expect(page.getByRole("alert")).toContainText("does not allow storage");
  await user.visit("example=puzzles/nim.rec");
  await user.visit("work");
  expect((await user.download(() => user.button("Save script.rec").click())).text).toBe("6 * 7");
});

test("a deletion can be undone", async ({ user, page }) => {
  await user.visit("new");
  await user.write("# mine");
  await user.visit("work");
  await user.button("Delete script.rec").click();
  await expect(page.locator(".works")).toContainText("Nothing yet");
  await user.button("Undo").click();
  await expect(page.locator(".works")).toContainText("# mine");
});
