import type { DiffLabels } from "../../labels/diff";

export const diff: DiffLabels = {
  changes: "التغييرات",
  noChanges: "لا تغييرات",
  diffSummary: (added, removed) => `المضاف: ${added}، المحذوف: ${removed}`,
  unchangedLines: (count) => `أسطر لم تتغير: ${count}`,
  lineAdded: "مضاف",
  lineRemoved: "محذوف",
  noLineBreak: "لا فاصل أسطر في النهاية",
};
