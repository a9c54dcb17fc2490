import { storybookTest } from "@storybook/addon-vitest/vitest-plugin";
import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";
import { launchOptions } from "../scripts/chromium.js";
import { sourceAliases } from "../scripts/source-aliases.js";
import { apiPlugin } from "./.storybook/read-api.js";

/** Plays each story in Chromium, and checks it with axe. */
const stories = {
  plugins: [storybookTest({ configDir: `${import.meta.dirname}/.storybook` })],
  test: {
    name: "stories",
    testTimeout: 60_000,
    fileParallelism: false,
    // Loading Storybook once for each file would take longer than all the stories do.
    isolate: false,
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      api: { host: "127.0.0.1" },
      provider: playwright({ launchOptions: launchOptions() }),
      instances: [{ browser: "chromium" }],
    },
  },
};

/** Checks the pages against the source, and compiles their snippets. */
const docs = {
  plugins: [apiPlugin()],
  resolve: { alias: sourceAliases },
  oxc: { jsx: { runtime: "automatic" } },
  test: { name: "docs", include: ["test/*.test.js"], testTimeout: 300_000 },
};

export default defineConfig({ test: { projects: [stories, docs] } });
