import { expect, fragmentOf, type Playground, test } from "./playground";

async function expectSurvival(app: Playground, program: string) {
  await expect(app.program).toHaveText(program);
  await app.ask("X is 6 * 7");
  await expect(app.answers).toHaveText(["X = 42"]);
}

test("a loop shows its output so far, says that it may be one, and stops", async ({ app }) => {
  await app.program.fill("loop :- loop.");
  await app.ask("write(started), loop");
  await expect(app.results.locator("pre")).toHaveText("started");
  await expect(app.results).toContainText("a loop with no end");
  await app.press("Stop");
  await expect(app.status).toHaveText("Stopped.");

  await app.ask("repeat, catch(loop, _, true), fail");
  await expect(app.page.getByText(/inferences/)).toBeVisible();
  await app.press("Stop");
  await expect(app.status).toHaveText("Stopped.");
  await expectSurvival(app, "loop :- loop.");
});

test("runaway memory is an error", async ({ app }) => {
  const program = "grow(N) :- grow(s(N, N, N, N, N, N, N, N, N, N, N, N)), use(N). use(_).";
  await app.program.fill(program);
  await app.ask("grow(1)");
  await expect(app.results).toContainText("memory limit");
  await expectSurvival(app, program);
});

test("of a million lines the last are shown, and endless output can be stopped", async ({
  app,
}) => {
  const program = "count(Last) :- forall(between(1, Last, N), writeln(N)).";
  await app.program.fill(program);
  await app.ask("count(1000000)");
  await expect(app.answers).toHaveText(["true"]);
  const shown = (await app.results.locator("pre").allTextContents()).join("").trim().split("\n");
  expect(shown.at(-1)).toBe("1000000");
  expect(shown.length).toBeLessThan(10_000);
  const omissions = app.page.getByText("There is too much to show");
  await expect(omissions).toContainText(`${(1e6 - shown.length).toLocaleString("en")} lines`);

  await app.ask("repeat, write('no end'), write(user_error, 'no end'), fail");
  await expect(app.results.locator("pre").last()).toContainText("no end");
  await expect(omissions).toBeVisible();
  await app.press("Stop");
  await expect(app.status).toHaveText("Stopped.");
  await expectSurvival(app, program);
});

test("an engine that cannot be fetched is reported, and tried again", async ({ unopened: app }) => {
  await app.page.route("**/*.wasm", (route) => route.abort());
  await app.page.goto("./");
  await app.program.fill("mine.");
  await app.ask("mine");
  await expect(app.results).toContainText("could not be loaded");
  await app.page.unrouteAll();
  await expectSurvival(app, "mine.");
});

test("markup stays text, wherever it comes from", async ({ unopened: app }) => {
  const markup = "</text></svg><img id=planted src=x><script>planted()</script>";
  const expectText = async (selector: string) => {
    await expect(app.page.locator(selector).filter({ hasText: "<img id=" }).first()).toBeAttached();
    await expect(app.page.locator("#planted, body script")).toHaveCount(0);
  };
  const program = `% ${markup}\n% ?- m('${markup}').\nm('${markup}').\nm('<img id=planted>').\n`;
  const query =
    "m(M), writeln(M), G = [[M, 1], [2, 3]], T = [task(M, 0, 2)], " +
    "print_message(warning, format('~w', [M]))";
  await app.page.goto(`./${fragmentOf({ program, query, files: [{ name: markup, base64: "" }] })}`);
  await expectText(".data-files");
  await expectText(".suggestions");
  await app.press("All");
  for (const part of ["pre", ".report", "samp", ".gantt"]) await expectText(part);
  await app.press("Grid");
  await expectText(".grid");
  await app.press("Tree");
  await expectText(".tree");
  await app.press("Table");
  await expectText(".answers");
  await app.ask("m(M)", "Search tree");
  await expectText(".search-tree");
  await app.ask(`m('${markup}')`, "Trace");
  await expectText(".step");
  await app.query.press("Control+Home");
  await app.query.press("F1");
  await expectText(".descriptions");
  await app.press("My work");
  await expectText("#my-work");
});
