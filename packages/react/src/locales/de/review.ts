import type { ReviewLabels } from "../../labels/review";

export const review: ReviewLabels = {
  approve: "Genehmigen",
  requestChanges: "Änderungen erbitten",
  feedback: "Rückmeldung",
  feedbackRequired: "Bitte angeben, was sich ändern soll.",
  reviewed: "Was geprüft wurde",
  planAdded: "Neu",
  planChanged: "Geändert",
  planRemoved: "Entfernt",
  planWas: "Vorher",
  planAfter: "Nach",
  reviewTitle: () => "Bitte prüfen",
};
