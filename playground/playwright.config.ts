import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const PORT = Number(process.env.PORT ?? 4719);
const chromium =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // These only end a test that hangs. A busy machine must not fail one.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/some/folder/`,
    viewport: { width: 1280, height: 760 },
    // Opening a window for each test would take a third of the time. Storage is still cleared.
    reuseContext: true,
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base /some/folder/`,
    port: PORT,
  },
});
