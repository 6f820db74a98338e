import { expect, test } from "./user";

const ENDLESS = {
  "a loop": "while true { kept += 0 }",
  "a search": "count(queens(25))",
  "one operation on huge numbers": "let n = 7^90000000 * 3^9000000",
  printing: "for n in 1..10^12 { print(n) }",
  "waiting for input": "input()",
};

for (const [name, code] of Object.entries(ENDLESS)) {
  test(`Stop ends ${name}, and keeps the variables @quick`, async ({ user, page }) => {
    await user.visit("new");
    await user.start(`let kept = 5\n${code}`);
    await expect(page.locator(".activity")).toContainText(/Running for|Waiting/);
    await user.button("Stop").click();
    await expect(user.output.locator(".problem")).toContainText("stopped");
    await expect(await user.enter("kept")).toHaveText("5");
  });
}

test("deep recursion works, and endless recursion gives a report @quick", async ({ user }) => {
  await user.visit("new");
  await user.run("fn depth(n) { if n == 0 { 0 } else { depth(n - 1) + 1 } }\ndepth(99000)");
  await expect(user.output).toHaveText("99000");
  await expect(await user.enter("depth(-1)")).toContainText("calls nest more than 100,000 deep");
  await expect(
    await user.enter("let xs = []; for _ in 1..200000 { xs = [xs] }; xs = 1; xs"),
  ).toHaveText("1");
  await expect(await user.enter(`xs${" + xs".repeat(1990)}`)).toHaveText("1991");
});

test("without further stacks, recursion gives a report sooner", async ({ user }) => {
  await user.alterWorkers("delete WebAssembly.Suspending");
  await user.visit("new");
  await user.run("fn depth(n) { if n == 0 { 0 } else { depth(n - 1) + 1 } }\ndepth(-1)");
  await expect(user.output).toContainText("this browser has no room for more");
  await expect(await user.enter("depth(300)")).toHaveText("300");
  await expect(await user.enter("input()")).toContainText("this browser cannot wait");
});

test("the memory limit gives a report", async ({ user, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 1 }));
  await user.visit("new");
  await user.run("let xs = []\nwhile true { xs.push([len(xs)] * 100) }");
  await expect(user.output).toContainText("the limit is 256 MiB");
  await user.run("6 * 7");
  await expect(user.output).toHaveText("42");
});

test("a worker that crashes, or will not stop, is replaced @quick", async ({ user, page }) => {
  await user.alterWorkers(`const decode = TextDecoder.prototype.decode;
    TextDecoder.prototype.decode = function (bytes) {
      const text = decode.call(this, bytes);
      if (text === "crash\\n") throw new Error("a fault");
      while (text === "hang\\n");
      return text;
    }`);
  await user.visit("new");
  await user.run('print("crash")');
  await expect(user.output).toContainText("the interpreter crashed");
  await expect(user.script).toHaveText('print("crash")');
  await expect(await user.enter("1 + 1")).toHaveText("2");
  await user.start('print("hang")');
  await page.waitForTimeout(500);
  await user.button("Stop").click();
  await expect(user.output).toContainText("would not stop");
  await expect(await user.enter("2 + 2")).toHaveText("4");
});

test("ten thousand lines are all there, and of a million the two ends", async ({ user }) => {
  const printed = async () => (await user.output.locator(".printed").allTextContents()).join("");
  await user.visit("new");
  await user.run("for n in 1..10000 { print(n) }");
  expect(await printed()).toBe(Array.from({ length: 10000 }, (_, n) => `${n + 1}\n`).join(""));
  expect(await user.output.locator("*").count()).toBeLessThan(200);
  await user.run("for n in 1..1000000 { print(n) }");
  const lines = (await printed()).trimEnd().split("\n");
  expect([lines[0], lines.at(-1)]).toEqual(["1", "1000000"]);
  const leftOut = (1_000_000 - lines.length).toLocaleString("en-US");
  await expect(user.output.locator(".note")).toContainText(`${leftOut} lines are left out`);
});
