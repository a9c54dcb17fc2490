import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";
import { launchOptions } from "./scripts/chromium.js";
import { sourceAliases } from "./scripts/source-aliases.js";

export default defineConfig({
  resolve: { alias: sourceAliases },
  // Each test file loads some 200 modules afresh. Unless files may change, the browser need not ask for them again.
  server: process.argv.includes("run") ? { headers: { "Cache-Control": "max-age=3600" } } : {},
  // Found late, a dependency makes Vite reload the page in the middle of a test.
  optimizeDeps: {
    entries: ["packages/*/test/**/*.browser.test.{ts,tsx}"],
    include: ["diff", "marked", "react-dom/client", "react-dom/server"],
  },
  test: {
    include: ["packages/*/test/**/*.browser.test.{ts,tsx}"],
    testTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    fileParallelism: false,
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      api: { host: "127.0.0.1" },
      provider: playwright({ launchOptions: launchOptions() }),
      instances: [{ browser: "chromium" }],
    },
  },
});
