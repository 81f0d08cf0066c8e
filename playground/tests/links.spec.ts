import { expect, fragmentOf, Playground, test } from "./playground";

// Links like this one have been shared. It must open for ever.
const VERSION_1 =
  "#v1-eJyrViooyk8vSsxVslLKycxOLdaoyj-8WkehJDVRUy8mT0lHqbA0tagSLhuekQ-VVNJRSsvMSS1WsoquVspLzE1VslJK1EsuLlPSUUpKLE41M1GyUkp1Lq9wTre1VaqNrQUAlhkiuQ";

test("version 1 of the link opens, and does not run", async ({ unopened: app }) => {
  await app.page.goto(`./${VERSION_1}`);
  await expect(app.program).toHaveText("likes(zoë, tea).");
  await expect(app.query).toHaveText("likes(Who, tea).");
  await expect(app.button("Remove a.csv")).toBeVisible();
  await expect(app.program.locator(".token-head")).toBeVisible();
  await expect(app.status).toHaveText("Ready.");
  await app.press("Run");
  await expect(app.answers).toHaveText(["Who = zoë"]);
});

test("a shared link opens beside the visitor's own work", async ({ app, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.program.fill("exercise('😀').");
  await app.query.fill("exercise(X).");
  await app.choose("Add file", "a.csv", "1,2\n");
  await expect(app.button("Remove a.csv")).toBeVisible();
  await app.press("Share");
  const link = await app.page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await app.page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await expect(app.page).toHaveURL(link);
  await app.program.fill("mine.");
  await expect(app.page).toHaveURL("./");
  await app.page.close();

  const visit = new Playground(await context.newPage());
  await visit.page.goto(link);
  await expect(visit.program).toHaveText("exercise('😀').");
  await expect(visit.button("Remove a.csv")).toBeVisible();
  await visit.page.goto("./");
  await expect(visit.program).toHaveText("mine.");

  // This time only the fragment changes.
  await visit.page.goto(link);
  await expect(visit.program).toHaveText("exercise('😀').");
  await expect(visit.status).toHaveText("Ready.");
  await visit.program.fill("solved.");
  await visit.page.reload();
  await expect(visit.program).toHaveText("solved.");
  await visit.press("My work");
  await visit.page.getByRole("link", { name: "mine." }).click();
  await expect(visit.program).toHaveText("mine.");
});

test("a link that cannot be opened says why, and changes nothing", async ({ app }) => {
  await app.program.fill("mine.");
  for (const [fragment, cause] of [
    [VERSION_1.slice(0, -3), "damaged or cut short"],
    [VERSION_1.slice(0, 40), "damaged or cut short"],
    [VERSION_1.slice(0, 40) + "AAAA" + VERSION_1.slice(44), "damaged or cut short"],
    ["#%%%<b>", "damaged or cut short"],
    [fragmentOf({ program: 1, query: "" }), "damaged or cut short"],
    [VERSION_1.replace("v1", "v2"), "newer version"],
    [fragmentOf({ program: " ".repeat(20_000_000), query: "" }), "more than 1 MB"],
  ] as const) {
    await app.page.goto(`./${fragment}`);
    await expect(app.page.getByRole("alert")).toContainText(cause);
    await expect(app.program).toHaveText("mine.");
    await app.press("Dismiss");
  }
  await app.page.reload();
  await expect(app.page.getByRole("alert")).toBeVisible();
  await expect(app.program).toHaveText("mine.");

  await app.page.goto(`./${VERSION_1}).`);
  await expect(app.query).toHaveText("likes(Who, tea).");
});
