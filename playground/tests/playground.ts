import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { deflateSync } from "node:zlib";

export { expect };

export const FAMILY = `parent(tom, bob).
parent(bob, ann).

grandparent(X, Z) :-
    parent(X, Y),
    parent(Y, Z).
`;

/** The page, as a visitor finds their way about it. */
export class Playground {
  readonly program: Locator;
  readonly query: Locator;
  readonly results: Locator;
  readonly status: Locator;
  readonly answers: Locator;
  readonly notices: Locator;

  constructor(readonly page: Page) {
    this.program = page.getByRole("textbox", { name: "Program" });
    this.query = page.getByRole("textbox", { name: "Query" });
    this.results = page.getByRole("log");
    this.status = page.getByRole("status");
    this.answers = page.locator(".answer samp");
    this.notices = page.getByRole("complementary", { name: "Notices" });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string) {
    await this.button(name).click();
  }

  async ask(query: string, button = "Run") {
    await this.query.fill(query);
    await this.press(button);
  }

  async example(name: string) {
    await this.page.getByRole("combobox", { name: "Examples" }).selectOption(name);
  }

  async choose(button: string, name: string, contents: string | Buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press(button);
    const buffer = Buffer.from(contents);
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
  }

  async download(button: string) {
    const started = this.page.waitForEvent("download");
    await this.press(button);
    const download = await started;
    const chunks = await (await download.createReadStream()).toArray();
    return { name: download.suggestedFilename(), text: Buffer.concat(chunks).toString() };
  }

  /** The text of the editor's line that has the cursor. */
  get cursorLine() {
    return this.program.locator(".cm-activeLine");
  }
}

export function fragmentOf(json: unknown) {
  return `#v1-${deflateSync(JSON.stringify(json)).toString("base64url")}`;
}

export const test = base.extend<{ unopened: Playground; app: Playground }>({
  // In every test, nothing may throw, break the security policy or go outside the page's folder.
  unopened: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(String(baseURL)) && !url.startsWith("blob:")) faults.push(url);
    });
    await use(new Playground(page));
    for (const event of ["weberror", "console", "request"]) context.removeAllListeners(event);
    expect(faults).toEqual([]);
  },
  app: async ({ unopened }, use) => {
    await unopened.page.goto("./");
    await use(unopened);
  },
});
