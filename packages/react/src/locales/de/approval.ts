import type { ApprovalLabels } from "../../labels/approval";

export const approval: ApprovalLabels = {
  approve: "Genehmigen",
  reject: "Ablehnen",
  edit: "Bearbeiten",
  discardEdits: "Änderungen verwerfen",
  rejectReason: "Grund für eine Ablehnung (optional)",
  inputAsJson: "Eingabe als JSON",
  invalidJson: "Das ist kein gültiges JSON. Bitte Anführungszeichen, Kommas und Klammern prüfen.",
  repeatedKey: "Ein Schlüssel kommt in einem Objekt zweimal vor. Bitte einen entfernen.",
  inexactNumber: (number) =>
    `${number} ist zu groß, um genau zu bleiben. Eine Kennung gehört in Anführungszeichen.`,
  noInput: "Keine Eingabe",
  interrupted: "Dieser Aufruf wurde schon gestartet. Er kann erfolgt sein oder noch laufen.",
  addReason: "Grund angeben",
  danger: "Hohes Risiko",
  before: "Vorher",
  after: "Nachher",
  changedTo: "geändert in",
  alwaysAllow: "Immer erlauben",
  grantText: ({ agent, tool, scope }) =>
    `Mit „Immer erlauben“ darf ${agent || "der Agent"} „${tool}“ ${scope ? `für ${scope}` : "mit jeder Eingabe"} ohne Nachfrage verwenden, in all Ihren Chats, bis Sie es widerrufen.`,
};
