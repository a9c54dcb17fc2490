export const diffLabels = {
  /** Heads a diff that has no title. */
  changes: "Changes",
  noChanges: "No changes",
  /** Counts of lines, already formatted for the locale. */
  diffSummary: (added: string, removed: string) => `${added} added, ${removed} removed`,
  unchangedLines: (count: string) => `${count} unchanged lines`,
  lineAdded: "Added",
  lineRemoved: "Removed",
  noLineBreak: "No line break at the end",
};

export type DiffLabels = typeof diffLabels;
