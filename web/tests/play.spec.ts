import { expect, test, type User } from "./user";

async function play(user: User, puzzle: string) {
  await user.visit("new");
  await user.enter(`:play ${puzzle}`);
  await expect(user.game).toBeVisible();
}

async function drag(user: User, places: number[]) {
  for (const [index, place] of places.entries()) {
    const box = await user.place(place).boundingBox();
    if (box) await user.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    if (index === 0) await user.page.mouse.down();
    if (index === 0) await expect(user.place(place)).toHaveClass(/held/);
  }
  await user.page.mouse.up();
}

test("by keys, with undo", async ({ user, page }) => {
  await play(user, "taquin(board { 1 2 3 / 4 5 6 / . 7 8 })");
  for (const key of ["ArrowDown", "u", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(user.game.locator(".won")).toContainText("Solved");
  await expect(user.game).toContainText("2 moves");
});

test("a sudoku's hint gives its reason, and a wrong entry is told @quick", async ({
  user,
  page,
}) => {
  await play(user, 'sudoku("1.....2..3.....4")');
  await page.keyboard.press("h");
  await expect(user.game.locator(".remark")).toContainText(/row|column|box/);
  await expect(user.game.locator(".place.hinted")).toHaveCount(1);
  await user.place(1).click();
  await user.button("4").click();
  await expect(user.game.locator(".lost")).toBeVisible();
  await user.button("Undo").click();
  await user.place(0).click();
  for (const key of ["ArrowRight", "2"]) await page.keyboard.press(key);
  await expect(user.place(1)).toHaveAccessibleName("row 1, column 2: 2");
  await expect(user.game.locator(".lost")).toHaveCount(0);
});

test("by dragging a peg, and painting a piece @quick", async ({ user, page }) => {
  await play(user, "solitaire(board { o o . })");
  await drag(user, [0, 2]);
  await expect(user.game.locator(".won")).toBeVisible();
  await page.keyboard.press("Escape");
  await user.enter(":play tiling(board(1, 3), [board(1, 3)])");
  await drag(user, [0, 2]);
  await expect(user.game.locator(".won")).toBeVisible();
});

test("Back leaves a game, which goes on where it stood", async ({ user, page }) => {
  await user.visit("play=play/03_eight_queens.rec");
  await user.place(0).click();
  await expect(user.game).toContainText("1 move");
  await page.goBack();
  await expect(user.game).toHaveCount(0);
  await user.button("Play it").click();
  await expect(user.game).toContainText("1 move");
});

test("the computer replies in a game", async ({ user }) => {
  await user.visit("play=play/12_three_in_a_row.rec");
  await user.place(0).click();
  await expect(user.place(4)).toHaveAccessibleName("row 2, column 2: o");
});

test.describe(() => {
  test.use({ viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true });

  const PUZZLES = [
    "queens(5)",
    "tour(board(3, 4))",
    "baguenaudier(3)",
    "jealous_couples(2)",
    "trail(graph { A -- B -- C -- A -- D })",
    "maze(hexagonal(board(3)), [1, 1], [3, 3])",
    "tiling(cartesian(1..2, repeat: 3), polycubes(2), reuse: true)",
    "sliding(board { A A . / B . . }, board { . . . / A A . })",
    "chain(dominoes(2))",
    'puzzle(start: 1, moves: n => ({"add": n + 1, "double": 2 * n}), goal: 10)',
  ];
  for (const puzzle of PUZZLES) {
    test(`by touch, following the hints: ${puzzle}`, async ({ user }) => {
      await play(user, puzzle);
      const hinted = user.game.locator(".hinted");
      while ((await user.game.locator(".won").count()) === 0) {
        await user.button("Hint").tap();
        await expect(hinted.first()).toBeVisible();
        // The hint's own words are a move, and its marks show where.
        const count = await hinted.count();
        if (count === 1 && !/sliding|couples/.test(puzzle)) await hinted.tap();
        else await typeHint(user);
        await expect(hinted).toHaveCount(0);
      }
    });
  }

  async function typeHint(user: User) {
    const words = await user.game.locator(".remark").innerText();
    await user.page.getByLabel("A move in words").fill(words.replace(/^Try |\.$/g, ""));
    await user.page.keyboard.press("Enter");
  }
});
