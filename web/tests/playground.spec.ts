import { expect, test } from "./user";

test("it opens on an example that has run, and the prompt knows its variables @quick", async ({
  user,
}) => {
  await user.visit();
  await expect(user.output).toContainText("92 ways");
  await expect(user.output.getByRole("img", { name: "A picture of a route" })).toBeVisible();
  await expect(await user.enter("ways + 1")).toHaveText("93");
  await expect(await user.enter("ans * 2")).toHaveText("186");
  await user.page.keyboard.press("ArrowUp");
  await expect(user.page.getByRole("textbox", { name: "Prompt" })).toHaveText("ans * 2");
});

test("an unfinished entry goes on, and a function can be replaced", async ({ user, page }) => {
  await user.visit("new");
  await user.run("fn f() { 1 }\nfn g() { f() + 1 }");
  await page.getByRole("textbox", { name: "Prompt" }).focus();
  await page.keyboard.type("fn f() {\n10 }\ng() +\n100\n", { delay: 30 });
  await expect(page.locator(".entry .output").last()).toHaveText("111");
});

test("the editor colors, completes, explains and underlines", async ({ user, page }) => {
  await user.visit("new");
  await user.write('## Twice n.\nfn twice(n) { 2 * n }\nlet s = "😀é"; to_b');
  await expect(user.script.locator(".code-keyword")).toHaveText(["fn", "let"]);
  await expect(user.script.locator(".code-text")).toHaveText('"😀é"');
  await page.keyboard.type("a");
  await expect(page.getByRole("option")).toContainText(["to_base"]);
  await page.waitForTimeout(150);
  await page.keyboard.press("Tab");
  await page.keyboard.insertText("(twice(sise), 2)");
  const underlined = page.locator(".cm-lintRange-error");
  await expect(underlined).toHaveText("sise");
  await underlined.hover();
  await expect(page.locator(".cm-tooltip .problem")).toContainText("sise");
  await user.script.getByText("to_base").hover();
  await expect(page.locator(".cm-tooltip .help")).toContainText("to_base(");
  await page.keyboard.press("Control+Home");
  for (const key of ["ArrowDown", "Control+ArrowRight", "Control+ArrowRight", "F1"])
    await page.keyboard.press(key);
  await expect(page.locator(".cm-tooltip .help")).toContainText("Twice n.");
});

test("a block that is typed key by key is indented", async ({ user, page }) => {
  await user.visit("new");
  await expect(user.script).toBeFocused();
  await page.keyboard.type("for i in 1..2 {\nprint(i)\n}", { delay: 20 });
  const { text } = await user.download(() => user.button("Save").click());
  expect(text).toBe("for i in 1..2 {\n  print(i)\n}");
});

test("a script that was opened is used as it now is", async ({ user }) => {
  await user.visit("new");
  await user.choose("Open", "lib.rec", "let k = 2");
  await expect(user.script).toHaveText("let k = 2");
  await user.write("let k = 200");
  await user.button("New").click();
  await expect(user.script).toHaveText("");
  await user.run('use "lib.rec"\nk');
  await expect(user.output).toHaveText("200");
});

test("an error of a run is underlined, and its report leads to it", async ({ user, page }) => {
  await user.visit("new");
  await user.run('let xs = ["😀"]\nprint("😀", xs[2])');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("xs[2]");
  await expect(user.output.locator(".problem")).toContainText("there is no item 2");
  await user.button("line 2").click();
  expect(await page.evaluate(() => getSelection()?.toString())).toBe("xs[2]");
});

test("moves can be played and stepped through, and pictures saved", async ({ user }) => {
  await user.visit("new");
  for (const puzzle of [
    "taquin(board { 1 2 3 / 4 5 6 / . 7 8 })",
    "baguenaudier(2)",
    "maze(board(1, 3), [1, 1], [1, 3])",
  ]) {
    await user.run(`solve(${puzzle})`);
    const caption = user.output.locator(".move-name");
    await user.button("Play the moves").click();
    await expect(user.button("Pause")).toHaveCount(0);
    await expect(caption).toContainText("2 of 2");
    await user.button("One move back").click();
    await expect(caption).toContainText("1 of 2");
  }
  const svg = await user.download(() => user.button("Save the picture as SVG").click());
  expect(svg.text).toMatch(/^<svg/);
  const png = await user.download(() => user.button("Save the picture as PNG").click());
  expect(png.bytes.subarray(1, 4).toString()).toBe("PNG");
});

test("a step moves the tile", async ({ user }) => {
  await user.visit("new");
  await user.run("solve(taquin(board { 1 2 3 / 4 5 6 / 7 . 8 }))");
  const left = async () =>
    (await user.output.locator("svg text", { hasText: "8" }).boundingBox())?.x ?? 0;
  const before = await left();
  await user.button("One move on").click();
  await expect.poll(left).toBeLessThan(before - 30);
});

