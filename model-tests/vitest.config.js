import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { sourceAliases } from "../scripts/source-aliases.js";

/** llama.cpp's cache of earlier prompts can change a reply, so the order is fixed: the playground comes first. */
class FixedOrder extends BaseSequencer {
  async sort(files) {
    return files.toSorted((a, b) => b.moduleId.localeCompare(a.moduleId));
  }
}

export default defineConfig({
  resolve: { alias: sourceAliases },
  test: {
    include: ["model-tests/*.test.ts"],
    globalSetup: "model-tests/support/global-setup.ts",
    // A local server takes one request at a time.
    fileParallelism: false,
    sequence: { sequencer: FixedOrder },
    reporters: "verbose",
    disableConsoleIntercept: true,
    testTimeout: 900_000,
  },
});
