import { expect, FAMILY, test } from "./playground";

test("the text is coloured, and reports come as one types, with their fixes", async ({ app }) => {
  const problems = app.page.getByRole("list", { name: "Problems" });
  await app.program.fill("% Sizes.\n");
  await app.page.keyboard.type("size(List, N) :-\nlenght(List, N).\nfirst([X|Rest], X).");
  await expect(app.program.locator(".token-comment")).toHaveText("% Sizes.");
  await expect(app.program.locator(".token-head")).toHaveText(["size", "first"]);
  await expect(problems.getByRole("listitem")).toHaveCount(2);
  await expect(app.program.locator(".cm-lintRange").first()).toContainText("lenght");

  await problems.getByRole("listitem").filter({ hasText: "lenght" }).getByRole("button").click();
  await expect(problems.getByRole("listitem")).toHaveCount(1);
  await app.page.keyboard.press("F8");
  await app.page.keyboard.press("Control+.");
  await expect(problems).toBeHidden();
  const { text } = await app.download("Save");
  expect(text).toMatch(/^% Sizes.\nsize\(List, N\) :-\n {4}length\(List, N\).\nfirst\(\[X\|_/);
});

test("a place in an error is a link, and a fix lapses with its text", async ({ app }) => {
  await app.program.fill("unused(X).\n\nhalf(Y) :-\n    Y is '😀' / 2.\n");
  await app.ask("half(Y)");
  await expect(app.status).toHaveText("Ended with an error.");
  await app.results.getByRole("link", { name: "program.pl:4" }).last().click();
  await expect(app.cursorLine).toContainText("Y is");
  const fix = app.results.getByRole("button", { name: "Fix" }).first();
  await expect(fix).toBeEnabled();
  await app.page.keyboard.type(" ");
  await expect(fix).toBeDisabled();

  await app.ask("half(Y) half(Z)");
  await app.results.getByRole("link", { name: "query" }).click();
  await expect(app.query).toBeFocused();
});

test("hover and completion know the program and the libraries", async ({ app }) => {
  const { keyboard } = app.page;
  const description = app.page.locator(".descriptions");
  await app.program.fill(`${FAMILY}% How many there are.\nsize(L, N) :- length(L, N).\n`);
  await app.program.locator(".token-provided", { hasText: "length" }).hover();
  await expect(description).toContainText("length(List, Length)");

  await app.program.press("Control+End");
  await keyboard.type("last(X) :- numl");
  await app.page.getByRole("option", { name: "numlist/3" }).click();
  await expect(app.cursorLine).toHaveText("last(X) :- numlist");
  await keyboard.type("(1, 2, X).");

  await app.query.fill("");
  await keyboard.type("grandp");
  await expect(app.page.getByRole("option", { name: "grandparent/2" })).toBeVisible();
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(app.query).toHaveText("grandparent");
  await expect(app.status).toHaveText("Ready.");

  await app.query.fill("size([], N)");
  await expect(app.query.locator(".token-variable")).toHaveText("N");
  await keyboard.press("Home");
  await keyboard.press("F1");
  await expect(description).toContainText("How many there are.");
  await keyboard.press("Escape");
  await expect(description).toBeHidden();
});

test("Enter runs the query, whatever completions are on offer", async ({ app }) => {
  await app.query.fill("");
  await app.page.keyboard.type("true");
  await expect(app.page.getByRole("listbox")).toBeVisible();
  await app.page.keyboard.press("Enter");
  await expect(app.answers).toHaveText(["true"]);
  await expect(app.page.getByRole("listbox")).toBeHidden();
});

test("it all works by keyboard alone", async ({ app }) => {
  const { keyboard } = app.page;
  const tabs = async (count: number) => {
    for (let tab = 0; tab < count; tab++) await keyboard.press("Tab");
  };
  await expect(app.program).toBeVisible();
  await tabs(9);
  await expect(app.program).toBeFocused();
  await keyboard.press("Control+a");
  await keyboard.type("n(1). n(2). n(3). n(4).");
  await tabs(1);
  await keyboard.press("Control+a");
  await keyboard.type("n(X).");
  await tabs(1);
  await expect(app.button("Run")).toBeFocused();
  await keyboard.press("Space");
  await expect(app.answers).toHaveText(["X = 1"]);
  await tabs(1);
  for (const count of [2, 3]) {
    await expect(app.button("Next")).toBeEnabled();
    await keyboard.press("Enter");
    await expect(app.answers).toHaveCount(count);
  }
  await expect(app.button("Next")).toBeFocused();

  await app.query.fill("repeat, fail.");
  await app.program.press("Control+Enter");
  await expect(app.status).toHaveText("Running…");
  await keyboard.press("Escape");
  await expect(app.status).toHaveText("Stopped.");
  await app.query.press("ArrowUp");
  await expect(app.query).toHaveText("n(X).");
  await keyboard.press("Control+Shift+Enter");
  await expect(app.answers).toHaveCount(4);
});
