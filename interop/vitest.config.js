import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../vitest.config.js";

// askback's own import of "ai" would find the root's version 6. Here it gets version 7, as in an app that has that.
const ai7 = { find: /^ai$/, replacement: resolve(import.meta.dirname, "node_modules/ai/dist/index.js") };

export default defineConfig({
  resolve: { alias: [...base.resolve.alias, ai7] },
  test: {
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
