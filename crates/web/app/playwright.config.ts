import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { OUTPUT } from "./tests/support/provost.ts";

const installed = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? installed.find(existsSync);
if (!executablePath) throw new Error("Chromium isn't on the PATH: install it, or set CHROMIUM");

export default defineConfig({
  testDir: "tests",
  outputDir: join(OUTPUT, "runs"),
  reporter: "list",
  workers: 2,
  timeout: 600_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 390, height: 760 },
    hasTouch: true,
    actionTimeout: 30_000,
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: { executablePath },
  },
  projects: [
    { name: "check", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
});