test("files are opened, dropped, read, written and saved", async ({ user, page }) => {
  await user.visit("new");
  await user.choose(
    "Open",
    "mine.rec",
    '\ufefflet words = split(read("é.txt"), "\\n")\r\nwrite("out.txt", words[2])\r\n',
  );
  await expect(page.getByLabel("The script's name")).toHaveValue("mine.rec");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const utf16 = Uint16Array.from("\ufeffun\r\ndeux è", (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([utf16], "é.txt"));
    return transfer;
  });
  await user.script.dispatchEvent("drop", { dataTransfer });
  await expect(user.button("Remove é.txt")).toBeVisible();
  await user.run();
  expect((await user.download(() => user.button("out.txt").click())).text).toBe("deux è");
  const saved = await user.download(() => user.button("Save").click());
  expect([saved.name, saved.text]).toEqual([
    "mine.rec",
    'let words = split(read("é.txt"), "\\n")\nwrite("out.txt", words[2])\n',
  ]);
  await user.choose("Open", "old.txt", Buffer.from("café", "latin1"));
  await expect(page.getByRole("alert")).toContainText("is not UTF-8 text");
});

test("a script can ask for input", async ({ user, page }) => {
  await user.visit("new");
  await user.start('let n = int(input("n? "))\nprint(n * n, input())');
  await page.getByLabel("n?").fill("12");
  await page.keyboard.press("Enter");
  await user.button("No more").click();
  await expect(user.output).toContainText("144 none");
});

test("text never becomes markup @quick", async ({ user, page }) => {
  const attack = "</text></svg><img src=x onerror=alert(1)><script>alert(1)</script>";
  await user.visit("new");
  await page.getByLabel("The script's name").fill(attack);
  await user.write(`let s = "${attack}"
print(s); print(board([[s]])); print(graph([[s, 1]])); print(plot({s: [1, 2]}))
print(solve(maze(graph([[s, 1]]), s, 1))); write("x.svg", s)
let p = puzzle(start: s, moves: x => ({s: 1}), goal: 1); print(solve(p))
exercise "${attack}" { check false, s }`);
  await page.goto(await user.link());
  await user.run();
  await expect(user.output.locator("svg text").first()).toBeAttached();
  await expect(user.output.locator(".mark")).toContainText(attack);
  await user.button("Play p").click();
  await expect(user.game).toContainText(attack);
  await expect(page.locator("body script, [onerror], img[src=x]")).toHaveCount(0);
});

test("a link shows its script and waits, and a bad one says why @quick", async ({ user, page }) => {
  await user.visit("new");
  await user.write('print("héllo 😀", 6 * 7)');
  const link = await user.link();
  await user.write("# mine");
  await page.goto(link);
  await expect(user.script).toHaveText('print("héllo 😀", 6 * 7)');
  await expect(user.output).toContainText("has not run");
  await user.run();
  await expect(user.output).toHaveText("héllo 😀 42");
  await page.goto(link.slice(0, -10));
  await expect(page.getByRole("alert")).toContainText("this link is cut short");
  await user.visit("work");
  await expect(page.locator(".works li")).toContainText(["# mine"]);
});

test("the manual is searched, and its examples run", async ({ user, page }) => {
  await user.visit("manual");
  await page.getByRole("searchbox").fill("to_base");
  await page.locator(".found a").first().click();
  const example = page.locator("#to_base ~ .example").first();
  await expect(example).toBeInViewport();
  await example.getByRole("button", { name: "Run" }).click();
  await expect(example.locator(".value").first()).toBeVisible();
  await user.visit("manual=pictures");
  await page.locator(".example").first().getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("img", { name: "A picture of a board" })).toBeVisible();
});

test("every example in the manual runs", async ({ user, page }) => {
  test.setTimeout(900_000);
  await user.visit("manual");
  await expect(page.locator(".document h1")).toBeVisible();
  let count = 0;
  for (const link of await page.locator(".manual nav a").all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    for (const example of await page.locator(".example").all()) {
      await example.locator("button").first().dispatchEvent("click");
      const code = await example.locator("> pre").innerText();
      if (code.includes("input(")) await user.button("No more").click();
      await expect(example.locator(".activity")).toContainText(/Done|Ended/);
      // Some examples show a report.
      const reports = code.match(/^ +×/gm) ?? [];
      expect.soft(await example.locator(".problem").allInnerTexts()).toHaveLength(reports.length);
      count += 1;
    }
  }
  expect(count).toBeGreaterThan(300);
});

test("every link in the manual leads somewhere @quick", async ({ user, page }) => {
  await user.visit("manual");
  const hashes = (selector: string) =>
    page.locator(selector).evaluateAll((links: HTMLAnchorElement[]) => links.map((it) => it.hash));
  await expect(page.locator(".document h1")).toBeVisible();
  const targets = new Set<string>();
  const links: string[] = [];
  for (const address of await hashes(".manual nav a")) {
    await page.locator(`.manual nav a[href="${address}"]`).click();
    await expect(page.locator(".manual nav a[aria-current]")).toHaveAttribute("href", address);
    const ids = await page.locator(".document > [id]").evaluateAll((all) => all.map((it) => it.id));
    for (const target of [address, ...ids.map((id) => `${address}/${id}`)]) targets.add(target);
    links.push(...(await hashes('.document a[href^="#manual"]')));
  }
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !targets.has(decodeURIComponent(link)))).toEqual([]);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });
  test("it works offline after the first visit @quick", async ({ user, page, context }) => {
    await user.visit();
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    await context.setOffline(true);
    await page.reload();
    await expect(user.output).toContainText("92 ways");
    await user.visit("example=puzzles/send_more.rec");
    await expect(user.output).toContainText("9567");
    await user.visit("manual=pictures");
    await expect(page.getByAltText("Eight queens")).not.toHaveJSProperty("naturalWidth", 0);
  });
});
