import type { UnknownKindLabels } from "../../labels/unknown-kind";

export const unknownKind: UnknownKindLabels = {
  unknownKind:
    "Diese Seite kann diese Art von Frage nicht anzeigen. Bitte neu laden oder die App aktualisieren lassen.",
};
