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
  approvalText: ({ tool }) => `\`${tool}\` erlauben?`,
};
