import { join } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../vitest.config.js";
import { SHARED_PACKAGES } from "./shared-packages.js";

const oneCopy = {
  name: "one-copy",
  enforce: "pre",
  resolveId(name, _importer, options) {
    if (!SHARED_PACKAGES.test(name)) return undefined;
    return this.resolve(name, join(import.meta.dirname, "package.json"), options);
  },
};

export default defineConfig({
  plugins: [oneCopy],
  resolve: { alias: base.resolve.alias },
  test: {
    setupFiles: ["test/support/setup.ts"],
    env: {
      DO_NOT_TRACK: "1",
      OPENAI_AGENTS_DISABLE_TRACING: "1",
      LANGSMITH_TRACING: "false",
      COPILOTKIT_TELEMETRY_DISABLED: "true",
    },
    // The default leaves a core free, and these tests mostly wait for other processes.
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
