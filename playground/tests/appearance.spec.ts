import { AxeBuilder } from "@axe-core/playwright";
import { expect, FAMILY, test } from "./playground";

for (const [colorScheme, width] of [
  ["light", 375],
  ["dark", 1280],
] as const) {
  test.describe(`${colorScheme}, ${width} pixels wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 720 } });

    test("a full page fits, and has the contrast and names that it needs", async ({ app }) => {
      await app.program.fill(`% Kin.\n${FAMILY}odd(X, "a") :- lenght(X, 1).\n`);
      await app.press("Run");
      await expect(app.status).toBeInViewport();
      await app.ask("numlist(1, 400, L), writeln(L), trace, grandparent(tom, Who)");
      await app.press("Continue");
      const grid = app.page.getByRole("table");
      await expect(grid.getByRole("cell").first()).toBeInViewport();
      await expect(app.button("Next")).toBeInViewport();
      await expect(app.page.getByRole("list", { name: "Problems" })).toBeVisible();
      expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      const ink = colorScheme === "dark" ? "rgb(230, 231, 239)" : "rgb(31, 32, 48)";
      await expect(app.program).toHaveCSS("color", ink);

      await app.ask("length(L, 9), L = [1, 2|_]");
      await expect(grid.getByRole("cell")).toHaveCount(9);
      await app.press("Share");
      const { violations } = await new AxeBuilder({ page: app.page }).setLegacyMode().analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    });
  });
}
