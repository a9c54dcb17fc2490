import type { FormLabels } from "../../labels/forms";

export const forms: FormLabels = {
  choose: "Auswählen…",
  required: "Pflichtfeld",
  yes: "Ja",
  no: "Nein",
  secretHint: "Nur die App erhält diesen Wert. Das KI-Modell sieht ihn nie.",
};
