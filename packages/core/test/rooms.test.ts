import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

test.each([
  ["log/ledger.ts", "../run/scope", "not above it"],
  ["stores/memory.ts", "../models/types", "not above it"],
  ["agent/loop.ts", "../log/transaction", "only through Steps"],
  ["run/execution.ts", "./scope", "cycle of files"],
  ["question/kinds.ts", "./text/unseen", "cycle of folders"],
])("ESLint refuses %s importing %s, even for a type", async (file, specifier, fault) => {
  const filePath = `packages/core/src/${file}`;
  const [{ messages }] = await eslint.lintText(`export type { X } from "${specifier}";\n`, { filePath });
  expect(messages.map(({ message }) => message).join()).toContain(fault);
});
