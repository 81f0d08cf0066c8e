import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, FAMILY, test } from "./playground";

const PUBLISHED = new URL("../../../shared/documents/", import.meta.url);

test("the first visit is ready to run, and loads under 2 MB", async ({ app }) => {
  await expect(app.query).toHaveText("solve([8,u,u,u,5,u,u,u,u], Square).");
  await expect(app.button("Next")).toBeDisabled();
  await app.press("Run");
  await expect(app.answers).toHaveText(["Square = [8, 1, 6, 3, 5, 7, 4, 9, 2]"]);
  await expect(app.status).toHaveText("1 answer so far. There may be more.");
  await app.press("Next");
  await expect(app.answers.last()).toHaveText("Square = [8, 3, 4, 1, 5, 9, 6, 7, 2]");
  await app.press("Next");
  await expect(app.status).toHaveText("2 answers, and no more.");
  await expect(app.button("Stop")).toBeDisabled();

  // A name is found even by part of it, with no other control in the way.
  for (const name of ["Run", "Next", "All", "Stop"]) {
    await expect(app.page.getByRole("button", { name })).toHaveCount(1);
  }
  const sizes = readdirSync(new URL("../dist", import.meta.url), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => gzipSync(readFileSync(`${parentPath}/${name}`)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2_000_000);
});

test("All goes on from where Run was, a thousand at a time", async ({ app }) => {
  await app.ask("between(1, inf, X)");
  await app.press("All");
  await expect(app.status).toHaveText("1,001 answers so far. There may be more.");
  await app.press("All");
  await app.press("All");
  await expect(app.answers.last()).toHaveText("X = 3001");
  await expect(app.page.getByText(/Left out: the first \d+ answers/)).toBeVisible();
  await app.press("Stop");
  await expect(app.status).toHaveText("Stopped after 3,001 answers.");

  await app.ask("member(Y, [a, b])", "All");
  await expect(app.answers).toHaveText(["Y = a", "Y = b"]);
});

test("each example answers its first query", async ({ app }) => {
  const expected = {
    "magic_constraints.pl": "Rows = [[",
    "prune_magic.pl": "Square = [2, 7, 6, 9, 5, 1, 4, 3, 8]",
    "queens.pl": "Rows = [1, 5, 8, 6, 3, 7, 2, 4]",
    "zebra.pl": "Owner = japanese",
    "send_more.pl": "[1, 0, 6, 5, 2]",
  };
  for (const [name, answer] of Object.entries(expected)) {
    await app.example(name);
    await app.press("Run");
    await expect(app.answers).toContainText([answer]);
  }
  await app.page.getByRole("link", { name: "word_sum" }).click();
  await app.page.keyboard.press("Enter");
  await expect(app.answers).toContainText(["T = 7"]);

  const bundled = readdirSync(new URL("../../prolog", import.meta.url));
  await expect(app.page.getByRole("option", { disabled: false })).toHaveText(
    bundled.filter((name) => name.endsWith(".pl")),
  );
});

test("the published programs run as they are", async ({ app }) => {
  test.skip(!existsSync(PUBLISHED), "they do not lie beside the project");
  for (const [name, query, answer] of [
    ["magic_square.pl", "solve([8,u,u,u,5,u,u,u,u], R).", "R = [8, 1, 6, 3, 5, 7, 4, 9, 2]"],
    ["prune_magic.pl", "prune_magic(S, 15).", "S = [2, 7, 6, 9, 5, 1, 4, 3, 8]"],
    ["sudoku.pl", "puzzle(_P), sudoku0(_P, S).", "S = [[4, 3, 5, 2, 6, 9, 7, 8, 1],"],
  ] as const) {
    await app.program.fill(readFileSync(new URL(name, PUBLISHED), "utf8"));
    await app.ask(query);
    await expect(app.answers).toContainText([answer]);
  }
});

test("read/1 asks on the page", async ({ app }) => {
  const input = app.page.getByRole("textbox", { name: "Input" });
  await app.ask("write('Who? '), read(X), read(Y)");
  await expect(app.results.locator("pre")).toHaveText("Who?");
  await expect(input).toBeFocused();
  await app.page.keyboard.type("ann(1).\n");
  await app.press("End of file");
  await expect(app.answers).toHaveText("X = ann(1), Y = end_of_file");

  await app.press("Run");
  await expect(input).toBeVisible();
  await app.press("Stop");
  await expect(app.status).toHaveText("Stopped.");
  await expect(input).toBeHidden();
});

test("a long search shows its best cost, and Stop keeps that solution", async ({ app }) => {
  // A Golomb ruler of this size is easy to find, and would take years to prove shortest.
  await app.program.fill(`
    ruler(Length) :-
        length(Marks, 22), Marks ins 0..2000, Marks = [0|_], chain(Marks, #<), last(Marks, Length),
        gaps(Marks, Gaps, []), all_different(Gaps), labeling([min(Length)], Marks).
    gaps([]) --> [].
    gaps([Mark|Marks]) --> foldl(gap(Mark), Marks), gaps(Marks).
    gap(From, To) --> [Gap], { Gap #= To - From }.
  `);
  await app.ask("ruler(Length)");
  await expect(app.results).toContainText(/Best so far \d+/);
  await expect(app.page.getByText(/inferences · [\d,]+ search nodes/)).toBeVisible();
  await app.press("Stop");
  await expect(app.answers).toHaveText([/^Length = \d+$/]);
  await expect(app.results).toContainText("not proved optimal");
});

test("a failed query offers Why?, whose places are links", async ({ app }) => {
  await app.program.fill(FAMILY);
  await app.ask("grandparent(bob, Who).");
  await expect(app.results).toContainText("false.");
  await app.press("Why?");
  await expect(app.results).toContainText("ann does not match tom");
  await app.results.getByRole("link", { name: "program.pl:6" }).click();
  await expect(app.program).toBeFocused();
  await expect(app.cursorLine).toHaveText("parent(Y, Z).");
});

test("the trace marks the current line", async ({ app }) => {
  const marked = app.program.locator("[aria-current]");
  const latest = app.results.locator(".step").last();
  await app.program.fill(FAMILY);
  await app.ask("grandparent(tom, Who)", "Trace");
  await expect(latest).toContainText("Call: (1) grandparent(tom, Who)");
  await expect(app.button("Step")).toBeFocused();
  await app.page.keyboard.press("Enter");
  await expect(marked).toHaveText("parent(X, Y),");
  await app.press("Skip");
  await expect(latest).toContainText("Exit: (2) parent(tom, bob)");
  await app.press("Retry");
  await expect(latest).toContainText("Call: (2) parent(tom, ");
  await app.press("Skip");
  await app.press("Step");
  await expect(marked).toHaveText("parent(Y, Z).");
  await app.press("Continue");
  await expect(app.answers).toHaveText(["Who = ann"]);
  await expect(marked).toHaveCount(0);

  await app.ask("trace, parent(tom, X)");
  await expect(latest).toContainText("Call: (1) parent(tom, X)");
});

test("the search tree is a click away", async ({ app }) => {
  await app.ask("member(X, [1, 2, 3]), X > 1", "Search tree");
  const tree = app.page.getByRole("img", { name: /^Search tree: .* 1 failure, 2 solutions/ });
  await expect(tree.locator("circle")).toHaveCount(2);
});
