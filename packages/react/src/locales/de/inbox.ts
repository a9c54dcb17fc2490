import type { InboxLabels } from "../../labels/inbox";
import { panel } from "./panel";

export const inbox: InboxLabels = {
  loading: "Wird geladen…",
  retryFailed: "Wiederholen",
  inbox: "Posteingang",
  emptyInbox: "Nichts wartet auf Sie.",
  clearReceipts: "Belege ausblenden",
  inboxCount: (count) => `${count} offen`,
  inboxError: (error) => `Der Posteingang wurde nicht aktualisiert. ${panel.requestError(error)}`,
};
