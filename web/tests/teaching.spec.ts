import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { SITE } from "./browser";
import { expect, recre, test, User } from "./user";

const SHEET = `given let n = random(1000..9999)
hidden fn secret(k) { k * k }
answer fn square(k) { secret(k) }
exercise "Small" { check square(3) == 9 }
exercise "Yours", points: 2 { hidden check square(n) == secret(n) }
`;

function folderWith(files: Record<string, string>) {
  const folder = test.info().outputPath();
  mkdirSync(`${folder}/in`, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
  return folder;
}

test("homework goes from a link to a mark @quick", async ({ user, page }) => {
  const folder = folderWith({ "a.rec": SHEET, "b.rec": SHEET.replace("Small", "Other") });
  const [first = "", second = ""] = ["a.rec", "b.rec"].map((it) =>
    recre(folder, "handout", it, "--link", SITE).trim(),
  );
  await page.goto(first);
  await expect(user.script).toContainText("???");
  await expect(user.script).not.toContainText("secret");
  await user.run();
  await expect(page.locator(".mark-title")).toContainText(["to do", "your teacher has its checks"]);
  await expect(user.output).toContainText("1 answer still to do: ??? on line 4");
  // The checks are the handout's, whatever becomes of them in the pupil's copy.
  await user.run("answer fn square(k) { k + k }");
  await expect(page.locator(".mark-failed")).toContainText("Small");
  await user.run("answer fn square(k) { k^2 }");
  await expect(page.locator(".mark-passed")).toContainText("Small");

  await page.goto(second);
  await expect(user.script).toContainText("???");
  await page.goto(first);
  await page.reload();
  await expect(user.script).toHaveText("answer fn square(k) { k^2 }");
  await user.button("Download to hand in").click();
  await page.getByLabel("Your name").fill("Ann Lee");
  const file = await user.download(() => user.button("Download").click());
  writeFileSync(`${folder}/in/${file.name}`, file.text);
  expect(recre(folder, "grade", "a.rec", "in", "--csv")).toContain("in/Ann Lee.rec,1,2,3");
});

test("a forgotten tab hands in the latest answers, and starting over loses none", async ({
  user,
  page,
  context,
}) => {
  const link = recre(folderWith({ "a.rec": SHEET }), "handout", "a.rec", "--link", SITE).trim();
  await page.goto(link);
  const other = new User(await context.newPage());
  await other.page.goto(link);
  await expect(other.script).toContainText("???");
  await user.write("# first");
  await expect(other.script).toHaveText("# first");
  await other.write("# second");
  await expect(user.script).toHaveText("# second");
  await user.button("Start over").click();
  await expect(user.script).toContainText("???");
  await user.button("Go back to it").click();
  await page.reload();
  await expect(user.script).toHaveText("# second");
  await user.visit("work");
  await expect(page.locator(".works code")).toHaveText(["# second", "# first"]);
});

test("each pupil of a class has a link of their own", async ({ user, page }) => {
  const folder = folderWith({ "a.rec": SHEET, "class.csv": "name\nÉmile Roy\nBo\n" });
  recre(folder, "handout", "a.rec", "--roster", "class.csv", "--out", "out", "--link", SITE);
  await page.goto(
    /Émile Roy,(.*)/.exec(readFileSync(`${folder}/out/links.csv`, "utf8"))?.[1] ?? "",
  );
  await expect(page.getByText("Homework for Émile Roy")).toBeVisible();
  await user.write("answer fn square(k) { k^2 }");
  await user.button("Download to hand in").click();
  const file = await user.download(() => user.button("Download").click());
  writeFileSync(`${folder}/in/download.rec`, file.text);
  const marks = recre(folder, "grade", "a.rec", "in", "--class", "out", "--csv");
  expect(marks).toContain("Émile Roy,in/download.rec,1,2,3");
});

test("a lesson gives hints, passes, and its progress goes to the command and back @quick", async ({
  user,
  page,
}) => {
  await user.visit("course");
  await page.getByRole("link", { name: "Start: Numbers" }).click();
  await user.button("Hint").click();
  await expect(page.locator(".hints")).toContainText("Hint 1 of 2");
  await user.run("answer let grains = 2^64");
  await expect(user.output).toContainText("that is not the number on square 64");
  await user.run("answer let grains = 2^62 * 2");
  await expect(page.locator(".congratulation")).toContainText("let grains = 2^63");
  await page.getByRole("link", { name: "Next: Division" }).click();
  await expect(page.getByRole("heading", { name: "Division", exact: true })).toBeVisible();

  await user.visit("course");
  const { text } = await user.download(() => user.button("Export progress").click());
  const folder = folderWith({ "in/progress.json": text });
  expect(recre(folder, "learn", "in")).toContain("Lesson 2 of 50");
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByText("0 of 50 passed")).toBeVisible();
  await user.choose("Import progress", "progress.json", readFileSync(`${folder}/in/progress.json`));
  await expect(page.getByText("1 of 50 passed")).toBeVisible();
  await user.choose("Import progress", "progress.json", '{"version": 2}');
  await expect(page.getByRole("alert")).toContainText("a later release");
});
