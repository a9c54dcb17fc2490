import type { BatchLabels } from "../../labels/batch";

export const batch: BatchLabels = {
  steps: "Schritte",
  back: "Zurück",
  next: "Weiter",
  questionNumber: (number) => `Frage ${number}`,
  overview: "Übersicht",
  overviewTitle: "Bitte die Antworten prüfen",
  unanswered: "Antwort fehlt",
  change: "Ändern",
  approvalsTitle: (count) =>
    count > 1 ? `${count} Aktionen brauchen Ihre Genehmigung` : "Eine Aktion braucht Ihre Genehmigung",
  details: "Details",
  edited: "Bearbeitet",
  rejectAll: "Alle ablehnen",
  approveCount: (approved, rejected) => {
    if (rejected === 0) return `${approved} genehmigen`;
    return approved > 0 ? `${approved} genehmigen, ${rejected} ablehnen` : `${rejected} ablehnen`;
  },
  submitWith: (decisions) => `Absenden und ${decisions}`,
  someNotSent: "Nicht alles wurde gesendet. Der Rest ist noch hier und lässt sich erneut senden.",
  newQuestions: (count, first) => `${count} neue Fragen. Die erste: ${first}`,
};
