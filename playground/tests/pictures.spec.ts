import { expect, test } from "./playground";

test("lists are grids", async ({ app }) => {
  const grid = (name: string) => app.page.getByRole("table", { name });
  await app.press("Run");
  const square = grid("Square as a grid, 3 by 3");
  await expect(square.getByRole("cell")).toHaveText("8 1 6 3 5 7 4 9 2".split(" "));
  await app.press("Text");
  await expect(square).toBeHidden();

  await app.ask("A = [[0,1],[1,_]], B = [ann-[x,y,z], bob-[y,z,x]], numlist(1, 16, C)");
  await expect(grid("A as a grid").getByRole("cell")).toHaveText(["0", "1", "1", "_"]);
  const [off, on] = await grid("A as a grid")
    .getByRole("cell")
    .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor));
  expect(on).not.toBe(off);
  await expect(grid("B as a grid, 2 by 3").getByRole("rowheader")).toHaveText(["ann", "bob"]);
  await expect(grid("C as a grid, 4 by 4")).toBeVisible();

  await app.example("sudoku.pl");
  await app.press("Run");
  await expect(grid("Solution as a sudoku grid, 9 by 9")).toBeVisible();
  await expect(grid("Solution").locator(".box-left")).toHaveCount(18);
  await expect(grid("Solution").locator(".box-top")).toHaveCount(18);
  await expect(app.answers).toContainText(["Solution = [[4, 3, 5,"]);
});

test("a schedule is a Gantt chart", async ({ app }) => {
  const bars = app.page.getByRole("img", { name: "Gantt chart" }).locator(".bar");
  await app.example("job_shop.pl");
  await app.press("Run");
  await expect(bars).toHaveCount(25);
  await expect(app.page.locator(".lanes > *")).toHaveText(
    "saw lathe drill sander paint".split(" "),
  );

  await app.ask("Ts = [task(0, 2, 2, 1, dig), task(2, 6, 8, 1, pour)]");
  await expect(bars.locator("title")).toHaveText(["dig: from 0 to 2", "pour: from 2 to 8"]);
  const [dig, pour] = await bars
    .locator("rect")
    .evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().toJSON() as DOMRect));
  expect(pour?.left).toBeCloseTo(dig?.right ?? NaN, 0);
  expect(pour?.width).toBeCloseTo(3 * (dig?.width ?? NaN), 0);
});

test("a term is a tree, and many answers are a table", async ({ app }) => {
  await app.ask("T = 1 + f(a, [b])");
  await app.press("Tree");
  const tree = app.page.getByRole("img", { name: "T as a tree" });
  await expect(tree.locator("text")).toHaveText(["+", "1", "f", "a", "[ ]", "b"]);

  await app.ask("between(1, 3, X), Y is X * X, _Hidden = 0", "All");
  await app.press("Table");
  const table = app.page.getByRole("table", { name: "Table of answers" });
  await expect(table.getByRole("columnheader")).toHaveText(["#", "X", "Y"]);
  await expect(table.getByRole("cell")).toHaveText(["1", "1", "2", "4", "3", "9"]);
});
