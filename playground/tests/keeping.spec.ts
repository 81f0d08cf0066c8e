import { expect, Playground, test } from "./playground";

test("work is kept across a reload, and an example leaves a way back", async ({ app }) => {
  await app.program.fill("mine(1).");
  await app.query.fill("mine(X).");
  await app.page.reload();
  await expect(app.program).toHaveText("mine(1).");
  await expect(app.query).toHaveText("mine(X).");

  await app.example("queens.pl");
  await app.example("zebra.pl");
  await app.press("Back to my work");
  await expect(app.program).toHaveText("mine(1).");

  await app.example("queens.pl");
  await app.query.fill("queens(4, Qs).");
  await app.press("My work");
  await app.press("Delete mine(1).");
  await app.press("Undo");
  await expect(app.program).toHaveText("mine(1).");
  await app.press("My work");
  await app.page.getByRole("link", { name: "Queens on a chessboard" }).click();
  await expect(app.query).toHaveText("queens(4, Qs).");
});

test("two tabs each keep their own work", async ({ app, context }) => {
  await app.program.fill("first.");
  const other = new Playground(await context.newPage());
  await other.page.goto("./");
  await expect(other.program).toHaveText("first.");
  await other.program.fill("second.");
  await expect(app.notices).toContainText("Another tab changed this work");
  await Promise.all([app.page.reload(), other.page.reload()]);
  await expect(app.program).toHaveText("first.");
  await expect(other.program).toHaveText("second.");
});

test("version 1 of the stored format opens, and damage is left alone", async ({
  unopened: app,
}) => {
  const stored = {
    "minipl:work:1-2": '{"version":1,"edited":1798531200000,"program":"é.","query":"go."}',
    "minipl:files:1-2": '[{"name":"a.csv","base64":"eCwxCg=="}]',
    "minipl:work:3-4": '{"version":1,"edited":1798531300000,"program":"cut(sh',
    "minipl:work:5-6": '{"version":2,"edited":1798531400000,"program":"later.","query":""}',
  };
  await app.page.addInitScript((items) => {
    for (const [key, text] of Object.entries(items)) localStorage.setItem(key, text);
  }, stored);
  await app.page.goto("./");
  await expect(app.program).toHaveText("é.");
  await expect(app.query).toHaveText("go.");
  await expect(app.page.getByRole("alert")).toContainText("Some stored work is damaged");
  await app.ask("read_file_to_string('a.csv', S, [])");
  await expect(app.answers).toHaveText(['S = "x,1\\n"']);

  await app.press("My work");
  await app.page.getByRole("link", { name: "Unreadable work" }).first().click();
  await expect(app.program).toContainText('{"version":');
  await app.program.fill("rescued.");
  for (const key of ["minipl:work:3-4", "minipl:work:5-6"] as const) {
    expect(await app.page.evaluate((name) => localStorage.getItem(name), key)).toBe(stored[key]);
  }
});

test("storage that is full says so, and still keeps the program", async ({ app }) => {
  await app.choose("Add file", "large.csv", "1,2\n".repeat(1_500_000));
  await expect(app.page.getByRole("alert")).toContainText("storage is full");
  await app.program.fill("small.");
  await app.ask("size_file('large.csv', Size)");
  await expect(app.answers).toHaveText(["Size = 6000000"]);
  app.page.on("dialog", (dialog) => void dialog.accept());
  await app.page.reload();
  await expect(app.program).toHaveText("small.");
});

test("storage that is refused says so, and loses nothing", async ({ unopened: app }) => {
  await app.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await app.page.goto("./");
  await app.program.fill("mine.");
  await expect(app.page.getByRole("alert")).toContainText("does not let the page use storage");
  await app.example("zebra.pl");
  await app.press("My work");
  await app.page.getByRole("link", { name: "mine." }).click();
  await expect(app.program).toHaveText("mine.");
});

test("a program's file opens as people save it, and can be saved", async ({ app }) => {
  await app.program.fill("mine.");
  const text = "café(1).\r\nthé(2).\r\n";
  for (const [name, bytes] of Object.entries({
    "marked.pl": Buffer.from(`\ufeff${text}`),
    "wide.pl": Buffer.from(`\ufeff${text}`, "utf16le"),
    "windows.pl": Buffer.from(text, "latin1"),
  })) {
    await app.press("New");
    await app.choose("Open", name, bytes);
    await expect(app.program).toContainText("café");
    expect(await app.download("Save")).toEqual({ name, text: "café(1).\nthé(2).\n" });
  }
  await app.choose("Open", "photo.png", Buffer.from("89504e470d0a1a0a0000000d49484452ff00", "hex"));
  await expect(app.page.getByRole("alert")).toContainText("photo.png is not a text file");
  await app.press("My work");
  await app.page.getByRole("link", { name: "mine." }).click();
  await expect(app.program).toHaveText("mine.");
});

test("a program reads added files, and what it writes can be downloaded", async ({ app }) => {
  await app.choose("Add file", "staff.csv", Buffer.from("Zoë,3\r\nBo,4\r\n", "latin1"));
  const dataTransfer = await app.page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(['{"most": 5}'], "limits.json"));
    return dropped;
  });
  await app.program.dispatchEvent("drop", { dataTransfer });
  await expect(app.button("Remove staff.csv")).toBeVisible();
  await expect(app.button("Remove limits.json")).toBeVisible();
  await app.page.reload();
  await app.ask(
    "csv_read_file('staff.csv', Rows), open('limits.json', read, _In), " +
      "json_read_dict(_In, _Dict), get_dict(most, _Dict, Most)",
  );
  await expect(app.answers).toHaveText("Rows = [row('Zoë', 3), row('Bo', 4)], Most = 5");
  await app.press("Remove staff.csv");
  await app.press("Run");
  await expect(app.status).toHaveText("Ended with an error.");
  await app.press("Undo");
  await expect(app.button("Remove staff.csv")).toBeVisible();

  await app.example("csv_roster.pl");
  await app.press("Run");
  await expect(app.results).toContainText("Planned 6 staff");
  expect((await app.download("Download roster.csv")).text).toContain("Amara,");
});
