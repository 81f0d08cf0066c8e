import { expect, test } from "./playground";

// As in a browser that lacks JavaScript Promise Integration.
const WITHOUT = "delete WebAssembly.Suspending; delete WebAssembly.promising;";

test("an engine that cannot wait still asks, goes on and keeps its best", async ({
  unopened: app,
  context,
}) => {
  await context.addInitScript(WITHOUT);
  await context.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: WITHOUT + (await response.text()) });
  });
  await app.page.goto("./");

  await app.ask("random(R), writeln(R), read(N), member(X, [N, R])");
  await app.page.getByRole("textbox", { name: /input/i }).fill("7.");
  await app.page.keyboard.press("Enter");
  await app.press("Next");
  const number = /R = (0\.\d+)/.exec(await app.answers.first().innerText())?.[1] ?? "none";
  await expect(app.answers).toHaveText([/X = 7$/, new RegExp(`X = ${number}$`)]);
  await expect(app.results.getByText(number, { exact: true })).toHaveCount(1);

  await app.program.fill(`ruler(Size, Last) :-
    length(Marks, Size), Marks ins 0..400, chain(Marks, #<), last(Marks, Last),
    findall(I-J, (between(1, Size, I), between(1, I, J), J < I), Pairs),
    maplist(gap(Marks), Pairs, Gaps), all_different(Gaps), labeling([min(Last)], Marks).
gap(Marks, I-J, Gap) :- nth1(I, Marks, A), nth1(J, Marks, B), Gap #= A - B.`);
  await app.ask("ruler(15, Last)");
  await expect(app.page.getByText(/best so far/i)).toBeVisible();
  await app.press("Stop");
  await expect(app.answers).toHaveText([/Last = \d+/]);
});
