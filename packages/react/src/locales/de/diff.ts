import type { DiffLabels } from "../../labels/diff";

export const diff: DiffLabels = {
  changes: "Änderungen",
  noChanges: "Keine Änderungen",
  diffSummary: (added, removed) => `${added} hinzugefügt, ${removed} entfernt`,
  unchangedLines: (count) => `${count} unveränderte Zeilen`,
  lineAdded: "Hinzugefügt",
  lineRemoved: "Entfernt",
  noLineBreak: "Kein Zeilenumbruch am Ende",
};
