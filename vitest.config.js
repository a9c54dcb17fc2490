import { defineConfig } from "vitest/config";
import { sourceAliases } from "./scripts/source-aliases.js";

/** The suites that start servers in processes of their own, and the engine's property tests. */
const SWEEPS = ["packages/core/test/processes/*.test.ts", "packages/core/test/**/*.property.test.ts"];

export default defineConfig({
  resolve: { alias: sourceAliases },
  test: {
    // Only a guard against a hang: no test may depend on how fast the machine is.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["packages/*/test/**/*.test.{ts,tsx}"],
          exclude: ["**/*.browser.test.*", ...SWEEPS],
          // A process for each file would spend more on loading libraries than on the tests.
          isolate: false,
          setupFiles: ["packages/core/test/support/clean-slate.ts"],
        },
      },
      { extends: true, test: { name: "sweeps", include: SWEEPS } },
    ],
  },
});
